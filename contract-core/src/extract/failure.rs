//! Why an extraction gave no value.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::failed_chunk::FailedChunk;
use super::model::Cause;
use crate::guard::{Draft, Reading};
use crate::outcome::{Attempt, Code, Raw, Rejection, RejectionKind, Usage};
use crate::text::{Path, counted, excerpt, named_enum};

const DECLINED: &str = "the model declined to answer";

named_enum! {
    /// Why an extraction or a turn stopped.
    ///
    /// A kind displays and serializes in snake case.
    pub enum FailureKind {
        /// The model used up its corrections without sending a valid reply.
        Exhausted = "exhausted",
        /// The model repeated a reply that had already been rejected.
        Repeated = "repeated",
        /// The model says that the source lacks a required value; see [`Failure::missing`].
        Missing = "missing",
        /// The model or its provider declined.
        Refused = "refused",
        /// A business rule returned a fault, and did not ask for a correction.
        Business = "business",
        /// The reply was still cut off at the highest limit on output tokens.
        OutputLimit = "output_limit",
        /// The reply exceeded the guard's [`Limits`](crate::Limits).
        Limit = "limit",
        /// A call returned no reply. The model could not be reached, its provider answered with an
        /// error, or the client held the call back, for example because a budget was spent.
        ///
        /// The failure's `source` says which, and `contract_client::Error::of` returns the client's
        /// error.
        Transport = "transport",
        /// The contract, guard or client is set up wrongly. Nothing was sent.
        Setup = "setup",
        /// The values occur in the source, but a `check` function rejects them. For example, an
        /// invoice does not add up.
        Inconsistent = "inconsistent",
        /// A value has a doubt that the guard [rejects](crate::Guard::reject_doubts).
        Doubted = "doubted",
        /// A business rule [could not decide](crate::Violation::undecided).
        Undecided = "undecided",
        /// A turn of a conversation has used up its [steps](crate::Toolbox::steps).
        StepLimit = "step_limit",
        /// A turn of a conversation has used up its [tokens](crate::Toolbox::total_tokens).
        TokenLimit = "token_limit",
        /// A gate could not be asked about a tool call that is waiting. The call is still waiting.
        Gate = "gate",
        /// A chunk got no complete reply; see [`Failure::failed_chunks`]. The draft has the values
        /// of the other chunks.
        Incomplete = "incomplete",
        /// The transcript of a picture was empty or cut off.
        NoTranscript = "no_transcript",
    }
}

impl FailureKind {
    /// Whether the failure says nothing about the source or the model's answer, because a call, a
    /// limit or a service was in the way.
    ///
    /// Once that cause is gone, another try may succeed. The inconclusive kinds are
    /// [`Transport`](Self::Transport), [`Setup`](Self::Setup), [`OutputLimit`](Self::OutputLimit),
    /// [`Incomplete`](Self::Incomplete), [`NoTranscript`](Self::NoTranscript),
    /// [`Undecided`](Self::Undecided) and [`Gate`](Self::Gate).
    pub fn is_inconclusive(self) -> bool {
        matches!(
            self,
            Self::Transport
                | Self::Setup
                | Self::OutputLimit
                | Self::Incomplete
                | Self::NoTranscript
                | Self::Undecided
                | Self::Gate
        )
    }
}

/// An extraction or a turn that ended without a value, with every attempt.
///
/// `Display`, `Debug` and `Serialize` leave raw replies out and mask `sensitive` values.
///
/// The failure's `source` is the transport or setup error, on which you can call `downcast_ref`.
/// After a refusal, the `source` is the reason that the provider stated.
#[derive(Clone, thiserror::Error)]
pub struct Failure {
    pub(super) kind: FailureKind,
    pub(crate) attempts: Vec<Attempt>,
    pub(super) consultations: Vec<Attempt>,
    pub(super) missing: Vec<Path>,
    pub(super) draft: Option<Draft>,
    /// Set, perhaps to none, if the answer was merged from chunks.
    pub(super) failed_chunks: Option<Arc<Vec<FailedChunk>>>,
    /// Set where the answer was judged again after its last attempt.
    pub(super) verdict: Option<Rejection>,
    /// Boxed, since an `Arc<dyn Error>` is an error itself and would hide the cause's type.
    #[source]
    pub(super) cause: Option<Arc<Cause>>,
}

impl Failure {
    /// Creates a failure of the kind [`FailureKind::Setup`], for a client that cannot make any
    /// call.
    pub fn setup(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::new(FailureKind::Setup, Some(cause.into()))
    }

    pub(crate) fn new(kind: FailureKind, cause: Option<Cause>) -> Self {
        Self {
            kind,
            attempts: Vec::new(),
            consultations: Vec::new(),
            missing: Vec::new(),
            draft: None,
            failed_chunks: None,
            verdict: None,
            cause: cause.map(Arc::new),
        }
    }

    /// For an answer that is checked once more, when no model can be asked for a correction.
    pub(crate) fn of_last_check(rejection: Rejection) -> Self {
        let violations = rejection.violations();
        let nulls = violations.iter().filter(|violation| violation.code() == Code::Null);
        let missing: Vec<_> = nulls.map(|violation| violation.path().clone()).collect();
        let kind = match rejection.kind() {
            RejectionKind::Business if violations.iter().any(|it| it.code() == Code::AsyncRule) => {
                FailureKind::Setup
            }
            RejectionKind::Business => FailureKind::Business,
            RejectionKind::Undecided => FailureKind::Undecided,
            RejectionKind::Doubted => FailureKind::Doubted,
            RejectionKind::Limit => FailureKind::Limit,
            _ if !missing.is_empty() => FailureKind::Missing,
            _ if rejection.blames_source() => FailureKind::Inconsistent,
            _ => FailureKind::Exhausted,
        };
        Self { missing, verdict: Some(rejection), ..Self::new(kind, None) }
    }

    pub(super) fn with_chunks(self, failed: Vec<FailedChunk>) -> Self {
        Self { failed_chunks: Some(Arc::new(failed)), ..self }
    }

    /// Leaves only what still holds of `draft`, which a stronger model has mended in part.
    pub(super) fn narrow(&mut self, draft: &Reading, rejection: Option<Rejection>) {
        let faults = draft.faults();
        self.missing.retain(|path| path.is_within(&faults));
        if self.kind == FailureKind::Missing && self.missing.is_empty() {
            self.kind = FailureKind::Exhausted;
        }
        self.verdict = rejection;
    }

    /// Why the extraction or the turn stopped.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    /// Every reply, in order.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The faults of the last reply, if there was a reply.
    ///
    /// With chunks, these are the faults of the merged answer.
    pub fn rejection(&self) -> Option<&Rejection> {
        let last = self.attempts.last().filter(|_| self.kind != FailureKind::Incomplete);
        self.verdict.as_ref().or_else(|| last?.rejection())
    }

    /// The chunks whose values may be missing, in order, if the kind is
    /// [`FailureKind::Incomplete`].
    pub fn failed_chunks(&self) -> &[FailedChunk] {
        self.failed_chunks.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The answer with the most valid values, if any reply could be read.
    ///
    /// The draft need not come from the last reply. A reply that was cut off is the last choice.
    pub fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref()
    }

    /// The replies to the extraction's other requests, such as transcripts; see
    /// [`Accepted::consultations`](crate::Accepted::consultations).
    pub fn consultations(&self) -> &[Attempt] {
        &self.consultations
    }

    /// The required values to ask the user for, if the kind is [`FailureKind::Missing`].
    pub fn missing(&self) -> &[Path] {
        &self.missing
    }

    /// The tokens of all attempts and consultations.
    pub fn usage(&self) -> Usage {
        self.attempts.iter().chain(&self.consultations).map(Attempt::usage).sum()
    }

    /// Returns a value that serializes like the failure, with each attempt's reply added as `raw`.
    pub fn with_raw(&self) -> impl Serialize {
        Written(self, Raw::Written)
    }
}

/// A value, and whether to write raw replies.
struct Written<'a, T>(&'a T, Raw);

impl Serialize for Written<'_, Attempt> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer, self.1)
    }
}

impl<'a> Serialize for Written<'a, Failure> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(failure, raw) = *self;
        let written = |attempts: &'a [Attempt]| {
            attempts.iter().map(|it| Written(it, raw)).collect::<Vec<_>>()
        };
        let (consultations, chunks) = (failure.consultations(), failure.failed_chunks());
        let count = 4 + usize::from(!consultations.is_empty()) + usize::from(!chunks.is_empty());
        let mut fields = serializer.serialize_struct("Failure", count)?;
        fields.serialize_field("kind", &failure.kind)?;
        fields.serialize_field("message", &failure.to_string())?;
        fields.serialize_field("missing", &failure.missing)?;
        fields.serialize_field("attempts", &written(&failure.attempts))?;
        if !consultations.is_empty() {
            fields.serialize_field("consultations", &written(consultations))?;
        }
        if !chunks.is_empty() {
            fields.serialize_field("failed_chunks", chunks)?;
        }
        fields.end()
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written(self, Raw::LeftOut).serialize(serializer)
    }
}

/// Starts with the message, since this is what a `main` prints that returns a failure.
impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Failure");
        fields.field("message", &self.to_string()).field("kind", &self.kind);
        fields.field("attempts", &self.attempts).field("cause", &self.cause).finish_non_exhaustive()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attempts = counted(self.attempts.len(), "attempt");
        let reason = match self.kind {
            FailureKind::Missing => {
                let paths = self.missing.iter().map(|path| {
                    if path.is_root() {
                        "the answer".to_owned()
                    } else {
                        excerpt(&path.to_string(), 120)
                    }
                });
                return write!(
                    formatter,
                    "the source does not give {}",
                    paths.collect::<Vec<_>>().join(", ")
                );
            }
            FailureKind::OutputLimit => {
                return write!(
                    formatter,
                    "the reply was cut off in {attempts}; raise the output tokens, or simplify the contract"
                );
            }
            FailureKind::Inconsistent => {
                let of_attempts = self.attempts.iter().rev().filter_map(Attempt::rejection);
                let mut rejections = self.verdict.iter().chain(of_attempts);
                formatter.write_str("the source's own values break a check")?;
                let faithful = rejections.find(|rejection| rejection.blames_source());
                return faithful.map_or(Ok(()), |rejection| write!(formatter, ": {rejection}"));
            }
            FailureKind::StepLimit => {
                return write!(
                    formatter,
                    "the turn had not ended after {attempts}; allow more steps"
                );
            }
            FailureKind::TokenLimit => {
                return write!(
                    formatter,
                    "the turn had used up its tokens after {attempts}; allow more"
                );
            }
            FailureKind::Incomplete => return write_chunks(self.failed_chunks(), formatter),
            FailureKind::NoTranscript => "no transcript of a picture could be had".to_owned(),
            FailureKind::Gate => "the gate could not be asked".to_owned(),
            FailureKind::Refused if self.cause.is_none() => return formatter.write_str(DECLINED),
            FailureKind::Refused => DECLINED.to_owned(),
            FailureKind::Exhausted if self.failed_chunks.is_some() => {
                "the merged answer of the chunks breaks the contract".to_owned()
            }
            FailureKind::Exhausted => format!("no valid reply in {attempts}"),
            FailureKind::Repeated => {
                format!("the model repeated a rejected reply, after {attempts}")
            }
            FailureKind::Business => "a business rule objected".to_owned(),
            FailureKind::Undecided => "a business rule could not decide".to_owned(),
            FailureKind::Doubted => "the answer has doubts".to_owned(),
            FailureKind::Limit => "the reply is past the guard's limits".to_owned(),
            FailureKind::Transport => "the call to the model failed".to_owned(),
            FailureKind::Setup => "nothing was sent".to_owned(),
        };
        match (&self.cause, self.rejection()) {
            (Some(cause), _) => write!(formatter, "{reason}: {cause}"),
            (None, Some(rejection)) => write!(formatter, "{reason}: {rejection}"),
            (None, None) => formatter.write_str(&reason),
        }
    }
}

fn write_chunks(failed: &[FailedChunk], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    const MOST_NAMED: usize = 3;
    write!(formatter, "the answer is incomplete, since {} failed", counted(failed.len(), "chunk"))?;
    failed.iter().take(MOST_NAMED).try_for_each(|chunk| write!(formatter, " | {chunk}"))?;
    match failed.len().saturating_sub(MOST_NAMED) {
        0 => Ok(()),
        more => write!(formatter, " | and {more} more"),
    }
}
