//! What a gated tool needs of its gate.

use std::error::Error;
use std::fmt;

use crate::ground::Source;
use crate::guard::Accepted;

/// Keeps at most one action for each key, and carries it out once. `contract-gate` has one, which
/// its `Gate::as_tool` uses. Implement it only for a gate of your own.
///
/// ```
/// use std::collections::HashMap;
/// use std::error::Error;
/// use std::sync::Mutex;
///
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Accepted, Booking, Conversation, Guard, Ledger, Slot, Tool, ToolCall, Toolbox};
///
/// /// Lets every action wait.
/// #[derive(Default)]
/// struct Queue(Mutex<HashMap<String, Booking>>);
///
/// impl Ledger<()> for Queue {
///     async fn propose(&self, action: Accepted<()>, slot: Slot<'_>) -> Result<(), Box<dyn Error + Send + Sync>> {
///         let booking = Booking::new("job-1", action.json_text(), slot.turn());
///         self.0.lock().unwrap().entry(slot.key().to_owned()).or_insert(booking);
///         Ok(())
///     }
///
///     async fn look_up(&self, key: &str) -> Result<Option<Booking>, Box<dyn Error + Send + Sync>> {
///         Ok(self.0.lock().unwrap().get(key).cloned())
///     }
/// }
///
/// let tools = Toolbox::new().with(Tool::gated(Guard::new(), Queue::default()).named("restart"));
/// let mut chat = Conversation::new("You run the servers.");
/// chat.user("Restart it.").run(&ScriptedModel::new([ToolCall::new("", "restart", "{}")]), &tools)?;
/// assert_eq!(chat.waiting(), ["job-1"]);
/// # Ok::<(), contract_core::Failure>(())
/// ```
pub trait Ledger<T>: Send + Sync {
    /// Books `action` under the slot's key, and runs it unless it needs approval.
    ///
    /// # Errors
    /// The key stands for another action, or the ledger failed. The key is looked up in any case.
    fn propose(
        &self,
        action: Accepted<T>,
        slot: Slot<'_>,
    ) -> impl Future<Output = Result<(), Box<dyn Error + Send + Sync>>> + Send;

    /// What stands under `key` now.
    ///
    /// # Errors
    /// The ledger failed.
    fn look_up(
        &self,
        key: &str,
    ) -> impl Future<Output = Result<Option<Booking>, Box<dyn Error + Send + Sync>>> + Send;
}

/// Where a conversation books an action in a [`Ledger`].
#[derive(Debug, Clone, Copy)]
pub struct Slot<'a> {
    pub(super) key: &'a str,
    pub(super) turn: &'a str,
    pub(super) source: &'a Source,
}

impl<'a> Slot<'a> {
    /// The idempotency key. A turn that is retried makes the same key again.
    pub fn key(self) -> &'a str {
        self.key
    }

    /// A short mark of the turn. Keep it with the action, and give it back in [`Booking::new`].
    pub fn turn(self) -> &'a str {
        self.turn
    }

    /// The conversation, as the source in which the action's values were found.
    pub fn source(self) -> &'a Source {
        self.source
    }
}

/// An action in a [`Ledger`], and what has become of it. Its `Debug` shows only the id.
#[derive(Clone)]
pub struct Booking {
    pub(super) id: String,
    pub(super) proposed: String,
    pub(super) turn: String,
    pub(super) corrected: Option<String>,
    pub(super) stage: Stage,
}

#[derive(Clone)]
pub(super) enum Stage {
    Waiting,
    Done(String),
    Unverified(String),
    Stopped(String),
}

impl Booking {
    /// An action that has no outcome yet, with the JSON text and the turn that it was proposed with.
    pub fn new(id: impl Into<String>, action: impl Into<String>, turn: impl Into<String>) -> Self {
        let (id, proposed, turn) = (id.into(), action.into(), turn.into());
        Self { id, proposed, turn, corrected: None, stage: Stage::Waiting }
    }

    /// Says that a person has put this JSON in place of the proposed action.
    #[must_use]
    pub fn corrected(self, action: impl Into<String>) -> Self {
        Self { corrected: Some(action.into()), ..self }
    }

    /// Says that it ran, with this result for the model.
    #[must_use]
    pub fn done(self, result: impl Into<String>) -> Self {
        Self { stage: Stage::Done(result.into()), ..self }
    }

    /// Says that it ran, and why its result is not to be trusted.
    #[must_use]
    pub fn unverified(self, reason: impl Into<String>) -> Self {
        Self { stage: Stage::Unverified(reason.into()), ..self }
    }

    /// Says that it has not taken effect and never will, and why.
    #[must_use]
    pub fn stopped(self, reason: impl Into<String>) -> Self {
        Self { stage: Stage::Stopped(reason.into()), ..self }
    }

    pub(super) fn stands(&self) -> bool {
        !matches!(self.stage, Stage::Stopped(_))
    }
}

impl fmt::Debug for Booking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Booking").field("id", &self.id).finish_non_exhaustive()
    }
}
