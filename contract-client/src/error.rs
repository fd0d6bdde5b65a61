//! Why a model could not be asked.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use contract_core::Failure;

/// What went wrong with a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The client is set up wrongly. Nothing was sent.
    Setup,
    /// The key is wrong, or lacks access.
    Auth,
    /// The quota or balance is spent.
    Quota,
    /// Too many requests, also after every retry.
    RateLimit,
    /// The provider does not take this request.
    Request,
    /// The server failed or is overloaded.
    Server,
    /// The server was not reached, or the connection broke.
    Connection,
    /// No answer came in time.
    Timeout,
    /// The answer is not in the provider's format.
    Protocol,
    /// The caller stopped a stream.
    Stopped,
}

/// A call that gave no reply. Its message says what to do, and never holds the key.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}{}", self.asked_wait())]
pub struct Error {
    kind: ErrorKind,
    message: String,
    pub(crate) status: Option<u16>,
    pub(crate) may_pass: bool,
    /// How long the server asked us to wait.
    pub(crate) wait: Option<Duration>,
    /// The error has been unwind-safe since the first release, and nothing changes its source.
    source: Option<Arc<AssertUnwindSafe<Cause>>>,
}

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let may_pass = matches!(
            kind,
            ErrorKind::RateLimit | ErrorKind::Server | ErrorKind::Connection | ErrorKind::Timeout
        );
        Self { kind, message: message.into(), status: None, may_pass, wait: None, source: None }
    }

    pub(crate) fn setup(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message)
    }

    /// The cause must hold no key, URL or text of a request.
    pub(crate) fn caused_by(self, cause: impl Into<Cause>) -> Self {
        Self { source: Some(Arc::new(AssertUnwindSafe(cause.into()))), ..self }
    }

    fn asked_wait(&self) -> String {
        let seconds = self.wait.map(|wait| wait.as_secs_f64().ceil());
        seconds.map(|seconds| format!(" (the server asks to wait {seconds} s)")).unwrap_or_default()
    }

    /// The error behind a failed extraction, if a call failed.
    pub fn of(failure: &Failure) -> Option<&Self> {
        std::error::Error::source(failure)?.downcast_ref()
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The HTTP status, if the server sent one that says so.
    pub fn status(&self) -> Option<u16> {
        self.status
    }
}
