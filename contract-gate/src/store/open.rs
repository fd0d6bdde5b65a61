//! The ways to open a store.

use std::path::Path;

use super::pool::Pool;
#[cfg(feature = "postgres")]
use super::postgres::UnknownTls;
use super::{Store, migrate};
use crate::{Error, ErrorKind};

impl Store {
    /// The format of the tables that this version reads and writes.
    pub const FORMAT: u32 = migrate::FORMAT;

    /// Opens or creates a SQLite file, which the processes of one machine can share, and migrates
    /// its tables.
    ///
    /// # Errors
    /// The file cannot be opened, is not a database, or has a newer format.
    pub async fn sqlite(path: impl AsRef<Path>) -> Result<Self, Error> {
        let pool = sqlite(path.as_ref(), true).await?;
        pool.migrate().await.map(|_| Self::on(pool))
    }

    /// Connects to `postgres://user:password@host/database`, which many machines can share.
    ///
    /// This creates or migrates the tables if necessary. If the tables are up to date, the role
    /// needs only the rights to their data.
    ///
    /// # Errors
    /// The server cannot be reached, its tables have a newer format, or they need a migration that
    /// this role may not make.
    #[cfg(feature = "postgres")]
    pub async fn postgres(url: &str) -> Result<Self, Error> {
        let pool = postgres(url, UnknownTls::PassedOver).await?;
        pool.migrate().await.map(|_| Self::on(pool))
    }

    /// Opens a `postgres://` URL or the path of a SQLite file, and never creates or migrates
    /// anything.
    ///
    /// To create the tables, use [`sqlite`](Self::sqlite) or `postgres`.
    ///
    /// # Errors
    /// The database cannot be opened, or its tables are missing or have another format.
    pub async fn open_existing(address: &str) -> Result<Self, Error> {
        let pool = either(address, false).await?;
        pool.require_format().await.map(|()| Self::on(pool))
    }

    /// Creates or migrates the tables at a `postgres://` URL or in a SQLite file.
    ///
    /// It returns the format that the tables had before, or 0 if there were no tables. Several
    /// processes may start a migration at once. A migration that is killed changes nothing.
    ///
    /// # Errors
    /// The database cannot be opened, its tables have a newer format, or the role does not own the
    /// tables.
    pub async fn migrate(address: &str) -> Result<u32, Error> {
        let pool = either(address, true).await?;
        let found = pool.migrate().await;
        pool.close().await;
        found
    }
}

async fn either(address: &str, may_create: bool) -> Result<Pool, Error> {
    let scheme = address.trim_start().split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    let trouble = match scheme.as_deref() {
        #[cfg(feature = "postgres")]
        Some("postgres" | "postgresql") => return postgres(address, UnknownTls::Refused).await,
        #[cfg(not(feature = "postgres"))]
        Some("postgres" | "postgresql") => {
            "PostgreSQL needs the feature `postgres` of contract-gate"
        }
        _ if may_be_path(address) => return sqlite(Path::new(address), may_create).await,
        _ => "the database's address is neither a `postgres://` URL nor the path of a SQLite file",
    };
    Err(Error::new(ErrorKind::Argument, trouble))
}

/// Errors quote a path, so a mistyped URL or another driver's connection string must not pass as one.
fn may_be_path(address: &str) -> bool {
    let has_login = address.rsplit_once('@').is_some_and(|(login, _)| {
        // The colon of a Windows drive is the second character.
        login.rfind(':').is_some_and(|colon| colon > 1)
    });
    let lower = address.to_lowercase().replace(' ', "");
    !(lower.is_empty()
        || lower.starts_with("sqlite:")
        || has_login
        || ["://", "password=", "pwd="].iter().any(|sign| lower.contains(sign)))
}

async fn sqlite(path: &Path, may_create: bool) -> Result<Pool, Error> {
    needs_runtime()?;
    super::sqlite::connect(path, may_create).await.map_err(|error| {
        Error::database_failed(format_args!("{}: {error}", path.display())).caused_by(error)
    })
}

#[cfg(feature = "postgres")]
async fn postgres(url: &str, unknown_tls: UnknownTls) -> Result<Pool, Error> {
    needs_runtime()?;
    super::postgres::connect(url, unknown_tls).await.map_err(Error::sql)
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
