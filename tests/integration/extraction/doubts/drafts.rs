use contract_core::testing::ScriptedModel;
use contract_core::{
    Dialect, Extractor, Failure, Finish, Guard, IntoResponse, Reply, Value, Violation, json,
};

use super::{SLIP, answer, hesitating, listed, right, slip};

fn fail(guard: Guard<Value>, replies: impl IntoIterator<Item: IntoResponse>) -> Failure {
    Extractor::new(guard).extract(&ScriptedModel::new(replies), SLIP).unwrap_err()
}

#[test]
fn a_draft_marks_the_faults_of_every_layer_and_keeps_evidence_and_doubts_for_the_rest() {
    let reply =
        hesitating(r#"{"shop": "Corner ‸Shop", "day": "2027-06-01", "total": -1, "x": 1}"#, 0.1);
    let failure = fail(slip(), [reply.clone(), reply]);
    let draft = failure.draft().unwrap();
    assert_eq!(failure.rejection().unwrap().violations().len(), 2);
    assert_eq!(
        listed(draft.doubts()),
        ["/shop improbable", "/day fault", "/total fault", "/x fault"]
    );
    assert_eq!((draft.evidence().len(), draft.evidence()[0].span()), (1, 0..11));
    assert_eq!(draft.json()["total"], -1);
}

#[test]
fn the_best_draft_is_kept_whenever_it_came() {
    let (one, two) =
        (answer("Corner Shop", "2027-06-01", 9.54), answer("Elsewhere", "2027-06-01", 9.54));
    let equal = answer("Corner Shop", "2027-06-02", 9.54);
    for replies in [[&*one, &two, "No."], [&two, &one, &equal], ["No.", &two, &one]] {
        assert_eq!(fail(slip(), replies).draft().unwrap().json_text(), one, "{replies:?}");
    }
    assert_eq!(fail(slip(), [&*one]).draft().unwrap().json_text(), one, "the second call fails");
    let echo = r#"{"type": "object", "properties": {"shop": {"type": "string"}}}"#;
    assert!(fail(slip(), ["No.", echo, &format!("{one} {two}")]).draft().is_none());
}

#[test]
fn every_ending_with_a_readable_reply_has_a_draft() {
    let doubts = |failure: Failure| listed(failure.draft().unwrap().doubts());
    let null = r#"{"shop": null, "day": "2027-05-02", "total": 9.54}"#;
    assert_eq!(doubts(fail(slip(), [null])), ["/shop fault", "/shop omitted"]);
    let absent = r#"{"shop": "Corner Shop", "day": "2027-05-02"}"#;
    assert_eq!(doubts(fail(slip(), [absent; 2])), ["/total fault", "/total omitted"]);
    let closed = slip().rule(|_| Violation::new("is closed").at("/shop"));
    assert_eq!(doubts(fail(closed, [right()])), ["/shop fault"]);
    let cut = Reply::new(r#"{"total": 9.54, "day": "2027-05-02", "shop": "Corner"#)
        .finish(Finish::Length);
    assert!(doubts(fail(slip(), [cut.clone(), cut])).contains(&"fault".to_owned()));
}

#[test]
fn a_draft_marks_more_faults_than_a_rejection_stores_and_has_no_wrapper() {
    let guard = Guard::<Vec<u8>>::new().dialect(Dialect::OpenAi).unwrap();
    let reply = json!({"items": vec![300; 500]}).to_string();
    let failure = Extractor::new(guard).extract(&ScriptedModel::new([reply]), "Seats").unwrap_err();
    let draft = failure.draft().unwrap();
    assert_eq!(
        (draft.json()[0].as_u64(), listed(draft.doubts())[499].as_str()),
        (Some(300), "/499 fault")
    );
}

#[test]
fn a_failure_that_is_logged_shows_no_secret_of_its_draft() {
    let failure = fail(slip().sensitive("/shop"), [answer("Hidden Name", "2027-06-01", -1.0)]);
    let draft = failure.draft().unwrap();
    let shown =
        format!("{failure:?} {} {} {}", json!(failure), draft.masked_json(), json!(draft.doubts()));
    assert!(!shown.contains("Hidden") && draft.json()["shop"] == "Hidden Name", "{shown}");
}

#[test]
fn a_value_that_a_correction_changed_unasked_is_doubted() {
    let model = ScriptedModel::new([answer("Corner", "2027-06-01", 9.54), right()]);
    let accepted = Extractor::new(slip()).extract(&model, SLIP).unwrap();
    assert_eq!(listed(accepted.doubts()), ["/shop changed"]);
    assert!(accepted.doubts()[0].to_string().contains("\"Corner\""));
    for (first, second, doubts) in [
        ("[4, 300, 6]", "[4, 30, 6]", vec![]),
        ("[4, 300, 6]", "[4, 30, 7]", vec!["/2 changed"]),
        ("[4, 300, 6]", "[4, 6]", vec![]),
        ("[4, 300, 6, 7]", "[4, 30, 6]", vec!["changed"]),
        ("[4, 300]", "[5, 4, 30]", vec!["/0 changed"]),
    ] {
        let seats =
            Extractor::<Vec<u8>>::default().extract(&ScriptedModel::new([first, second]), "Hi");
        assert_eq!(listed(seats.unwrap().doubts()), doubts, "{first} {second}");
    }
}

#[test]
fn a_reply_that_ran_on_or_is_of_another_kind_is_not_the_best_draft() {
    let whole = Reply::new("[4, 300]");
    let runaway = Reply::new("[4, 4, 4, 4, 4, 4").finish(Finish::Length);
    for worse in [runaway, Reply::new(r#"{"a": 1, "b": 2, "c": 3}"#)] {
        let model = ScriptedModel::new([whole.clone(), worse.clone(), worse]);
        let failure = Extractor::<Vec<u8>>::default().extract(&model, "Hi").unwrap_err();
        assert_eq!(failure.draft().unwrap().json_text(), "[4,300]");
    }
}
