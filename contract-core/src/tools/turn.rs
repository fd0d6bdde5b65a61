//! How a turn ended.

use std::fmt;

use serde_json::Value;

use crate::guard::Accepted;
use crate::outcome::{Attempt, Usage};

/// A turn that ended in words or in a checked answer, or that is paused. Its `Debug` leaves the words
/// out.
#[derive(Clone)]
pub struct Turn<A = Value> {
    pub(super) text: String,
    pub(super) answer: Option<Accepted<A>>,
    pub(super) waiting: Vec<String>,
    pub(super) attempts: Vec<Attempt>,
}

impl<A> Turn<A> {
    /// The model's last words, which have passed no check. Beside an answer or in a pause, there may be
    /// none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The checked answer, if the toolbox [has one](crate::Toolbox::answer) and the model gave it.
    pub fn answer(&self) -> Option<&Accepted<A>> {
        self.answer.as_ref()
    }

    /// As [`answer`](Self::answer), to keep.
    pub fn into_answer(self) -> Option<Accepted<A>> {
        self.answer
    }

    /// The ids of the gate's records that have no outcome yet. If there are any, the turn is paused:
    /// store the conversation, and run it again after the decision.
    pub fn waiting(&self) -> &[String] {
        &self.waiting
    }

    /// Each reply of this run, with its first fault if it had any.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The tokens of those replies.
    pub fn usage(&self) -> Usage {
        self.attempts.iter().map(Attempt::usage).sum()
    }
}

impl<A> fmt::Debug for Turn<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Turn");
        fields.field("answer", &self.answer).field("waiting", &self.waiting);
        fields.field("attempts", &self.attempts).finish_non_exhaustive()
    }
}
