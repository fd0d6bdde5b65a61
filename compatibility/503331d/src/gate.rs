//! The gate, through each of its states.

use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use contract_core::{
    Accepted, Contract, Extractor, Guard, Rejection, Request, Source, Value, json,
};
use contract_gate::{
    AuditEntry, Decision, Error, ErrorKind, Filter, Gate, IntoDecision, Page, Proposal, Record,
    State, Store, block_on,
};

use crate::Outcome;
use crate::contracts::Refund;

const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);

// The amount of a refund tells policy, executor and verifier what to do with it.
const PAID: u32 = 1;
const FAILS: u32 = 2;
const UNVERIFIED: u32 = 3;
const DENIED: u32 = 4;
const NEEDS_APPROVAL: u32 = 5;

struct OwnDecision(u32);

impl IntoDecision for OwnDecision {
    fn into_decision(self) -> Result<Decision, String> {
        Ok(match self.0 {
            DENIED => Decision::deny("it is too much"),
            NEEDS_APPROVAL => Decision::needs_approval(["finance"]).because("it is large"),
            _ => Decision::allow(),
        })
    }
}

pub fn gate(store: Store, guard: Guard<Refund>) -> Gate<Refund> {
    let pay = |proposal: Proposal<Refund>| async move {
        assert_eq!((proposal.actor(), proposal.id().len()), ("bot", 32));
        let receipt = json!({"key": proposal.key(), "supplier": proposal.supplier()});
        if proposal.action().cents == FAILS { Err("the bank said no") } else { Ok(receipt) }
    };
    let verify = |proposal: Proposal<Refund>, _: Value| async move {
        if proposal.action().cents == UNVERIFIED { Err("it is not booked") } else { Ok(()) }
    };
    Gate::new(store, guard, pay)
        .policy(|proposal| async move { OwnDecision(proposal.action().cents) })
        .verify(verify)
        .expiry(CENTURY)
        .lease(CENTURY)
        .keep_sources()
}

fn json_of(cents: u32) -> String {
    json!({"cents": cents, "account": "DE89 3704"}).to_string()
}

fn refund(cents: u32) -> Result<Accepted<Refund>, Rejection> {
    Refund::from_reply(json_of(cents))
}

/// Leaves a record in each state that a call can end in, under the state's name as its key.
pub async fn fill(store: &Store) -> Outcome {
    let (gate, source) = (gate(store.clone(), Guard::new()), Source::new("Refund me, please."));
    for (key, cents) in [
        ("done", PAID),
        ("failed", FAILS),
        ("unverified", UNVERIFIED),
        ("denied", DENIED),
        ("pending", NEEDS_APPROVAL),
    ] {
        gate.propose_against(&refund(cents)?, &source, "bot", key).await?;
    }
    let draft = refund(NEEDS_APPROVAL)?;
    let record = gate.propose(&draft, "bot", "declined").await?;
    gate.decline(record.id(), "finance", "it is a duplicate").await?;
    let record = gate.clone().expiry(Duration::ZERO).propose(&draft, "bot", "expired").await?;
    store.get(record.id()).await?;

    let record = gate.propose(&draft, "bot", "rejected").await?;
    let closed = self::gate(store.clone(), Guard::new().rule(|_| Err::<(), _>("we are closed")));
    closed.approve(record.id(), record.digest(), "finance").await?;

    let failure = Extractor::<Refund>::default().extract(|_: Request| "{}", &source).unwrap_err();
    gate.hand_over(&failure, &source, "bot", "handed_over").await?;

    Ok(())
}

/// Leaves a record that is running and one that is in doubt, as two dead processes would.
pub async fn interrupt(store: &Store) -> Outcome {
    let action = refund(PAID)?;
    for key in ["running", "in_doubt"] {
        let (claimed, is_claimed) = std::sync::mpsc::channel();
        let stall = move |_: Proposal<Refund>| {
            _ = claimed.send(());
            std::future::pending::<Result<(), String>>()
        };
        let gate = Gate::new(store.clone(), Guard::new(), stall)
            .policy(|_| async { Ok::<_, String>(Decision::allow()) })
            .lease(CENTURY);
        let mut call = Box::pin(gate.propose(&action, "bot", key));
        poll_fn(|context| {
            _ = call.as_mut().poll(context);
            if is_claimed.try_recv().is_ok() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        if key == "running" {
            std::mem::forget(call);
        }
    }
    while record(store, "in_doubt").await?.state() != State::InDoubt {}
    Ok(())
}

pub async fn record(store: &Store, key: &str) -> Result<Record, Box<dyn std::error::Error>> {
    let page: Page = store.list(&Filter::default()).await?;
    let found = page.records().iter().find(|record| record.key() == key);
    Ok(found.ok_or_else(|| format!("no record has the key {key}"))?.clone())
}

/// Goes on with the records that `fill` left.
pub async fn carry_on(gate: &Gate<Refund>) -> Outcome {
    let store = gate.store();
    let repeat = gate.propose(&refund(PAID)?, "bot", "done").await?;
    assert!(repeat.is_repeat() && repeat.state().is_finished());
    assert_eq!(repeat.result(), Some(json!({"key": "done", "supplier": null})));
    let error: Error = gate.propose(&refund(FAILS)?, "bot", "done").await.unwrap_err();
    assert!(error.kind() == ErrorKind::KeyReused && error.rejection().is_none());

    let draft = record(store, "pending").await?;
    assert_eq!((draft.actor(), draft.approvers()), ("bot", &["finance".to_owned()][..]));
    assert_eq!((draft.contract(), draft.version()), ("Refund", 1));
    assert_eq!(draft.fingerprint(), Refund::shape().fingerprint());
    assert_eq!((draft.reason(), draft.source()), ("it is large", Some("Refund me, please.")));
    assert_eq!(draft.json_text(), Some(json_of(NEEDS_APPROVAL).as_str()));
    assert_eq!(draft.masked_json(), Some(json!({"cents": NEEDS_APPROVAL, "account": "***"})));
    assert!(draft.expires() > Some(draft.created()));
    assert_eq!(json!(draft)["state"], "pending");
    assert_eq!(gate.approve(draft.id(), draft.digest(), "finance").await?.state(), State::Done);

    let audit: Vec<AuditEntry> = store.audit(draft.id()).await?;
    let states: Vec<State> = audit.iter().map(AuditEntry::state).collect();
    assert_eq!(states, [State::Pending, State::Running, State::Done]);
    assert_eq!((audit[0].by(), audit[0].reason()), (Some("bot"), "it is large"));
    assert_eq!((audit[0].version(), audit[0].fingerprint()), (1, draft.fingerprint()));
    assert!(audit[1].waives_grounding() && audit[1].attempts().is_empty());
    assert!(audit[0].time() <= audit[1].time());

    let waiting = record(store, "handed_over").await?;
    let supplied = gate.supply(waiting.id(), &json_of(PAID), "clerk").await?;
    assert_eq!(supplied.result(), Some(json!({"key": "handed_over", "supplier": "clerk"})));

    let unverified = record(store, "unverified").await?;
    let settled = gate.settle(unverified.id(), State::Done, "finance", "it is booked").await?;
    assert_eq!(settled.state().to_string(), "done");

    let done = Filter::new().state(State::Done).contract("Refund").limit(3);
    let cursor: i64 = store.list(&done).await?.next().ok_or("there is no second page")?;
    assert_eq!(store.list(&done.after(cursor)).await?.records().len(), 1);
    assert_eq!(store.purge(Duration::ZERO).await?, 9);
    store.close().await;
    Ok(())
}

pub fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    block_on(async {
        assert!(Store::postgres("no URL").await.is_err());
        let store = Store::sqlite(folder.path().join("gate.db")).await?;
        fill(&store).await?;
        carry_on(&gate(store, Guard::new())).await
    })
}
