//! What a gated tool needs of its gate.

use std::error::Error;
use std::fmt;

use crate::ground::Source;
use crate::guard::Accepted;

/// The storage behind a gated tool, which keeps at most one action for each key and runs that
/// action once.
///
/// `contract-gate` implements this trait for its `Gate::as_tool`. Implement it only for a gate of
/// your own.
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
    /// Stores `action` under the slot's key, and runs the action unless it needs approval.
    ///
    /// # Errors
    /// The key belongs to another action, or the ledger failed. The conversation calls
    /// [`look_up`](Self::look_up) for the key even after an error.
    fn propose(
        &self,
        action: Accepted<T>,
        slot: Slot<'_>,
    ) -> impl Future<Output = Result<(), Box<dyn Error + Send + Sync>>> + Send;

    /// Returns the action that is stored under `key`, in its current state.
    ///
    /// # Errors
    /// The ledger failed.
    fn look_up(
        &self,
        key: &str,
    ) -> impl Future<Output = Result<Option<Booking>, Box<dyn Error + Send + Sync>>> + Send;
}

/// The idempotency key and the context with which a conversation proposes an action to a
/// [`Ledger`].
#[derive(Debug, Clone, Copy)]
pub struct Slot<'a> {
    pub(super) key: &'a str,
    pub(super) turn: &'a str,
    pub(super) source: &'a Source,
}

impl<'a> Slot<'a> {
    /// The idempotency key.
    ///
    /// A turn that is retried produces the same key again.
    pub fn key(self) -> &'a str {
        self.key
    }

    /// A short string that identifies the turn.
    ///
    /// Store it with the action, and pass it to [`Booking::new`].
    pub fn turn(self) -> &'a str {
        self.turn
    }

    /// The conversation, as the source in which the action's values were found.
    pub fn source(self) -> &'a Source {
        self.source
    }
}

/// An action in a [`Ledger`], and its outcome so far.
///
/// `Debug` shows only the id.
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
    /// Creates a booking that has no outcome yet.
    ///
    /// `action` is the JSON text that was proposed, and `turn` is the [`Slot::turn`] of the
    /// proposal.
    pub fn new(id: impl Into<String>, action: impl Into<String>, turn: impl Into<String>) -> Self {
        let (id, proposed, turn) = (id.into(), action.into(), turn.into());
        Self { id, proposed, turn, corrected: None, stage: Stage::Waiting }
    }

    /// Reports that a person has replaced the proposed action with this JSON.
    #[must_use]
    pub fn corrected(self, action: impl Into<String>) -> Self {
        Self { corrected: Some(action.into()), ..self }
    }

    /// Reports that the action ran, with this result for the model.
    #[must_use]
    pub fn done(self, result: impl Into<String>) -> Self {
        Self { stage: Stage::Done(result.into()), ..self }
    }

    /// Reports that the action ran, and why its result cannot be trusted.
    #[must_use]
    pub fn unverified(self, reason: impl Into<String>) -> Self {
        Self { stage: Stage::Unverified(reason.into()), ..self }
    }

    /// Reports that the action has not taken effect and never will, and why.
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
