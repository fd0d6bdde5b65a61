//! How a turn ended.

use std::fmt;

use serde_json::Value;

use crate::guard::Accepted;
use crate::outcome::{Attempt, Usage};

/// The outcome of a turn: it ended with text or with a checked answer, or it is paused.
///
/// A turn is all that the model and the tools do after one user message. `Debug` leaves the text
/// out.
#[derive(Clone)]
pub struct Turn<A = Value> {
    pub(super) text: String,
    pub(super) answer: Option<Accepted<A>>,
    pub(super) is_paused: bool,
    pub(super) attempts: Vec<Attempt>,
}

impl<A> Turn<A> {
    /// The model's final text, which has passed no check.
    ///
    /// The text may be empty if the turn has an answer or is paused.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The checked answer, if the toolbox [has a contract for an answer](crate::Toolbox::answer)
    /// and the model sent an answer.
    pub fn answer(&self) -> Option<&Accepted<A>> {
        self.answer.as_ref()
    }

    /// Returns the [`answer`](Self::answer) by value.
    pub fn into_answer(self) -> Option<Accepted<A>> {
        self.answer
    }

    /// Whether a call of a gated tool has no outcome yet.
    ///
    /// If the turn is paused, store the conversation. Run it again once the records that it is
    /// [`waiting`](crate::Conversation::waiting) for have been decided.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Each reply of this run, with its first fault if it had any.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The tokens of all [`attempts`](Self::attempts).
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
