//! Runs a claimed action once, and records what came of it.

use std::time::Duration;

use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::Gate;
use crate::record::after;
use crate::{AuditEntry, Error, Proposal, Record, State, Store};

/// Keeps the lease of a running action alive. Dropped too early, it puts the action in doubt at once.
struct Claim {
    store: Store,
    id: String,
    runtime: Handle,
    renewal: JoinHandle<()>,
    is_recorded: bool,
}

impl Claim {
    fn hold(store: &Store, id: &str, lease: Duration) -> Self {
        let (shared, renewed) = (store.clone(), id.to_owned());
        let renewal = tokio::spawn(async move {
            loop {
                tokio::time::sleep(lease / 3).await;
                if let Err(error) = shared.renew(&renewed, after(lease)).await {
                    tracing::warn!(id = renewed, %error, "a lease was not renewed");
                }
            }
        });
        Self {
            store: store.clone(),
            id: id.to_owned(),
            runtime: Handle::current(),
            renewal,
            is_recorded: false,
        }
    }

    fn release(mut self) {
        self.is_recorded = true;
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.renewal.abort();
        if self.is_recorded {
            return;
        }
        let (store, id) = (self.store.clone(), self.id.clone());
        // If this fails too, the lease runs out to the same effect.
        self.runtime.spawn(async move {
            let record =
                store.get(&id).await.ok()?.filter(|record| record.state == State::Running)?;
            let entry =
                record.entry(State::InDoubt, "the call ended before an outcome was recorded");
            store.change(record, entry, None).await.ok()
        });
    }
}

impl<T> Gate<T> {
    /// Gives `None`, and runs nothing, if someone else changed the record first.
    pub(super) async fn claim_and_run(
        &self,
        record: Record,
        entry: AuditEntry,
        proposal: Proposal<T>,
    ) -> Result<Option<Record>, Error> {
        let Some(mut record) = self.store.change(record, entry, Some(after(self.lease))).await?
        else {
            return Ok(None);
        };
        let claim = Claim::hold(&self.store, record.id(), self.lease);
        let (state, reason) = match (self.executor)(proposal.clone()).await {
            Err(error) => (State::Failed, self.redact(&record, &error)),
            Ok(Err(error)) => {
                let error = self.redact(&record, &error.to_string());
                (State::Unverified, format!("it ran, and its result does not serialize: {error}"))
            }
            Ok(Ok(result)) => {
                record.body.result = Some(result.to_string());
                match &self.verifier {
                    None => (State::Done, "it ran".to_owned()),
                    Some(verify) => match verify((proposal, result)).await {
                        Ok(()) => (State::Done, "it ran, and its result is verified".to_owned()),
                        Err(objection) => (State::Unverified, self.redact(&record, &objection)),
                    },
                }
            }
        };
        let record = self.record_outcome(record, state, &reason).await?;
        claim.release();
        Ok(Some(record))
    }

    /// A late outcome ends a doubt. It does not overrule a person who has settled it.
    async fn record_outcome(
        &self,
        mut record: Record,
        state: State,
        reason: &str,
    ) -> Result<Record, Error> {
        let (id, result) = (record.id.clone(), record.body.result.clone());
        loop {
            let entry = match record.state {
                State::Running | State::InDoubt => self.entry(state, "", reason),
                settled => self.entry(
                    settled,
                    "",
                    format!("after it was settled, the executor reported {state}: {reason}"),
                ),
            };
            record.body.result.clone_from(&result);
            match self.store.change(record, AuditEntry { by: None, ..entry }, None).await? {
                Some(record) => return Ok(record),
                None => record = self.find(&id).await?,
            }
        }
    }
}
