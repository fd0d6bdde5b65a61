use contract_core::testing::ScriptedModel;
use contract_core::{
    Contract, Date, Extractor, FailureKind, Guard, Language, Source, Value, Violation, json,
};
use serde::Deserialize;

use super::TODAY;

#[derive(Debug, Deserialize, Contract)]
#[expect(dead_code, reason = "the fields are only proved")]
struct Request {
    date: Option<Date>,
    people: Option<u8>,
    name: Option<String>,
}

fn guard() -> Guard<Request> {
    Guard::new().ground("").today(TODAY)
}

fn feedback(guard: &Guard<Request>, source: &str, reply: &Value) -> String {
    guard.check_against(reply.to_string(), &Source::new(source)).unwrap_err().feedback()
}

#[test]
fn null_is_never_offered_for_a_value_that_the_source_may_hold() {
    let date = json!({"date": "2027-03-03"});
    for (source, reply) in [
        ("Book a sauna tomorrow.", &date),
        ("Book a sauna next week.", &date),
        ("中秋节订个房间", &date),
        ("Prenota per domani", &date),
        ("Vorrei una camera in centro per dopodomani", &date),
        ("Graag overmorgen in de sauna, als dat kan", &date),
        ("Quero a reserva para amanhã", &date),
        ("내일 예약해 주세요", &date),
        ("Can you book it for me at 3pm?", &date),
        ("I will do it by EOD.", &date),
        ("我们初三去", &date),
        ("I would like it twice.", &json!({"people": 2})),
        ("A table for several hundred.", &json!({"people": 200})),
        ("It is for Ana.", &json!({"name": "Anna"})),
        ("It is for tomorrow.", &json!({"date": "2027-03-03", "people": 2})),
    ] {
        for language in [Language::English, Language::Chinese] {
            let feedback = feedback(&guard().language(language), source, reply);
            assert!(!feedback.is_empty() && !feedback.contains("null"), "{source}: {feedback}");
        }
    }
}

#[test]
fn null_is_offered_where_the_source_has_nothing_of_the_kind() {
    let reply = json!({"date": "2027-03-03", "people": 2});
    for source in ["I would like a sauna.", "Can you cancel my booking, please?", "我想订个桑拿。"]
    {
        assert!(feedback(&guard(), source, &reply).contains("write null"), "{source}");
    }
}

#[test]
fn a_few_mentions_are_named_and_many_or_secret_ones_are_not() {
    let reply = json!({"date": "2027-03-03", "people": 9});
    let few = feedback(&guard(), "Tomorrow, for two adults and 3 kids.", &reply);
    assert!(
        few.contains(r#""Tomorrow" is 2027-03-04"#) && few.contains(r#""two" is 2; "3" is 3"#),
        "{few}"
    );

    let people = json!({"people": 9});
    assert!(!feedback(&guard(), "Tables 1, 2, 3, 4, 5 and 6.", &people).contains("In the source"));
    assert!(
        !feedback(&guard().sensitive("/name"), "For 2, with the code 4711.", &people)
            .contains("4711")
    );

    let by_label = feedback(&guard().near("/people", ["Guests"]), "Rooms 9\nGuests 4", &people);
    assert!(
        by_label.contains(r#"next to "Guests""#) && by_label.contains(r#"source, "4" is 4."#),
        "{by_label}"
    );
}

#[derive(Debug, Deserialize, Contract)]
#[contract(check = adds_up)]
struct Bill {
    #[contract(grounded)]
    net: f64,
    #[contract(grounded)]
    tax: f64,
    #[contract(grounded)]
    total: f64,
}

fn adds_up(bill: &Bill) -> Result<(), Violation> {
    let is_sum = (bill.net + bill.tax - bill.total).abs() < 0.005;
    if is_sum { Ok(()) } else { Err(Violation::new("must be net plus tax").at("/total")) }
}

fn extract(source: &str, totals: &[Value]) -> (Result<f64, (FailureKind, String)>, usize) {
    let replies =
        totals.iter().map(|total| json!({"net": 100, "tax": 8, "total": total}).to_string());
    let model = ScriptedModel::new(replies);
    let outcome = Extractor::new(Guard::<Bill>::new()).extract(&model, source);
    (
        outcome.map(|bill| bill.total).map_err(|failure| (failure.kind(), failure.to_string())),
        model.requests().len(),
    )
}

#[test]
fn labelled_values_that_break_a_check_are_the_sources_fault_and_are_not_sent_back() {
    let (outcome, calls) = extract("Net 100.00 Tax 8.00 Total 118.00", &[json!(118), Value::Null]);
    let (kind, message) = outcome.unwrap_err();
    assert_eq!((kind, calls), (FailureKind::Inconsistent, 1));
    assert!(
        message.starts_with("the source's own values break a check")
            && message.contains("must be net plus tax")
    );
}

#[test]
fn values_without_labels_get_a_second_look_before_the_source_is_blamed() {
    let source = "未税 100.00 税额 8.00 合计 118.00";
    for later in [json!(118), json!(108), Value::Null] {
        let (outcome, calls) = extract(source, &[json!(118), later.clone(), later]);
        assert!(outcome.unwrap_err().0 == FailureKind::Inconsistent && calls > 1);
    }
}

#[test]
fn a_wrong_pick_or_an_invented_value_that_breaks_a_check_is_corrected() {
    let source = "Net 100.00 Tax 8.00 Total 108.00 Cash 120.00";
    for first in [json!(120), json!(999)] {
        assert_eq!(extract(source, &[first, json!(108)]), (Ok(108.0), 2));
    }
    assert_eq!(extract(source, &[json!(999), json!(999)]).0.unwrap_err().0, FailureKind::Repeated);
}

#[test]
fn a_label_with_several_values_gets_a_second_look_before_the_source_is_blamed() {
    let replies = [6, 12].map(|tax| json!({"net": 200, "tax": tax, "total": 212}).to_string());
    let source = "Net 200.00\nTax 6% 12.00\nTotal 212.00";
    let bill = Extractor::new(Guard::<Bill>::new()).extract(&ScriptedModel::new(replies), source);
    assert_eq!(bill.unwrap().json()["tax"], 12);
}

#[test]
fn a_date_in_the_sources_words_is_worked_out_for_the_model() {
    let feedback = feedback(&guard(), "Book a sauna tomorrow.", &json!({"date": "tomorrow"}));
    assert!(feedback.contains(r#""tomorrow" is 2027-03-04"#), "{feedback}");
    assert!(!feedback.contains("write null"), "{feedback}");
}

#[test]
fn a_huge_number_in_the_source_stays_out_of_feedback() {
    let source = format!("Total {}", "9".repeat(100_000));
    assert!(feedback(&guard(), &source, &json!({"people": 2})).len() < 500);
}
