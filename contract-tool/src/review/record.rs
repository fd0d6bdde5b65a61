//! One text of a run, and what became of it.

use contract_core::Value;
use serde::Serialize;

use crate::exact::Json;
use crate::verdict::{Doubt, Evidence};

pub(super) struct Record {
    pub(super) id: Value,
    pub(super) line: usize,
    pub(super) status: Status,
    /// Why it failed, in a word.
    pub(super) failure: Option<String>,
    pub(super) message: Option<String>,
    pub(super) model: Option<String>,
    /// `None` if it is withheld, since a sensitive value in it could not be found.
    pub(super) source: Option<String>,
    /// Whether some of the source was read from a picture.
    pub(super) has_transcript: bool,
    pub(super) value: Option<Json>,
    /// An earlier label, to hold `value` against.
    pub(super) gold: Option<Json>,
    /// The pointers at which `gold` is no label.
    pub(super) unscored: Vec<String>,
    /// The pointers at which `value` or `gold` has a mask.
    pub(super) hidden: Vec<String>,
    pub(super) notes: Vec<Note>,
    /// Each span is a part of `source`.
    pub(super) evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Accepted,
    Failed,
    /// The line has a gold value and no verdict.
    Labelled,
}

/// A fault or a doubt.
#[derive(Serialize)]
pub(super) struct Note {
    pub(super) path: String,
    pub(super) reason: String,
    pub(super) message: Option<String>,
    /// Where the gold value differs: that value as JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) gold: Option<String>,
}

impl Note {
    pub(super) fn fault(path: String, message: Option<String>) -> Self {
        Self { path, reason: "fault".to_owned(), message, gold: None }
    }

    pub(super) fn is_fault(&self) -> bool {
        self.reason == "fault"
    }
}

impl From<Doubt> for Note {
    fn from(Doubt { path, reason, message }: Doubt) -> Self {
        Self { path, reason, message, gold: None }
    }
}
