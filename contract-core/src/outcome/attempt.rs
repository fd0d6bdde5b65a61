//! What happened to each reply on the way to a value or a failure.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::outcome::{
    Finish, Raw, Rejection, RejectionKind, Repair, Reply, Token, Usage, Violation,
};
use crate::text::named_enum;

named_enum! {
    /// The step of a check that decided a reply's outcome.
    ///
    /// For an accepted reply, this is the last step that the reply needed. For a rejected reply, it
    /// is the step that rejected the reply.
    pub enum Layer {
        /// The reply was valid as it arrived.
        Prompt = "prompt",
        /// The step that finds the answer in the reply's text.
        Cleanup = "cleanup",
        /// The step that reads the answer as JSON, and repairs its syntax.
        Repair = "repair",
        /// The step that validates fields, types and the contract's rules.
        Structure = "structure",
        /// The step that checks that values occur in the source.
        Grounding = "grounding",
        /// The step that runs the business rules.
        Business = "business",
        /// The reply was accepted after an earlier reply was rejected.
        Retry = "retry",
        /// The model declined, or could not be reached.
        Provider = "provider",
    }
}

named_enum! {
    /// What a request asks a model for.
    pub enum Purpose {
        /// The answer, or a correction of the answer.
        Answer = "answer",
        /// The same answer once more, to find the values that differ.
        SecondOpinion = "second_opinion",
        /// Only the doubted fields, from a stronger model.
        Escalation = "escalation",
        /// The next message of a conversation, which is text or tool calls. Do not constrain the
        /// reply to a format.
        Conversation = "conversation",
        /// The text of a picture. Do not constrain the reply to a format.
        Transcript = "transcript",
        /// A choice among the different values that [chunks](crate::Extractor::chunks) of the
        /// source have for one field.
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

/// One reply within an extraction, and whether it was accepted.
///
/// `Debug` and `Serialize` leave the reply's text out.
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

    /// The model that sent the reply, if the [`Response`](crate::Response) named a model.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The reply's tokens, if it came with log-probabilities.
    pub fn tokens(&self) -> &[Token] {
        self.reply.tokens()
    }

    /// The cleanups and repairs that were made to read the reply.
    pub fn repairs(&self) -> &[Repair] {
        self.verdict.as_ref().map_or_else(Rejection::repairs, Vec::as_slice)
    }

    /// Why the reply was rejected, or `None` if it was accepted.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.verdict.as_ref().err()
    }

    /// The reply's faults. The list is empty if the reply was accepted.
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
