use std::time::Duration;

use contract_core::testing::ScriptedModel;
use contract_core::{Contract, Extractor, Guard, Source};
use contract_gate::{Decision, ErrorKind, Filter, Gate, Proposal, State};

use super::desk::{Place, Refund, history, refund};

pub async fn a_draft_survives_a_restart_and_needs_its_digest_and_approver(place: &Place) {
    let guard = || Guard::new().ground("/amount");
    let (gate, source) = (place.gate(guard()).await.0, Source::new("Refund 500 or 600"));
    let draft = gate.propose_against(&refund(500), &source, "agent", "a").await.unwrap();
    let other = gate.propose_against(&refund(600), &source, "agent", "b").await.unwrap();
    gate.store().close().await;

    let (gate, ran) = place.gate(guard()).await;
    assert_eq!(
        gate.approve(draft.id(), other.digest(), "lead").await.unwrap_err().kind(),
        ErrorKind::WrongDigest
    );
    assert_eq!(
        gate.approve(draft.id(), draft.digest(), "agent").await.unwrap_err().kind(),
        ErrorKind::NotAnApprover
    );
    assert!(ran.keys().is_empty());
    assert_eq!(
        gate.approve(draft.id(), draft.digest(), "lead").await.unwrap().state(),
        State::Done
    );
    assert_eq!(
        gate.approve(draft.id(), draft.digest(), "lead").await.unwrap_err().kind(),
        ErrorKind::WrongState
    );
    assert_eq!(
        (ran.keys(), history(gate.store(), draft.id()).await.join(", ")),
        (vec!["a".to_owned()], "pending agent, running lead, done gate".to_owned())
    );
    assert_eq!(
        gate.store()
            .audit(draft.id())
            .await
            .unwrap()
            .iter()
            .map(contract_gate::AuditEntry::waives_grounding)
            .collect::<Vec<_>>(),
        [false, true, false]
    );
}

pub async fn drafts_are_listed_in_pages_declined_and_expire(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let stale =
        gate.clone().expiry(Duration::ZERO).propose(&refund(500), "agent", "stale").await.unwrap();
    for key in ["a", "b", "c"] {
        gate.propose(&refund(500), "agent", key).await.unwrap();
    }
    let filter = Filter::new().state(State::Pending).contract("refund").limit(2);
    let first = gate.store().list(&filter).await.unwrap();
    let second = gate.store().list(&filter.after(first.next().unwrap())).await.unwrap();
    assert_eq!(
        (
            first
                .records()
                .iter()
                .chain(second.records())
                .map(contract_gate::Record::key)
                .collect::<String>(),
            second.next()
        ),
        ("abc".to_owned(), None)
    );

    let draft = &first.records()[0];
    assert_eq!(
        gate.decline(draft.id(), "guest", "no").await.unwrap_err().kind(),
        ErrorKind::NotAnApprover
    );
    assert_eq!(
        gate.decline(draft.id(), "lead", "too much").await.unwrap().state(),
        State::Declined
    );
    for record in [draft, &stale] {
        assert_eq!(
            gate.approve(record.id(), record.digest(), "lead").await.unwrap_err().kind(),
            ErrorKind::WrongState
        );
    }
    assert_eq!(
        (history(gate.store(), stale.id()).await.join(", "), ran.keys().len()),
        ("pending agent, expired gate".to_owned(), 0)
    );
}

pub async fn rules_and_permission_are_checked_again(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let (stricter, also_ran) = place
        .gate(Guard::new().async_rule(|_| async { Err("the order is refunded already") }))
        .await;
    let revoked = gate.clone().policy(|_| async { Decision::deny("the agent has left") });
    for (later, key, state) in [(stricter, "a", State::Rejected), (revoked, "b", State::Denied)] {
        let draft = gate.propose(&refund(500), "agent", key).await.unwrap();
        assert_eq!(later.approve(draft.id(), draft.digest(), "lead").await.unwrap().state(), state);
    }
    assert!(ran.keys().is_empty() && also_ran.keys().is_empty());
}

pub async fn a_draft_of_a_changed_contract_is_readable_and_never_runs_unchecked(place: &Place) {
    #[derive(serde::Deserialize, Contract)]
    #[contract(name = "refund", version = 2)]
    struct Capped {
        #[contract(range(max = 400))]
        amount: u32,
        card: String,
    }
    let old = place.gate(Guard::new()).await.0;
    let new = Gate::new(old.store().clone(), Guard::new(), |_: Proposal<Capped>| async {
        Ok::<_, String>(())
    })
    .policy(|_| async { Decision::needs_approval(["lead"]) });
    for (amount, state) in [(400, State::Done), (500, State::Rejected)] {
        let draft = old.propose(&refund(amount), "agent", &amount.to_string()).await.unwrap();
        let record = new.approve(draft.id(), draft.digest(), "lead").await.unwrap();
        assert_eq!(
            (record.state(), record.version(), &record.masked_json().unwrap()["amount"]),
            (state, 1, &amount.into())
        );
        assert_eq!(new.store().audit(draft.id()).await.unwrap()[1].version(), 2);
    }
}

pub async fn a_persons_value_goes_through_the_same_checks(place: &Place) {
    let (guard, source) = (Guard::<Refund>::new().ground("/amount"), Source::new("Refund me"));
    let failure = Extractor::new(guard.clone())
        .extract(&ScriptedModel::new([r#"{"amount": null, "card": "1"}"#]), &source)
        .unwrap_err();
    let (gate, ran) = place.gate(guard).await;
    let queued = gate.hand_over(&failure, &source, "agent", "a").await.unwrap();
    assert!(
        queued.state() == State::HandedOver && queued.reason().contains("/amount"),
        "{queued:?}"
    );
    assert_eq!(
        gate.supply(queued.id(), r#"{"amount": -5, "card": "1"}"#, "clerk")
            .await
            .unwrap_err()
            .kind(),
        ErrorKind::Rejected
    );
    assert_eq!(
        gate.supply(queued.id(), r#"{"amount": 500, "card": "1"}"#, "clerk").await.unwrap().state(),
        State::Pending
    );
    let audit = gate.store().audit(queued.id()).await.unwrap();
    assert_eq!(
        (audit[0].attempts().len(), audit[1].by(), audit[1].waives_grounding(), ran.keys().len()),
        (1, Some("clerk"), true, 0)
    );
}
