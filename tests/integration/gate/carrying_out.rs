//! Approvals that were given without a gate.

use std::time::Duration;

use contract_core::{Guard, Shape, Violation, json};
use contract_gate::{Decision, ErrorKind, Filter, Gate, Judgement, Proposal, Record, State};

use super::desk::{Place, Refund, end, history, refund};

async fn approved(gate: &Gate<Refund>, key: &str) -> Record {
    let draft = gate.propose(&refund(500), "agent", key).await.unwrap();
    gate.store().judge(draft.id(), draft.digest(), "lead", &Judgement::approve()).await.unwrap()
}

pub async fn racing_gates_carry_each_approval_out_once(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let mut keys: Vec<_> = (100..160).map(|key| key.to_string()).collect();
    let first = approved(&gate, "099").await;
    for key in &keys {
        approved(&gate, key).await;
    }
    assert!(first.state() == State::Approved && ran.keys().is_empty());
    let again = gate.store().judge(first.id(), first.digest(), "lead", &Judgement::approve()).await;
    assert_eq!(end(again), Err(ErrorKind::WrongState));

    let racers: tokio::task::JoinSet<_> = std::iter::repeat_n(gate.clone(), 4)
        .map(|gate| async move { gate.carry_out().await.unwrap().len() })
        .collect();
    assert_eq!(racers.join_all().await.iter().sum::<usize>(), 61);
    let mut ran = ran.keys();
    ran.sort();
    keys.insert(0, "099".to_owned());
    assert_eq!(ran, keys);
    assert_eq!(
        history(gate.store(), first.id()).await,
        ["pending agent", "approved lead", "running gate", "done gate"]
    );
}

pub async fn an_approval_meets_todays_rules_and_policy(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let ruled = async |objection: Violation| {
        place.gate(Guard::new().rule(move |_| objection.clone())).await.0
    };
    for (key, later, state) in [
        ("rule", ruled(Violation::new("it is refunded already")).await, State::Rejected),
        (
            "policy",
            gate.clone().policy(|_| async { Decision::deny("the agent has left") }),
            State::Denied,
        ),
        (
            "approver",
            gate.clone().policy(|_| async { Decision::needs_approval(["chief"]) }),
            State::Pending,
        ),
        (
            "undecided",
            ruled(Violation::new("the ledger is down").undecided()).await,
            State::Approved,
        ),
        (
            "no policy",
            gate.clone().policy(|_| async { Err::<Decision, _>("it is down") }),
            State::Approved,
        ),
    ] {
        let record = approved(&gate, key).await;
        let changed = later.carry_out().await.unwrap();
        assert_eq!(changed.len(), usize::from(state != State::Approved), "{key}");
        assert_eq!(gate.store().get(record.id()).await.unwrap().unwrap().state(), state, "{key}");
    }
    let returned = gate.store().list(&Filter::new().state(State::Pending)).await.unwrap();
    assert!(
        returned.records()[0].approvers() == ["chief"] && returned.records()[0].expires().is_some()
    );
    assert!(ran.keys().is_empty());
    gate.carry_out().await.unwrap();
    assert_eq!(ran.keys(), ["undecided", "no policy"]);
}

pub async fn an_approval_that_is_declined_or_expires_never_runs(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let (stale, declined) = (approved(&gate, "stale").await, approved(&gate, "declined").await);
    let no = Judgement::decline().because("4111-card is stolen");
    let judge =
        async |person| gate.store().judge(declined.id(), declined.digest(), person, &no).await;
    assert_eq!(end(judge("guest").await), Err(ErrorKind::NotAnApprover));
    assert_eq!(judge("lead").await.unwrap().reason(), "*** is stolen");
    place.run("UPDATE contract_gate_records SET deadline = changed WHERE state = 'approved'").await;
    assert!(gate.carry_out().await.unwrap().is_empty() && ran.keys().is_empty());
    assert_eq!(
        history(gate.store(), stale.id()).await,
        ["pending agent", "approved lead", "expired gate"]
    );
    assert_eq!(gate.store().purge(Duration::ZERO).await.unwrap(), 2);
}

pub async fn a_panic_over_one_approval_holds_up_no_other(place: &Place) {
    let execute = |it: Proposal<Refund>| async move {
        assert!(it.key() != "executor");
        Ok::<_, String>(())
    };
    let proposer = place.gate(Guard::new()).await.0;
    let gate = Gate::new(proposer.store().clone(), Guard::new(), execute).policy(|it| async move {
        assert!(it.key() != "policy");
        Decision::allow()
    });
    for key in ["policy", "executor", "sound"] {
        approved(&proposer, key).await;
    }
    gate.carry_out().await.unwrap();
    let page = gate.store().list(&Filter::new()).await.unwrap();
    let states: Vec<_> = page.records().iter().map(Record::state).collect();
    assert_eq!(states, [State::Approved, State::InDoubt, State::Done]);
}

pub async fn an_approved_draft_of_format_1_goes_to_the_gate_with_its_fingerprint(place: &Place) {
    place.load("gate-1-states").await;
    place.migrate_for_role().await;
    let (own, other) =
        (place.gate(Guard::new()).await.0, place.gate(Guard::new().ground("/amount")).await.0);
    let page = own.store().list(&Filter::new().state(State::Pending)).await.unwrap();
    let draft = &page.records()[0];
    own.store().judge(draft.id(), draft.digest(), "lead", &Judgement::approve()).await.unwrap();
    assert!(other.carry_out().await.unwrap().is_empty());
    assert_eq!(own.named("refunds").carry_out().await.unwrap()[0].state(), State::Done);
}

pub async fn gates_from_two_untitled_schemas_carry_out_only_their_own(place: &Place) {
    let store = place.open().await.unwrap();
    let guard = |kind| Guard::from_shape(Shape::from_schema(&json!({"type": kind})).unwrap());
    let [own, other] = ["integer", "number"].map(|kind| {
        Gate::new(store.clone(), guard(kind), |it| {
            std::future::ready(Ok::<_, String>(it.json_text()))
        })
        .policy(|_| async { Decision::needs_approval(["lead"]) })
    });
    let digits = "123456789012345678901234567890";
    let draft = own.propose(&guard("integer").check(digits).unwrap(), "agent", "a").await.unwrap();
    store.judge(draft.id(), draft.digest(), "lead", &Judgement::approve()).await.unwrap();
    assert!(other.carry_out().await.unwrap().is_empty());
    assert_eq!(own.carry_out().await.unwrap()[0].result(), Some(json!(digits)));
}
