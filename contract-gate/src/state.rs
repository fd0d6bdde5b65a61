//! Where an action stands.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where an action stands. It displays and serializes in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// An extraction failed, and a person is to [supply](crate::Gate::supply) the value.
    HandedOver,
    /// An action that waits for [approval](crate::Gate::approve).
    Pending,
    /// It is claimed, and the executor is at work.
    Running,
    /// It was claimed, and nobody knows whether it took effect. A person must
    /// [settle](crate::Gate::settle) it.
    InDoubt,
    /// It ran, and its result did not pass verification. A person may settle it.
    Unverified,
    /// It ran, and passed any verification.
    Done,
    /// The executor returned an error.
    Failed,
    /// The policy said no.
    Denied,
    /// A person said no.
    Declined,
    /// Nobody decided in time.
    Expired,
    /// When it was approved, it no longer passed the contract or the business rules.
    Rejected,
    /// A person approved it without a gate, and it waits for one to [carry it out](crate::Gate::carry_out).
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

    /// Whether it will never change again.
    pub fn is_finished(self) -> bool {
        Self::FINISHED.contains(&self)
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
