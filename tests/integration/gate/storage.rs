use std::time::Duration;

use contract_core::{Contract, Guard, Source, Value, json};
use contract_gate::{ErrorKind, Filter, State, Store};

use super::desk::{Place, Refund, refund};
use crate::support::{file, text};

const AWKWARD: &str = "a\0b 🍵 '); DROP TABLE contract_gate_records; --";

pub async fn any_text_is_stored_whole(place: &Place) {
    let gate = place.gate(Guard::new()).await.0.keep_sources();
    let action = Refund::from_reply(json!({"amount": 500, "card": AWKWARD}).to_string()).unwrap();
    let id = gate
        .propose_against(&action, &Source::new(AWKWARD), AWKWARD, AWKWARD)
        .await
        .unwrap()
        .id()
        .to_owned();
    let record = gate.store().get(&id).await.unwrap().unwrap();
    assert_eq!(
        (record.actor(), record.key(), record.source(), record.json_text()),
        (AWKWARD, AWKWARD, Some(AWKWARD), Some(&*action.json_text()))
    );
    assert!(gate.store().get(AWKWARD).await.unwrap().is_none());
}

pub async fn sensitive_values_are_masked_and_sources_kept_on_request(place: &Place) {
    let gate = place.gate(Guard::new()).await.0;
    let record =
        gate.propose_against(&refund(13), &Source::new("Refund 13"), "agent", "a").await.unwrap();
    let page = gate.store().list(&Filter::new()).await.unwrap();
    let shown =
        format!("{} {page:?} {:?}", json!(page), gate.store().audit(record.id()).await.unwrap());
    assert!(shown.contains("the bank refuses ***") && !shown.contains("4111-card"), "{shown}");
    assert_eq!(page.records()[0].source(), None);
}

pub async fn only_old_finished_records_are_purged(place: &Place) {
    let gate = place.gate(Guard::new()).await.0;
    let done = gate.propose(&refund(7), "agent", "done").await.unwrap();
    gate.propose(&refund(500), "agent", "draft").await.unwrap();
    let store = gate.store();
    assert_eq!(
        (
            store.purge(Duration::from_hours(1)).await.unwrap(),
            store.purge(Duration::ZERO).await.unwrap()
        ),
        (0, 1)
    );
    assert_eq!(store.list(&Filter::new()).await.unwrap().records()[0].key(), "draft");
    assert_eq!(gate.propose(&refund(7), "agent", "done").await.unwrap().id(), done.id());
    assert_eq!(store.audit(done.id()).await.unwrap().len(), 2);
}

pub async fn a_newer_database_is_refused(place: &Place) {
    place.open().await.unwrap().close().await;
    place.run("INSERT INTO contract_gate_format VALUES (99)").await;
    let error = place.open().await.unwrap_err();
    assert!(
        error.kind() == ErrorKind::NewerDatabase && error.to_string().contains("format 99"),
        "{error}"
    );
}

async fn contents(store: &Store) -> Value {
    let mut contents = Vec::new();
    for record in store.list(&Filter::new()).await.unwrap().records() {
        contents.push(json!({
            "record": record,
            "json": record.json_text(),
            "result": record.result(),
            "source": record.source(),
            "audit": store.audit(record.id()).await.unwrap(),
        }));
    }
    contents.into()
}

pub async fn a_database_of_format_1_opens_whole(place: &Place) {
    if place.is_postgres() {
        place.run(&text("fixtures/gate-1.postgres.sql")).await;
    } else {
        std::fs::copy(file("fixtures/gate-1.db"), &place.address).unwrap();
    }
    let (gate, ran) = place.gate(Guard::new()).await;
    assert_eq!(
        contents(gate.store()).await,
        text("fixtures/gate-1.json").parse::<Value>().unwrap()
    );
    assert!(gate.propose(&refund(7), "agent", "done").await.unwrap().is_repeat());
    let draft =
        gate.store().list(&Filter::new().state(State::Pending)).await.unwrap().records()[0].clone();
    gate.approve(draft.id(), draft.digest(), "lead").await.unwrap();
    gate.propose(&refund(7), "agent", "new").await.unwrap();
    assert_eq!(ran.keys(), ["draft", "new"]);
}
