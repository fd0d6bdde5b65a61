//! Where records and their audit are kept.

mod change;
mod pool;

use std::fmt;
use std::path::Path;
use std::time::Duration;

use contract_core::Value;
use jiff::Timestamp;

use pool::{Pool, on_either};

use crate::record::Body;
use crate::{AuditEntry, Error, ErrorKind, Filter, Page, Record, State};

/// Number, id, state, revision, deadline, time of the last change, and body.
type Row = (i64, String, String, i64, Option<i64>, i64, String);

macro_rules! select {
    ($condition:literal) => {
        concat!(
            "SELECT number, id, state, revision, deadline, \
             changed, body FROM contract_gate_records WHERE ",
            $condition
        )
    };
}

/// The gate's database, which gates of many contracts and many processes can share. Its tables
/// are named `contract_gate_*`. Clones share their connections.
#[derive(Clone)]
pub struct Store(Pool);

impl Store {
    /// Opens or creates a SQLite file, for the processes of one machine.
    ///
    /// # Errors
    /// The file cannot be opened, is no database, or has a newer format.
    pub async fn sqlite(path: impl AsRef<Path>) -> Result<Self, Error> {
        needs_runtime()?;
        let path = path.as_ref();
        let pool = Pool::sqlite(path).await.map_err(|error| {
            Error::database_failed(format_args!("{}: {error}", path.display())).caused_by(error)
        })?;
        Self::open(pool).await
    }

    /// Connects to `postgres://user:password@host/database`, for many machines.
    ///
    /// # Errors
    /// The server cannot be reached, or its tables have a newer format.
    #[cfg(feature = "postgres")]
    pub async fn postgres(url: &str) -> Result<Self, Error> {
        use sqlx::Connection;
        needs_runtime()?;
        // A pool would keep trying, and then only say that it timed out.
        sqlx::PgConnection::connect(url)
            .await
            .map_err(Error::storage)?
            .close()
            .await
            .map_err(Error::storage)?;
        Self::open(Pool::Postgres(sqlx::PgPool::connect_lazy(url).map_err(Error::storage)?)).await
    }

    async fn open(pool: Pool) -> Result<Self, Error> {
        pool.migrate().await.map(|()| Self(pool))
    }

    /// Waits for open work and closes the connections, so that a SQLite file can be copied alone.
    pub async fn close(&self) {
        on_either!(&self.0, pool => pool.close().await);
    }

    /// The record with this id.
    ///
    /// # Errors
    /// The database failed.
    pub async fn get(&self, id: &str) -> Result<Option<Record>, Error> {
        if !is_id(id) {
            return Ok(None);
        }
        loop {
            let row: Option<Row> = on_either!(&self.0, pool => {
                sqlx::query_as(select!("id = $1")).bind(id).fetch_optional(pool).await
            })
            .map_err(Error::storage)?;
            match row.map(record).transpose()? {
                Some(record)
                    if record.deadline.is_some_and(|deadline| deadline <= Timestamp::now()) =>
                {
                    self.lapse(record).await?
                }
                record => return Ok(record),
            }
        }
    }

    /// One page of the records that pass `filter`.
    ///
    /// # Errors
    /// The database failed.
    pub async fn list(&self, filter: &Filter) -> Result<Page, Error> {
        self.lapse_overdue().await?;
        let statement = match filter.state {
            Some(_) => select!(
                "number > $1 AND ($2 IS NULL OR contract = $2) AND state = $3 ORDER BY number LIMIT $4"
            ),
            None => select!(
                "number > $1 AND ($2 IS NULL OR contract = $2) AND $3 IS NULL ORDER BY number LIMIT $4"
            ),
        };
        let (state, limit) =
            (filter.state.map(|state| state.to_string()), usize::from(filter.limit));
        let rows: Result<Vec<Row>, _> = on_either!(&self.0, pool => {
            sqlx::query_as(statement)
                .bind(filter.after)
                .bind(&filter.contract)
                .bind(state)
                .bind(i64::from(filter.limit) + 1)
                .fetch_all(pool)
                .await
        });
        let rows = rows.map_err(Error::storage)?;
        let next = (rows.len() > limit).then(|| rows[limit - 1].0);
        Ok(Page {
            records: rows.into_iter().take(limit).map(record).collect::<Result<_, _>>()?,
            next,
        })
    }

    /// Every change of a record, oldest first.
    ///
    /// # Errors
    /// The database failed.
    pub async fn audit(&self, id: &str) -> Result<Vec<AuditEntry>, Error> {
        if self.get(id).await?.is_none() {
            return Ok(Vec::new());
        }
        let bodies: Result<Vec<String>, _> = on_either!(&self.0, pool => {
            sqlx::query_scalar("SELECT body FROM contract_gate_audit WHERE id = $1 ORDER BY revision")
                .bind(id)
                .fetch_all(pool)
                .await
        });
        bodies
            .map_err(Error::storage)?
            .iter()
            .map(|body| serde_json::from_str(body).map_err(damaged))
            .collect()
    }

    /// Deletes the records that have been [finished](State::is_finished) for `age`, with their audit,
    /// and counts them. Their keys are forgotten: the same proposal would run again.
    ///
    /// # Errors
    /// The database failed.
    pub async fn purge(&self, age: Duration) -> Result<u64, Error> {
        self.lapse_overdue().await?;
        let before = Timestamp::now().checked_sub(age).unwrap_or(Timestamp::MIN).as_microsecond();
        let statement = "DELETE FROM contract_gate_records WHERE changed <= $1 \
            AND state IN ($2, $3, $4, $5, $6, $7)";
        let deleted = on_either!(&self.0, pool => {
            let mut query = sqlx::query(statement).bind(before);
            for state in State::FINISHED {
                query = query.bind(state.to_string());
            }
            query.execute(pool).await.map(|outcome| outcome.rows_affected())
        });
        deleted.map_err(Error::storage)
    }

    /// Nothing runs in the background: whoever next reads a record sees to its deadline.
    async fn lapse_overdue(&self) -> Result<(), Error> {
        let now = Timestamp::now().as_microsecond();
        loop {
            let rows: Vec<Row> = on_either!(&self.0, pool => {
                sqlx::query_as(select!("deadline <= $1 LIMIT 100")).bind(now).fetch_all(pool).await
            })
            .map_err(Error::storage)?;
            if rows.is_empty() {
                return Ok(());
            }
            for row in rows {
                self.lapse(record(row)?).await?;
            }
        }
    }

    async fn lapse(&self, record: Record) -> Result<(), Error> {
        let entry = match record.state {
            State::Running => record.entry(
                State::InDoubt,
                "the process that claimed it went silent before it recorded an outcome",
            ),
            _ => record.entry(State::Expired, "nobody decided in time"),
        };
        self.change(record, entry, None).await.map(drop)
    }
}

fn needs_runtime() -> Result<(), Error> {
    let absent = |_| {
        Error::new(
            ErrorKind::Argument,
            "the gate needs a Tokio runtime; without one, pass the call to `contract_gate::block_on`",
        )
    };
    tokio::runtime::Handle::try_current().map(drop).map_err(absent)
}

fn is_id(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// serde's own message may quote a value, so it is no source.
fn damaged<E>(_: E) -> Error {
    Error::database_failed("a record is damaged; restore the database from a backup")
}

fn record((_, id, state, revision, deadline, changed, body): Row) -> Result<Record, Error> {
    let time = |microseconds| Timestamp::from_microsecond(microseconds).map_err(damaged);
    let body: Body = serde_json::from_str(&body).map_err(damaged)?;
    let state = serde_json::from_value(Value::String(state)).map_err(damaged)?;
    Ok(Record {
        id,
        state,
        revision,
        deadline: deadline.map(time).transpose()?,
        changed: time(changed)?,
        digest: body.digest(),
        body,
        is_repeat: false,
    })
}

/// Leaves out the address, which may hold a password.
impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}
