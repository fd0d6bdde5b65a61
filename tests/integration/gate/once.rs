use std::time::Duration;

use contract_core::{Contract, Guard, Source, json};
use contract_gate::{ErrorKind, Filter, Gate, Proposal, State};

use super::desk::{Place, Refund, history, refund, stalling};

pub async fn nothing_is_allowed_by_default(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let denied = gate.propose(&refund(1), "guest", "a").await.unwrap();
    assert_eq!(
        (denied.state(), denied.reason(), ran.keys().len()),
        (State::Denied, "guests may not refund", 0)
    );
    let without_policy =
        Gate::new(gate.store().clone(), Guard::new(), |_: Proposal<Refund>| async {
            Ok::<_, String>(())
        });
    assert_eq!(
        without_policy.propose(&refund(1), "agent", "a").await.unwrap().state(),
        State::Denied
    );
}

pub async fn the_gates_own_guard_checks_again(place: &Place) {
    let (gate, ran) = place.gate(Guard::new().ground("/amount")).await;
    assert_eq!(
        gate.propose(&refund(9), "agent", "a").await.unwrap_err().kind(),
        ErrorKind::Rejected
    );
    assert_eq!(
        gate.propose_against(&refund(9), &Source::new("Refund $90"), "agent", "a")
            .await
            .unwrap_err()
            .kind(),
        ErrorKind::Rejected
    );
    assert!(ran.keys().is_empty());
    assert_eq!(
        gate.propose_against(&refund(90), &Source::new("Refund $90"), "agent", "a")
            .await
            .unwrap()
            .state(),
        State::Done
    );
}

pub async fn a_key_runs_once_for_its_actor(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let first = gate.propose(&refund(7), "agent", "a").await.unwrap();
    let again = gate
        .propose(&Refund::from_reply("{card: '4111-card', amount: 7.0}").unwrap(), "agent", "a")
        .await
        .unwrap();
    assert_eq!(
        (first.is_repeat(), again.is_repeat(), again.result()),
        (false, true, Some(json!({"paid": 7})))
    );
    assert_eq!(
        gate.propose(&refund(8), "agent", "a").await.unwrap_err().kind(),
        ErrorKind::KeyReused
    );
    assert!(!gate.propose(&refund(8), "other agent", "a").await.unwrap().is_repeat());
    assert_eq!(ran.keys(), ["a", "a"]);
    assert_eq!(history(gate.store(), first.id()).await, ["running agent", "done gate"]);
}

pub async fn racing_tasks_run_an_action_once(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let proposals: tokio::task::JoinSet<_> = std::iter::repeat_n(gate, 16)
        .map(|gate| async move { gate.propose(&refund(7), "agent", "a").await.unwrap().state() })
        .collect();
    assert_eq!((proposals.join_all().await, ran.keys().len()), (vec![State::Done; 16], 1));
}

pub async fn failed_unverified_and_done_are_distinct(place: &Place) {
    let gate = place.gate(Guard::new()).await.0.verify(|_, result| async move {
        if result["paid"] == 7 { Ok(()) } else { Err("no receipt") }
    });
    for (amount, state) in [(7, State::Done), (8, State::Unverified), (13, State::Failed)] {
        assert_eq!(
            gate.propose(&refund(amount), "agent", &amount.to_string()).await.unwrap().state(),
            state
        );
    }
}

pub async fn a_slow_action_keeps_its_lease(place: &Place) {
    let (gate, stile) = stalling(place).await;
    let (gate, action) = (gate.lease(Duration::from_secs(2)), refund(7));
    let watch = async {
        stile.reached().await;
        tokio::time::sleep(Duration::from_millis(2200)).await;
        let page = gate.store().list(&Filter::new()).await.unwrap();
        stile.let_pass();
        page.records()[0].state()
    };
    let (record, meanwhile) = tokio::join!(gate.propose(&action, "agent", "a"), watch);
    assert_eq!((meanwhile, record.unwrap().state()), (State::Running, State::Done));
}
