//! Opens a database, and brings its tables up to date.

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

use crate::{Error, ErrorKind};

#[derive(Clone)]
pub(super) enum Pool {
    Sqlite(sqlx::SqlitePool),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::PgPool),
}

/// The same statements run on both databases.
macro_rules! on_either {
    ($either:expr, $pool:ident => $body:expr) => {
        match $either {
            Pool::Sqlite($pool) => $body,
            #[cfg(feature = "postgres")]
            Pool::Postgres($pool) => $body,
        }
    };
}

pub(super) use on_either;

impl Pool {
    pub(super) async fn sqlite(path: &Path) -> Result<Self, sqlx::Error> {
        const BUSY: &str = "5";
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            // A claim must be on disk before its action runs.
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_mins(1))
            .pragma("secure_delete", "on");
        // SQLite has one writer at a time, and a queue here is fairer than its busy loop.
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .acquire_timeout(Duration::from_mins(2));
        let mut tries = 0;
        loop {
            match pool.clone().connect_with(options.clone()).await {
                // Turning a new file to WAL does not wait for another process that does the same.
                Err(sqlx::Error::Database(error))
                    if error.code().is_some_and(|code| code == BUSY) && tries < 200 =>
                {
                    tries += 1
                }
                outcome => return outcome.map(Self::Sqlite),
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    /// Each step makes the next format. Steps are only ever added.
    fn migrations(&self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Sqlite(_) => {
                ("BEGIN IMMEDIATE", &[include_str!("../../migrations/sqlite/1.sql")])
            }
            #[cfg(feature = "postgres")]
            Self::Postgres(_) => (
                "BEGIN; SELECT pg_advisory_xact_lock(7165064483209180020)",
                &[include_str!("../../migrations/postgres/1.sql")],
            ),
        }
    }

    /// sqlx's own migrator takes no lock on SQLite, where processes may start together.
    pub(super) async fn migrate(&self) -> Result<(), Error> {
        let (begin, steps) = self.migrations();
        let found = on_either!(self, pool => async {
            let mut transaction = pool.begin_with(begin).await?;
            sqlx::query("CREATE TABLE IF NOT EXISTS contract_gate_format (version BIGINT PRIMARY KEY)")
                .execute(&mut *transaction)
                .await?;
            let found: i64 = sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM contract_gate_format")
                .fetch_one(&mut *transaction)
                .await?;
            for (step, version) in steps.iter().zip(1_i64..).filter(|(_, version)| *version > found).collect::<Vec<_>>() {
                sqlx::Executor::execute(&mut *transaction, *step).await?;
                sqlx::query("INSERT INTO contract_gate_format VALUES ($1)")
                    .bind(version)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await.map(|()| found)
        }.await);
        match found.map_err(Error::storage)? {
            found if usize::try_from(found).is_ok_and(|found| found <= steps.len()) => Ok(()),
            found => Err(Error::new(
                ErrorKind::NewerDatabase,
                format!(
                    "the gate's database has format {found}, and this \
                     version of contract-gate reads up to {}; upgrade it",
                    steps.len()
                ),
            )),
        }
    }
}
