use contract_core::{Date, Guard, Source, Value, json};
use proptest::prelude::*;

use super::TODAY;
use crate::support::for_all;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "  ", "\n", "\n\n", "\t", "\u{c}", ".", ",", "-", "/", ":", "(", ")", "|", "'", "$",
    "€", "%", "½", "²", "，", "、", "0", "1", "5", "05", "12", "31", "200", "000", "2027", "20270305",
    "99999999999999999999999999999999999999999", "k", "M", "h", "T", "th", "a", "the", "of", "and", "to",
    "in", "on", "at", "from", "ago", "next", "last", "end", "one", "twenty", "hundred", "million", "half",
    "quarter", "point", "minus", "dozen", "cents", "dollars", "days", "weeks", "years", "business days",
    "past", "pm", "midnight", "May", "Friday", "tomorrow", "Easter", "Total", "Sub", "Cash", "一", "二",
    "两", "十", "百", "万", "亿", "兆", "零", "半", "点", "分", "分之", "元", "块", "年", "月", "日", "底",
    "下", "周三", "个", "后", "到", "差", "晚上", "令和", "dreiundzwanzig", "halb", "Uhr", "mil", "con",
    "e\u{301}", "ﬁ", "㎏", "\u{ad}", "🍵", "\u{301}", "\u{20e3}", "e", "+", "after", "duration",
];

#[test]
fn no_text_panics_and_all_evidence_lies_in_it() {
    let texts = prop::collection::vec(prop::sample::select(PIECES), 0..14)
        .prop_map(|pieces| pieces.concat());
    let guards = [Guard::<Vec<Value>>::new().ground("/*"), Guard::new().near("/*", ["Total", "5"])];
    for_all(2000, texts, |text| {
        let source = Source::new(&text).written_on(TODAY);
        let values = [json!(5), json!("2027-03-04"), json!("12:05:00"), json!("May"), json!(text)];
        for (guard, value) in
            guards.iter().flat_map(|guard| values.iter().map(move |value| (guard, value)))
        {
            let Ok(accepted) = guard.check_against(json!([value]).to_string(), &source) else {
                continue;
            };
            let evidence = &accepted.evidence()[0];
            let by_characters: String =
                text.chars().take(evidence.chars().end).skip(evidence.chars().start).collect();
            assert_eq!(text.get(evidence.span()), Some(by_characters.as_str()));
        }
    });
}

#[test]
fn a_sum_is_proved_in_each_style_and_none_of_its_pieces_is() {
    let styles = [
        ("$", ",", ".", ""),
        ("", ".", ",", " €"),
        ("", "\u{a0}", ",", " zł"),
        ("CHF ", "'", ".", ""),
        ("RM", "", ".", ""),
    ];
    let guard = Guard::<Vec<f64>>::new().ground("/*");
    for_all(
        300,
        (1..1000_u32, 1..1000_u32, 1..100_u32, prop::sample::select(styles.to_vec())),
        |(thousands, units, cents, style)| {
            let (before, group, mark, after) = style;
            let source = Source::new(format!(
                "We owe {before}{thousands}{group}{units:03}{mark}{cents:02}{after} in all."
            ));
            let is_proved =
                |number: String| guard.check_against(format!("[{number}]"), &source).is_ok();
            let whole = thousands * 1000 + units;
            assert!(is_proved(format!("{whole}.{cents:02}")));
            let pieces = [thousands, units, cents, whole].map(|piece| piece.to_string());
            assert!(
                !pieces
                    .into_iter()
                    .chain([format!("{units}.{cents:02}"), format!("-{whole}.{cents:02}")])
                    .any(is_proved)
            );
        },
    );
}

#[test]
fn a_date_is_proved_in_each_spelling_and_its_neighbours_are_not() {
    let formats = [
        "%F",
        "%-d %B %Y",
        "%b %-d, %Y",
        "%A, %B %d %Y",
        "%d-%b-%y",
        "%Y年%-m月%-d日",
        "%-d.%-m.%Y",
    ];
    let guard = Guard::<Vec<Date>>::new().ground("/*").today(TODAY);
    for_all(300, (-9000..9000_i64, prop::sample::select(formats.to_vec())), |(days, format)| {
        let date = TODAY + jiff::Span::new().days(days);
        let source = Source::new(format!("Signed on {} in Bern.", date.strftime(format)));
        let is_proved = |date: Date| guard.check_against(format!("[\"{date}\"]"), &source).is_ok();
        assert!(is_proved(date));
        let moves =
            [jiff::Span::new().days(1), jiff::Span::new().months(1), jiff::Span::new().years(1)];
        assert!(!moves.into_iter().any(|span| is_proved(date + span) || is_proved(date - span)));
    });
}
