//! Why a model could not be asked.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use contract_core::{DialectError, Failure, Setback};
use serde::{Deserialize, Serialize};

/// The advice for each [`ErrorKind::ContextOverflow`].
pub(crate) const SHORTEN: &str =
    "shorten the source, read it in chunks, ask for fewer output tokens, or use a larger context";

/// What went wrong with a call.
///
/// A kind serializes in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The client is set up wrongly. Nothing was sent.
    Setup,
    /// The key is wrong, or lacks access.
    Auth,
    /// The quota or balance is spent.
    Quota,
    /// The provider still reported too many requests after every retry.
    RateLimit,
    /// The provider does not take this request.
    Request,
    /// The server failed or is overloaded.
    Server,
    /// The server was not reached, or the connection broke.
    Connection,
    /// The server sent nothing for the length of the [`timeout`](crate::Client::timeout).
    Timeout,
    /// The response is not in the provider's format.
    Protocol,
    /// The caller stopped a stream, or interrupted a batch.
    Stopped,
    /// No connection was made within the [`connect_timeout`](crate::Client::connect_timeout).
    ConnectTimeout,
    /// The call was still going at its [`deadline`](crate::Client::deadline).
    Deadline,
    /// The response is longer than [`response_bytes`](crate::Client::response_bytes).
    TooLarge,
    /// The prompt and the reply do not fit the model's context, or its limit on output.
    ContextOverflow,
    /// A [`Budget`](crate::Budget) does not cover another call. Nothing was sent.
    Budget,
    /// A [`Recording`](crate::Recording) does not hold this request, or cannot be read or written.
    Recording,
}

impl ErrorKind {
    /// Whether another model may well answer where this one could not.
    fn is_outage(self) -> bool {
        match self {
            Self::Quota
            | Self::RateLimit
            | Self::Server
            | Self::Connection
            | Self::Timeout
            | Self::Protocol
            | Self::ConnectTimeout
            | Self::Deadline
            | Self::TooLarge
            | Self::ContextOverflow => true,
            // These are the caller's to mend, and a fallback would hide them.
            Self::Setup
            | Self::Auth
            | Self::Request
            | Self::Stopped
            | Self::Budget
            | Self::Recording => false,
        }
    }
}

/// Why a call to a model returned no reply.
///
/// The message says what to do, and never contains the API key.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}{}", self.asked_wait())]
pub struct Error {
    kind: ErrorKind,
    message: String,
    pub(crate) status: Option<u16>,
    pub(crate) may_pass: bool,
    pub(crate) reach: Reach,
    /// How long the server asked us to wait.
    pub(crate) wait: Option<Duration>,
    /// The error has been unwind-safe since the first release, and nothing changes its source.
    source: Option<Arc<AssertUnwindSafe<Cause>>>,
}

/// What an error says something about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The model that was asked, or its account.
    Model,
    /// A firewall before the model answered, and may object only to this one text.
    Firewall,
    /// A fallback, while a model before it can still take other texts.
    Fallback,
    /// This one source, which has a picture that the model does not take.
    Source,
    /// Nothing: the program held the call back.
    Withheld,
}

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        use ErrorKind::{ConnectTimeout, Connection, RateLimit, Server, Timeout};
        let may_pass = matches!(kind, RateLimit | Server | Connection | Timeout | ConnectTimeout);
        Self {
            kind,
            message: message.into(),
            status: None,
            may_pass,
            reach: Reach::Model,
            wait: None,
            source: None,
        }
    }

    pub(crate) fn setup(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message)
    }

    pub(crate) fn inexpressible(error: DialectError) -> Self {
        Self::setup(format!("{error}; change the contract, or use the prompt mode"))
            .caused_by(error)
    }

    pub(crate) fn stream_stopped() -> Self {
        Self::new(ErrorKind::Stopped, "the caller stopped the stream")
    }

    /// The cause must hold no key, URL or text of a request.
    pub(crate) fn caused_by(self, cause: impl Into<Cause>) -> Self {
        Self { source: Some(Arc::new(AssertUnwindSafe(cause.into()))), ..self }
    }

    pub(crate) fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub(crate) fn setback(&self) -> Setback {
        match self.reach {
            Reach::Withheld => Setback::Withheld,
            _ if self.kind == ErrorKind::ContextOverflow => Setback::ContextOverflow,
            _ if self.kind.is_outage() => Setback::Outage,
            _ => Setback::Final,
        }
    }

    /// Whether the next model takes over.
    pub(crate) fn is_outage(&self) -> bool {
        self.setback().is_outage()
    }

    /// Puts the place of the trouble before the message.
    pub(crate) fn within(self, place: &str) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    fn asked_wait(&self) -> String {
        let seconds = self.wait.map(|wait| wait.as_secs_f64().ceil());
        seconds.map(|seconds| format!(" (the server asks to wait {seconds} s)")).unwrap_or_default()
    }

    /// Returns the client's error that caused `failure`, if a call failed or could not be made.
    pub fn of(failure: &Failure) -> Option<&Self> {
        std::error::Error::source(failure)?.downcast_ref()
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The HTTP status, if the server answered with an error status.
    pub fn status(&self) -> Option<u16> {
        self.status
    }
}

pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
