//! Finds the format of the tables, and brings them up to date.

use sqlx::error::DatabaseError;

use super::pool::{Access, Pool, Statement, to_its_end};
use crate::{Error, ErrorKind};

pub(super) const FORMAT: u32 = 2;

/// Each step makes the next format. Steps are only ever added.
type Steps = [&'static str; FORMAT as usize];

const SQLITE: Steps =
    [include_str!("../../migrations/sqlite/1.sql"), include_str!("../../migrations/sqlite/2.sql")];
const POSTGRES: Steps = [
    include_str!("../../migrations/postgres/1.sql"),
    include_str!("../../migrations/postgres/2.sql"),
];

const FIND_IN_SQLITE: &str = "SELECT 1 FROM sqlite_master WHERE name = 'contract_gate_format'";
const FIND_ON_PATH: &str = "SELECT 1 WHERE to_regclass('contract_gate_format') IS NOT NULL";
/// A role that can create tables gets its own in the first schema of its path, as each tenant must.
const FIND_OWN: &str = "SELECT 1 WHERE to_regclass(CASE \
    WHEN has_schema_privilege(current_schema(), 'CREATE') THEN quote_ident(current_schema()) || '.' \
    ELSE '' END || 'contract_gate_format') IS NOT NULL";
const READ_FORMAT: &str = "SELECT COALESCE(MAX(version), 0) FROM contract_gate_format";

impl Pool {
    /// Zero if there are no tables. It needs only the right to read.
    async fn format(&self, find_in_postgres: &str) -> Result<u32, Error> {
        let find = if self.is_sqlite() { FIND_IN_SQLITE } else { find_in_postgres };
        if self.fetch::<()>(Access::Read, Statement::new(find)).await?.is_empty() {
            return Ok(0);
        }
        known_format(&self.fetch(Access::Read, Statement::new(READ_FORMAT)).await?)
    }

    pub(super) async fn require_format(&self) -> Result<(), Error> {
        match self.format(FIND_ON_PATH).await? {
            FORMAT => Ok(()),
            found => Err(needs_migration(found, "")),
        }
    }

    /// Gives the format that it found.
    pub(super) async fn migrate(&self) -> Result<u32, Error> {
        let found = self.format(FIND_OWN).await?;
        if found == FORMAT {
            return Ok(found);
        }
        let pool = self.clone();
        match to_its_end(async move { Ok(pool.take_steps().await) }).await? {
            Ok(found) => known_format(&found),
            Err(refusal) if lacks_rights(&refusal) => {
                let words =
                    refusal.as_database_error().map(DatabaseError::message).unwrap_or_default();
                let obstacle = format!(", and this role may not change that ({words})");
                Err(needs_migration(found, &obstacle).caused_by(refusal))
            }
            Err(error) => Err(Error::sql(error)),
        }
    }

    /// One transaction takes all steps, so a migration that is killed leaves the old format. sqlx's
    /// own migrator takes no lock on SQLite, where processes may start together.
    async fn take_steps(&self) -> Result<Vec<(i64,)>, sqlx::Error> {
        let mut transaction = self.begin(Access::Migrate).await?;
        let create = "CREATE TABLE IF NOT EXISTS contract_gate_format (version BIGINT PRIMARY KEY)";
        transaction.run_script(create).await?;
        let found: Vec<(i64,)> = transaction.fetch(Statement::new(READ_FORMAT)).await?;
        let steps = if self.is_sqlite() { SQLITE } else { POSTGRES };
        for (step, version) in steps.into_iter().zip(1_i64..) {
            if found.iter().all(|(found,)| *found < version) {
                transaction.run_script(step).await?;
                let note = Statement::new("INSERT INTO contract_gate_format VALUES ($1)");
                transaction.execute(note.integer(version)).await?;
            }
        }
        transaction.commit().await.map(|()| found)
    }
}

fn known_format(rows: &[(i64,)]) -> Result<u32, Error> {
    let found = rows.first().map_or(0, |(found,)| *found);
    u32::try_from(found).ok().filter(|found| *found <= FORMAT).ok_or_else(|| {
        Error::new(
            ErrorKind::NewerDatabase,
            format!(
                "the gate's database has format {found}, and this version of contract-gate reads \
                 up to {FORMAT}; upgrade it"
            ),
        )
    })
}

fn lacks_rights(error: &sqlx::Error) -> bool {
    const INSUFFICIENT_PRIVILEGE: &str = "42501";
    let code = error.as_database_error().and_then(DatabaseError::code);
    code.is_some_and(|code| code == INSUFFICIENT_PRIVILEGE)
}

fn needs_migration(found: u32, obstacle: &str) -> Error {
    let trouble = match found {
        0 => "the database has no tables of the gate".to_owned(),
        found => format!("the gate's database has format {found} and not {FORMAT}"),
    };
    let remedy = "its owner must run `contract gate migrate`";
    Error::new(ErrorKind::NeedsMigration, format!("{trouble}{obstacle}; {remedy}"))
}
