//! What policy, executor and verifier are shown.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_core::{Accepted, Doubt};

use crate::Record;

/// An action that passed the gate's guard, with the actor who asks for it.
///
/// The policy, the executor and the verifier each receive the proposal. It is cheap to clone.
pub struct Proposal<T> {
    pub(crate) action: Arc<Accepted<T>>,
    pub(crate) context: Arc<Context>,
}

/// All of a proposal but its typed action.
pub(crate) struct Context {
    id: String,
    actor: String,
    key: String,
    supplier: Option<String>,
    doubts: Vec<Doubt>,
    is_in_doubt: AtomicBool,
}

impl Context {
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.is_in_doubt.load(Ordering::SeqCst)
    }
}

impl<T> Proposal<T> {
    pub(crate) fn new(action: Accepted<T>, record: &Record) -> Self {
        let context = Context {
            id: record.id().to_owned(),
            actor: record.actor().to_owned(),
            key: record.key().to_owned(),
            supplier: record.body.supplier.clone(),
            doubts: record.doubts().to_vec(),
            is_in_doubt: AtomicBool::new(false),
        };
        Self { action: Arc::new(action), context: Arc::new(context) }
    }

    /// The typed action.
    pub fn action(&self) -> &T {
        &self.action
    }

    /// The action as JSON text, in which each number keeps the digits that a `Value` may round.
    pub fn json_text(&self) -> String {
        self.action.json_text()
    }

    /// The actor on whose behalf the action would run.
    pub fn actor(&self) -> &str {
        &self.context.actor
    }

    /// The idempotency key, as the actor passed it.
    pub fn key(&self) -> &str {
        &self.context.key
    }

    /// A hash of the actor and the key.
    ///
    /// Use this id as the idempotency key for other services, where the keys of two actors could
    /// collide.
    pub fn id(&self) -> &str {
        &self.context.id
    }

    /// The person who [supplied](crate::Gate::supply) or corrected the value, if it did not come
    /// from a model.
    pub fn supplier(&self) -> Option<&str> {
        self.context.supplier.as_deref()
    }

    /// The values that deserve a second look, from the extraction and from the gate's own check.
    ///
    /// Doubts stop nothing by themselves, so let your policy ask for approval when there are any.
    pub fn doubts(&self) -> &[Doubt] {
        &self.context.doubts
    }

    /// Reports that the executor does not know whether the action took effect, for example after a
    /// timeout.
    ///
    /// This method returns `error` unchanged. If the executor then returns an error, the action
    /// becomes [`InDoubt`](crate::State::InDoubt) instead of [`Failed`](crate::State::Failed).
    ///
    /// ```
    /// # use contract_gate::Proposal;
    /// # async fn send(cents: u32) -> std::io::Result<String> { Ok(cents.to_string()) }
    /// async fn pay(refund: Proposal<u32>) -> std::io::Result<String> {
    ///     send(*refund.action()).await.map_err(|error| match error.kind() {
    ///         std::io::ErrorKind::ConnectionRefused => error,
    ///         _ => refund.in_doubt(error),
    ///     })
    /// }
    /// ```
    #[must_use = "return it as the executor's error"]
    pub fn in_doubt<E>(&self, error: E) -> E {
        self.context.is_in_doubt.store(true, Ordering::SeqCst);
        error
    }
}

impl<T> Clone for Proposal<T> {
    fn clone(&self) -> Self {
        Self { action: Arc::clone(&self.action), context: Arc::clone(&self.context) }
    }
}

/// Masks `sensitive` values.
impl<T> fmt::Debug for Proposal<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Proposal")
            .field("id", &self.id())
            .field("actor", &self.actor())
            .field("action", &self.action)
            .finish_non_exhaustive()
    }
}
