//! Opens a SQLite file that several processes share.

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

use super::pool::Pool;

/// Only a file that may be created is turned to WAL, which a gate's file then is for good.
pub(super) async fn connect(path: &Path, may_create: bool) -> Result<Pool, sqlx::Error> {
    const BUSY: &str = "5";
    const MOST_TRIES: u32 = 200;
    let mut options = SqliteConnectOptions::new()
        .filename(path)
        // A claim must be on disk before its action runs.
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_mins(1))
        .pragma("secure_delete", "on");
    if may_create {
        options = options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
    }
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
                if error.code().is_some_and(|code| code == BUSY) && tries < MOST_TRIES =>
            {
                tries += 1
            }
            outcome => return outcome.map(Pool::Sqlite),
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}
