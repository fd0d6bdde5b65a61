use std::time::Duration;

use contract_core::{Contract, Guard, Source, json};
use contract_gate::{Decision, Filter, Gate, Record, State};

use super::desk::{Place, Refund, refund};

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

pub async fn every_filter_pages_through_records_as_their_deadlines_left_them(place: &Place) {
    let gate = place.gate(Guard::new()).await.0;
    let (hasty, store) = (gate.clone().expiry(Duration::ZERO), gate.store());
    let other = Gate::new(store.clone(), Guard::<u8>::new(), |_| async { Ok::<_, String>(()) })
        .policy(|_| async { Decision::needs_approval(["lead"]) })
        .expiry(Duration::ZERO);
    let mut expected = Vec::new();
    for number in 0..24 {
        let key = number.to_string();
        let (record, state) = match number % 6 {
            0 => (gate.propose(&refund(7), "agent", &key).await, State::Done),
            1 | 2 => (gate.propose(&refund(500), "agent", &key).await, State::Pending),
            3 | 4 => (hasty.propose(&refund(500), "agent", &key).await, State::Expired),
            _ => {
                (other.propose(&u8::from_reply("1").unwrap(), "agent", &key).await, State::Expired)
            }
        };
        let record = record.unwrap();
        // Some lapses are stored, and the others are not.
        if number % 6 == 4 {
            store.get(record.id()).await.unwrap();
        }
        expected.push((key, state, record.contract().to_owned()));
    }
    for state in
        [None, Some(State::Done), Some(State::Pending), Some(State::Expired), Some(State::InDoubt)]
    {
        for contract in [None, Some("refund"), Some("none")] {
            let filter = state.into_iter().fold(Filter::new().limit(3), Filter::state);
            let filter = contract.into_iter().fold(filter, Filter::contract);
            let (mut listed, mut cursor) = (Vec::new(), Some(0));
            while let Some(after) = cursor {
                let page = store.list(&filter.clone().after(after)).await.unwrap();
                assert!(page.next().is_none() || page.records().len() == 3);
                let line =
                    |it: &Record| (it.key().to_owned(), it.state(), it.contract().to_owned());
                listed.extend(page.records().iter().map(line));
                cursor = page.next();
            }
            let mut wanted = expected.clone();
            wanted
                .retain(|it| state.is_none_or(|s| s == it.1) && contract.is_none_or(|c| c == it.2));
            assert_eq!(listed, wanted, "{filter:?}");
        }
    }
    let stored = "SELECT COUNT(*) FROM contract_gate_records WHERE state = 'expired'";
    assert_eq!(place.count(stored).await, 4, "a listing writes nothing");
    let listed =
        store.list(&Filter::new().state(State::Expired)).await.unwrap().records()[0].clone();
    assert_eq!(json!(listed), json!(store.get(listed.id()).await.unwrap()));
    assert_eq!(store.purge(Duration::ZERO).await.unwrap(), 16);
}

pub async fn a_purge_goes_through_more_records_than_a_batch_holds(place: &Place) {
    let gate = place.gate(Guard::new()).await.0;
    gate.propose(&refund(7), "agent", "done").await.unwrap();
    gate.clone().expiry(Duration::ZERO).propose(&refund(500), "agent", "overdue").await.unwrap();
    place
        .run(
            "WITH RECURSIVE copies (copy) AS (SELECT 1 UNION ALL SELECT copy + 1 FROM copies WHERE copy < 1100)
            INSERT INTO contract_gate_records (id, contract, state, revision, deadline, changed, body)
            SELECT id || copy, contract, state, revision, deadline, changed, body
            FROM contract_gate_records, copies WHERE state = 'done' OR copy <= 120",
        )
        .await;
    assert_eq!(gate.store().purge(Duration::ZERO).await.unwrap(), 1222);
    assert_eq!(place.count("SELECT COUNT(*) FROM contract_gate_audit").await, 0);
}
