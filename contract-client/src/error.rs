//! Why a model could not be asked.

use std::fmt;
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
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    pub(crate) status: Option<u16>,
    pub(crate) may_pass: bool,
    /// How long the server asked us to wait.
    pub(crate) wait: Option<Duration>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let may_pass = matches!(
            kind,
            ErrorKind::RateLimit | ErrorKind::Server | ErrorKind::Connection | ErrorKind::Timeout
        );
        Self { kind, message: message.into(), status: None, may_pass, wait: None }
    }

    pub(crate) fn setup(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message)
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

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.wait.map_or(Ok(()), |wait| {
            write!(formatter, " (the server asks to wait {} s)", wait.as_secs_f64().ceil())
        })
    }
}

impl std::error::Error for Error {}
