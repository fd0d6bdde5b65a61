//! Connects to PostgreSQL in a way that poolers and managed servers accept.

use std::fmt::Write;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection};
use url::Url;

use super::pool::{Pool, within};

const PATIENCE_FOR_CONNECTION: Duration = Duration::from_secs(30);
const PATIENCE_FOR_PING: Duration = Duration::from_secs(5);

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
    within(PATIENCE_FOR_CONNECTION, PgConnection::connect_with(&options)).await?.close().await?;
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
