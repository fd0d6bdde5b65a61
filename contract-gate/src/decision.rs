//! What a policy answers.

use std::fmt::Display;

/// What a policy decides about an action: to allow it, to deny it, or to ask for approval.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    pub(crate) ruling: Ruling,
    /// The policy's own words, if it gave any.
    pub(crate) reason: Option<String>,
    pub(crate) allows_self_approval: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ruling {
    Allow,
    Deny,
    NeedsApproval(Vec<String>),
}

impl Ruling {
    pub(crate) fn default_reason(&self) -> &'static str {
        match self {
            Self::Allow => "the policy allows it",
            // A policy denies with a reason, so a denial without one is the gate's own.
            Self::Deny => "the gate has no policy, and nothing is allowed by default",
            Self::NeedsApproval(_) => "the policy asks for approval",
        }
    }
}

impl Decision {
    pub(crate) fn of(ruling: Ruling) -> Self {
        Self { ruling, reason: None, allows_self_approval: false }
    }

    /// Lets the action run at once.
    pub fn allow() -> Self {
        Self::of(Ruling::Allow)
    }

    /// Denies the action, so that it never runs.
    ///
    /// If the action came from a tool, the model is told the reason and may repeat it to the user.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::of(Ruling::Deny).because(reason)
    }

    /// Makes the action wait until one of these people approves it.
    ///
    /// If none of these people may approve it, the proposal fails with
    /// [`ErrorKind::Policy`](crate::ErrorKind::Policy).
    pub fn needs_approval(approvers: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::of(Ruling::NeedsApproval(approvers.into_iter().map(Into::into).collect()))
    }

    /// Lets the action's actor or [supplier](crate::Proposal::supplier) approve it, if they are
    /// among the approvers.
    ///
    /// Use this when a user confirms what an agent proposed in their name.
    #[must_use]
    pub fn allow_self_approval(self) -> Self {
        Self { allows_self_approval: true, ..self }
    }

    /// Sets the reason that the audit records.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

/// What a policy may return: a [`Decision`], or a `Decision` in a `Result`.
///
/// If the policy returns an error, nothing is stored or run, so the call is safe to retry.
pub trait IntoDecision {
    /// Converts the value into a decision.
    ///
    /// # Errors
    /// The policy could not decide, and says why.
    fn into_decision(self) -> Result<Decision, String>;
}

impl IntoDecision for Decision {
    fn into_decision(self) -> Result<Decision, String> {
        Ok(self)
    }
}

impl<E: Display> IntoDecision for Result<Decision, E> {
    fn into_decision(self) -> Result<Decision, String> {
        self.map_err(|error| error.to_string())
    }
}
