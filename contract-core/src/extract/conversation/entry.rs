//! A message with what its conversation knows about it.

use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::extract::message::{Message, Role};

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) message: Message,
    /// When a user wrote it.
    pub(crate) day: Option<Date>,
    /// If not, the day is the system's.
    pub(crate) is_day_fixed: bool,
    /// Whether it is a fault or its feedback, which the lasting history leaves out.
    pub(crate) is_correction: bool,
    pub(crate) author: Author,
    pub(crate) status: Status,
    /// The bytes of a result that the tool itself returned. Only these prove anything.
    pub(crate) returned: Option<Range<usize>>,
    /// The action at a gate that this result tells of.
    pub(crate) deed: Option<Deed>,
    /// The canonical arguments of a gated call that was held back as a repeat.
    pub(crate) held: Option<String>,
}

/// Where a message of the assistant comes from. A stored format.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Author {
    Model,
    /// The model, and it is a checked answer.
    Answer,
    Program,
    /// The program, while a call waited. The turn goes on after it.
    Interim,
}

/// A stored format.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Final,
    /// A result that a gate has yet to give.
    Waiting,
}

/// A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Deed {
    pub(crate) key: String,
    /// That of the gate's record.
    pub(crate) id: String,
    /// In canonical form, as they were proposed.
    pub(crate) arguments: String,
    /// In the same form, if a person has put others in their place.
    pub(crate) corrected: Option<String>,
    /// Whether it has taken effect, or still may.
    pub(crate) stands: bool,
}

pub(super) fn system_day() -> Date {
    jiff::ZonedDateTime::now().date()
}

impl Entry {
    pub(crate) fn new(message: Message) -> Self {
        Self {
            message,
            day: None,
            is_day_fixed: false,
            is_correction: false,
            author: Author::Model,
            status: Status::Final,
            returned: None,
            deed: None,
            held: None,
        }
    }

    /// Whether it is the result of a call, and stays in the history.
    pub(crate) fn is_lasting_result(&self) -> bool {
        self.message.answers.is_some() && !self.is_correction
    }

    pub(crate) fn is_from_user(&self) -> bool {
        self.message.role == Role::User && !self.is_correction
    }

    pub(crate) fn ends_turn(&self) -> bool {
        self.message.role == Role::Assistant
            && self.message.calls.is_empty()
            && !self.is_correction
            && self.author != Author::Interim
    }

    /// `None` for today by the system's clock, which a test or a recording may set otherwise.
    pub(crate) fn own_day(&self) -> Option<Date> {
        self.day.filter(|day| self.is_day_fixed || *day != system_day())
    }
}

/// A reply whose calls were partly at fault keeps the others.
pub(super) fn without_corrections(entries: &[Entry]) -> Vec<Entry> {
    let mut lasting = Vec::new();
    for exchange in entries.chunk_by(|_, next| next.message.role == Role::Tool) {
        let start = lasting.len();
        lasting.extend(exchange.iter().filter(|entry| !entry.is_correction).cloned());
        if let [reply, results @ ..] = &mut lasting[start..] {
            reply.message.calls =
                results.iter().filter_map(|it| it.message.answers.clone()).collect();
        }
    }
    lasting
}
