//! How a request reaches its server: through our `reqwest` clients, or the caller's own transport.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::{Buf, Bytes};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use http_body_util::BodyDataStream;
use reqwest::{Certificate, Proxy};
use url::{Host, Url};

use crate::error::{Cause, Error, root_cause};

pub(super) type Request = http::Request<Vec<u8>>;
pub(super) type Chunks = BoxStream<'static, Result<Bytes, Cause>>;
type Sending = BoxFuture<'static, Result<http::Response<Chunks>, Cause>>;
type Transport = Arc<dyn Fn(Request) -> Sending + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Network {
    pub(super) connect_timeout: Duration,
    proxy: Option<String>,
    /// Each is a file of certificates in PEM.
    roots: Vec<Vec<u8>>,
    own: Option<Transport>,
    pools: Arc<Pools>,
}

/// Each is made on first use, since loading the system's certificates takes time.
#[derive(Default)]
struct Pools {
    loopback: OnceLock<Result<reqwest::Client, Error>>,
    remote: OnceLock<Result<reqwest::Client, Error>>,
}

impl Default for Network {
    fn default() -> Self {
        let (connect_timeout, pools) = (Duration::from_secs(10), Arc::default());
        Self { connect_timeout, proxy: None, roots: Vec::new(), own: None, pools }
    }
}

impl Network {
    pub(crate) fn set_connect_timeout(&mut self, timeout: Duration) {
        (self.connect_timeout, self.pools) = (timeout, Arc::default());
    }

    pub(crate) fn set_proxy(&mut self, url: String) {
        (self.proxy, self.pools) = (Some(url), Arc::default());
    }

    pub(crate) fn add_roots(&mut self, pem: Vec<u8>) {
        self.roots.push(pem);
        self.pools = Arc::default();
    }

    pub(crate) fn set_transport<F, B, E>(
        &mut self,
        send: impl Fn(Request) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Result<http::Response<B>, E>> + Send + 'static,
        B: http_body::Body<Error: Into<Cause>> + Send + 'static,
        E: Into<Cause>,
    {
        self.own = Some(boxed(send));
    }

    pub(crate) fn proxy_url(&self) -> Option<Url> {
        Url::parse(self.proxy.as_deref()?).ok()
    }

    pub(super) fn may_use_proxy(&self, server: &Url) -> bool {
        let is_set = |scheme: &str| {
            let name = format!("{scheme}_proxy");
            [name.to_uppercase(), name].iter().any(|name| std::env::var_os(name).is_some())
        };
        !is_loopback(server) && (self.proxy.is_some() || is_set("all") || is_set(server.scheme()))
    }

    /// The way to `server`.
    pub(crate) fn transport(&self, server: &Url) -> Result<Transport, Error> {
        if let Some(own) = &self.own {
            if self.proxy.is_some() || !self.roots.is_empty() {
                return Err(Error::setup(
                    "a transport of your own takes no proxy or certificates from the client; set them in it",
                ));
            }
            return Ok(Arc::clone(own));
        }
        let is_loopback = is_loopback(server);
        let pool = if is_loopback { &self.pools.loopback } else { &self.pools.remote };
        let client = pool.get_or_init(|| self.client(is_loopback)).clone()?;
        Ok(boxed(move |request: Request| {
            let client = client.clone();
            async move { client.execute(request.try_into()?).await.map(http::Response::from) }
        }))
    }

    fn client(&self, is_loopback: bool) -> Result<reqwest::Client, Error> {
        // A redirect would take the key to another host.
        let mut builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(self.connect_timeout);
        let proxy = self.checked_proxy()?;
        if is_loopback {
            builder = builder.no_proxy();
        } else if let Some(proxy) = proxy {
            builder = builder.proxy(proxy);
        }
        for pem in &self.roots {
            let roots = Certificate::from_pem_bundle(pem).ok().filter(|roots| !roots.is_empty());
            builder = builder.tls_certs_merge(roots.ok_or_else(|| {
                Error::setup(
                    "no root certificate was found; give them as PEM, with BEGIN CERTIFICATE lines",
                )
            })?);
        }
        builder.build().map_err(|error| {
            Error::setup(format!("no HTTP client could be made: {}", root_cause(&error)))
                .caused_by(error)
        })
    }

    /// `reqwest` would pass over a scheme that it does not know, and connect directly.
    fn checked_proxy(&self) -> Result<Option<Proxy>, Error> {
        const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];
        if self.proxy.is_none() {
            return Ok(None);
        }
        let url = self.proxy_url().filter(|url| SCHEMES.contains(&url.scheme()));
        let proxy = url.and_then(|url| Proxy::all(url).ok()).ok_or_else(|| {
            Error::setup(
                "the proxy's URL must start with http://, https://, socks5:// or socks5h://",
            )
        })?;
        Ok(Some(proxy))
    }
}

fn boxed<F, B, E>(send: impl Fn(Request) -> F + Send + Sync + 'static) -> Transport
where
    F: Future<Output = Result<http::Response<B>, E>> + Send + 'static,
    B: http_body::Body<Error: Into<Cause>> + Send + 'static,
    E: Into<Cause>,
{
    let chunks = |body: B| {
        let data =
            BodyDataStream::new(body).map_ok(|mut data| data.copy_to_bytes(data.remaining()));
        data.map_err(Into::into).boxed()
    };
    Arc::new(move |request| {
        send(request)
            .map(move |sent| sent.map(|response| response.map(chunks)).map_err(Into::into))
            .boxed()
    })
}

/// `0.0.0.0` counts, since servers print it as their address and it reaches this machine.
fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => {
            address.to_canonical().is_loopback() || address.is_unspecified()
        }
        None => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_spelling_of_this_machine_is_loopback() {
        let is_loopback = |host| super::is_loopback(&format!("http://{host}:1").parse().unwrap());
        let own =
            ["LOCALHOST.", "a.localhost", "127.8.0.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"];
        assert_eq!(own.map(is_loopback), [true; 6]);
        assert_eq!(["localhost.example", "notlocalhost", "10.0.0.1"].map(is_loopback), [false; 3]);
    }
}
