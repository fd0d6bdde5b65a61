use std::sync::Arc;

use contract_core::testing::ScriptedModel;
use contract_core::{Contract, Date, Extractor, FailureKind, Guard, Violation, json};
use serde::Deserialize;

use crate::support::faults_of;

#[derive(Debug, Deserialize, Contract)]
struct Booking {
    room: String,
    #[contract(not_past)]
    day: Option<Date>,
}

const ATTIC: &str = r#"{"room": "attic", "day": "2027-01-04"}"#;

fn refusing_the_attic(objection: fn(Violation) -> Violation) -> Guard<Booking> {
    let taken = Arc::new(["attic".to_owned()]);
    Guard::new().today(Date::constant(2027, 1, 4)).rule(move |booking: &Booking| {
        if taken.contains(&booking.room) {
            Err(objection(Violation::new("is taken").at("/room")))
        } else {
            Ok(())
        }
    })
}

#[test]
fn today_is_not_past_and_yesterday_is() {
    let on =
        |day| faults_of(Guard::<Booking>::new().today(Date::constant(2027, 1, day)).check(ATTIC));
    assert_eq!((on(4), on(5)), (vec![], vec!["/day past".to_owned()]));
}

#[test]
fn an_objection_is_final_unless_it_asks_for_a_retry() {
    let run = |objection| {
        Extractor::new(refusing_the_attic(objection))
            .extract(&ScriptedModel::new([ATTIC, r#"{"room": "cellar"}"#]), "Any room")
    };
    let failure = run(|violation| violation).unwrap_err();
    assert_eq!(
        (failure.kind(), crate::support::listed(failure.rejection().unwrap())),
        (FailureKind::Business, vec!["/room business".to_owned()])
    );
    assert_eq!(run(Violation::retry).unwrap().room, "cellar");
}

#[tokio::test]
async fn a_blocking_call_cannot_skip_an_async_rule() {
    let guard = Guard::<Booking>::new().async_rule(|booking| {
        let is_free = booking.room != "attic";
        async move { if is_free { Ok(()) } else { Err("is taken") } }
    });
    let (cellar, model) = (r#"{"room": "cellar"}"#, ScriptedModel::new([r#"{"room": "attic"}"#]));
    assert_eq!(faults_of(guard.check(cellar)), ["async_rule"]);
    assert!(guard.check_async(cellar).await.is_ok());
    let extractor = Extractor::new(guard);
    assert_eq!(
        (extractor.extract(&model, "").unwrap_err().kind(), model.requests().len()),
        (FailureKind::Setup, 0)
    );
    let failure = tokio::spawn(async move { extractor.extract_async(&model, "").await })
        .await
        .unwrap()
        .unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Business);
}

#[test]
fn values_known_at_run_time_reach_prompt_schema_and_validator() {
    let guard = Guard::<Booking>::new().allow("/room", ["cellar", "阁楼"]);
    assert!(guard.prompt().system().contains(r#"one of "cellar", "阁楼""#));
    assert_eq!(
        guard.shape().schema().as_value()["properties"]["room"]["enum"],
        json!(["cellar", "阁楼"])
    );
    assert_eq!(faults_of(guard.check(r#"{"room": "attic"}"#)), ["/room enum"]);
    assert!(Booking::from_reply(r#"{"room": "attic"}"#).is_ok());
}
