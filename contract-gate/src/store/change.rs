//! The one way in which a record changes.

use jiff::Timestamp;

use super::Store;
use super::pool::{Pool, on_either};
use crate::{AuditEntry, Error, Record};

const INSERT: &str =
    "INSERT INTO contract_gate_records (id, contract, state, revision, deadline, changed, body)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING";
const UPDATE: &str = "UPDATE contract_gate_records
    SET contract = $2, state = $3, revision = $4, deadline = $5, changed = $6, body = $7
    WHERE id = $1 AND revision = $4 - 1";

impl Store {
    /// Moves `record` to the entry's state and appends the entry, in one transaction. Gives `None`
    /// if someone else has changed or created the record since it was read. The entry's reason must
    /// be redacted.
    pub(crate) async fn change(
        &self,
        mut record: Record,
        entry: AuditEntry,
        deadline: Option<Timestamp>,
    ) -> Result<Option<Record>, Error> {
        record.body.reason.clone_from(&entry.reason);
        (record.state, record.changed, record.deadline) = (entry.state, entry.time, deadline);
        (record.revision, record.digest) = (record.revision + 1, record.body.digest());
        let store = self.clone();
        // In a task of its own, so that a caller who goes away leaves no transaction half begun.
        let write = tokio::spawn(async move {
            store.write(&record, &entry).await.map(|is_written| is_written.then_some(record))
        });
        let written = write.await.map_err(Error::storage)??;
        if let Some(record) = &written {
            tracing::info!(id = record.id(), contract = record.contract(), state = %record.state(), "gate");
        }
        Ok(written)
    }

    async fn write(&self, record: &Record, entry: &AuditEntry) -> Result<bool, Error> {
        let body = serde_json::to_string(&record.body).map_err(Error::storage)?;
        let entry = serde_json::to_string(entry).map_err(Error::storage)?;
        let written = on_either!(&self.0, pool => async {
            let mut transaction = pool.begin().await?;
            let query = sqlx::query(if record.revision == 1 { INSERT } else { UPDATE })
                .bind(record.id())
                .bind(record.contract())
                .bind(record.state.to_string())
                .bind(record.revision)
                .bind(record.deadline.map(Timestamp::as_microsecond))
                .bind(record.changed.as_microsecond())
                .bind(body);
            if query.execute(&mut *transaction).await?.rows_affected() == 0 {
                return transaction.rollback().await.map(|()| false);
            }
            sqlx::query("INSERT INTO contract_gate_audit VALUES ($1, $2, $3)")
                .bind(record.id())
                .bind(record.revision)
                .bind(entry)
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await.map(|()| true)
        }.await);
        written.map_err(Error::storage)
    }

    /// Says that the executor is still at work.
    pub(crate) async fn renew(&self, id: &str, deadline: Timestamp) -> Result<(), Error> {
        let statement =
            "UPDATE contract_gate_records SET deadline = $2 WHERE id = $1 AND state = 'running'";
        on_either!(&self.0, pool => {
            sqlx::query(statement)
                .bind(id)
                .bind(deadline.as_microsecond())
                .execute(pool)
                .await.map(drop)
        })
        .map_err(Error::storage)
    }
}
