//! A database for one test.

use contract_gate::Store;
use sqlx::{AssertSqlSafe, Connection, Row};
use tempfile::TempDir;

use crate::support::{file, setting, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    Sqlite,
    Direct,
    Pooled,
    RepeatableRead,
    DataRights,
}

pub struct Place {
    pub folder: TempDir,
    pub setup: Setup,
    /// A path or a URL, as the service has it.
    pub address: String,
    /// The same for the owner of the tables.
    pub owners_address: String,
    /// Of the database, and of the role that has only data rights.
    name: String,
}

macro_rules! on {
    ($address:expr, $connection:ident => $body:expr) => {{
        #[cfg(feature = "postgres")]
        if $address.starts_with("postgres:") {
            let $connection = &mut sqlx::PgConnection::connect($address).await.unwrap();
            return $body;
        }
        let $connection = &mut sqlx::SqliteConnection::connect($address).await.unwrap();
        $body
    }};
}

async fn run(address: &str, statements: &str) {
    let statements = sqlx::raw_sql(AssertSqlSafe(statements));
    on!(address, connection => statements.execute(connection).await.map(|_| ()).unwrap())
}

impl Place {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let address = folder.path().join("门 gate.db").to_str().unwrap().to_owned();
        Self {
            folder,
            setup: Setup::Sqlite,
            owners_address: address.clone(),
            address,
            name: String::new(),
        }
    }

    pub async fn new(setup: Setup) -> Self {
        if setup == Setup::Sqlite {
            return Self::sqlite();
        }
        let name = format!("test_{}", fastrand::u64(..));
        let url = |variable| {
            let mut url = url::Url::parse(&setting(variable)).unwrap();
            url.set_path(&name);
            url
        };
        let owners = url("CONTRACT_POSTGRES_URL");
        let mut own = owners.clone();
        run(&setting("CONTRACT_POSTGRES_URL"), &format!("CREATE DATABASE {name}")).await;
        match setup {
            Setup::Sqlite | Setup::Direct => {}
            Setup::Pooled => own = url("CONTRACT_PGBOUNCER_URL"),
            Setup::RepeatableRead => {
                let default = "default_transaction_isolation = 'repeatable read'";
                run(owners.as_str(), &format!("ALTER DATABASE {name} SET {default}")).await;
            }
            Setup::DataRights => {
                run(owners.as_str(), &format!("CREATE ROLE {name} LOGIN PASSWORD '{name}'")).await;
                own.set_username(&name).and(own.set_password(Some(&name))).unwrap();
            }
        }
        let place = Self {
            setup,
            address: own.into(),
            owners_address: owners.into(),
            name,
            ..Self::sqlite()
        };
        place.migrate_for_role().await;
        place
    }

    pub async fn remove(self) {
        if self.is_postgres() {
            let (server, name) = (setting("CONTRACT_POSTGRES_URL"), &self.name);
            run(&server, &format!("DROP DATABASE {name} WITH (FORCE)")).await;
            run(&server, &format!("DROP ROLE IF EXISTS {name}")).await;
        }
    }

    pub fn is_postgres(&self) -> bool {
        self.setup != Setup::Sqlite
    }

    /// The owner's step, where the service cannot take it.
    pub async fn migrate_for_role(&self) {
        if self.setup == Setup::DataRights {
            Store::migrate(&self.owners_address).await.unwrap();
            self.grant().await;
        }
    }

    /// Gives the role what the manual says that it needs.
    async fn grant(&self) {
        let manual = text("../docs/gate-databases.md");
        let grants: Vec<_> = manual.lines().filter(|line| line.starts_with("GRANT ")).collect();
        self.run(&grants.concat().replace("service", &self.name)).await;
    }

    /// Puts a fixture in the place of what is there.
    pub async fn load(&self, fixture: &str) {
        if !self.is_postgres() {
            std::fs::copy(file(&format!("fixtures/{fixture}.db")), &self.address).unwrap();
            return;
        }
        self.run(
            "DROP TABLE IF EXISTS contract_gate_audit, contract_gate_records, contract_gate_format",
        )
        .await;
        self.run(&text(&format!("fixtures/{fixture}.postgres.sql"))).await;
        if self.setup == Setup::DataRights {
            self.grant().await;
        }
    }

    /// As the owner.
    pub async fn run(&self, statements: &str) {
        run(&self.owners_address, statements).await;
    }

    pub async fn count(&self, query: &str) -> i64 {
        let query = sqlx::raw_sql(AssertSqlSafe(query));
        on!(&self.owners_address, connection => query.fetch_all(connection).await.unwrap()[0].get(0))
    }

    pub async fn open(&self) -> Result<Store, contract_gate::Error> {
        #[cfg(feature = "postgres")]
        if self.is_postgres() {
            return Store::postgres(&self.address).await;
        }
        Store::sqlite(&self.address).await
    }
}
