//! From an accepted answer to a denial, a pending action or a claim.

use std::time::Duration;

use contract_core::{Accepted, Source};
use serde::de::DeserializeOwned;

use super::Gate;
use crate::action::StoredAction;
use crate::backoff::Backoff;
use crate::decision::Ruling;
use crate::record::after;
use crate::rights::require_name;
use crate::{AuditEntry, Error, ErrorKind, Proposal, Record, State, doubts};

impl<T: DeserializeOwned> Gate<T> {
    /// Proposes an action on behalf of `actor`, under the idempotency key `key`.
    ///
    /// The gate checks `action` with its own guard and asks the policy. It then runs the action,
    /// stores it as a pending action, or denies it. The record's [`state`](Record::state) says
    /// which.
    ///
    /// If `actor` has already used `key` for the same action, nothing runs and the first record is
    /// returned. If that action is still running, the call waits for its outcome for up to one
    /// [`lease`](Self::lease).
    ///
    /// Once the gate has claimed the action in order to run it, the action finishes and is recorded
    /// even if this future is dropped.
    ///
    /// # Errors
    /// The guard rejects the action, which leaves the key unused; the key belongs to another
    /// action; or the policy or the database failed. The action has run only if the error is
    /// [`ErrorKind::Unrecorded`]. A contract with `grounded` fields needs
    /// [`propose_against`](Self::propose_against).
    pub async fn propose(
        &self,
        action: &Accepted<T>,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        self.submit(action, None, self.fresh_record(actor, key, None)?).await
    }

    /// Proposes an action like [`propose`](Self::propose), and also checks that its `grounded`
    /// values occur in `source`.
    ///
    /// # Errors
    /// Fails in the same cases as [`propose`](Self::propose).
    pub async fn propose_against(
        &self,
        action: &Accepted<T>,
        source: &Source,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        self.submit(action, Some(source), self.fresh_record(actor, key, Some(source))?).await
    }

    pub(super) async fn submit(
        &self,
        action: &Accepted<T>,
        source: Option<&Source>,
        fresh: Record,
    ) -> Result<Record, Error> {
        loop {
            // The key comes first: once an action has run, its business rules may no longer pass.
            let mut record = match self.first_under_key(&fresh).await? {
                None => fresh.clone(),
                Some(first) if first.state == State::HandedOver => self.adopted(first),
                Some(first) if is_repeat(action, &first) => return self.await_outcome(first).await,
                Some(_) => return Err(key_reused()),
            };
            let (guard, json) = (self.strict_guard(), action.json_text());
            let outcome = match source {
                Some(source) => guard.check_against_async(json, source).await,
                None => guard.check_async(json).await,
            };
            let checked = match outcome {
                Ok(checked) => checked,
                Err(rejection) => {
                    // A rule may object only because another caller has just run this very action.
                    let now = self.store.get(fresh.id()).await?;
                    if now.is_some_and(|now| now.revision > record.revision) {
                        continue;
                    }
                    return Err(Error::rejected(rejection));
                }
            };
            record.body.source = fresh.body.source.clone().or(record.body.source);
            record.body.doubts = match action.doubts() {
                [] => Vec::new(),
                _ => doubts::of_draft(&action.into(), guard.shape()),
            };
            let entry = self
                .entry(State::Pending, Some(fresh.actor()), "")
                .after(action.attempts(), guard.shape());
            if let Some(record) = self.admit(record, checked, entry).await? {
                return Ok(record);
            }
        }
    }

    /// The record that already has the key of `fresh`, which must be this gate's.
    pub(super) async fn first_under_key(&self, fresh: &Record) -> Result<Option<Record>, Error> {
        let Some(first) = self.store.get(fresh.id()).await? else { return Ok(None) };
        match self.owner.require(&first, self.guard.shape()) {
            Ok(()) => Ok(Some(first)),
            Err(foreign) => {
                let message = format!("the actor has used this key at another gate: {foreign}");
                Err(Error::new(ErrorKind::KeyReused, message))
            }
        }
    }

    pub(super) fn fresh_record(
        &self,
        actor: &str,
        key: &str,
        source: Option<&Source>,
    ) -> Result<Record, Error> {
        require_name("actor", actor)?;
        require_name("key", key)?;
        let mut record = Record::new(actor, key, self.guard.shape());
        record.body.source =
            source.filter(|_| self.keeps_sources).map(|source| source.text().to_owned());
        record.body.owner = Some(self.owner.clone());
        Ok(self.adopted(record))
    }

    /// Puts a checked action into a record, and follows the policy, which gives the
    /// entry its state and the rest of its reason. Gives `None` if someone else got there first.
    pub(super) async fn admit(
        &self,
        mut record: Record,
        action: Accepted<T>,
        entry: AuditEntry,
    ) -> Result<Option<Record>, Error> {
        record.body.action = Some(StoredAction::new(&action).map_err(Error::storage)?);
        record.body.owner = Some(self.owner.clone());
        doubts::extend(&mut record.body.doubts, action.doubts());
        (record.body.version, record.body.fingerprint) = (entry.version, entry.fingerprint.clone());
        let proposal = Proposal::new(action, &record);
        let (ruling, reason) = self.decide(&proposal, &mut record).await?;
        let reason = entry.reason.clone() + &reason;
        let entry = |state| AuditEntry { state, reason, time: jiff::Timestamp::now(), ..entry };
        match ruling {
            Ruling::Allow => self.claim_and_run(record, entry(State::Running), proposal).await,
            Ruling::Deny => self.store.change(record, entry(State::Denied), None).await,
            Ruling::NeedsApproval(_) => {
                record.require_any_approver()?;
                self.store.change(record, entry(State::Pending), Some(after(self.expiry))).await
            }
        }
    }

    async fn await_outcome(&self, mut record: Record) -> Result<Record, Error> {
        let mut backoff = Backoff::new(Duration::from_millis(1), Duration::from_millis(250));
        while record.state == State::Running && backoff.elapsed() <= self.lease {
            backoff.wait().await;
            record = match self.find(record.id()).await? {
                now if now.number == record.number => now,
                _ => return Err(Error::absent()),
            };
        }
        Ok(Record { is_repeat: true, ..record })
    }
}

/// Whether the record stands for `action`, as it was proposed or as a person has corrected it. A
/// hand-over that was closed has no action, and stands for any.
fn is_repeat<T>(action: &Accepted<T>, first: &Record) -> bool {
    first.body.action.as_ref().is_none_or(|stored| stored.is(action))
        || first.body.draft.as_ref().is_some_and(|proposed| proposed.is(action))
}

fn key_reused() -> Error {
    Error::new(
        ErrorKind::KeyReused,
        "the actor has used this key for another action; give each action a key of its own",
    )
}
