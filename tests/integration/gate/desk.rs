//! A gate for refunds.

use std::sync::{Arc, Mutex};

use contract_core::{Accepted, Contract, Guard, json};
use contract_gate::{Decision, Error, ErrorKind, Gate, Proposal, Record, Store};
use serde::Deserialize;
use tokio::sync::Semaphore;

pub use super::place::Place;

impl Place {
    /// The agent may refund under 100 at once, and more with the lead's approval.
    pub async fn gate(&self, guard: Guard<Refund>) -> (Gate<Refund>, Ran) {
        let ran = Ran::default();
        let keys = ran.clone();
        let execute = move |proposal: Proposal<Refund>| {
            keys.0.lock().unwrap().push(proposal.key().to_owned());
            let Refund { amount, card } = proposal.action();
            std::future::ready(if *amount == 13 {
                Err(format!("the bank refuses {card}"))
            } else {
                Ok(json!({"paid": amount}))
            })
        };
        let gate =
            Gate::new(self.open().await.unwrap(), guard, execute).policy(|proposal| async move {
                match (proposal.actor(), proposal.action().amount) {
                    ("guest", _) => Decision::deny("guests may not refund"),
                    (_, ..100) => Decision::allow(),
                    _ => Decision::needs_approval(["lead"]),
                }
            });
        (gate, ran)
    }
}

/// The keys that the executor was given.
#[derive(Clone, Default)]
pub struct Ran(Arc<Mutex<Vec<String>>>);

impl Ran {
    pub fn keys(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

#[derive(Debug, Deserialize, Contract)]
#[contract(name = "refund")]
pub struct Refund {
    pub amount: u32,
    #[contract(sensitive)]
    pub card: String,
}

pub fn refund(amount: u32) -> Accepted<Refund> {
    Refund::from_reply(json!({"amount": amount, "card": "4111-card"}).to_string()).unwrap()
}

/// Each entry as `state by`.
pub async fn history(store: &Store, id: &str) -> Vec<String> {
    store
        .audit(id)
        .await
        .unwrap()
        .iter()
        .map(|entry| format!("{} {}", entry.state(), entry.by().unwrap_or("gate")))
        .collect()
}

/// The state that a call ended in, or the kind of its error.
pub fn end(outcome: Result<Record, Error>) -> Result<contract_gate::State, ErrorKind> {
    outcome.map(|record| record.state()).map_err(|error| error.kind())
}

/// A point at which a step waits until the test lets it pass.
#[derive(Clone)]
pub struct Stile(Arc<[Semaphore; 2]>);

impl Stile {
    pub fn new() -> Self {
        Self(Arc::new([Semaphore::new(0), Semaphore::new(0)]))
    }

    pub async fn wait_here(&self) {
        self.0[0].add_permits(1);
        self.0[1].acquire().await.unwrap().forget();
    }

    pub async fn reached(&self) {
        self.0[0].acquire().await.unwrap().forget();
    }

    pub fn let_pass(&self) {
        self.0[1].add_permits(1);
    }
}

/// A gate that allows everything, and whose executor waits at the stile before it gives a receipt.
pub async fn stalling(place: &Place) -> (Gate<Refund>, Stile) {
    let stile = Stile::new();
    let shared = stile.clone();
    let execute = move |_| {
        let stile = shared.clone();
        async move {
            stile.wait_here().await;
            Ok::<_, String>("receipt")
        }
    };
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), execute);
    (gate.policy(|_| async { Decision::allow() }), stile)
}
