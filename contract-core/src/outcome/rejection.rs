//! Why a reply gave no value.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

use crate::outcome::{Advice, Raw, Repair, Violation, Violations, feedback};
use crate::text::{Language, named_enum};

named_enum! {
    /// Why a reply was rejected.
    ///
    /// A kind displays and serializes in snake case.
    pub enum RejectionKind {
        /// The reply holds no JSON.
        NoJson = "no_json",
        /// The reply holds more than one answer.
        Ambiguous = "ambiguous",
        /// The reply's JSON has no single sensible reading.
        Syntax = "syntax",
        /// The reply ends before its answer does.
        Truncated = "truncated",
        /// The model or its provider declined.
        Refused = "refused",
        /// The reply is longer or nests deeper than the [`Limits`](crate::Limits) allow.
        Limit = "limit",
        /// The answer breaks the contract's fields, types or rules.
        Structure = "structure",
        /// A value does not occur in the source.
        Ungrounded = "ungrounded",
        /// A business rule returned a fault.
        Business = "business",
        /// A value has a doubt that the guard [rejects](crate::Guard::reject_doubts).
        Doubted = "doubted",
        /// A business rule [could not decide](crate::Violation::undecided), and no rule returned a
        /// fault.
        Undecided = "undecided",
    }
}

/// A guard's refusal of one reply, with all its faults and with feedback for the model.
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

    /// Why the reply was rejected.
    pub fn kind(&self) -> RejectionKind {
        self.0.kind
    }

    /// The faults: at least one, and at most [`Limits::violations`](crate::Limits::violations).
    pub fn violations(&self) -> &[Violation] {
        &self.0.violations.stored
    }

    /// How many faults the reply has, including any that [`violations`](Self::violations) leaves
    /// out.
    pub fn violation_count(&self) -> usize {
        self.0.violations.count
    }

    /// The reply as it was received.
    ///
    /// The spans of violations and repairs point into this text.
    pub fn raw(&self) -> &str {
        &self.0.raw
    }

    /// The cleanups and repairs that were made before the reply was rejected.
    pub fn repairs(&self) -> &[Repair] {
        &self.0.repairs
    }

    /// What could be read of a truncated reply, for display only.
    pub fn partial(&self) -> Option<&Partial> {
        self.0.partial.as_ref()
    }

    /// Returns a short message that tells the model what to correct, in the guard's language.
    ///
    /// The message names each fault, says what is allowed, and asks for the corrected JSON. It is
    /// empty when the model can do nothing about the faults, for example when a date is in the
    /// past.
    pub fn feedback(&self) -> String {
        self.feedback_in(self.0.language)
    }

    /// Returns the [`feedback`](Self::feedback) in another language.
    pub fn feedback_in(&self, language: Language) -> String {
        feedback::write(&self.0.violations, language)
    }

    /// Returns a value that serializes like the rejection, with the raw reply added as `raw`.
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

/// The part of an answer that has arrived so far.
///
/// It has passed no check, so it is for display only. [`json`](Self::json) does not mask
/// `sensitive` values, but `Debug` does.
#[derive(Clone)]
pub struct Partial {
    pub(crate) json: Value,
    pub(crate) is_sensitive: bool,
}

impl Partial {
    /// The JSON that was read, with everything that was still open closed.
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
