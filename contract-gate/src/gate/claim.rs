//! Keeps the lease of a running action alive, and stores its outcome.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::record::after;
use crate::store::{Backoff, Change, UnderWay};
use crate::{AuditEntry, Error, Record, State, Store};

/// How long a caller waits for a database that fails, unless the lease is shorter.
const PATIENCE_OF_CALLER: Duration = Duration::from_secs(10);
/// How long the gate goes on trying after that.
const PATIENCE_OF_GATE: Duration = Duration::from_hours(1);

pub(super) struct Outcome {
    state: State,
    /// Already redacted.
    reason: String,
}

impl Outcome {
    pub(super) fn new(state: State, reason: impl Into<String>) -> Self {
        Self { state, reason: reason.into() }
    }
}

pub(super) struct Claim {
    pub(super) record: Record,
    /// That of the claim, which says what contract is in force.
    entry: AuditEntry,
    store: Store,
    lease: Duration,
    renewal: Option<JoinHandle<()>>,
    _under_way: UnderWay,
}

impl Claim {
    /// One that is not stored yet.
    pub(super) fn new(store: &Store, record: Record, entry: AuditEntry, lease: Duration) -> Self {
        Self {
            record,
            entry,
            store: store.clone(),
            lease,
            renewal: None,
            _under_way: store.under_way(),
        }
    }

    /// `record` is stored as running.
    pub(super) fn hold(&mut self, record: Record) {
        let (store, lease, id, number) =
            (self.store.clone(), self.lease, record.id.clone(), record.number);
        self.renewal = Some(tokio::spawn(async move {
            while !store.is_closed() {
                tokio::time::sleep(lease / 3).await;
                if let Err(error) = store.renew(number, after(lease)).await {
                    tracing::warn!(id, %error, "a lease was not renewed");
                }
            }
        }));
        self.record = record;
    }

    /// Starts a task that stores the outcome, and gives what a caller may wait for.
    pub(super) fn record(self, outcome: Outcome) -> impl Future<Output = Result<Record, Error>> {
        let intended =
            self.record.clone().changed_by(&self.entry_for(&outcome, State::Running), None);
        let (answer, answered) = oneshot::channel();
        tokio::spawn(async move { self.keep_trying(&outcome, answer).await });
        async {
            let answer = answered.await.unwrap_or_else(|shutdown| Err(Error::storage(shutdown)));
            answer.map_err(|cause| Error::unrecorded(intended, cause))
        }
    }

    async fn keep_trying(self, outcome: &Outcome, answer: oneshot::Sender<Result<Record, Error>>) {
        let (mut backoff, mut change, mut answer) = (Backoff::new(), None, Some(answer));
        loop {
            let stored = self.store_outcome(outcome, &mut change).await;
            let is_hopeless = self.store.is_closed() || backoff.elapsed() >= PATIENCE_OF_GATE;
            let is_over = stored.is_ok() || is_hopeless;
            if is_over || backoff.elapsed() >= self.lease.min(PATIENCE_OF_CALLER) {
                let stored = stored.and_then(|record| record.ok_or_else(Error::absent));
                if let (Err(error), true) = (&stored, is_over || answer.is_some()) {
                    let (id, state) = (self.record.id(), outcome.state);
                    tracing::error!(id, %state, %error, keeps_trying = !is_over, "an outcome is not stored");
                }
                if let Some(answer) = answer.take() {
                    _ = answer.send(stored);
                }
            }
            if is_over {
                return;
            }
            backoff.wait().await;
        }
    }

    /// Gives `None` if the record was settled and purged meanwhile. `change` is kept from one
    /// attempt to the next, since a commit that got no answer may have been made.
    async fn store_outcome(
        &self,
        outcome: &Outcome,
        change: &mut Option<Change>,
    ) -> Result<Option<Record>, Error> {
        let change = match change {
            Some(change) => change,
            None => change.insert(self.change_for(outcome, self.record.clone())?),
        };
        while !self.store.attempt(change).await.map_err(Error::storage)? {
            let now = self.store.get(self.record.id()).await?;
            let Some(now) = now.filter(|now| now.number == self.record.number) else {
                return Ok(None);
            };
            *change = self.change_for(outcome, now)?;
        }
        Ok(Some(change.record.clone()))
    }

    fn change_for(&self, outcome: &Outcome, mut record: Record) -> Result<Change, Error> {
        record.body.result.clone_from(&self.record.body.result);
        let entry = self.entry_for(outcome, record.state);
        Change::new(record, &entry, None)
    }

    /// A late outcome ends a doubt. It does not overrule a person who has settled it.
    fn entry_for(&self, Outcome { state, reason }: &Outcome, stored: State) -> AuditEntry {
        let (state, reason) = match stored {
            State::Running | State::InDoubt => (*state, reason.clone()),
            settled => {
                (settled, format!("after it was settled, the executor reported {state}: {reason}"))
            }
        };
        AuditEntry::new(state, None, reason, self.entry.version, &self.entry.fingerprint)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(renewal) = &self.renewal {
            renewal.abort();
        }
    }
}
