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

/// The parameters that sqlx reads, beside `options[..]`.
const PARAMETERS: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey ssl-key \
    statement-cache-capacity host hostaddr port dbname user password application_name options";

/// What becomes of an unknown setting of TLS, such as `ssl_mode=..` or `PGSSLMODE=verify_full`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnknownTls {
    Refused,
    PassedOver,
}

/// Leaves out the parameters that sqlx does not know, since it would log their values.
fn parse(url: &str, unknown_tls: UnknownTls) -> Result<Url, sqlx::Error> {
    let faulty = |trouble: String| sqlx::Error::Configuration(trouble.into());
    let mut url = Url::parse(url).map_err(|error| {
        faulty(format!(
            "the URL is faulty ({error}); a `/`, `?` or `#` in a password must be percent-encoded"
        ))
    })?;
    let is_known =
        |key: &str| key.starts_with("options[") || PARAMETERS.split(' ').any(|it| it == key);
    let (known, unknown): (Vec<_>, Vec<_>) =
        url.query_pairs().into_owned().partition(|(key, _)| is_known(key));
    // A key with no value may be the rest of a password.
    for (key, _) in unknown.iter().filter(|(_, value)| !value.is_empty()) {
        if unknown_tls == UnknownTls::Refused && key.to_lowercase().starts_with("ssl") {
            let known = "sslmode, sslrootcert, sslcert and sslkey";
            return Err(faulty(format!(
                "the URL has the parameter {key:?}; those of TLS are {known}"
            )));
        }
        tracing::warn!(key, "an unknown parameter of the database's URL is passed over");
    }
    let has_mode = known.iter().any(|(key, _)| key == "sslmode" || key == "ssl-mode");
    let is_unknown =
        |mode: &String| !has_mode && !mode.is_empty() && mode.parse::<PgSslMode>().is_err();
    if let Some(mode) = std::env::var("PGSSLMODE").ok().filter(is_unknown) {
        if unknown_tls == UnknownTls::Refused {
            return Err(faulty(format!("PGSSLMODE has the unknown value {mode:?}")));
        }
        tracing::warn!(mode, "an unknown value of PGSSLMODE is passed over");
    }
    url.query_pairs_mut().clear().extend_pairs(known);
    Ok(url)
}

pub(super) async fn connect(url: &str, unknown_tls: UnknownTls) -> Result<Pool, sqlx::Error> {
    let url = parse(url, unknown_tls)?;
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
        (Some(roots), PgSslMode::Require) => {
            require_roots(roots)?;
            options.ssl_mode(PgSslMode::VerifyCa)
        }
        (Some(roots), PgSslMode::VerifyCa | PgSslMode::VerifyFull) => {
            require_roots(roots).map(|()| options)?
        }
        (Some(_), _) => options,
    })
}

/// sqlx's error would not name the file. It also takes the certificates themselves in its place.
fn require_roots(roots: &str) -> Result<(), sqlx::Error> {
    match std::fs::metadata(roots) {
        Err(error) if !roots.contains("-----BEGIN") => {
            Err(sqlx::Error::Configuration(format!("sslrootcert {roots:?}: {error}").into()))
        }
        _ => Ok(()),
    }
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
