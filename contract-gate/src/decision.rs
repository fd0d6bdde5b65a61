//! What a policy answers.

use std::fmt::Display;

/// A policy's answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verdict {
    Allow,
    Deny,
    NeedsApproval(Vec<String>),
}

impl Decision {
    /// The action runs at once.
    pub fn allow() -> Self {
        Self { verdict: Verdict::Allow, reason: "the policy allows it".to_owned() }
    }

    /// The action never runs.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::Deny, reason: reason.into() }
    }

    /// The action waits until one of these people approves it.
    pub fn needs_approval(approvers: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            verdict: Verdict::NeedsApproval(approvers.into_iter().map(Into::into).collect()),
            reason: "the policy asks for approval".to_owned(),
        }
    }

    /// Gives the reason that the audit records.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..self }
    }
}

/// What a policy may return: a [`Decision`], or a `Result` of one. After an error nothing is stored
/// or run, so the call can be made again.
pub trait IntoDecision {
    /// The decision.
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
