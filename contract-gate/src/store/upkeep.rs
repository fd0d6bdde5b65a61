//! Stores what deadlines have done, and deletes old records. Both go in batches, so that a running
//! action can renew its lease in between.

use std::time::Duration;

use jiff::Timestamp;

use super::Store;
use super::change::Change;
use super::pool::{Access, Statement, to_its_end};
use super::row::{self, COLUMNS};
use crate::{Error, Record, State};

const LAPSES_IN_BATCH: usize = 100;
const DELETIONS_IN_BATCH: usize = 1000;

impl Store {
    /// Deletes the records that have been [finished](State::is_finished) for at least `age`, and
    /// returns how many it deleted.
    ///
    /// Their audit entries are deleted too. Their keys are forgotten, so the same proposal would
    /// run again.
    ///
    /// # Errors
    /// The database failed.
    pub async fn purge(&self, age: Duration) -> Result<u64, Error> {
        let now = Timestamp::now();
        while self.lapse_some(now).await? {}
        let before = now.checked_sub(age).unwrap_or(Timestamp::MIN).as_microsecond();
        let sql = format!(
            "DELETE FROM contract_gate_records WHERE number IN (
                SELECT number FROM contract_gate_records WHERE state = $1 AND number > $2 AND changed <= $3
                ORDER BY number LIMIT {DELETIONS_IN_BATCH}
            ) RETURNING number"
        );
        let mut count = 0;
        for state in State::FINISHED {
            let mut after = Some(0);
            while after.is_some() {
                let batch =
                    Statement::new(&sql).text(state.to_string()).integer(after).integer(before);
                let deleted: Vec<(i64,)> = self.pool.fetch(Access::Write, batch).await?;
                count += deleted.len() as u64;
                after = deleted.into_iter().map(|(number,)| number).max();
            }
        }
        Ok(count)
    }

    /// Stores the lapse of a batch of the records that are overdue, and says whether there were any.
    pub(crate) async fn lapse_some(&self, now: Timestamp) -> Result<bool, Error> {
        let states = State::TIMED.map(|state| format!("'{state}'")).join(", ");
        let sql = format!(
            "SELECT {COLUMNS} FROM contract_gate_records WHERE state IN ({states}) AND deadline <= $1
            ORDER BY state, deadline LIMIT {LAPSES_IN_BATCH}"
        );
        let rows = self
            .pool
            .fetch(Access::Read, Statement::new(sql).integer(now.as_microsecond()))
            .await?;
        if rows.is_empty() {
            return Ok(false);
        }
        self.lapse(rows.into_iter().map(row::record).collect::<Result<_, _>>()?, now)
            .await
            .map(|()| true)
    }

    /// Passes over a record that has changed since it was read, or whose lease was renewed.
    pub(super) async fn lapse(
        &self,
        mut records: Vec<Record>,
        now: Timestamp,
    ) -> Result<(), Error> {
        // Two processes that lock rows in one order cannot deadlock.
        records.sort_by_key(|record| record.number);
        let mut changes = Vec::new();
        for record in records {
            if let Some(lapse) = record.lapse(now) {
                changes.push(Change::of_lapse(record, &lapse)?);
            }
        }
        let pool = self.pool.clone();
        to_its_end(async move {
            let (mut transaction, mut made) = (pool.begin(Access::Write).await?, Vec::new());
            for mut change in changes {
                if change.make(&mut transaction).await? {
                    made.push(change);
                }
            }
            transaction.commit().await?;
            made.iter().for_each(Change::log);
            Ok(())
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use contract_core::Contract;

    use super::*;
    use crate::record::after;

    #[test]
    fn a_reader_who_saw_the_old_lease_cannot_put_a_renewed_action_in_doubt() {
        crate::block_on(async {
            let store = Store::sqlite(":memory:").await.unwrap();
            let record = Record::new("agent", "a", &u8::shape());
            let (entry, past) = (record.entry(State::Running, ""), Timestamp::UNIX_EPOCH);
            let stale = store.change(record, entry, Some(past)).await.unwrap().unwrap();
            store.renew(stale.number, after(Duration::from_hours(1))).await.unwrap();
            store.lapse(vec![stale.clone()], Timestamp::now()).await.unwrap();
            assert_eq!(store.get(stale.id()).await.unwrap().unwrap().state(), State::Running);

            store.renew(stale.number, past).await.unwrap();
            assert_eq!(store.get(stale.id()).await.unwrap().unwrap().state(), State::InDoubt);
        });
    }
}
