//! Connects to PostgreSQL in a way that poolers and managed servers accept.

use std::fmt::Write;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection};
use url::Url;

use super::pool::{Access, Pool, within};

/// For a connection to open, and for a statement to be answered.
const PATIENCE: Duration = Duration::from_secs(30);
/// For a connection to show that it is alive.
const PATIENCE_FOR_PING: Duration = Duration::from_secs(5);

/// How a transaction begins, and how long each of its statements may take.
///
/// A race is decided by a conditional write, which under a stricter isolation level fails where it
/// should find no row. Settings are local to the transaction, since a pooler shares the session.
pub(super) fn beginning(access: Access) -> (&'static str, Duration) {
    match access {
        Access::Read => ("BEGIN ISOLATION LEVEL READ COMMITTED", PATIENCE),
        // A claim must be on disk before its action runs.
        Access::Write => (
            "BEGIN ISOLATION LEVEL READ COMMITTED; \
             SELECT set_config('synchronous_commit', 'on', true) \
             WHERE current_setting('synchronous_commit') = 'off'",
            PATIENCE,
        ),
        Access::Migrate => (
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0; \
             SELECT pg_advisory_xact_lock(7165064483209180020)",
            Duration::MAX,
        ),
    }
}

pub(super) async fn connect(url: &str) -> Result<Pool, sqlx::Error> {
    let url = Url::parse(url).map_err(|error| {
        let trouble = format!(
            "the URL is faulty ({error}); a `/`, `?` or `#` in a password must be percent-encoded"
        );
        sqlx::Error::Configuration(trouble.into())
    })?;
    // PgBouncer refuses the first, and statements with names collide behind it.
    let options =
        PgConnectOptions::from_url(&url)?.extra_float_digits(None).statement_cache_capacity(0);
    let options = with_roots(options, &url)?;
    // A pool would keep trying, and then only say that it timed out.
    within(PATIENCE, PgConnection::connect_with(&options)).await?.close().await?;
    // The pool's own tests of a connection wait without end, and would use it up.
    let pool = PgPoolOptions::new()
        .test_before_acquire(false)
        .before_acquire(|connection, _| Box::pin(is_alive(connection)))
        .after_release(|connection, _| Box::pin(is_alive(connection)));
    Ok(Pool::Postgres(pool.connect_lazy_with(options)))
}

async fn is_alive(connection: &mut PgConnection) -> Result<bool, sqlx::Error> {
    within(PATIENCE_FOR_PING, connection.ping()).await.map(|()| true)
}

/// Gives `sslrootcert` the meaning that it has in libpq. sqlx adds the system's trust store to
/// whatever roots it is given.
fn with_roots(options: PgConnectOptions, url: &Url) -> Result<PgConnectOptions, sqlx::Error> {
    let setting = |keys: &[&str], variable: &str| {
        let in_url = url.query_pairs().filter(|(key, _)| keys.contains(&key.as_ref())).last();
        in_url.map(|(_, value)| value.into_owned()).or_else(|| std::env::var(variable).ok())
    };
    let roots = setting(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
    let has_mode = setting(&["sslmode", "ssl-mode"], "PGSSLMODE").is_some();
    Ok(match (roots.as_deref(), options.get_ssl_mode()) {
        (Some("system"), mode) if has_mode && !matches!(mode, PgSslMode::VerifyFull) => {
            let trouble = "`sslrootcert=system` needs `sslmode=verify-full`, since anyone can get \
                a certificate from a public authority";
            return Err(sqlx::Error::Configuration(trouble.into()));
        }
        (Some("system"), _) => {
            options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new())
        }
        (None | Some(""), PgSslMode::VerifyCa | PgSslMode::VerifyFull) => {
            options.ssl_root_cert_from_pem(built_in_roots().into_bytes())
        }
        (None | Some(""), _) => options,
        (Some(_), PgSslMode::Require) => options.ssl_mode(PgSslMode::VerifyCa),
        (Some(_), _) => options,
    })
}

/// Mozilla's roots as PEM, for a container that has no trust store.
fn built_in_roots() -> String {
    let mut pem = String::new();
    for root in webpki_root_certs::TLS_SERVER_ROOT_CERTS {
        let root = BASE64_STANDARD.encode(root);
        _ = writeln!(pem, "-----BEGIN CERTIFICATE-----\n{root}\n-----END CERTIFICATE-----");
    }
    pem
}
