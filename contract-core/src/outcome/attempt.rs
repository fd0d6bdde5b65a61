//! What happened to each reply on the way to a value or a failure.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::outcome::{
    Finish, Raw, Rejection, RejectionKind, Repair, Reply, Token, Usage, Violation,
};
use crate::text::named_enum;

named_enum! {
    /// The layer that settled a reply: the last that it needed, or the one that rejected it.
    pub enum Layer {
        /// The reply was right as it came.
        Prompt = "prompt",
        /// Finding the answer in the text.
        Cleanup = "cleanup",
        /// Reading it as JSON.
        Repair = "repair",
        /// Fields, types and rules.
        Structure = "structure",
        /// Evidence in the source.
        Grounding = "grounding",
        /// Business rules.
        Business = "business",
        /// The reply was accepted after an earlier one was not.
        Retry = "retry",
        /// The model declined, or could not be reached.
        Provider = "provider",
    }
}

named_enum! {
    /// Why a model is asked.
    pub enum Purpose {
        /// For the answer, or a correction of it.
        Answer = "answer",
        /// For the same answer once more, to find the values that differ.
        SecondOpinion = "second_opinion",
        /// For the doubted fields alone, from a stronger model.
        Escalation = "escalation",
        /// For the next message of a conversation: words, or calls of tools. Hold it to no format.
        Conversation = "conversation",
        /// For the text of a picture. Hold it to no format.
        Transcript = "transcript",
        /// For a choice among the values that [chunks](crate::Extractor::chunks) gave for one field.
        Conflict = "conflict",
    }
}

impl Layer {
    pub(crate) fn accepting(repairs: &[Repair], attempt: usize) -> Self {
        match repairs {
            _ if attempt > 1 => Self::Retry,
            [] => Self::Prompt,
            _ if repairs.iter().all(|repair| repair.kind().is_cleanup()) => Self::Cleanup,
            _ => Self::Repair,
        }
    }

    pub(crate) fn rejecting(kind: RejectionKind) -> Self {
        match kind {
            RejectionKind::NoJson | RejectionKind::Ambiguous => Self::Cleanup,
            RejectionKind::Syntax | RejectionKind::Truncated | RejectionKind::Limit => Self::Repair,
            RejectionKind::Refused => Self::Provider,
            RejectionKind::Structure => Self::Structure,
            RejectionKind::Ungrounded => Self::Grounding,
            RejectionKind::Business | RejectionKind::Doubted | RejectionKind::Undecided => {
                Self::Business
            }
        }
    }
}

/// One reply within an extraction, and its verdict. `Debug` and `Serialize` leave the raw text out.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub(crate) reply: Reply<'static>,
    pub(crate) purpose: Purpose,
    pub(crate) usage: Usage,
    pub(crate) model: Option<String>,
    pub(crate) verdict: Result<Vec<Repair>, Rejection>,
}

impl Attempt {
    /// The reply as it was received.
    pub fn raw(&self) -> &str {
        self.reply.text()
    }

    /// Why the model was asked.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Why the model stopped.
    pub fn finish(&self) -> Finish {
        self.reply.finish_reason()
    }

    /// What the call cost.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The model that gave the reply, if its [`Response`](crate::Response) named one.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The reply's tokens, if it came with log-probabilities.
    pub fn tokens(&self) -> &[Token] {
        self.reply.tokens()
    }

    /// What was done to read the reply.
    pub fn repairs(&self) -> &[Repair] {
        self.verdict.as_ref().map_or_else(Rejection::repairs, Vec::as_slice)
    }

    /// Why it was rejected, if it was.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.verdict.as_ref().err()
    }

    /// Its faults; none if it was accepted.
    pub fn violations(&self) -> &[Violation] {
        self.rejection().map_or(&[], Rejection::violations)
    }

    pub(crate) fn write<S: Serializer>(&self, serializer: S, raw: Raw) -> Result<S::Ok, S::Error> {
        let has_raw = raw == Raw::Written;
        let has_purpose = self.purpose != Purpose::Answer;
        let count =
            5 + [has_raw, has_purpose, self.model.is_some()].map(usize::from).iter().sum::<usize>();
        let mut fields = serializer.serialize_struct("Attempt", count)?;
        if let Some(model) = &self.model {
            fields.serialize_field("model", model)?;
        }
        if has_purpose {
            fields.serialize_field("purpose", &self.purpose)?;
        }
        fields.serialize_field("rejected", &self.rejection().map(Rejection::kind))?;
        fields.serialize_field("finish", &self.finish())?;
        fields.serialize_field("usage", &self.usage)?;
        fields.serialize_field("repairs", self.repairs())?;
        fields.serialize_field("violations", self.violations())?;
        if has_raw {
            fields.serialize_field("raw", self.raw())?;
        }
        fields.end()
    }
}

impl Serialize for Attempt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write(serializer, Raw::LeftOut)
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rejection() {
            Some(rejection) => rejection.fmt(formatter),
            None => formatter.write_str("accepted"),
        }
    }
}
