//! Keeps the lease of a running action alive, and stores its outcome.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::backoff::Backoff;
use crate::record::after;
use crate::store::{Change, UnderWay};
use crate::{AuditEntry, Error, Record, State, Store};

/// How long a caller waits for the outcome to be stored. If writes fail, a shorter lease counts.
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
        let (record, entry) = (self.record.clone(), self.entry_for(&outcome, State::Running));
        let (answer, answered) = oneshot::channel();
        tokio::spawn(async move { self.keep_trying(&outcome, answer).await });
        async move {
            let answer = match tokio::time::timeout(PATIENCE_OF_CALLER, answered).await {
                Ok(Ok(answer)) => answer,
                Ok(Err(shutdown)) => Err(Error::storage(shutdown)),
                Err(silence) => {
                    Err(Error::database_failed("it took no write in time").caused_by(silence))
                }
            };
            answer.map_err(|cause| Error::unrecorded(record.changed_by(&entry, None), cause))
        }
    }

    async fn keep_trying(self, outcome: &Outcome, answer: oneshot::Sender<Result<Record, Error>>) {
        let (id, state, mut change) = (self.record.id(), outcome.state, None);
        let patience = self.lease.min(PATIENCE_OF_CALLER);
        let failure = match self.try_for(patience, outcome, &mut change).await {
            Ok(stored) => return drop(answer.send(stored.ok_or_else(Error::absent))),
            Err(failure) => failure,
        };
        tracing::error!(id, %state, error = %failure, "an outcome is not stored yet");
        _ = answer.send(Err(failure));
        if let Err(error) = self.try_for(PATIENCE_OF_GATE, outcome, &mut change).await {
            tracing::error!(id, %state, %error, "an outcome was never stored");
        }
    }

    async fn try_for(
        &self,
        patience: Duration,
        outcome: &Outcome,
        change: &mut Option<Change>,
    ) -> Result<Option<Record>, Error> {
        let mut backoff = Backoff::for_writes();
        loop {
            match self.store_outcome(outcome, change).await {
                Err(_) if backoff.elapsed() < patience && !self.store.is_closed() => {
                    backoff.wait().await
                }
                stored => return stored,
            }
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
        while !self.store.attempt(change).await.map_err(Error::sql)? {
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
