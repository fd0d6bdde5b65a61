//! The gate and its settings.

mod approve;
mod execute;
mod hand_over;
mod propose;

use std::fmt::{self, Display};
use std::future::ready;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use contract_core::{Guard, Policy, Value};
use serde::Serialize;

use crate::decision::Ruling;
use crate::{AuditEntry, Decision, Error, ErrorKind, IntoDecision, Proposal, Record, State, Store};

/// Keys and names are stored with every record.
const LONGEST_NAME: usize = 1024;

type Step<I, O> =
    Arc<dyn Fn(I) -> Pin<Box<dyn Future<Output = Result<O, String>> + Send>> + Send + Sync>;

/// The only road from a model's answer to one executor. Cloning is cheap.
///
/// The gate does not know who is calling. Actors and people are names that your program has
/// authenticated.
pub struct Gate<T> {
    store: Store,
    guard: Guard<T>,
    policy: Step<Proposal<T>, Decision>,
    /// A result that does not serialize is still the result of an action that ran.
    executor: Step<Proposal<T>, serde_json::Result<Value>>,
    verifier: Option<Step<(Proposal<T>, Value), ()>>,
    expiry: Duration,
    lease: Duration,
    keeps_sources: bool,
}

impl<T> Gate<T> {
    /// A gate that checks with `guard` and acts with `executor`. It denies everything until it has
    /// a [`policy`](Self::policy).
    pub fn new<F, R, E>(
        store: Store,
        guard: Guard<T>,
        executor: impl Fn(Proposal<T>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<R, E>> + Send + 'static,
        R: Serialize,
        E: Display,
    {
        Self {
            store,
            guard: guard.without_dialect(),
            policy: Arc::new(|_| {
                Box::pin(ready(Ok(Decision { ruling: Ruling::Deny, reason: None })))
            }),
            executor: Arc::new(move |proposal| {
                let outcome = executor(proposal);
                Box::pin(async move {
                    outcome.await.map(serde_json::to_value).map_err(|error| error.to_string())
                })
            }),
            verifier: None,
            expiry: Duration::from_hours(24),
            lease: Duration::from_secs(30),
            keeps_sources: false,
        }
    }

    /// Decides who may do what. It is asked at proposal, and again at approval.
    #[must_use]
    pub fn policy<F>(mut self, policy: impl Fn(Proposal<T>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output: IntoDecision> + Send + 'static,
    {
        self.policy = Arc::new(move |proposal| {
            let decision = policy(proposal);
            Box::pin(async move { decision.await.into_decision() })
        });
        self
    }

    /// Checks what the executor returned. An error makes the action [`State::Unverified`].
    #[must_use]
    pub fn verify<F, E: Display>(
        mut self,
        verifier: impl Fn(Proposal<T>, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + Send + 'static,
    {
        self.verifier = Some(Arc::new(move |(proposal, result)| {
            let verdict = verifier(proposal, result);
            Box::pin(async move { verdict.await.map_err(|error| error.to_string()) })
        }));
        self
    }

    /// How long a draft waits for approval: a day by default.
    #[must_use]
    pub fn expiry(self, expiry: Duration) -> Self {
        Self { expiry, ..self }
    }

    /// How long after its process dies a running action comes into doubt: 30 seconds by default.
    /// A living process renews its lease, so the action itself may take longer.
    #[must_use]
    pub fn lease(self, lease: Duration) -> Self {
        Self { lease: lease.max(Duration::from_millis(3)), ..self }
    }

    /// Stores the source text with each record.
    #[must_use]
    pub fn keep_sources(self) -> Self {
        Self { keeps_sources: true, ..self }
    }

    /// The database, to list records, read their audit and purge them.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// For JSON that is clean already.
    fn strict_guard(&self) -> Guard<T> {
        self.guard.clone().policy(Policy::Strict)
    }

    fn entry(&self, state: State, by: &str, reason: impl Into<String>) -> AuditEntry {
        AuditEntry::new(
            state,
            Some(by),
            reason,
            self.guard.shape().version(),
            self.guard.shape().fingerprint(),
        )
    }

    /// Masks the action's `sensitive` values in the words of a policy, an executor or a person.
    /// Every such text comes through here before it is stored or returned.
    fn redact(&self, record: &Record, words: &str) -> String {
        match &record.body.action {
            Some(action) => action.redactor(self.guard.shape()).redact(words),
            None => words.to_owned(),
        }
    }

    /// What the policy rules, and why.
    async fn decide(
        &self,
        proposal: &Proposal<T>,
        record: &Record,
    ) -> Result<(Ruling, String), Error> {
        let Decision { ruling, reason } =
            (self.policy)(proposal.clone()).await.map_err(|cause| {
                let cause = self.redact(record, &cause);
                Error::new(ErrorKind::Policy, format!("the policy could not decide: {cause}"))
            })?;
        let reason = match reason {
            Some(words) => self.redact(record, &words),
            None => ruling.default_reason().to_owned(),
        };
        Ok((ruling, reason))
    }

    /// The record, which must be of this gate's contract.
    async fn find(&self, id: &str) -> Result<Record, Error> {
        let name = self.guard.shape().name();
        match self.store.get(id).await? {
            Some(record) if record.contract() == name => Ok(record),
            Some(record) => Err(Error::new(
                ErrorKind::NotFound,
                format!(
                    "the record belongs to the contract {:?}, and this gate serves {name:?}",
                    record.contract()
                ),
            )),
            None => Err(Error::new(
                ErrorKind::NotFound,
                "no record has this id; it may have been purged",
            )),
        }
    }
}

fn require_name(what: &str, name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.len() > LONGEST_NAME {
        return Err(Error::new(
            ErrorKind::Argument,
            format!("the {what} must not be blank, or longer than {LONGEST_NAME} bytes"),
        ));
    }
    Ok(())
}

impl<T> Clone for Gate<T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store.clone(),
            guard: self.guard.clone(),
            policy: self.policy.clone(),
            executor: self.executor.clone(),
            verifier: self.verifier.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Gate<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Gate")
            .field("guard", &self.guard)
            .field("expiry", &self.expiry)
            .field("lease", &self.lease)
            .finish_non_exhaustive()
    }
}
