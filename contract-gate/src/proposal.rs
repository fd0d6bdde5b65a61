//! What policy, executor and verifier are shown.

use std::fmt;
use std::sync::Arc;

use contract_core::Accepted;

use crate::Record;

/// An action that passed the gate's guard, and who asks for it. Cloning is cheap.
pub struct Proposal<T>(Arc<Parts<T>>);

struct Parts<T> {
    action: Accepted<T>,
    id: String,
    actor: String,
    key: String,
    supplier: Option<String>,
}

impl<T> Proposal<T> {
    pub(crate) fn new(action: Accepted<T>, record: &Record) -> Self {
        Self(Arc::new(Parts {
            action,
            id: record.id().to_owned(),
            actor: record.actor().to_owned(),
            key: record.key().to_owned(),
            supplier: record.body.supplier.clone(),
        }))
    }

    /// The typed action.
    pub fn action(&self) -> &T {
        &self.0.action
    }

    /// On whose behalf it would run.
    pub fn actor(&self) -> &str {
        &self.0.actor
    }

    /// The idempotency key, as the actor gave it.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// A hash of actor and key. Pass it downstream, where two actors' keys could collide.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The person who [supplied](crate::Gate::supply) the value, if no model did.
    pub fn supplier(&self) -> Option<&str> {
        self.0.supplier.as_deref()
    }
}

impl<T> Clone for Proposal<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// Masks `sensitive` values.
impl<T> fmt::Debug for Proposal<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Proposal")
            .field("id", &self.id())
            .field("actor", &self.actor())
            .field("action", &self.0.action)
            .finish_non_exhaustive()
    }
}
