use contract_core::testing::ScriptedModel;
use contract_core::{
    Dialect, DoubtReason, Extractor, FailureKind, Guard, RejectionKind, Violation, json,
};

use super::{SLIP, answer, hesitating, listed, right, slip};
use crate::support::faults_of;

fn seats() -> Guard<Vec<u8>> {
    Guard::<Vec<u8>>::new().rule(|seats| {
        let objection = |(index, seat): (usize, &u8)| match seat {
            13 => Some(Violation::new("seat 13 is unlucky").at(format!("/{index}")).warning()),
            99 => Some(Violation::new("is taken").at(format!("/{index}"))),
            _ => None,
        };
        seats.iter().enumerate().filter_map(objection).collect::<Vec<_>>()
    })
}

#[test]
fn a_warning_is_a_doubt_and_rejects_nothing() {
    let wrapped = seats().dialect(Dialect::OpenAi).unwrap().check(r#"{"items": [4, 13]}"#).unwrap();
    assert_eq!(wrapped.doubts()[0].to_string(), "/1: seat 13 is unlucky (found 13)");
    assert_eq!(faults_of(seats().check("[13, 99]")), ["/1 business"]);
    let secret = seats().sensitive("/*").check("[4, 13]").unwrap();
    assert_eq!(listed(secret.doubts()), ["/1 warning"]);
    assert!(!json!(secret.doubts()).to_string().contains("13"));
}

#[test]
fn a_guard_rejects_the_doubts_that_it_is_told_to_in_every_kind_of_check() {
    let strict = seats().reject_doubts(|doubt| doubt.reason() == DoubtReason::Warning);
    assert!(strict.check(hesitating("[‸4]", 0.1)).is_ok());
    let rejection = strict.check("[4, 13]").unwrap_err();
    assert_eq!((rejection.kind(), rejection.feedback().as_str()), (RejectionKind::Doubted, ""));
    let mut stream = strict.stream();
    stream.push("[13]", |_| {});
    let verdicts = [
        strict.check_value(&json!([13])),
        strict.check_serialized(&[13]),
        stream.finish(contract_core::Finish::Stop),
    ];
    assert!(verdicts.into_iter().all(|verdict| faults_of(verdict) == ["/0 doubted"]));
    assert_eq!(strict.check_items("[[4], [13]]", None).unwrap().rejected(), [1]);
}

#[test]
fn a_rejected_doubt_ends_an_extraction_with_a_draft_and_no_correction() {
    let extractor = Extractor::new(slip().reject_doubts(|_| true));
    let cash = answer("Corner Shop", "2027-05-02", 20.0);
    let other_shop = answer("Corner", "2027-05-02", 9.54);
    for (extractor, replies, doubt) in [
        (extractor.clone(), vec![cash], "/total other_label"),
        (extractor.second_opinion(), vec![right(), other_shop], "/shop second_opinion"),
    ] {
        let model = ScriptedModel::new(replies.clone());
        let failure = extractor.extract(&model, SLIP).unwrap_err();
        assert_eq!((failure.kind(), model.requests().len()), (FailureKind::Doubted, replies.len()));
        assert_eq!(listed(failure.draft().unwrap().doubts()), [doubt]);
        assert_eq!(failure.rejection().unwrap().kind(), RejectionKind::Doubted);
    }
}

#[test]
fn a_rule_that_cannot_decide_blames_no_value_and_asks_for_no_correction() {
    let guard =
        || seats().rule(|_| Violation::new("the seating plan is down").at("/0").undecided());
    let model = ScriptedModel::new(["[4]", "[5]"]);
    let failure = Extractor::new(guard()).escalate().extract(&model, "Seat 4").unwrap_err();
    assert_eq!((failure.kind(), model.requests().len()), (FailureKind::Undecided, 1));
    assert!(
        failure.draft().unwrap().doubts().is_empty()
            && failure.rejection().unwrap().feedback().is_empty()
    );

    assert_eq!(guard().check("[99]").unwrap_err().kind(), RejectionKind::Business);
    assert_eq!(faults_of(guard().check("[99]")), ["/0 business", "/0 undecided"]);
    let picky = guard()
        .rule(|seats| if seats[0] == 4 { Err(Violation::new("is odd").retry()) } else { Ok(()) });
    let model = ScriptedModel::new(["[4]", "[5]"]);
    let failure = Extractor::new(picky).extract(&model, "Seat 5").unwrap_err();
    assert_eq!((failure.kind(), model.requests().len()), (FailureKind::Undecided, 2));
}
