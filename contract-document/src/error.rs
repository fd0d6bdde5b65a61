//! Why a file, or a part of one, was not read.

use std::fmt::{self, Display};

/// Why a file, a row, a message or an attachment was not read. Its message names the file, the
/// cause, and what to do about it.
///
/// ```
/// use contract_document::{ErrorKind, Reader};
///
/// let error = Reader::new().read_bytes("notes.txt", b" \n").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Empty);
/// assert!(error.to_string().starts_with("notes.txt: "));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) number: Option<usize>,
    pub(crate) id: Option<String>,
    pub(crate) message: String,
}

impl Error {
    /// The kind of cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The number of the row or the message that the error is about. It is `None` if the error is
    /// about the whole file.
    pub fn number(&self) -> Option<usize> {
        self.number
    }

    /// The row's cell in the [column of ids](crate::Reader::id_column), if the cell could be read.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file cannot be opened or read.
    Io,
    /// It needs a password or a key.
    Encrypted,
    /// It is cut off, or breaks the rules of its format.
    Damaged,
    /// It exceeds a limit on its size, its pages or its nesting.
    TooLarge,
    /// Reading it took longer than the [timeout](crate::Reader::timeout). Another try may succeed
    /// when the machine is less busy.
    Timeout,
    /// Its format is not supported, or needs another method or a Cargo feature that is off.
    Unsupported,
    /// Its text is neither UTF-8 nor in an encoding that it declares.
    Encoding,
    /// It has no text and no picture.
    Empty,
    /// The spreadsheet lacks the column or the sheet that was named, or has several that match.
    Column,
}

impl ErrorKind {
    /// The name in snake case, such as `too_large`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::Encrypted => "encrypted",
            Self::Damaged => "damaged",
            Self::TooLarge => "too_large",
            Self::Timeout => "timeout",
            Self::Unsupported => "unsupported",
            Self::Encoding => "encoding",
            Self::Empty => "empty",
            Self::Column => "column",
        }
    }
}

impl Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
