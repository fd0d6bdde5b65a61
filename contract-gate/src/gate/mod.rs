//! The gate and its settings.

mod approval;
mod carry_out;
mod claim;
mod execute;
mod hand_over;
mod judge;
mod propose;
mod step;
mod tool;

use std::fmt::{self, Display};
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use contract_core::{Guard, Policy, Value};
use serde::Serialize;

use step::{Step, step};

use crate::decision::Ruling;
use crate::owner::Owner;
use crate::{AuditEntry, Decision, Error, ErrorKind, IntoDecision, Proposal, Record, State, Store};

/// Decides whether a model's answer may be carried out, and passes it to an executor at most once.
///
/// The executor is your function that causes the side effect. A gate is cheap to clone.
///
/// The gate does not know who is calling. Actors and people are names that your program has
/// authenticated.
pub struct Gate<T> {
    store: Store,
    guard: Guard<T>,
    policy: Arc<dyn Step<T, (), Decision>>,
    /// A result that does not serialize is still the result of an action that ran.
    executor: Arc<dyn Step<T, (), serde_json::Result<Value>>>,
    verifier: Option<Arc<dyn Step<T, Value, ()>>>,
    owner: Owner,
    /// Set if it separates duties.
    settlers: Option<Vec<String>>,
    expiry: Duration,
    lease: Duration,
    keeps_sources: bool,
}

impl<T> Gate<T> {
    /// Creates a gate that checks actions with `guard` and carries them out with `executor`.
    ///
    /// The gate denies every action until it has a [`policy`](Self::policy).
    ///
    /// An executor that has begun is never cancelled, so it needs a timeout of its own. An error
    /// from the executor means that the action did not take effect, unless the executor has called
    /// [`in_doubt`](Proposal::in_doubt).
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
            policy: step(|_, ()| Box::pin(ready(Ok(Decision::of(Ruling::Deny))))),
            executor: step(move |proposal, ()| {
                let outcome = executor(proposal);
                Box::pin(async move {
                    outcome.await.map(serde_json::to_value).map_err(|error| error.to_string())
                })
            }),
            verifier: None,
            owner: Owner::of::<T>(),
            settlers: None,
            expiry: Duration::from_hours(24),
            lease: Duration::from_secs(30),
            keeps_sources: false,
        }
    }

    /// Sets the policy, which decides who may do what.
    ///
    /// The gate asks the policy when an action is proposed, and again when the action is approved.
    #[must_use]
    pub fn policy<F>(mut self, policy: impl Fn(Proposal<T>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output: IntoDecision> + Send + 'static,
    {
        self.policy = step(move |proposal, ()| {
            let decision = policy(proposal);
            Box::pin(async move { decision.await.into_decision() })
        });
        self
    }

    /// Sets a verifier, which checks what the executor returned.
    ///
    /// If the verifier returns an error, the action becomes [`State::Unverified`].
    #[must_use]
    pub fn verify<F, E: Display>(
        mut self,
        verifier: impl Fn(Proposal<T>, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), E>> + Send + 'static,
    {
        self.verifier = Some(step(move |proposal, result| {
            let verdict = verifier(proposal, result);
            Box::pin(async move { verdict.await.map_err(|error| error.to_string()) })
        }));
        self
    }

    /// Names the gate.
    ///
    /// The gate's records then belong only to gates with this name and this contract, whatever
    /// becomes of the Rust type. Gates that share a type need names to be told apart.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.owner.name = Some(name.into());
        self
    }

    /// Stops people from approving their own actions, and lets only `settlers`
    /// [settle](Self::settle) an action.
    ///
    /// An action's actor and its supplier can then approve it only if the policy
    /// [allows self-approval](Decision::allow_self_approval).
    ///
    /// Without this setting, anyone may settle, and every approver may [`approve`](Self::approve).
    /// [`correct`](Self::correct) and [`Store::judge`] apply the rule about a person's own action
    /// even without this setting.
    #[must_use]
    pub fn separate_duties(self, settlers: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { settlers: Some(settlers.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets how long an action waits for approval.
    ///
    /// The default is a day.
    #[must_use]
    pub fn expiry(self, expiry: Duration) -> Self {
        Self { expiry, ..self }
    }

    /// Sets how long after its process dies a running action becomes [`InDoubt`](State::InDoubt).
    ///
    /// The default is 30 seconds. A living process renews its lease, so the action itself may take
    /// longer.
    #[must_use]
    pub fn lease(self, lease: Duration) -> Self {
        /// A lease is renewed three times in its length, and a timer needs a whole millisecond.
        const SHORTEST: Duration = Duration::from_millis(3);
        Self { lease: lease.max(SHORTEST), ..self }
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

    fn entry(&self, state: State, by: Option<&str>, reason: impl Into<String>) -> AuditEntry {
        AuditEntry::new(
            state,
            by,
            reason,
            self.guard.shape().version(),
            self.guard.shape().fingerprint(),
        )
    }

    fn redact(&self, record: &Record, words: &str) -> String {
        record.redact(words, Some(self.guard.shape()))
    }

    /// What the policy rules, and why. If it asks for approval, the record is given its approvers.
    async fn decide(
        &self,
        proposal: &Proposal<T>,
        record: &mut Record,
    ) -> Result<(Ruling, String), Error> {
        let Decision { ruling, reason, allows_self_approval } =
            self.policy.begin(proposal.clone(), ()).await.map_err(|cause| {
                let cause = self.redact(record, &cause);
                Error::new(ErrorKind::Policy, format!("the policy could not decide: {cause}"))
            })?;
        if let Ruling::NeedsApproval(approvers) = &ruling {
            record.body.approvers.clone_from(approvers);
            record.body.allows_self_approval = allows_self_approval;
        }
        let reason = match reason {
            Some(words) => self.redact(record, &words),
            None => ruling.default_reason().to_owned(),
        };
        Ok((ruling, reason))
    }

    /// The record, which must be this gate's.
    async fn find(&self, id: &str) -> Result<Record, Error> {
        let record = self.store.get(id).await?.ok_or_else(Error::absent)?;
        self.owner.require(&record, self.guard.shape()).map(|()| self.adopted(record))
    }

    /// The record with today's settlers, which its next change stores.
    fn adopted(&self, mut record: Record) -> Record {
        record.body.settlers = self.settlers.clone().or(record.body.settlers);
        record
    }
}

impl<T> Clone for Gate<T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store.clone(),
            guard: self.guard.clone(),
            policy: self.policy.clone(),
            executor: self.executor.clone(),
            verifier: self.verifier.clone(),
            owner: self.owner.clone(),
            settlers: self.settlers.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Gate<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Gate")
            .field("name", &self.owner.name)
            .field("guard", &self.guard)
            .field("expiry", &self.expiry)
            .field("lease", &self.lease)
            .finish_non_exhaustive()
    }
}
