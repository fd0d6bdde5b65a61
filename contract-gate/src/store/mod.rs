//! Where records and their audit are kept.

mod change;
mod judge;
mod list;
mod migrate;
mod open;
mod pool;
#[cfg(feature = "postgres")]
mod postgres;
mod row;
mod sqlite;
mod upkeep;

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;

pub(crate) use change::Change;
use pool::{Access, Pool, Statement};
use row::COLUMNS;

use crate::{AuditEntry, Error, Record};

const PATIENCE_AT_CLOSE: Duration = Duration::from_secs(30);

/// The gate's database, which gates of many contracts and many processes can share.
///
/// Its tables are named `contract_gate_*`. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    pool: Pool,
    /// Each action that is under way holds a receiver.
    actions: watch::Sender<()>,
}

/// Makes [`Store::drain`] wait for as long as it lives.
pub(crate) struct UnderWay {
    _receiver: watch::Receiver<()>,
}

impl Store {
    fn on(pool: Pool) -> Self {
        Self { pool, actions: watch::Sender::new(()) }
    }

    pub(crate) fn under_way(&self) -> UnderWay {
        UnderWay { _receiver: self.actions.subscribe() }
    }

    /// Waits until each action that was started through this store or its clones has finished and
    /// is recorded.
    ///
    /// Call this method before the program ends, since an action may outlive its caller.
    pub async fn drain(&self) {
        self.actions.closed().await;
    }

    /// Waits up to 30 seconds for running actions, and then closes the connections.
    ///
    /// After that, you can copy a SQLite database by copying its one file. To wait without a limit,
    /// call [`drain`](Self::drain) first.
    pub async fn close(&self) {
        if self.actions.receiver_count() > 0 {
            _ = tokio::time::timeout(PATIENCE_AT_CLOSE, self.drain()).await;
        }
        self.pool.close().await;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.pool.is_closed()
    }

    /// The record with this id.
    ///
    /// # Errors
    /// The database failed.
    pub async fn get(&self, id: &str) -> Result<Option<Record>, Error> {
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        loop {
            let sql = format!("SELECT {COLUMNS} FROM contract_gate_records WHERE id = $1");
            let row = self.pool.fetch(Access::Read, Statement::new(sql).text(id)).await?.pop();
            let now = Timestamp::now();
            match row.map(row::record).transpose()? {
                // Nothing runs in the background: whoever next asks for a record sees to its deadline.
                Some(record) if record.lapse(now).is_some() => {
                    self.lapse(vec![record], now).await?
                }
                record => return Ok(record),
            }
        }
    }

    /// Every change of a record, oldest first.
    ///
    /// # Errors
    /// The database failed.
    pub async fn audit(&self, id: &str) -> Result<Vec<AuditEntry>, Error> {
        if self.get(id).await?.is_none() {
            return Ok(Vec::new());
        }
        let sql = "SELECT body FROM contract_gate_audit WHERE id = $1 ORDER BY revision";
        let bodies: Vec<(String,)> =
            self.pool.fetch(Access::Read, Statement::new(sql).text(id)).await?;
        bodies.iter().map(|(body,)| serde_json::from_str(body).map_err(row::damaged)).collect()
    }
}

/// Leaves out the address, which may hold a password.
impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}
