//! Why a file, or a part of one, was not read.

use std::fmt::{self, Display};
use std::io;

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
    kind: ErrorKind,
    place: Option<usize>,
    id: Option<String>,
    message: String,
}

impl Error {
    /// The kind of cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The number of the row or the message, if the error is about only one.
    pub fn number(&self) -> Option<usize> {
        self.place
    }

    /// The row's cell in the [column of ids](crate::Reader::id_column), if that could be read.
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
    /// It is past one of the [`Reader`](crate::Reader)'s limits.
    TooLarge,
    /// Its format is not read, or not by this method or this build.
    Unsupported,
    /// Its text is neither UTF-8 nor in an encoding that it declares.
    Encoding,
    /// It has no text and no picture.
    Empty,
    /// The column or the sheet is missing, or could be one of several.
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

/// The file, and the row or message in it, that a document or an error is about.
#[derive(Debug, Clone)]
pub(crate) struct Whereabouts {
    pub(crate) file: String,
    pub(crate) place: Option<Place>,
    pub(crate) id: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    Row(usize),
    Message(usize),
}

impl Whereabouts {
    pub(crate) fn file(name: &str) -> Self {
        Self { file: escaped(name, usize::MAX), place: None, id: None }
    }

    pub(crate) fn at(&self, place: Place) -> Self {
        Self { place: Some(place), ..self.clone() }
    }

    pub(crate) fn number(&self) -> Option<usize> {
        self.place.map(|(Place::Row(number) | Place::Message(number))| number)
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        let Fault { kind, cause } = fault;
        let message = match self.place {
            None => format!("{}: {cause}", self.file),
            Some(Place::Row(number)) => format!("{}, row {number}: {cause}", self.file),
            Some(Place::Message(number)) => format!("{}, message {number}: {cause}", self.file),
        };
        Error { kind, place: self.number(), id: self.id.clone(), message }
    }
}

/// An error that does not know its file yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) kind: ErrorKind,
    cause: String,
}

impl Fault {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into() }
    }

    /// The detail may be a library's message that quotes the file.
    pub(crate) fn damaged(detail: impl Display) -> Self {
        let detail = escaped(&detail.to_string(), 160);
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
        Self { cause: format!("{part}: {}", self.cause), ..self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot be read: {error}"))
    }
}

/// Text from a file, made safe to stand in a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text, 80))
}

/// The first few of these names, quoted.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_NAMES: usize = 30;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn escaped(text: &str, most_characters: usize) -> String {
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        let moves_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if count == most_characters {
            shown.push('…');
            break;
        } else if character.is_control() || moves_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
