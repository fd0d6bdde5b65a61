//! From an accepted answer to a denial, a draft or a claim.

use std::time::{Duration, Instant};

use contract_core::{Accepted, Source};
use serde::de::DeserializeOwned;

use super::{Gate, require_name};
use crate::action::StoredAction;
use crate::decision::Ruling;
use crate::record::after;
use crate::{AuditEntry, Error, ErrorKind, Proposal, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Checks `action` with the gate's own guard, asks the policy, and then runs it, stores it as a
    /// draft, or denies it. The record's [`state`](Record::state) says which.
    ///
    /// If `actor` has used `key` for the same action, nothing runs and the first record is returned.
    /// While that is still running, the call waits for its outcome for up to one [`lease`](Self::lease).
    ///
    /// # Errors
    /// The guard rejects the action, which leaves the key unused; the key stands for another action;
    /// or policy or database failed. A grounded contract needs [`propose_against`](Self::propose_against).
    pub async fn propose(
        &self,
        action: &Accepted<T>,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        self.submit(action, None, actor, key).await
    }

    /// As [`propose`](Self::propose), and proves the `grounded` values against `source`.
    ///
    /// # Errors
    /// As [`propose`](Self::propose).
    pub async fn propose_against(
        &self,
        action: &Accepted<T>,
        source: &Source,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        self.submit(action, Some(source), actor, key).await
    }

    async fn submit(
        &self,
        action: &Accepted<T>,
        source: Option<&Source>,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        let fresh = self.fresh_record(actor, key, source)?;
        loop {
            // The key comes first: once an action has run, its business rules may no longer pass.
            let mut record = match self.store.get(fresh.id()).await? {
                None => fresh.clone(),
                Some(first) if first.contract() != fresh.contract() => return Err(key_reused()),
                Some(first) if first.state == State::HandedOver => first,
                Some(first)
                    if first.body.action.as_ref().is_none_or(|stored| stored.is(action)) =>
                {
                    return self.await_outcome(first).await;
                }
                Some(_) => return Err(key_reused()),
            };
            let (guard, json) = (self.strict_guard(), action.json_text());
            let outcome = match source {
                Some(source) => guard.check_against_async(json, source).await,
                None => guard.check_async(json).await,
            };
            let checked = match outcome {
                Ok(checked) => checked,
                Err(_)
                    if self
                        .store
                        .get(fresh.id())
                        .await?
                        .is_some_and(|now| now.revision > record.revision) =>
                {
                    continue;
                }
                Err(rejection) => return Err(Error::rejected(rejection)),
            };
            record.body.source = fresh.body.source.clone().or(record.body.source);
            let entry =
                self.entry(State::Pending, actor, "").after(action.attempts(), guard.shape());
            if let Some(record) = self.admit(record, checked, entry).await? {
                return Ok(record);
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
        Ok(record)
    }

    /// Puts a checked action into a record that has none, and follows the policy, which gives the
    /// entry its state and reason. Gives `None` if someone else got there first.
    pub(super) async fn admit(
        &self,
        mut record: Record,
        action: Accepted<T>,
        entry: AuditEntry,
    ) -> Result<Option<Record>, Error> {
        record.body.action = Some(StoredAction::new(&action)?);
        (record.body.version, record.body.fingerprint) = (entry.version, entry.fingerprint.clone());
        let proposal = Proposal::new(action, &record);
        let (ruling, reason) = self.decide(&proposal, &record).await?;
        let entry = |state| AuditEntry { state, reason, time: jiff::Timestamp::now(), ..entry };
        match ruling {
            Ruling::Allow => self.claim_and_run(record, entry(State::Running), proposal).await,
            Ruling::Deny => self.store.change(record, entry(State::Denied), None).await,
            Ruling::NeedsApproval(approvers) => {
                record.body.approvers = approvers;
                self.store.change(record, entry(State::Pending), Some(after(self.expiry))).await
            }
        }
    }

    async fn await_outcome(&self, mut record: Record) -> Result<Record, Error> {
        let (start, mut pause) = (Instant::now(), Duration::from_millis(1));
        while record.state == State::Running && start.elapsed() <= self.lease {
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(250));
            record = self.find(record.id()).await?;
        }
        Ok(Record { is_repeat: true, ..record })
    }
}

pub(super) fn key_reused() -> Error {
    Error::new(
        ErrorKind::KeyReused,
        "the actor has used this key for another action; give each action a key of its own",
    )
}
