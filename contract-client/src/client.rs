//! The client and its settings.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use contract_core::Usage;
use serde_json::Value;

use crate::address::{Address, process_variable};
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::provider::Mode;
use crate::recording::Recording;
use crate::spending::{Budget, Pace, Prices};

/// A client for one model at one provider, with optional fallback models.
///
/// Clones share their connections, their limits and their budgets.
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
///
/// A client is also a [`Model`](contract_core::Model), so you can pass it to
/// `extractor.extract(&client, source)` and to `extract_async`.
///
/// A wrong setting is reported by the first extraction, before anything is sent.
#[derive(Clone)]
pub struct Client {
    pub(crate) first: Endpoint,
    pub(crate) fallbacks: Vec<Endpoint>,
    pub(crate) second: Option<Box<Endpoint>>,
    pub(crate) stronger: Option<Box<Endpoint>>,
    pub(crate) transcriber: Option<Box<Endpoint>>,
    pub(crate) concurrency: usize,
    pub(crate) recording: Option<Recording>,
}

/// Which model is asked, and where.
impl Client {
    /// Creates a client for a model that is named as `provider/model`.
    ///
    /// The providers are `openai`, `azure`, `anthropic`, `gemini`, `bailian`, `deepseek`, `ollama`,
    /// `llamacpp`, `vllm` and `compatible`. Use `compatible` for any other server with OpenAI's
    /// chat API, and set its [`base_url`](Self::base_url). `openai-responses`, `azure-responses`
    /// and `compatible-responses` use OpenAI's Responses API.
    ///
    /// The client knows nothing about a `compatible` server, so it describes the format and any
    /// tools in the prompt. If the server takes schemas and tools as OpenAI does, set the
    /// [`mode`](Self::mode) to [`Mode::Schema`].
    ///
    /// # Errors
    /// The name has no known provider.
    pub fn new(model: &str) -> Result<Self, Error> {
        let first = Endpoint::new(model.parse()?);
        Ok(Self {
            first,
            fallbacks: Vec::new(),
            second: None,
            stronger: None,
            transcriber: None,
            concurrency: 4,
            recording: None,
        })
    }

    /// Sets the URL of the API, such as `http://localhost:8080/v1`.
    ///
    /// If the URL has only a host, the provider's usual path is added. A key from the environment
    /// is never sent to this URL, so pass the key with [`api_key`](Self::api_key).
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.first.settings.base_url = Some(url.into());
        self.first.lessons = Arc::default();
        self
    }

    /// Sets the region of a Bailian key, such as `ap-southeast-1`.
    ///
    /// The default is the value of `DASHSCOPE_REGION`, or else `cn-beijing`.
    #[must_use]
    pub fn region(mut self, region: impl Into<String>) -> Self {
        self.first.settings.region = Some(region.into());
        self
    }

    /// Sets the id of a Bailian workspace, so that the client uses that workspace's own host.
    ///
    /// The default is the value of `DASHSCOPE_WORKSPACE`. Without a workspace, the client uses the
    /// region's shared host.
    #[must_use]
    pub fn workspace(mut self, id: impl Into<String>) -> Self {
        self.first.settings.workspace = Some(id.into());
        self
    }

    /// Sets the API key.
    ///
    /// The client then does not read the provider's usual environment variable, even if this key is
    /// blank.
    #[must_use]
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.first.settings.key = Some(key.into());
        self
    }

    /// Sets a header to send with each request, in place of any other header with that name.
    ///
    /// Like the API key, the header's value is kept out of errors and logs. With an `authorization`
    /// header, no key is needed.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.first.settings.headers.push((name.into(), value.into()));
        self
    }

    /// Adds a model to ask when the earlier models have had an outage, or have used up their
    /// corrections without a valid reply.
    ///
    /// [`Accepted::answered_by`](contract_core::Accepted::answered_by) says which model answered.
    ///
    /// `next` keeps its own key, mode, timeouts, prices and limits. It also draws on this client's
    /// budgets, and uses this client's recording and concurrency. Its own fallbacks are asked after
    /// it. Its second opinion, stronger model and transcriber are not used, so set them on this
    /// client.
    #[must_use]
    pub fn fallback(mut self, next: Self) -> Self {
        let Self { first, mut fallbacks, .. } = next;
        for fallback in &mut fallbacks {
            fallback.budgets.extend(first.budgets.iter().cloned());
        }
        self.fallbacks.push(first);
        self.fallbacks.append(&mut fallbacks);
        self
    }

    /// Asks `other` for a [second opinion](contract_core::Extractor::second_opinion) on each answer
    /// of an extraction.
    ///
    /// The extractor needs no setting for this.
    ///
    /// `other` keeps its own key, mode, timeouts, prices and limits. It draws on this client's
    /// budgets and uses this client's recording. Its own fallbacks are not asked.
    #[must_use]
    pub fn second_opinion(self, other: Self) -> Self {
        Self { second: Some(Box::new(other.first)), ..self }
    }

    /// Sends the fields of an extraction that are doubted or at fault
    /// [to `stronger`](contract_core::Extractor::escalate).
    ///
    /// The extractor needs no setting for this.
    ///
    /// `stronger` keeps its own key, mode, timeouts, prices and limits. It draws on this client's
    /// budgets and uses this client's recording. Its own fallbacks are not asked.
    #[must_use]
    pub fn escalate(self, stronger: Self) -> Self {
        Self { stronger: Some(Box::new(stronger.first)), ..self }
    }

    /// Asks `other` for the transcript of each [picture](contract_core::SourcePage::from_picture),
    /// so that this client's model gets only text.
    ///
    /// `other` keeps its own key, mode, timeouts, prices and limits. It draws on this client's
    /// budgets and uses this client's recording. Its own fallbacks are not asked.
    #[must_use]
    pub fn transcriber(self, other: Self) -> Self {
        Self { transcriber: Some(Box::new(other.first)), ..self }
    }

    /// Returns the latest outage of the first model that has had an outage.
    ///
    /// The error's message names the model. The client and all its clones share this error, and it
    /// is never cleared. So it can tell a person why a run used a fallback, but it may be from any
    /// earlier extraction. Each outage is also logged.
    pub fn last_outage(&self) -> Option<Error> {
        self.endpoints().chain(self.consulted()).find_map(Endpoint::last_outage)
    }

    pub(crate) fn consulted(&self) -> impl Iterator<Item = &Endpoint> {
        self.second.iter().chain(&self.stronger).map(AsRef::as_ref)
    }

    pub(crate) fn endpoints(&self) -> impl Iterator<Item = &Endpoint> {
        [&self.first].into_iter().chain(&self.fallbacks)
    }

    /// Records each call in a file, or replays each call from a file.
    #[must_use]
    pub fn recording(mut self, recording: Recording) -> Self {
        self.recording = Some(recording);
        self
    }
}

/// What a request asks for.
impl Client {
    /// Sets how the provider is told the format of the answer.
    ///
    /// The default is [`Mode::Json`] for Bailian and DeepSeek, [`Mode::Prompt`] for `compatible`,
    /// and [`Mode::Schema`] for the other providers.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Self {
        self.first.settings.mode = mode;
        self
    }

    /// Sets an object to merge into each request body, such as `json!({"enable_thinking": true})`.
    ///
    /// A `null` removes the member that the client would send.
    #[must_use]
    pub fn extra_body(mut self, members: Value) -> Self {
        self.first.settings.extra = members;
        self.first.lessons = Arc::default();
        self
    }

    /// Sets the size of Ollama's context, for the prompt and the reply together.
    ///
    /// The default is the power of two that holds both, and at least 8,192. A prompt that does not
    /// fit is never cut: the call fails with
    /// [`ErrorKind::ContextOverflow`](crate::ErrorKind::ContextOverflow).
    #[must_use]
    pub fn context_tokens(mut self, tokens: u32) -> Self {
        self.first.settings.context_tokens = Some(tokens);
        self
    }

    /// Sets whether to mark the system message for the provider's cache.
    ///
    /// By default, the message is marked where the provider would not reuse it otherwise: for
    /// Claude, and for GPT-5.6 and later. `true` also marks it for Bailian, for any Azure
    /// deployment and for any compatible server.
    #[must_use]
    pub fn prompt_caching(mut self, is_on: bool) -> Self {
        self.first.settings.prompt_caching = Some(is_on);
        self
    }

    /// Sets whether to ask for the log-probability of each token, so that improbable values are
    /// [doubted](contract_core::Guard::least_probability).
    ///
    /// By default, the client asks Ollama, llama.cpp, vLLM and OpenAI's models that do not reason.
    /// A model that has no log-probabilities answers without them.
    #[must_use]
    pub fn log_probabilities(mut self, is_on: bool) -> Self {
        self.first.settings.log_probabilities = Some(is_on);
        self
    }

    /// Puts the prompt and the reply into each call's tracing span, unless the contract has a
    /// `sensitive` value.
    #[must_use]
    pub fn capture_content(mut self) -> Self {
        self.first.settings.captures_content = true;
        self
    }
}

/// How a request travels, and for how long.
impl Client {
    /// Sets how long to wait for a connection, including its proxy and TLS.
    ///
    /// The default is ten seconds.
    #[must_use]
    pub fn connect_timeout(mut self, timeout: Duration) -> Self {
        self.first.network.set_connect_timeout(timeout);
        self
    }

    /// Sets how long the server may send nothing, before or during its response.
    ///
    /// The default is five minutes.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.first.settings.timeout = timeout;
        self
    }

    /// Sets how long one call may take in total, including its retries.
    ///
    /// The default is 30 minutes, or one [`timeout`](Self::timeout) for each try if that is longer.
    /// A correction is a new call. Time spent waiting for the client's own limits does not count.
    #[must_use]
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.first.settings.deadline = Some(deadline);
        self
    }

    /// Sets the size of the largest response that the client reads, whole or streamed.
    ///
    /// The default is 32 MiB.
    #[must_use]
    pub fn response_bytes(mut self, bytes: usize) -> Self {
        self.first.settings.response_bytes = bytes;
        self
    }

    /// Sets how many times a request is retried after a temporary error.
    ///
    /// The default is two. Retries do not count as corrections.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.first.settings.retries = retries;
        self
    }

    /// Sets an HTTP or SOCKS proxy, such as `socks5h://proxy:1080`.
    ///
    /// This replaces the proxy in `HTTPS_PROXY` and similar environment variables. A server on
    /// loopback is always reached directly.
    #[must_use]
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.first.network.set_proxy(url.into());
        self
    }

    /// Adds PEM certificates to trust besides the system's, such as a company's own authority.
    #[must_use]
    pub fn root_certificates(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.first.network.add_roots(pem.into());
        self
    }

    /// Sends each request through an HTTP client of your own, with all of its settings.
    ///
    /// The types come from the `http` and `http-body` crates, so any version of `reqwest` will do.
    ///
    /// Your HTTP client then controls proxies, certificates, redirects and the connect timeout. The
    /// other limits still apply.
    ///
    /// ```
    /// let own = reqwest::Client::builder()
    ///     .redirect(reqwest::redirect::Policy::none()) // a redirect would take the key along
    ///     .pool_max_idle_per_host(2)
    ///     .build()?;
    /// let client = contract_client::Client::new("openai/gpt-6-luna")?.transport(move |request| {
    ///     let own = own.clone();
    ///     async move { own.execute(request.try_into()?).await.map(http::Response::from) }
    /// });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn transport<F, B, E>(
        mut self,
        send: impl Fn(http::Request<Vec<u8>>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<http::Response<B>, E>> + Send + 'static,
        B: http_body::Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send + 'static,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        self.first.network.set_transport(send);
        self
    }
}

/// What calls may cost.
impl Client {
    /// Sets how many calls may be in flight at once.
    ///
    /// The default is four. In a batch, the limit covers all sources and their chunks together.
    #[must_use]
    pub fn concurrency(mut self, calls: usize) -> Self {
        self.concurrency = calls.max(1);
        self
    }

    /// Limits the requests per minute, and spreads them evenly.
    ///
    /// Retries and corrections count too. Clones that you make after this call share the limit.
    #[must_use]
    pub fn requests_per_minute(mut self, requests: u32) -> Self {
        self.first.request_pace = Some(Arc::new(Pace::new(requests)));
        self
    }

    /// Limits the input and output tokens per minute, and spreads them evenly.
    ///
    /// Each call waits for the time that the tokens of earlier calls are worth. For example, at
    /// 60,000 tokens a minute, a call of 1,000 tokens delays the next call by one second. The
    /// client estimates a call's tokens until the provider reports them. Clones that you make after
    /// this call share the limit.
    #[must_use]
    pub fn tokens_per_minute(mut self, tokens: u32) -> Self {
        self.first.token_pace = Some(Arc::new(Pace::new(tokens)));
        self
    }

    /// Sets what this model's tokens cost, for [`Usage::cost`] and [`Budget::cost`].
    #[must_use]
    pub fn prices(mut self, prices: Prices) -> Self {
        self.first.settings.prices = Some(prices);
        self
    }

    /// Adds a limit on what this client and its fallbacks may spend.
    ///
    /// If you add several budgets, all of them apply.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.first.budgets.push(budget);
        self
    }

    /// The usage that providers have reported for all calls of this client, its clones and its
    /// fallbacks.
    pub fn spent(&self) -> Usage {
        self.first.budgets.first().map(Budget::spent).unwrap_or_default()
    }
}

/// Leaves out the key, the headers, and all of the URL but its host.
impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings = &self.first.settings;
        let server = Address::new(settings, &process_variable).ok().map(|address| address.origin());
        let fallbacks = self.fallbacks.iter().map(|fallback| fallback.settings.name.to_string());
        formatter
            .debug_struct("Client")
            .field("provider", &settings.name.provider.name())
            .field("model", &settings.name.model)
            .field("server", &server)
            .field("mode", &settings.mode)
            .field("fallbacks", &fallbacks.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
