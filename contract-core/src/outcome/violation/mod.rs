//! One thing that is wrong with a reply.

mod code;
mod list;
mod message;

use std::fmt;
use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use code::Code;
pub use list::IntoViolations;
pub(crate) use list::Violations;

use crate::text::{Language, Path, Phrase, quote};

/// One fault of a reply: where it is, what was expected, and what was found.
///
/// A violation displays as one line of English without the path. Text from the reply is escaped and
/// limited in length, and `sensitive` values are masked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message(Language::English))]
pub struct Violation(pub(crate) Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Details {
    pub(crate) path: Path,
    pub(crate) code: Code,
    pub(crate) expected: Phrase,
    /// Already escaped, capped and masked.
    pub(crate) found: Option<Phrase>,
    pub(crate) span: Option<Range<usize>>,
    /// The name that the model probably meant, quoted.
    pub(crate) suggestion: Option<String>,
    pub(crate) asks_for_retry: bool,
    pub(crate) force: Force,
    /// Whether a check, a rule or a condition made it. Its words are then not those for its part.
    pub(crate) is_objection: bool,
    /// The nodes of the value that a `check` function saw.
    pub(crate) checked_nodes: Option<Range<usize>>,
    pub(crate) advice: Advice,
}

/// What a business rule means by a violation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Objection,
    Undecided,
    Warning,
}

/// What the source says about a violation, which decides how feedback treats it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Advice {
    /// The code decides.
    Usual,
    /// The source may hold the value, so `null` must not be suggested.
    LookAgain,
    /// The same, with a sentence that names the source's few candidates.
    Choose(Phrase),
    /// A `check` objects to values that all stand in the source. It is certain that the model took
    /// the right ones if each stands by its label.
    SourceBreaksCheck { is_certain: bool },
}

impl Violation {
    /// Creates a fault for a `check` function or a business rule to return.
    ///
    /// The model may be shown `message`, so say what is allowed.
    ///
    /// ```
    /// use contract_core::Violation;
    ///
    /// let violation = Violation::new("must not be before `start`").at("/end");
    /// assert_eq!(violation.path(), "/end");
    /// ```
    pub fn new(message: impl fmt::Display) -> Self {
        Self::of(Code::Check, Phrase::verbatim(message.to_string()))
    }

    /// Blames the value at this JSON Pointer, which is relative to the value that the function or
    /// rule received.
    #[must_use]
    pub fn at(self, pointer: impl AsRef<str>) -> Self {
        self.with_path(Path::parse(pointer.as_ref()))
    }

    /// Asks the model for a correction when a business rule returns this fault.
    ///
    /// Without this, a business rule's fault ends the extraction.
    #[must_use]
    pub fn retry(mut self) -> Self {
        self.0.asks_for_retry = true;
        self
    }

    /// Turns a business rule's fault into a [`Doubt`](crate::Doubt), so that the value is accepted.
    ///
    /// This has no effect in a `check` function. A `check` is part of the contract, so its faults
    /// always reject the reply.
    ///
    /// ```
    /// use contract_core::{Guard, Violation};
    ///
    /// let guard = Guard::<Vec<u32>>::new().rule(|sums| match sums.first() {
    ///     Some(1000..) => Err(Violation::new("is unusually high").at("/0").warning()),
    ///     _ => Ok(()),
    /// });
    /// assert_eq!(guard.check("[5000]")?.doubts()[0].path(), "/0");
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    #[must_use]
    pub fn warning(mut self) -> Self {
        self.0.force = Force::Warning;
        self
    }

    /// Reports that a business rule could not decide, for example because its database is down.
    ///
    /// The value is not accepted, but it is not at fault either: the same check may pass later.
    ///
    /// This has no effect in a `check` function. A `check` is part of the contract, so its faults
    /// always reject the reply.
    ///
    /// ```
    /// use contract_core::{Guard, RejectionKind, Violation};
    ///
    /// let guard = Guard::<u32>::new().rule(|_| Violation::new("the ledger is down").undecided());
    /// assert_eq!(guard.check("7").unwrap_err().kind(), RejectionKind::Undecided);
    /// ```
    #[must_use]
    pub fn undecided(mut self) -> Self {
        self.0.force = Force::Undecided;
        self
    }

    /// The path of the faulty value in the answer.
    ///
    /// A missing field has the path that it would have had.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// What is allowed here, in English, or the message of a `check` function or rule.
    pub fn expected(&self) -> &str {
        self.0.expected.get(Language::English)
    }

    /// What the reply has here, if anything: a quotation, or the kind of a list or object.
    pub fn found(&self) -> Option<&str> {
        self.0.found.as_ref().map(|found| found.get(Language::English))
    }

    /// The bytes of the raw reply that hold the fault.
    ///
    /// For a missing field, these are the bytes of the object that lacks the field.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// `expected` is a noun phrase, unless the code is that of a foreign message.
    pub(crate) fn of(code: Code, expected: impl Into<Phrase>) -> Self {
        Self(Box::new(Details {
            path: Path::default(),
            code,
            expected: expected.into(),
            found: None,
            span: None,
            suggestion: None,
            asks_for_retry: false,
            force: Force::Objection,
            is_objection: false,
            checked_nodes: None,
            advice: Advice::Usual,
        }))
    }

    pub(crate) fn with_path(mut self, path: Path) -> Self {
        self.0.path = path;
        self
    }

    pub(crate) fn with_found(mut self, found: impl Into<Phrase>) -> Self {
        self.0.found = Some(found.into());
        self
    }

    pub(crate) fn with_code(mut self, code: Code) -> Self {
        self.0.code = code;
        self
    }

    pub(crate) fn with_suggestion(mut self, name: Option<&str>) -> Self {
        self.0.suggestion = name.map(quote);
        self
    }

    pub(crate) fn with_span(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }
}

impl Serialize for Violation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Violation", 6)?;
        fields.serialize_field("path", self.path())?;
        fields.serialize_field("code", &self.code())?;
        fields.serialize_field("expected", self.expected())?;
        fields.serialize_field("found", &self.found())?;
        fields.serialize_field("span", &self.span())?;
        fields.serialize_field("message", &self.to_string())?;
        fields.end()
    }
}
