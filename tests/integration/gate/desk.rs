//! A database for one test, and a gate for refunds on it.

use std::sync::{Arc, Mutex};

use contract_core::{Accepted, Contract, Guard, json};
use contract_gate::{Decision, Gate, Proposal, Store};
use serde::Deserialize;
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

pub struct Place {
    pub folder: TempDir,
    /// A path or a URL.
    pub address: String,
}

impl Place {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { address: folder.path().join("门 gate.db").to_str().unwrap().to_owned(), folder }
    }

    #[cfg(feature = "postgres")]
    pub async fn postgres() -> Self {
        let schema = format!("test_{}", fastrand::u64(..));
        let place = Self {
            address: format!(
                "{}?options[search_path]={schema}",
                crate::support::setting("CONTRACT_POSTGRES_URL")
            ),
            ..Self::sqlite()
        };
        place.run(&format!("CREATE SCHEMA {schema}")).await;
        place
    }

    #[cfg(feature = "postgres")]
    pub async fn remove(self) {
        self.run(&format!("DROP SCHEMA {} CASCADE", self.address.rsplit('=').next().unwrap()))
            .await;
    }

    pub fn is_postgres(&self) -> bool {
        self.address.starts_with("postgres:")
    }

    pub async fn run(&self, statements: &str) {
        let statements = sqlx::raw_sql(AssertSqlSafe(statements));
        #[cfg(feature = "postgres")]
        if self.is_postgres() {
            statements
                .execute(&mut sqlx::PgConnection::connect(&self.address).await.unwrap())
                .await
                .unwrap();
            return;
        }
        statements
            .execute(&mut sqlx::SqliteConnection::connect(&self.address).await.unwrap())
            .await
            .unwrap();
    }

    pub async fn open(&self) -> Result<Store, contract_gate::Error> {
        #[cfg(feature = "postgres")]
        if self.is_postgres() {
            return Store::postgres(&self.address).await;
        }
        Store::sqlite(&self.address).await
    }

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
