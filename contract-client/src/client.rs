//! The client, and the loop that asks its model.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use contract_core::{Accepted, Extractor, Failure, Next, Preview, Request, Response, Source};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::provider::Mode;
use crate::settings::{self, Settings};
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
    http: Arc<genai::Client>,
    pub(crate) settings: Settings,
}

impl Client {
    /// A client for `provider/model`. The providers are `openai`, `anthropic`, `gemini`, `bailian`,
    /// `deepseek`, `ollama`, `llamacpp`, `vllm`, and `compatible` for any other server with
    /// OpenAI's chat API, which needs a [`base_url`](Self::base_url).
    ///
    /// # Errors
    /// The name has no known provider.
    pub fn new(model: &str) -> Result<Self, Error> {
        Ok(Self { settings: Settings::new(model)?, http: transport::connect()? })
    }

    /// Where the API is, such as `http://localhost:8080/v1`. A bare host gets the provider's usual
    /// path. A key from the environment is never sent there: pass one with [`api_key`](Self::api_key).
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.settings.base_url = Some(url.into());
        self
    }

    /// The key to send, in place of the one in the provider's usual variable.
    #[must_use]
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.settings.key = Some(key.into());
        self
    }

    /// How the provider is told the format. By default it is [`Mode::Json`] for Bailian and
    /// DeepSeek, [`Mode::Prompt`] for `compatible`, and [`Mode::Schema`] for the others.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Self {
        self.settings.mode = mode;
        self
    }

    /// How long to wait for a response, or for the next piece of a stream: five minutes by default.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = timeout;
        self
    }

    /// How often one request is sent again after a passing failure: twice by default. Retries spend
    /// no corrections.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.settings.retries = retries;
        self
    }

    /// How many texts of a batch are in flight at once: four by default.
    #[must_use]
    pub fn concurrency(mut self, texts: usize) -> Self {
        self.settings.concurrency = texts.max(1);
        self
    }

    /// An object to merge into each request body, such as `json!({"enable_thinking": true})`.
    /// A `null` removes the member that the client would send.
    #[must_use]
    pub fn extra_body(mut self, members: Value) -> Self {
        self.settings.extra = members;
        self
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
        let error = response.as_ref().err().filter(|_| *retries < self.settings.retries);
        let Some((error, wait)) =
            error.and_then(|error| Some((error, backoff::wait(error, *retries)?)))
        else {
            *retries = 0;
            return false;
        };
        let (provider, status) = (self.settings.provider.name(), error.status());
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
        if !self.settings.extra.is_object() {
            return Err(Failure::setup(Error::setup("the extra body must be a JSON object")));
        }
        let dialect = self.settings.provider.dialect(self.settings.mode).map_err(Failure::setup)?;
        let inexpressible = |error| {
            let message = format!("{error}; change the contract, or use the prompt mode");
            Failure::setup(Error::setup(message).caused_by(error))
        };
        // A flawed contract is reported by the extraction itself, as no fault of the dialect.
        let dialect = dialect.filter(|_| extractor.guard().shape().flaws().is_empty());
        let extractor = match dialect {
            Some(dialect) => extractor.clone().dialect(dialect).map_err(inexpressible)?,
            None => extractor.clone(),
        };
        let (settings, shape) = (&self.settings, extractor.guard().shape());
        let format = body::format(settings.provider, dialect, shape).map_err(inexpressible)?;
        let base_url = settings.url().map_err(Failure::setup)?;
        let key = settings.key(|name| std::env::var(name).ok()).map_err(Failure::setup)?;
        let route = Route {
            http: &self.http,
            settings,
            redactor: settings::redactor(&base_url, key.as_deref()),
            base_url,
            key,
            format,
            is_sensitive: shape.has_sensitive_values(),
        };
        Ok((extractor, route))
    }
}

/// Leaves out the key, and all of the URL but its host.
impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = self.settings.url().ok().map(|url| url.origin().ascii_serialization());
        formatter
            .debug_struct("Client")
            .field("provider", &self.settings.provider.name())
            .field("model", &self.settings.model)
            .field("server", &server)
            .field("mode", &self.settings.mode)
            .finish_non_exhaustive()
    }
}
