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
    pub(super) is_paused: bool,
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

    /// Whether a gated call has no outcome yet. If so, store the conversation, and run it again once
    /// the records that it is [`waiting`](crate::Conversation::waiting) for have been decided.
    pub fn is_paused(&self) -> bool {
        self.is_paused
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
        fields.field("answer", &self.answer).field("is_paused", &self.is_paused);
        fields.field("attempts", &self.attempts).finish_non_exhaustive()
    }
}
