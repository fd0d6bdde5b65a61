//! A model's address and settings, and the loop that asks it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use contract_core::{Accepted, Extractor, Failure, Next, Preview, Request, Response, Source};
use reqwest::Url;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::provider::{Mode, Provider};
use crate::transport::{self, Route};
use crate::{Error, backoff, body};

/// One model at one provider. Clones share their connections.
///
/// ```no_run
/// use contract_client::{Client, Mode};
/// use contract_core::Extractor;
///
/// let client = Client::new("llamacpp/smollm2")?.base_url("http://localhost:8080/v1").mode(Mode::Json);
/// let extractor = Extractor::<Vec<u8>>::default().task("List the seat numbers.");
/// let seats = contract_client::block_on(client.extract(&extractor, "Seats 4 and 5, please."))?;
/// assert_eq!(*seats, [4, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Client {
    pub(crate) http: Arc<genai::Client>,
    pub(crate) provider: Provider,
    pub(crate) model: String,
    base_url: Option<String>,
    key: Option<String>,
    mode: Mode,
    pub(crate) timeout: Duration,
    retries: u32,
    pub(crate) concurrency: usize,
    pub(crate) extra: Value,
}

impl Client {
    /// A client for `provider/model`. The providers are `openai`, `anthropic`, `gemini`, `bailian`,
    /// `deepseek`, `ollama`, `llamacpp`, `vllm`, and `compatible` for any other server with
    /// OpenAI's chat API, which needs a [`base_url`](Self::base_url).
    ///
    /// # Errors
    /// The name has no known provider.
    pub fn new(model: &str) -> Result<Self, Error> {
        let (provider, model) = Provider::split(model)?;
        Ok(Self {
            http: transport::connect()?,
            provider,
            model: model.to_owned(),
            base_url: None,
            key: None,
            mode: provider.default_mode(),
            timeout: Duration::from_mins(5),
            retries: 2,
            concurrency: 4,
            extra: json!({}),
        })
    }

    /// Where the API is, such as `http://localhost:8080/v1`. A bare host gets the provider's usual
    /// path. A key from the environment is never sent there: pass one with [`api_key`](Self::api_key).
    #[must_use]
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self { base_url: Some(url.into()), ..self }
    }

    /// The key to send, in place of the one in the provider's usual variable.
    #[must_use]
    pub fn api_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// How the provider is told the format. By default it is [`Mode::Json`] for Bailian and
    /// DeepSeek, [`Mode::Prompt`] for `compatible`, and [`Mode::Schema`] for the others.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// How long to wait for a response, or for the next piece of a stream: five minutes by default.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How often one request is sent again after a passing failure: twice by default. Retries spend
    /// no corrections.
    #[must_use]
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// How many texts of a batch are in flight at once: four by default.
    #[must_use]
    pub fn concurrency(self, texts: usize) -> Self {
        Self { concurrency: texts.max(1), ..self }
    }

    /// An object to merge into each request body, such as `json!({"enable_thinking": true})`.
    /// A `null` removes the member that the client would send.
    #[must_use]
    pub fn extra_body(self, members: Value) -> Self {
        Self { extra: members, ..self }
    }

    /// Asks, checks and corrects until a reply is accepted.
    ///
    /// # Errors
    /// No reply was accepted. If a call failed or none could be made, [`Error::of`] says why.
    pub async fn extract<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        source: impl Into<Source>,
    ) -> Result<Accepted<T>, Failure> {
        let (extractor, route) = self.prepare(extractor)?;
        self.run(&extractor, &route, source.into()).await
    }

    /// As [`extract`](Self::extract), and calls `show` with each [`Preview`] as replies arrive.
    /// Its first argument counts the calls from 1: when that changes, discard what was shown.
    /// `ControlFlow::Break` closes the connection and ends the extraction.
    ///
    /// # Errors
    /// As [`extract`](Self::extract). A stream that ends without a finish reason is a failed call.
    pub async fn stream<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        source: impl Into<Source>,
        mut show: impl FnMut(usize, Preview<'_>) -> ControlFlow<()>,
    ) -> Result<Accepted<T>, Failure> {
        let (extractor, route) = self.prepare(extractor)?;
        let (mut next, mut call, mut retries) = (extractor.start(source), 0, 0);
        loop {
            let extraction = match next {
                Next::Done(outcome) => return outcome,
                Next::Ask(extraction) => extraction,
            };
            call += 1;
            let mut stream = extractor.guard().stream();
            let on_text = |text: &str| {
                let mut flow = ControlFlow::Continue(());
                stream.push(text, |preview| {
                    flow = if flow.is_break() { flow } else { show(call, preview) }
                });
                flow
            };
            let response = route.stream(&extraction.request(), on_text).await;
            next = if self.waits_to_retry(&response, &mut retries).await {
                Next::Ask(extraction)
            } else {
                extraction.receive_async(response).await
            };
        }
    }

    pub(crate) async fn run<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        route: &Route<'_>,
        source: Source,
    ) -> Result<Accepted<T>, Failure> {
        let ask = |request: Request| async move {
            let mut retries = 0;
            loop {
                let response = route.call(&request).await;
                if !self.waits_to_retry(&response, &mut retries).await {
                    return response;
                }
            }
        };
        extractor.extract_async(ask, source).await
    }

    /// Says whether to send the request again, once it is time. `retries` counts for one request.
    async fn waits_to_retry(&self, response: &Result<Response, Error>, retries: &mut u32) -> bool {
        let error = response.as_ref().err().filter(|_| *retries < self.retries);
        let Some((error, wait)) =
            error.and_then(|error| Some((error, backoff::wait(error, *retries)?)))
        else {
            *retries = 0;
            return false;
        };
        let (provider, status) = (self.provider.name(), error.status());
        tracing::warn!(provider, kind = ?error.kind(), status, ?wait, "a call failed and will be made again");
        tokio::time::sleep(wait).await;
        *retries += 1;
        true
    }

    pub(crate) fn prepare<T>(
        &self,
        extractor: &Extractor<T>,
    ) -> Result<(Extractor<T>, Route<'_>), Failure> {
        if tokio::runtime::Handle::try_current().is_err() {
            return Err(Failure::setup(Error::setup(
                "this call needs a Tokio runtime; without one, pass it to `contract_client::block_on`",
            )));
        }
        if !self.extra.is_object() {
            return Err(Failure::setup(Error::setup("the extra body must be a JSON object")));
        }
        let dialect = self.provider.dialect(self.mode).map_err(Failure::setup)?;
        let inexpressible = |error| {
            Failure::setup(Error::setup(format!(
                "{error}; change the contract, or use the prompt mode"
            )))
        };
        let extractor = match dialect {
            Some(dialect) if extractor.guard().shape().flaws().is_empty() => {
                extractor.clone().dialect(dialect).map_err(inexpressible)?
            }
            _ => extractor.clone(),
        };
        let shape = extractor.guard().shape();
        let format =
            body::format(self.provider, dialect.filter(|_| shape.flaws().is_empty()), shape)
                .map_err(inexpressible)?;
        let (base_url, key) = (
            self.url().map_err(Failure::setup)?,
            self.key(|name| std::env::var(name).ok()).map_err(Failure::setup)?,
        );
        let route = Route {
            client: self,
            base_url,
            key,
            format,
            is_sensitive: shape.has_sensitive_values(),
        };
        Ok((extractor, route))
    }

    fn url(&self) -> Result<Url, Error> {
        let usual = self.provider.base_url();
        let text = self
            .base_url
            .as_deref()
            .or(usual)
            .ok_or_else(|| Error::setup("a compatible server needs a base URL"))?;
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            Error::setup(
                "the base URL must start with http:// or https://, as in http://localhost:8080/v1",
            )
        })?;
        if url.path() == "/" {
            url.set_path(
                usual.and_then(|usual| Url::parse(usual).ok()).as_ref().map_or("/v1", Url::path),
            );
        }
        Ok(url)
    }

    fn key(&self, variable: impl Fn(&str) -> Option<String>) -> Result<Option<String>, Error> {
        let variables = if self.base_url.is_some() { &[] } else { self.provider.key_variables() };
        let mut keys =
            self.key.clone().into_iter().chain(variables.iter().filter_map(|name| variable(name)));
        match (keys.find(|key| !key.trim().is_empty()), variables.first()) {
            (Some(key), _) if key.trim().bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Some(key.trim().to_owned()))
            }
            (Some(_), _) => Err(Error::setup(
                "the API key holds a space or a character that no key has; copy it again",
            )),
            (None, Some(name)) => {
                Err(Error::setup(format!("{} needs an API key; set {name}", self.provider.name())))
            }
            (None, None) => Ok(None),
        }
    }
}

/// Leaves out the key, and all of the URL but its host.
impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = self.url().ok().map(|url| url.origin().ascii_serialization());
        formatter
            .debug_struct("Client")
            .field("provider", &self.provider.name())
            .field("model", &self.model)
            .field("server", &server)
            .field("mode", &self.mode)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_from_the_environment_goes_only_to_its_own_provider() {
        let environment = |name: &str| (name == "OPENAI_API_KEY").then(|| "sk-one\n".to_owned());
        let key = |client: Client| client.key(environment).map_err(|error| error.to_string());
        let client = |name| Client::new(name).unwrap();
        assert_eq!(key(client("openai/m")), Ok(Some("sk-one".into())));
        assert_eq!(key(client("openai/m").base_url("http://127.0.0.1:1")), Ok(None));
        assert_eq!(key(client("ollama/m")), Ok(None));
        assert_eq!(
            key(client("deepseek/m")),
            Err("deepseek needs an API key; set DEEPSEEK_API_KEY".into())
        );
    }
}
