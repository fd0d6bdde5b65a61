//! Runs the same statements on either database.

use std::time::Duration;

use sqlx::{AssertSqlSafe, Executor, FromRow};

use crate::Error;

#[derive(Clone)]
pub(super) enum Pool {
    Sqlite(sqlx::SqlitePool),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::PgPool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Shuts out other migrations, and may take any time.
    Migrate,
}

impl Pool {
    pub(super) fn is_sqlite(&self) -> bool {
        matches!(self, Self::Sqlite(_))
    }

    /// Every statement runs in a transaction. sqlx prepares and executes in two exchanges, between
    /// which a pooler may otherwise change the server.
    pub(super) async fn begin(&self, access: Access) -> Result<Transaction, sqlx::Error> {
        match self {
            Self::Sqlite(pool) => {
                let begin = if access == Access::Read { "BEGIN" } else { "BEGIN IMMEDIATE" };
                let on = On::Sqlite(pool.begin_with(begin).await?);
                Ok(Transaction { on, patience: Duration::MAX })
            }
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => {
                let (begin, patience) = beginning(access);
                let on = On::Postgres(within(patience, pool.begin_with(begin)).await?);
                Ok(Transaction { on, patience })
            }
        }
    }

    pub(super) async fn fetch<R: Row>(
        &self,
        access: Access,
        statement: Statement,
    ) -> Result<Vec<R>, Error> {
        let pool = self.clone();
        to_its_end(async move {
            let mut transaction = pool.begin(access).await?;
            let rows = transaction.fetch(statement).await?;
            transaction.commit().await.map(|()| rows)
        })
        .await
    }

    pub(super) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => pool.close().await,
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        match self {
            Self::Sqlite(pool) => pool.is_closed(),
            #[cfg(feature = "postgres")]
            Self::Postgres(pool) => pool.is_closed(),
        }
    }
}

/// How a transaction begins on PostgreSQL, and how long each of its statements may take.
///
/// A race is decided by a conditional write, which under a stricter isolation level fails where it
/// should find no row. Settings are local to the transaction, since a pooler shares the session.
#[cfg(feature = "postgres")]
fn beginning(access: Access) -> (&'static str, Duration) {
    const PATIENCE: Duration = Duration::from_secs(30);
    match access {
        Access::Read => ("BEGIN ISOLATION LEVEL READ COMMITTED", PATIENCE),
        // A claim must be on disk before its action runs.
        Access::Write => (
            "BEGIN ISOLATION LEVEL READ COMMITTED; \
             SELECT set_config('synchronous_commit', 'on', true) \
             WHERE current_setting('synchronous_commit') = 'off'",
            PATIENCE,
        ),
        // The lock's key must never change, or two releases could migrate at once.
        Access::Migrate => (
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0; \
             SELECT pg_advisory_xact_lock(7165064483209180020)",
            Duration::MAX,
        ),
    }
}

/// In a task of its own, so that a caller who goes away leaves no transaction half begun.
pub(super) async fn to_its_end<O: Send + 'static>(
    work: impl Future<Output = Result<O, sqlx::Error>> + Send + 'static,
) -> Result<O, Error> {
    tokio::spawn(work).await.map_err(Error::storage)?.map_err(Error::sql)
}

/// A server that has failed over may leave a connection open and never answer on it.
pub(super) async fn within<O>(
    patience: Duration,
    work: impl Future<Output = Result<O, sqlx::Error>>,
) -> Result<O, sqlx::Error> {
    let silence = || format!("no answer came in {} seconds", patience.as_secs());
    let outcome = tokio::time::timeout(patience, work).await;
    outcome.map_err(|_| std::io::Error::new(std::io::ErrorKind::TimedOut, silence()))?
}

/// The gate's own SQL. Text from anyone else only ever goes into its arguments.
pub(super) struct Statement {
    pub(super) sql: String,
    arguments: Vec<Argument>,
}

enum Argument {
    Text(String),
    Integer(Option<i64>),
}

impl Statement {
    pub(super) fn new(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), arguments: Vec::new() }
    }

    pub(super) fn text(mut self, text: impl Into<String>) -> Self {
        self.arguments.push(Argument::Text(text.into()));
        self
    }

    pub(super) fn integer(mut self, integer: impl Into<Option<i64>>) -> Self {
        self.arguments.push(Argument::Integer(integer.into()));
        self
    }
}

#[cfg(feature = "postgres")]
type OtherRow = sqlx::postgres::PgRow;
#[cfg(not(feature = "postgres"))]
type OtherRow = sqlx::sqlite::SqliteRow;

pub(super) trait Row:
    for<'r> FromRow<'r, sqlx::sqlite::SqliteRow>
    + for<'r> FromRow<'r, OtherRow>
    + Send
    + Unpin
    + 'static
{
}

impl<R> Row for R where
    R: for<'r> FromRow<'r, sqlx::sqlite::SqliteRow>
        + for<'r> FromRow<'r, OtherRow>
        + Send
        + Unpin
        + 'static
{
}

/// It is rolled back if it is dropped.
pub(super) struct Transaction {
    on: On,
    patience: Duration,
}

enum On {
    Sqlite(sqlx::Transaction<'static, sqlx::Sqlite>),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::Transaction<'static, sqlx::Postgres>),
}

macro_rules! on_either {
    ($either:expr, $transaction:ident => $body:expr) => {
        match $either {
            On::Sqlite($transaction) => $body,
            #[cfg(feature = "postgres")]
            On::Postgres($transaction) => $body,
        }
    };
}

impl Transaction {
    pub(super) async fn fetch<R: Row>(
        &mut self,
        statement: Statement,
    ) -> Result<Vec<R>, sqlx::Error> {
        on_either!(&mut self.on, transaction => {
            let mut query = sqlx::query_as(AssertSqlSafe(statement.sql));
            for argument in statement.arguments {
                query = match argument {
                    Argument::Text(text) => query.bind(text),
                    Argument::Integer(integer) => query.bind(integer),
                };
            }
            within(self.patience, query.fetch_all(&mut **transaction)).await
        })
    }

    pub(super) async fn execute(&mut self, statement: Statement) -> Result<(), sqlx::Error> {
        self.fetch::<()>(statement).await.map(drop)
    }

    pub(super) async fn run_script(&mut self, script: &'static str) -> Result<(), sqlx::Error> {
        on_either!(&mut self.on, transaction => transaction.execute(script).await.map(drop))
    }

    pub(super) async fn commit(self) -> Result<(), sqlx::Error> {
        on_either!(self.on, transaction => within(self.patience, transaction.commit()).await)
    }
}
