//! Why something was not read, before the file's name is added.

use std::fmt::Display;
use std::io;

use crate::error::ErrorKind;
use crate::quote::escaped;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cause {
    pub(crate) kind: ErrorKind,
    pub(crate) reason: String,
}

impl Cause {
    pub(crate) fn new(kind: ErrorKind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into() }
    }

    /// The detail may be a library's message that quotes the file.
    pub(crate) fn damaged(detail: impl Display) -> Self {
        const LONGEST: usize = 160;
        let detail = escaped(&detail.to_string(), LONGEST);
        Self::new(
            ErrorKind::Damaged,
            format!("damaged ({detail}); get another copy, or save it again"),
        )
    }

    pub(crate) fn needs_password() -> Self {
        Self::new(ErrorKind::Encrypted, "encrypted with a password; save a copy without one")
    }

    pub(crate) fn empty() -> Self {
        Self::new(
            ErrorKind::Empty,
            "empty, with no text and no picture; check that it is the right file",
        )
    }

    /// Says in which part of the file it happened.
    pub(crate) fn within(self, part: &str) -> Self {
        Self { reason: format!("{part}: {}", self.reason), ..self }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot be read: {error}"))
    }
}
