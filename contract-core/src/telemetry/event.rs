//! What is recorded of an attempt. Its serialized form is a line of the journal, a stored format.

use std::fmt;
use std::panic::AssertUnwindSafe;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::outcome::{
    Code, Finish, Layer, Purpose, Rejection, RejectionKind, Repair, RepairKind, Usage,
};
use crate::shape::Shape;
use crate::text::{LONGEST_PATH, excerpt};

const FORMAT: u32 = 1;

/// The record of one attempt, with its contract, its outcome and its faults. It serializes as a line
/// of a [`Journal`](super::Journal).
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    format: u32,
    time: Timestamp,
    contract: String,
    version: u32,
    fingerprint: String,
    attempt: usize,
    layer: Layer,
    accepted: bool,
    rejected: Option<RejectionKind>,
    finish: Finish,
    repairs: Vec<RepairKind>,
    faults: Vec<Fault>,
    usage: Usage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    /// Left out for an answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    purpose: Option<Purpose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

/// A fault's code and path, without any text from the reply.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    path: String,
    code: Code,
}

impl Fault {
    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.code
    }

    /// Where it is, as a [`Path::pattern`](crate::Path::pattern).
    pub fn path(&self) -> &str {
        &self.path
    }
}

/// The error for a line that cannot be read as an event.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct JournalError(Unreadable);

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    /// The error has been unwind-safe since the first release, and nothing changes its source.
    #[error("not a journal line: {}", excerpt(&.0.to_string(), LONGEST_PATH))]
    NoEvent(#[source] AssertUnwindSafe<serde_json::Error>),
    #[error("this line has journal format {0}, and this program reads up to {FORMAT}; upgrade it")]
    NewerFormat(u32),
}

impl Event {
    pub(crate) fn of_failed_call(shape: &Shape, attempt: usize) -> Self {
        Self {
            format: FORMAT,
            time: Timestamp::now(),
            contract: shape.name().to_owned(),
            version: shape.version(),
            fingerprint: shape.fingerprint().to_owned(),
            attempt,
            layer: Layer::Provider,
            accepted: false,
            rejected: None,
            finish: Finish::Unknown,
            repairs: Vec::new(),
            faults: Vec::new(),
            usage: Usage::default(),
            model: None,
            purpose: None,
            reply: None,
            source: None,
        }
    }

    pub(crate) fn of_reply(
        shape: &Shape,
        attempt: usize,
        outcome: Result<&[Repair], &Rejection>,
        finish: Finish,
        usage: Usage,
    ) -> Self {
        let violations = outcome.err().map_or(&[][..], Rejection::violations);
        Self {
            layer: outcome.map_or_else(
                |rejection| Layer::rejecting(rejection.kind()),
                |repairs| Layer::accepting(repairs, attempt),
            ),
            accepted: outcome.is_ok(),
            rejected: outcome.err().map(Rejection::kind),
            finish,
            repairs: distinct(outcome.unwrap_or_else(Rejection::repairs).iter().map(Repair::kind)),
            faults: distinct(violations.iter().map(|violation| Fault {
                path: violation.path().pattern(),
                code: violation.code(),
            })),
            usage,
            ..Self::of_failed_call(shape, attempt)
        }
    }

    pub(crate) fn by(self, model: Option<String>) -> Self {
        Self { model, ..self }
    }

    pub(crate) fn asked_for(self, purpose: Purpose) -> Self {
        Self { purpose: Some(purpose).filter(|purpose| *purpose != Purpose::Answer), ..self }
    }

    pub(super) fn capture(&mut self, reply: Option<&str>, source: Option<&str>) {
        (self.reply, self.source) = (reply.map(str::to_owned), source.map(str::to_owned));
    }

    /// Reads one line of a journal.
    ///
    /// # Errors
    /// The line is not an event, or a newer version of the library wrote it.
    pub fn from_line(line: &str) -> Result<Self, JournalError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let unreadable = |error| JournalError(Unreadable::NoEvent(AssertUnwindSafe(error)));
        let Header { format } = serde_json::from_str(line).map_err(unreadable)?;
        if format > FORMAT {
            return Err(JournalError(Unreadable::NewerFormat(format)));
        }
        serde_json::from_str(line).map_err(unreadable)
    }

    /// The contract's name.
    pub fn contract(&self) -> &str {
        &self.contract
    }

    /// The contract's version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The contract's [fingerprint](Shape::fingerprint).
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// When the attempt was judged.
    pub fn time(&self) -> Timestamp {
        self.time
    }

    /// Its number within an extraction, from 1.
    pub fn attempt(&self) -> usize {
        self.attempt
    }

    /// Why the model was asked. For any other purpose than the answer,
    /// [`Statistics`](super::Statistics) and `Metrics` count the tokens and nothing else.
    pub fn purpose(&self) -> Purpose {
        self.purpose.unwrap_or(Purpose::Answer)
    }

    /// The layer of the check that decided the outcome.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// Whether the reply was accepted.
    pub fn is_accepted(&self) -> bool {
        self.accepted
    }

    /// Why the reply was rejected. A call that failed has no reply to reject.
    pub fn rejected(&self) -> Option<RejectionKind> {
        self.rejected
    }

    /// Why the model stopped.
    pub fn finish(&self) -> Finish {
        self.finish
    }

    /// The kinds of cleanup and repair that the reply needed, each listed once.
    pub fn repairs(&self) -> &[RepairKind] {
        &self.repairs
    }

    /// The faults of the reply. Each pair of path and code is listed once.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// What the call cost.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The model that gave the reply, if it was named.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The raw reply, if it was captured.
    pub fn reply(&self) -> Option<&str> {
        self.reply.as_deref()
    }

    /// The source, if it was captured.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Leaves captured text out.
impl fmt::Debug for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Event");
        fields
            .field("contract", &self.contract)
            .field("attempt", &self.attempt)
            .field("layer", &self.layer);
        fields
            .field("accepted", &self.accepted)
            .field("faults", &self.faults)
            .finish_non_exhaustive()
    }
}
