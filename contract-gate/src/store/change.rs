//! The one way in which a record changes.

use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

use super::Store;
use super::pool::{Access, Statement, Transaction, to_its_end};
use crate::action::random_hex;
use crate::backoff::Backoff;
use crate::{AuditEntry, Error, Record};

const INSERT: &str =
    "INSERT INTO contract_gate_records (state, revision, deadline, changed, body, id, contract)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING RETURNING number";
/// `$7` is set for a lapse. Renewing a lease changes no revision, so a lapse checks the deadline too.
const UPDATE: &str = "UPDATE contract_gate_records
    SET state = $1, revision = $2, deadline = $3, changed = $4, body = $5
    WHERE number = $6 AND revision = $2 - 1 AND ($7 IS NULL OR deadline = $7) RETURNING number";
const FIND_OWN: &str =
    "SELECT number FROM contract_gate_audit AS audit JOIN contract_gate_records USING (id)
    WHERE id = $1 AND audit.revision = $2 AND audit.body = $3";

/// How long a write tries to learn what became of a commit that got no answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// A stored format.
#[derive(Serialize)]
struct StoredEntry<'a> {
    #[serde(flatten)]
    entry: &'a AuditEntry,
    /// Random, so that a change which is tried again can tell itself from a rival's.
    write: String,
}

/// A record's next revision with its audit entry. It may be tried any number of times, and is made once.
pub(crate) struct Change {
    pub(crate) record: Record,
    body: String,
    entry: String,
    lapsed_deadline: Option<Timestamp>,
    /// Whether a commit was sent, so that it may be stored though its attempt failed.
    was_sent: bool,
}

impl Change {
    /// The entry's reason must be redacted.
    pub(crate) fn new(
        record: Record,
        entry: &AuditEntry,
        deadline: Option<Timestamp>,
    ) -> Result<Self, Error> {
        let record = record.changed_by(entry, deadline);
        let entry = StoredEntry { entry, write: random_hex::<8>().map_err(Error::storage)? };
        Ok(Self {
            body: serde_json::to_string(&record.body).map_err(Error::storage)?,
            entry: serde_json::to_string(&entry).map_err(Error::storage)?,
            record,
            lapsed_deadline: None,
            was_sent: false,
        })
    }

    pub(super) fn of_lapse(record: Record, lapse: &AuditEntry) -> Result<Self, Error> {
        Ok(Self { lapsed_deadline: record.deadline, ..Self::new(record, lapse, None)? })
    }

    fn statement(&self) -> Statement {
        let record = &self.record;
        let statement = Statement::new(if record.revision == 1 { INSERT } else { UPDATE })
            .text(record.state.to_string())
            .integer(record.revision)
            .integer(record.deadline.map(Timestamp::as_microsecond))
            .integer(record.changed.as_microsecond())
            .text(&self.body);
        if record.revision == 1 {
            statement.text(record.id()).text(record.contract())
        } else {
            statement
                .integer(record.number)
                .integer(self.lapsed_deadline.map(Timestamp::as_microsecond))
        }
    }

    /// Says whether it is made. It is not if someone else has changed, created or purged the record
    /// since it was read.
    pub(super) async fn make(
        &mut self,
        transaction: &mut Transaction,
    ) -> Result<bool, sqlx::Error> {
        let of_entry = |sql| {
            Statement::new(sql)
                .text(self.record.id())
                .integer(self.record.revision)
                .text(&self.entry)
        };
        let mut numbers: Vec<(i64,)> = transaction.fetch(self.statement()).await?;
        if !numbers.is_empty() {
            transaction
                .execute(of_entry("INSERT INTO contract_gate_audit VALUES ($1, $2, $3)"))
                .await?;
        } else if self.was_sent {
            numbers = transaction.fetch(of_entry(FIND_OWN)).await?;
        }
        let Some(&(number,)) = numbers.first() else { return Ok(false) };
        self.record.number = number;
        Ok(true)
    }

    pub(super) fn log(&self) {
        let record = &self.record;
        tracing::info!(id = record.id(), contract = record.contract(), state = %record.state(), "gate");
    }
}

impl Store {
    /// Moves `record` to the entry's state and appends the entry, in one transaction. Gives `None`
    /// if the record is no longer as it was read. The entry's reason must be redacted.
    pub(crate) async fn change(
        &self,
        record: Record,
        entry: AuditEntry,
        deadline: Option<Timestamp>,
    ) -> Result<Option<Record>, Error> {
        // Rules and policy took time since it was read.
        if record.lapse(Timestamp::now()).is_some() {
            return Ok(None);
        }
        let (store, mut change) = (self.clone(), Change::new(record, &entry, deadline)?);
        to_its_end(async move {
            let mut outcome = store.attempt(&mut change).await;
            // Patience counts from the failure, which with a silent server comes late.
            let mut backoff = Backoff::for_writes();
            while outcome.is_err() && change.was_sent && backoff.elapsed() < PATIENCE {
                backoff.wait().await;
                outcome = store.attempt(&mut change).await;
            }
            Ok(outcome?.then_some(change.record))
        })
        .await
    }

    /// Says whether the change is made. It must run in a task that nobody cancels.
    pub(crate) async fn attempt(&self, change: &mut Change) -> Result<bool, sqlx::Error> {
        let mut transaction = self.pool.begin(Access::Write).await?;
        let is_made = change.make(&mut transaction).await?;
        change.was_sent |= is_made;
        transaction.commit().await?;
        if is_made {
            change.log();
        }
        Ok(is_made)
    }

    /// Says that the executor is still at work.
    pub(crate) async fn renew(&self, number: i64, deadline: Timestamp) -> Result<(), Error> {
        let sql = "UPDATE contract_gate_records SET deadline = $2 WHERE number = $1 AND state = 'running'";
        let statement = Statement::new(sql).integer(number).integer(deadline.as_microsecond());
        self.pool.fetch::<()>(Access::Write, statement).await.map(drop)
    }
}
