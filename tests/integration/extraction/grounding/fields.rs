use std::time::Duration;

use contract_core::{Contract, Evidence, Guard, Language, Match, Source, Unit, Value, json};
use serde::Deserialize;

#[derive(Debug, Deserialize, Contract)]
#[expect(dead_code, reason = "the fields are only proved")]
struct Booking {
    #[contract(grounded, unit = "minutes")]
    length: Option<u32>,
    #[contract(grounded, near("Total", "Amount due"))]
    total: Option<f64>,
}

/// The same contract, but for its marks.
#[derive(Debug, Deserialize, Contract)]
#[serde(rename = "Booking")]
#[expect(dead_code, reason = "the fields are only proved")]
struct Unmarked {
    length: Option<u32>,
    total: Option<f64>,
}

fn marked_at_run_time() -> Guard<Unmarked> {
    Guard::new()
        .ground("/length")
        .unit("/length", Unit::Minutes)
        .near("/total", ["Amount due"])
        .near("/total", ["Total"])
}

#[track_caller]
fn both_prove(source: &str, reply: &Value) -> bool {
    let (source, reply) = (Source::new(source), reply.to_string());
    let by_attribute = Guard::<Booking>::new().check_against(&reply, &source).is_ok();
    assert_eq!(by_attribute, marked_at_run_time().check_against(&reply, &source).is_ok());
    by_attribute
}

#[test]
fn a_duration_is_converted_to_the_unit_of_its_field() {
    for (source, minutes, is_proved) in [
        ("for an hour and a half", 90, true),
        ("两个半小时", 150, true),
        ("a quarter of an hour", 15, true),
        ("Minutes: 90", 90, true),
        ("for 2 hours", 2, false),
        ("for 1 hour 30 minutes", 30, false),
        ("for a month", 43_200, false),
    ] {
        assert_eq!(both_prove(source, &json!({"length": minutes})), is_proved, "{source}");
    }
    let booking =
        Guard::<Booking>::new().check_against(r#"{"length": 120}"#, &Source::new("2h")).unwrap();
    assert_eq!(booking.evidence()[0].matched(), Match::Duration);
}

#[test]
fn the_attribute_and_its_twin_hold_a_value_to_any_of_its_labels() {
    let receipt = "Subtotal 9.00\nAmount due 9.54\nCash 10.00";
    assert!(both_prove(receipt, &json!({"total": 9.54})));
    assert!(
        !both_prove(receipt, &json!({"total": 9})) && !both_prove(receipt, &json!({"total": 10}))
    );
}

#[test]
fn labels_and_units_are_in_the_prompt_and_the_fingerprint() {
    let guard = Guard::<Booking>::new();
    let system = guard.prompt().system().to_owned();
    assert!(
        system.contains("in minutes") && system.contains(r#"next to "Total" or "Amount due""#),
        "{system}"
    );
    assert!(guard.clone().language(Language::Chinese).prompt().system().contains("以分钟为单位"));

    assert_eq!(guard.shape().fingerprint(), marked_at_run_time().shape().fingerprint());
    let others = [
        marked_at_run_time().near("/total", ["Sum"]),
        marked_at_run_time().unit("/length", Unit::Hours),
    ];
    assert!(others.iter().all(|other| other.shape().fingerprint() != guard.shape().fingerprint()));
}

#[test]
fn a_label_or_a_unit_that_cannot_hold_is_a_flaw() {
    let texts = Guard::<Vec<String>>::new;
    for (guard, flaw) in [
        (texts().near("/*", [" "]), "blank"),
        (texts().near("/*", Vec::<String>::new()), "no label"),
        (texts().near("/0/x", ["Total"]), "no path"),
        (texts().unit("/*", Unit::Days), "no number"),
    ] {
        assert!(guard.shape().flaws()[0].contains(flaw), "{:?}", guard.shape().flaws());
    }
}

#[test]
fn the_types_for_times_and_durations_are_proved_by_what_they_mean() {
    #[derive(Deserialize, Contract)]
    #[expect(dead_code, reason = "the fields are only proved")]
    struct Call {
        start: jiff::civil::DateTime,
        end: jiff::civil::Time,
        span: jiff::Span,
        timeout: Duration,
    }
    let guard = Guard::<Call>::new().ground("");
    let source = Source::new("5 March 2027 from 2pm to 3:30, an hour and a half; wait 2.5 seconds");
    let call = |timeout: Value| {
        let reply = json!({"start": "2027-03-05T14:00:00", "end": "15:30:00", "span": "PT90M", "timeout": timeout});
        guard.check_against(reply.to_string(), &source)
    };
    let proved = call(json!({"secs": 2, "nanos": 500_000_000})).unwrap();
    let kinds: Vec<_> = proved.evidence().iter().map(Evidence::matched).collect();
    assert_eq!(kinds.len(), 4);
    assert!([Match::Date, Match::Time, Match::Duration].iter().all(|kind| kinds.contains(kind)));
    assert_eq!(
        call(json!({"secs": 2, "nanos": 0})).err().unwrap().violations()[0].path(),
        "/timeout"
    );
}

#[test]
fn a_fields_own_labels_replace_those_of_the_struct_around_it() {
    #[derive(Debug, Deserialize, Contract)]
    #[expect(dead_code, reason = "the fields are only proved")]
    struct Invoice {
        number: u32,
        #[contract(near("Total"))]
        total: u32,
    }
    let guard = Guard::<Invoice>::new().near("", ["Invoice"]);
    let source = Source::new("Invoice 17\nTotal 5");
    assert!(guard.check_against(r#"{"number": 17, "total": 5}"#, &source).is_ok());
    assert!(guard.check_against(r#"{"number": 17, "total": 17}"#, &source).is_err());
}
