//! Reads a page through an index.
//!
//! A listing writes nothing, however many records are overdue. It finds and shows each record as
//! its deadline has left it, whether or not that is stored yet.

use jiff::Timestamp;

use super::Store;
use super::pool::{Access, Statement};
use super::row::{self, COLUMNS};
use crate::{Error, Filter, Page, Record, State};

impl Store {
    /// Returns one page of the records that match `filter`.
    ///
    /// # Errors
    /// The database failed.
    pub async fn list(&self, filter: &Filter) -> Result<Page, Error> {
        let now = Timestamp::now();
        let statement = Query { filter, is_sqlite: self.pool.is_sqlite() }.statement(now);
        let rows: Vec<row::Columns> = self.pool.fetch(Access::Read, statement).await?;
        let limit = usize::from(filter.limit);
        let next = (rows.len() > limit).then(|| rows[limit - 1].0);
        let as_of_now = |record: Record| match record.lapse(now) {
            Some(lapse) => record.changed_by(&lapse, None),
            None => record,
        };
        let records = rows.into_iter().take(limit).map(|row| row::record(row).map(as_of_now));
        Ok(Page { records: records.collect::<Result<_, _>>()?, next })
    }
}

/// Its arguments are the cursor as `$1`, the time as `$2`, and the contract's name as `$3`.
struct Query<'a> {
    filter: &'a Filter,
    is_sqlite: bool,
}

impl Query<'_> {
    /// Finds the page's numbers in the indexes alone, and only then reads its rows.
    fn statement(&self, now: Timestamp) -> Statement {
        let size = u32::from(self.filter.limit) + 1;
        let overdue =
            State::TIMED.into_iter().filter(|state| Some(state.lapsed()) == self.filter.state);
        let parts = [self.stored()].into_iter().chain(overdue.map(|state| self.overdue(state)));
        let parts: Vec<_> =
            parts.map(|part| format!("SELECT number FROM ({part} LIMIT {size}) AS part")).collect();
        let numbers = format!("{} ORDER BY number LIMIT {size}", parts.join(" UNION ALL "));
        let among = if self.is_sqlite {
            format!("IN ({numbers})")
        } else {
            format!("= ANY (ARRAY({numbers}))")
        };
        Statement::new(format!(
            "SELECT {COLUMNS} FROM contract_gate_records WHERE number {among} ORDER BY number"
        ))
        .integer(self.filter.after)
        .integer(now.as_microsecond())
        .text(self.filter.contract.clone().unwrap_or_default())
    }

    /// The records whose stored state still holds.
    fn stored(&self) -> String {
        let Filter { state, contract, .. } = self.filter;
        let (index, mut conditions, order) = match (contract, state) {
            (None, None) => (None, Vec::new(), "number"),
            (Some(_), None) => {
                (Some("contract"), vec![self.leading("contract", "$3")], "contract, number")
            }
            (None, Some(state)) => {
                (Some("state"), vec![self.leading("state", &format!("'{state}'"))], "state, number")
            }
            (Some(_), Some(state)) => {
                let state = self.leading("state", &format!("'{state}'"));
                (Some("both"), vec!["contract = $3".to_owned(), state], "state, number")
            }
        };
        conditions.push("number > $1".to_owned());
        if state.is_some_and(|state| State::TIMED.contains(&state)) {
            conditions.push("deadline > $2".to_owned());
        }
        format!(
            "SELECT number FROM {} WHERE {} ORDER BY {order}",
            self.table(index),
            conditions.join(" AND ")
        )
    }

    /// The records that are stored in `state` and past their deadline. `number + 0` keeps the planner
    /// from an index in the order of numbers, in which it would pass over all that are not overdue.
    fn overdue(&self, state: State) -> String {
        let contract = if self.filter.contract.is_some() { "AND contract = $3" } else { "" };
        format!(
            "SELECT number FROM {} WHERE state = '{state}' AND deadline <= $2 AND number + 0 > $1 {contract} \
             ORDER BY number + 0",
            self.table(Some("deadline"))
        )
    }

    /// Says that a column has a value. Given `=`, PostgreSQL may walk the primary key for a common
    /// value, through all the older rows. Given a range, only our index has the order that is asked for.
    fn leading(&self, column: &str, value: &str) -> String {
        if self.is_sqlite {
            format!("{column} = {value}")
        } else {
            format!("{column} BETWEEN {value} AND {value}")
        }
    }

    fn table(&self, index: Option<&str>) -> String {
        match index.filter(|_| self.is_sqlite) {
            Some(index) => {
                format!("contract_gate_records INDEXED BY contract_gate_records_by_{index}")
            }
            None => "contract_gate_records".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_filter_seeks_its_numbers_in_an_index_of_sqlite() {
        let store = crate::block_on(Store::sqlite(":memory:")).unwrap();
        let states = [State::Done, State::Pending, State::Expired, State::InDoubt];
        let filters =
            states.map(|state| Filter::new().state(state)).into_iter().chain([Filter::new()]);
        for filter in filters.flat_map(|filter| [filter.clone().contract("refund"), filter]) {
            let mut statement =
                Query { filter: &filter, is_sqlite: true }.statement(Timestamp::now());
            statement.sql.insert_str(0, "EXPLAIN QUERY PLAN ");
            let plan: Vec<(i64, i64, i64, String)> =
                crate::block_on(store.pool.fetch(Access::Read, statement)).unwrap();
            let mut seek = vec!["contract=?"; usize::from(filter.contract.is_some())];
            seek.extend(filter.state.map(|_| "state=?"));
            seek.push(if seek.is_empty() { "rowid>?" } else { "number>?" });
            let seek = format!("({})", seek.join(" AND "));
            let reads: Vec<_> =
                plan.iter().filter(|it| it.3.contains("contract_gate_records")).collect();
            let seeks = |it: &str| {
                [&seek, "(rowid=?)", "(state=? AND deadline<?)"].iter().any(|by| it.ends_with(by))
            };
            assert!(reads.len() > 1 && reads.iter().all(|it| seeks(&it.3)), "{plan:#?}");
        }
    }
}
