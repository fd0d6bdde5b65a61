//! Why a reply gave no value.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

use crate::outcome::{Advice, Raw, Repair, Violation, Violations, feedback};
use crate::text::{Language, named_enum};

named_enum! {
    /// Which layer turned a reply down. It displays and serializes in snake case.
    pub enum RejectionKind {
        /// The reply holds no JSON.
        NoJson = "no_json",
        /// It holds more than one answer.
        Ambiguous = "ambiguous",
        /// Its JSON has no single sensible reading.
        Syntax = "syntax",
        /// It ends before its answer does.
        Truncated = "truncated",
        /// The model or its provider declined.
        Refused = "refused",
        /// It is longer or nests deeper than the [`Limits`](crate::Limits).
        Limit = "limit",
        /// Fields, types or rules do not fit.
        Structure = "structure",
        /// A value does not occur in the source.
        Ungrounded = "ungrounded",
        /// A business rule objected.
        Business = "business",
        /// A value has a doubt that the guard [rejects](crate::Guard::reject_doubts).
        Doubted = "doubted",
        /// No business rule objected, and one [could not decide](crate::Violation::undecided).
        Undecided = "undecided",
    }
}

/// Every fault of a reply, with feedback to send back.
///
/// `Display`, `Debug` and `Serialize` leave the raw reply out and mask `sensitive` values.
///
/// ```
/// use contract_core::{Code, Contract, RejectionKind};
///
/// let rejection = Vec::<u8>::from_reply("[1, 300, \"x\"]").unwrap_err();
/// assert_eq!(rejection.kind(), RejectionKind::Structure);
/// let faults: Vec<_> = rejection.violations().iter().map(|v| (v.path().to_string(), v.code())).collect();
/// assert_eq!(faults, [("/1".into(), Code::Range), ("/2".into(), Code::Type)]);
/// ```
#[derive(Clone, thiserror::Error)]
pub struct Rejection(Arc<Grounds>);

pub(crate) struct Grounds {
    pub(crate) kind: RejectionKind,
    pub(crate) violations: Violations,
    pub(crate) raw: String,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) partial: Option<Partial>,
    pub(crate) language: Language,
}

impl From<Grounds> for Rejection {
    fn from(grounds: Grounds) -> Self {
        Self(Arc::new(grounds))
    }
}

impl Rejection {
    /// Whether a `check` objects to values that all stand in the source.
    pub(crate) fn blames_source(&self) -> bool {
        let is_stated =
            |violation: &Violation| matches!(violation.0.advice, Advice::SourceBreaksCheck { .. });
        self.violations().iter().any(is_stated)
    }

    /// Which layer turned the reply down.
    pub fn kind(&self) -> RejectionKind {
        self.0.kind
    }

    /// The faults: at least one, and at most [`Limits::violations`](crate::Limits::violations).
    pub fn violations(&self) -> &[Violation] {
        &self.0.violations.stored
    }

    /// How many faults there are, stored or not.
    pub fn violation_count(&self) -> usize {
        self.0.violations.count
    }

    /// The reply as it was received. Spans point into it.
    pub fn raw(&self) -> &str {
        &self.0.raw
    }

    /// What was done to read the reply before it was turned down.
    pub fn repairs(&self) -> &[Repair] {
        &self.0.repairs
    }

    /// What could be read of a truncated reply, for display only.
    pub fn partial(&self) -> Option<&Partial> {
        self.0.partial.as_ref()
    }

    /// A short message for the model, in the guard's language: each fault, what is allowed, and a
    /// request for the corrected JSON. It is empty when the model can do nothing about the faults,
    /// as with a date that is past.
    pub fn feedback(&self) -> String {
        self.feedback_in(self.0.language)
    }

    /// As [`feedback`](Self::feedback), in another language.
    pub fn feedback_in(&self, language: Language) -> String {
        feedback::write(&self.0.violations, language)
    }

    /// Serializes as the rejection does, with the raw reply as `raw`.
    pub fn with_raw(&self) -> impl Serialize {
        WithRaw(self)
    }

    pub(crate) fn faults(&self) -> &Violations {
        &self.0.violations
    }

    fn lines(&self) -> Vec<String> {
        let line = |violation| feedback::line(violation, Language::English);
        self.violations().iter().map(line).collect()
    }

    fn write<S: Serializer>(&self, serializer: S, raw: Raw) -> Result<S::Ok, S::Error> {
        let has_raw = raw == Raw::Written;
        let mut fields = serializer.serialize_struct("Rejection", 4 + usize::from(has_raw))?;
        fields.serialize_field("kind", &self.kind())?;
        fields.serialize_field("violations", self.violations())?;
        fields.serialize_field("violation_count", &self.violation_count())?;
        fields.serialize_field("repairs", self.repairs())?;
        if has_raw {
            fields.serialize_field("raw", self.raw())?;
        }
        fields.end()
    }
}

struct WithRaw<'a>(&'a Rejection);

impl Serialize for WithRaw<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer, Raw::Written)
    }
}

impl Serialize for Rejection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write(serializer, Raw::LeftOut)
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        write!(formatter, "rejected ({}): {}", self.kind(), lines.join(" | "))?;
        match self.violation_count() - lines.len() {
            0 => Ok(()),
            more => write!(formatter, " | and {more} more"),
        }
    }
}

impl fmt::Debug for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        formatter
            .debug_struct("Rejection")
            .field("kind", &self.kind())
            .field("violations", &lines)
            .finish_non_exhaustive()
    }
}

/// The part of an answer that has arrived. It has passed no check, so it is for display only.
/// Its [`json`](Self::json) holds `sensitive` values as they are, and its `Debug` does not.
#[derive(Clone)]
pub struct Partial {
    pub(crate) json: Value,
    pub(crate) is_sensitive: bool,
}

impl Partial {
    /// What was read, with everything open closed.
    pub fn json(&self) -> &Value {
        &self.json
    }
}

impl fmt::Debug for Partial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: &dyn fmt::Debug =
            if self.is_sensitive { &crate::text::MASK } else { &self.json };
        formatter.debug_tuple("Partial").field(shown).finish()
    }
}
