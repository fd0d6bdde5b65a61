//! Runs the tables in `tests/corpus/mentions`.
//!
//! A row is `SOURCE => PROVED ! REFUSED`, where each side has values with spaces between them, and
//! text is in quotes. A `?` after a proved value says that its evidence must be ambiguous, and
//! without one it must not be. `⏎` is a line break and `⇥` a tab. A line that starts with `@`
//! gives the settings of the rows below it.

use contract_core::{Guard, Source, Value, json};

use super::TODAY;
use crate::support::text;

fn values(list: &str) -> Vec<(Value, bool)> {
    let (mut values, mut rest) = (Vec::new(), list.trim());
    while !rest.is_empty() {
        let (value, after) = if let Some(text) = rest.strip_prefix('"') {
            text.split_once('"').map(|(text, after)| (json!(text), after)).unwrap()
        } else {
            let (word, after) = rest.split_at(rest.find([' ', '?']).unwrap_or(rest.len()));
            (serde_json::from_str(word).unwrap_or_else(|_| json!(word)), after)
        };
        values.push((value, after.starts_with('?')));
        rest = after.trim_start_matches(['?', ' ']);
    }
    values
}

fn set_up(settings: &str, text: &str) -> (Guard<Vec<Value>>, Source) {
    let mut guard = Guard::new().ground("/*");
    let mut source = Source::new(text.replace('⏎', "\n").replace('⇥', "\t")).written_on(TODAY);
    for setting in settings.split(';').filter(|setting| !setting.trim().is_empty()) {
        match setting.trim().split_once('=').unwrap() {
            ("today", day) => source = source.written_on(day.parse().unwrap()),
            ("locale", tag) => source = source.locale(tag.parse().unwrap()),
            ("near", labels) => guard = guard.near("/*", labels.split('|')),
            other => panic!("unknown setting {other:?}"),
        }
    }
    (guard, source)
}

#[track_caller]
fn hold(table: &str) {
    let rows = text(&format!("corpus/mentions/{table}.txt"));
    let (mut settings, mut wrong, mut tried) = ("", Vec::new(), 0);
    for row in rows.lines().filter(|row| !row.is_empty() && !row.starts_with("# ")) {
        if let Some(own) = row.strip_prefix('@') {
            settings = own;
            continue;
        }
        let (text, verdicts) = row.rsplit_once(" =>").unwrap();
        let (proved, refused) = verdicts.split_once(" ! ").unwrap_or((verdicts, ""));
        let (guard, source) = set_up(settings, text);
        let proved =
            values(proved).into_iter().map(|(value, is_ambiguous)| (value, Some(is_ambiguous)));
        for (value, expected) in
            proved.chain(values(refused).into_iter().map(|(value, _)| (value, None)))
        {
            let verdict = guard.check_against(json!([value]).to_string(), &source);
            let ambiguity = verdict.ok().map(|accepted| accepted.evidence()[0].is_ambiguous());
            tried += 1;
            if ambiguity != expected {
                let got = ambiguity.map_or("refused", |is| if is { "ambiguous" } else { "proved" });
                wrong.push(format!("{text}: {value} is {got}"));
            }
        }
    }
    assert!(tried > 0 && wrong.is_empty(), "{} of {tried}:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn a_number_is_proved_whole_with_its_sign_and_scale() {
    hold("numbers");
}

#[test]
fn a_date_is_read_against_the_day_of_its_source() {
    hold("dates");
}

#[test]
fn times_and_durations_are_read_with_their_halves_and_quarters() {
    hold("times");
}

#[test]
fn text_is_found_on_whole_tokens_whatever_its_spacing() {
    hold("texts");
}

#[test]
fn a_value_must_stand_by_its_label() {
    hold("labels");
}
