//! Where an action stands.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The state of an action.
///
/// A state displays and serializes in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// An extraction failed, and a person is to [supply](crate::Gate::supply) the value.
    HandedOver,
    /// The action waits for [approval](crate::Gate::approve).
    Pending,
    /// A gate has claimed the action, and the executor is running.
    Running,
    /// A gate claimed the action, and nobody knows whether it took effect. A person must
    /// [settle](crate::Gate::settle) it.
    InDoubt,
    /// The action ran, but its result did not pass verification. A person may settle it.
    Unverified,
    /// The action ran, and passed any verification.
    Done,
    /// The executor returned an error, or a person settled the action as failed.
    Failed,
    /// The policy denied the action.
    Denied,
    /// A person declined the action, or closed the hand-over.
    Declined,
    /// Nobody decided in time, or no gate carried out the approved action in time.
    Expired,
    /// When the action was approved, it no longer passed the contract or the business rules.
    Rejected,
    /// A person approved the action without a gate, and it waits for a gate to
    /// [carry it out](crate::Gate::carry_out).
    Approved,
}

impl State {
    pub(crate) const FINISHED: [Self; 6] =
        [Self::Done, Self::Failed, Self::Denied, Self::Declined, Self::Expired, Self::Rejected];

    /// The states that have a deadline.
    pub(crate) const TIMED: [Self; 3] = [Self::Pending, Self::Approved, Self::Running];

    /// What one of those becomes when its deadline passes.
    pub(crate) fn lapsed(self) -> Self {
        if self == Self::Running { Self::InDoubt } else { Self::Expired }
    }

    /// Whether it is a pending action that may yet run.
    pub(crate) fn is_waiting(self) -> bool {
        matches!(self, Self::Pending | Self::Approved)
    }

    /// Whether a record in this state will never change again.
    pub fn is_finished(self) -> bool {
        Self::FINISHED.contains(&self)
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
