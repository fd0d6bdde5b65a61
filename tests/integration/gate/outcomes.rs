//! Whatever happens to caller, executor or database, a claimed action gets its outcome.

use std::future::{poll_fn, ready};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;
use std::time::Duration;

use contract_core::{Accepted, Contract, Guard, json};
use contract_gate::{Decision, Error, ErrorKind, Filter, Gate, Proposal, Record, State};
use serde::de::DeserializeOwned;
use sqlx::Connection;

use super::desk::{Place, Refund, Stile, end, history, refund, stalling};

const BREAK: &str = "ALTER TABLE contract_gate_audit RENAME TO away";
const MEND: &str = "ALTER TABLE away RENAME TO contract_gate_audit";

async fn only_record<T>(gate: &Gate<T>) -> Record {
    gate.store().list(&Filter::new()).await.unwrap().records()[0].clone()
}

pub async fn an_action_finishes_when_its_caller_has_gone(place: &Place) {
    let ((gate, stile), action) = (stalling(place).await, refund(7));
    let gate = gate.verify(|proposal, result| async move {
        if proposal.action().amount == 7 && result == "receipt" {
            Ok(())
        } else {
            Err("another action")
        }
    });
    tokio::select! {
        _ = gate.propose(&action, "agent", "a") => unreachable!(),
        () = stile.reached() => {}
    }
    assert_eq!(only_record(&gate).await.state(), State::Running);
    stile.let_pass();
    gate.store().drain().await;
    let record = only_record(&gate).await;
    assert_eq!(
        (record.reason(), record.result()),
        ("it ran, and its result is verified", Some(json!("receipt")))
    );
    assert_eq!(history(gate.store(), record.id()).await, ["running agent", "done gate"]);
}

/// Drops `call` when it has had to wait `waits` times, and says whether it ended before that.
async fn ends_within(waits: usize, call: impl Future) -> bool {
    let (mut call, mut left) = (Box::pin(call), waits);
    poll_fn(|context| match call.as_mut().poll(context) {
        Poll::Ready(_) => Poll::Ready(true),
        Poll::Pending if left == 0 => Poll::Ready(false),
        Poll::Pending => {
            left -= 1;
            Poll::Pending
        }
    })
    .await
}

/// Programs were written with no more bounds than these.
async fn propose<T: DeserializeOwned>(
    gate: &Gate<T>,
    action: &Accepted<T>,
    key: &str,
) -> Result<Record, Error> {
    gate.propose(action, "agent", key).await
}

pub async fn a_caller_may_go_at_any_point_whatever_the_type(place: &Place) {
    let ran = std::sync::Arc::new(AtomicUsize::new(0));
    let count = ran.clone();
    let execute = move |proposal: Proposal<Rc<str>>| {
        count.fetch_add(1, Ordering::SeqCst);
        let text = proposal.action().to_string();
        async {
            tokio::task::yield_now().await;
            Ok::<_, String>(text)
        }
    };
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), execute)
        .policy(|it| {
            ready(if it.key().starts_with("draft") {
                Decision::needs_approval(["lead"])
            } else {
                Decision::allow()
            })
        })
        .verify(|proposal, result| {
            let is_same = result == **proposal.action();
            async move {
                tokio::task::yield_now().await;
                if is_same { Ok(()) } else { Err("another action") }
            }
        });
    let action = Rc::<str>::from_reply(r#""pay""#).unwrap();
    for waits in 0.. {
        let draft = propose(&gate, &action, &format!("draft {waits}")).await.unwrap();
        let is_approved =
            ends_within(waits, gate.approve(draft.id(), draft.digest(), "lead")).await;
        if ends_within(waits, propose(&gate, &action, &waits.to_string())).await && is_approved {
            break;
        }
    }
    gate.store().drain().await;
    let page = gate.store().list(&Filter::new()).await.unwrap();
    let done = page.records().iter().filter(|record| record.state() == State::Done).count();
    assert!(
        page.records().iter().all(|it| matches!(it.state(), State::Done | State::Pending)),
        "{page:?}"
    );
    assert!(done > 4 && done == ran.load(Ordering::SeqCst), "{page:?}");
}

pub async fn an_executor_that_does_not_know_leaves_a_doubt_to_settle(place: &Place) {
    let execute = |it: Proposal<Refund>| {
        ready(Err::<(), _>(it.in_doubt(format!("no answer for {}", it.action().card))))
    };
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), execute)
        .policy(|_| async { Decision::allow() });
    let record = gate.propose(&refund(7), "agent", "a").await.unwrap();
    assert_eq!((record.state(), record.reason()), (State::InDoubt, "no answer for ***"));
    assert!(gate.propose(&refund(7), "agent", "a").await.unwrap().is_repeat());
    gate.settle(record.id(), State::Done, "lead", "the bank shows it").await.unwrap();
    assert_eq!(
        history(gate.store(), record.id()).await,
        ["running agent", "in_doubt gate", "done lead"]
    );
}

pub async fn a_panic_is_recorded_and_then_reaches_the_caller(place: &Place) {
    let execute = |it: Proposal<Refund>| async move {
        assert!(it.key() != "executor");
        Ok::<_, String>("receipt")
    };
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), execute)
        .policy(|_| async { Decision::allow() })
        .verify(|_, _| -> std::future::Ready<Result<(), String>> { panic!("a bug") });
    for (key, state, result) in [
        ("executor", State::InDoubt, None),
        ("verifier", State::Unverified, Some(json!("receipt"))),
    ] {
        let caller = gate.clone();
        let call = tokio::spawn(async move { caller.propose(&refund(7), "agent", key).await });
        assert!(call.await.unwrap_err().is_panic());
        let record = gate.propose(&refund(7), "agent", key).await.unwrap();
        assert_eq!((record.state(), record.result()), (state, result));
    }
}

pub async fn the_executor_runs_in_the_task_of_a_caller_who_stays(place: &Place) {
    tokio::task_local!(static TENANT: &str);
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), |_| async {
        Ok::<_, String>(TENANT.get())
    })
    .policy(|_| async { Decision::allow() });
    let record = TENANT.scope("acme", gate.propose(&refund(7), "agent", "a")).await.unwrap();
    assert_eq!(record.result(), Some(json!("acme")));
}

/// Breaks the database while the executor is at the stile.
async fn break_under(place: &Place, stile: &Stile) {
    stile.reached().await;
    place.run(BREAK).await;
    stile.let_pass();
}

pub async fn a_result_is_stored_after_a_short_failure(place: &Place) {
    let ((gate, stile), action) = (stalling(place).await, refund(7));
    let outage = async {
        break_under(place, &stile).await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        place.run(MEND).await;
    };
    let record = tokio::join!(gate.propose(&action, "agent", "a"), outage).0.unwrap();
    assert_eq!(only_record(&gate).await.result(), Some(json!("receipt")));
    assert_eq!(history(gate.store(), record.id()).await, ["running agent", "done gate"]);
}

pub async fn a_result_that_cannot_be_stored_reaches_the_caller_and_is_stored_later(place: &Place) {
    let ((gate, stile), action) = (stalling(place).await, refund(7));
    let gate = gate.lease(Duration::from_millis(200));
    let error = tokio::join!(gate.propose(&action, "agent", "a"), break_under(place, &stile))
        .0
        .unwrap_err();
    let record = error.record().unwrap();
    assert_eq!(
        (error.kind(), record.state(), record.result()),
        (ErrorKind::Unrecorded, State::Done, Some(json!("receipt")))
    );
    let cause = std::error::Error::source(&error).unwrap();
    assert!(cause.source().unwrap().is::<sqlx::Error>());

    place.run(MEND).await;
    gate.store().drain().await;
    let stored = only_record(&gate).await;
    assert_eq!((stored.state(), stored.result()), (State::Done, Some(json!("receipt"))));
}

pub async fn a_late_outcome_leaves_a_settlement_and_a_new_record_alone(place: &Place) {
    let ((gate, stile), action) = (stalling(place).await, refund(7));
    let other = place.gate(Guard::new()).await.0;
    let settle = async || {
        stile.reached().await;
        place.run("UPDATE contract_gate_records SET deadline = 0 WHERE state = 'running'").await;
        let doubted = other.store().list(&Filter::new().state(State::InDoubt)).await.unwrap();
        other.settle(doubted.records()[0].id(), State::Failed, "lead", "not booked").await.unwrap();
    };
    let (late, ()) = tokio::join!(gate.propose(&action, "agent", "a"), async {
        settle().await;
        stile.let_pass();
    });
    let late = late.unwrap();
    assert_eq!((late.state(), late.result()), (State::Failed, Some(json!("receipt"))));

    let (lost, ()) = tokio::join!(gate.propose(&action, "agent", "b"), async {
        settle().await;
        other.store().purge(Duration::ZERO).await.unwrap();
        assert_eq!(end(other.propose(&refund(500), "agent", "b").await), Ok(State::Pending));
        stile.let_pass();
    });
    assert_eq!(lost.unwrap_err().record().unwrap().result(), Some(json!("receipt")));
    let new = only_record(&other).await;
    assert_eq!((new.state(), new.result()), (State::Pending, None));
}

#[tokio::test]
async fn a_caller_gets_its_result_while_the_database_says_nothing() {
    let place = Place::sqlite();
    let ((gate, stile), action) = (stalling(&place).await, refund(7));
    let lock = async {
        stile.reached().await;
        let mut rival = sqlx::SqliteConnection::connect(&place.address).await.unwrap();
        sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut rival).await.unwrap();
        stile.let_pass();
        rival
    };
    let (outcome, rival) = tokio::join!(gate.propose(&action, "agent", "a"), lock);
    assert_eq!(outcome.unwrap_err().record().unwrap().result(), Some(json!("receipt")));
    rival.close().await.unwrap();
    gate.store().drain().await;
    assert_eq!(only_record(&gate).await.state(), State::Done);
}
