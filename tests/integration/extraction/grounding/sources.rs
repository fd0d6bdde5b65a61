use contract_core::testing::ScriptedModel;
use contract_core::{
    Code, Date, Extractor, Guard, Language, Locale, Policy, RejectionKind, Source, Value,
};

use super::TODAY;

fn dates() -> Guard<Vec<Date>> {
    Guard::new().ground("/*").today(TODAY)
}

#[test]
fn a_sources_own_day_comes_before_the_guards_in_the_prompt_and_in_the_proof() {
    let request = Source::new("Book a sauna tomorrow.");
    let last_year = request.clone().written_on(Date::constant(2026, 6, 1));
    for (source, day, right, wrong) in [
        (&request, "Wednesday, 2027-03-03", "2027-03-04", "2026-06-02"),
        (&last_year, "Monday, 2026-06-01", "2026-06-02", "2027-03-04"),
    ] {
        let model = ScriptedModel::new([format!("[\"{wrong}\"]"), format!("[\"{right}\"]")]);
        let booked = Extractor::new(dates()).extract(&model, source).unwrap();
        assert_eq!((booked[0].to_string().as_str(), booked.attempts().len()), (right, 2));
        assert!(model.requests()[0].messages()[1].content().contains(day));
    }
}

#[test]
fn the_prompt_tells_the_day_only_where_a_grounded_date_may_depend_on_it() {
    let prompt = dates().prompt();
    assert!(!prompt.user("Due on 5 March 2027.").contains("2027-03-03"));
    assert!(!prompt.user("Two rooms, please.").contains("2027-03-03"));
    assert!(prompt.user("From tomorrow until next Friday.").contains(
        "Today is Wednesday, 2027-03-03.\nIn the source, \"tomorrow\" is 2027-03-04; \"next Friday\" is 2027-03-05 or 2027-03-12.\n"
    ));
    let chinese = dates().language(Language::Chinese).prompt().user("下周三开会");
    assert!(
        chinese.contains("2027-03-03（星期三）") && chinese.contains("\"下周三\" 即 2027-03-10"),
        "{chinese}"
    );
}

#[test]
fn the_prompt_says_what_the_locale_settles() {
    let user =
        dates().prompt().user_for(&Source::new("05.03.2027").locale("de-DE".parse().unwrap()));
    assert!(
        user.contains("the day before the month") && user.contains("a comma before decimals"),
        "{user}"
    );
}

#[test]
fn a_locale_is_read_in_its_usual_spellings_and_an_unknown_one_is_named() {
    for (tag, is_day_first) in [
        ("en-GB", true),
        ("EN_us.UTF-8", false),
        ("en-MY", true),
        ("de", true),
        ("es-419", true),
        ("zh-Hant-HK", false),
    ] {
        let source = Source::new("on 03/05").locale(tag.parse().unwrap());
        assert_eq!(
            dates().check_against(r#"["2027-05-03"]"#, &source).is_ok(),
            is_day_first,
            "{tag}"
        );
    }
    for tag in ["", "xx-YY", "english", "en-ZZ"] {
        assert!(
            tag.parse::<Locale>()
                .unwrap_err()
                .to_string()
                .starts_with(&format!("{tag:?} is no known"))
        );
    }
}

#[test]
fn a_day_at_either_end_of_the_calendar_proves_what_it_can() {
    let text = "yesterday, tomorrow, next Friday, in 9999 years, the 3rd, 5 May, Easter, 1/2/03, 2027-03-05";
    for day in [Date::MIN, Date::MAX] {
        assert!(
            dates().check_against(r#"["2027-03-05"]"#, &Source::new(text).written_on(day)).is_ok()
        );
    }
}

#[test]
fn a_source_past_the_limit_is_refused_by_name() {
    let rejection = dates()
        .check_against(r#"["2027-03-05"]"#, &Source::new(" ".repeat((256 << 20) + 1)))
        .unwrap_err();
    assert_eq!(
        (rejection.kind(), rejection.violations()[0].code()),
        (RejectionKind::Limit, Code::Limit)
    );
    assert!(rejection.to_string().contains("a source of at most 268435456 bytes"));
}

#[test]
fn coercion_takes_no_date_that_depends_on_a_day_or_a_locale() {
    let guard = Guard::<Vec<Date>>::new().policy(Policy::Coerce);
    assert_eq!(guard.check(r#"["Friday, 5 March 2027"]"#).unwrap()[0], Date::constant(2027, 3, 5));
    for text in [
        "tomorrow",
        "5 March",
        "5 March 27",
        "03/05/2027",
        "Monday, 5 March 2027",
        "March 3-5, 2027",
    ] {
        assert!(guard.check(format!("[{text:?}]")).is_err(), "{text}");
    }
}

#[test]
fn the_colour_codes_of_a_saved_log_are_no_part_of_its_text() {
    let source = Source::new("\u{1b}[1;32mACME\u{1b}[0m owes \u{1b}[31m45\u{1b}[m");
    let guard = Guard::<Vec<Value>>::new().ground("/*");
    assert!(guard.check_against(r#"["ACME owes", 45]"#, &source).is_ok());
    assert_eq!(guard.check_against("[31, 31000000]", &source).unwrap_err().violations().len(), 2);
}

#[test]
fn a_time_with_no_date_brings_the_day_only_into_a_prompt_that_asks_for_both() {
    let source = Source::new("Call me at 3pm").written_on(Date::constant(2027, 3, 3));
    let moments = Guard::<Vec<jiff::civil::DateTime>>::new().ground("/*");
    assert!(moments.prompt().user_for(&source).contains("2027-03-03"));
    assert!(!dates().prompt().user_for(&source).contains("2027-03-03"));
}
