//! What people decide about a stored action.

use contract_core::{Accepted, Rejection};
use serde::de::DeserializeOwned;

use super::{Gate, require_name};
use crate::decision::Ruling;
use crate::{AuditEntry, Error, ErrorKind, Proposal, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Approves the draft whose [`digest`](Record::digest) the approver was shown. Today's contract,
    /// business rules and policy are checked again: it runs if all pass, and is
    /// [`Rejected`](State::Rejected) or [`Denied`](State::Denied) if not.
    ///
    /// # Errors
    /// The record is not pending, the digest is not its own, or the policy does not name the approver.
    pub async fn approve(&self, id: &str, digest: &str, approver: &str) -> Result<Record, Error> {
        require_name("approver", approver)?;
        loop {
            let record = self.find(id).await?;
            if record.state != State::Pending {
                return Err(Error::wrong_state(record.state, "approved"));
            }
            if record.digest() != digest {
                return Err(Error::new(
                    ErrorKind::WrongDigest,
                    "the digest is not that of the stored action; read the record again",
                ));
            }
            if let Some(record) = self.follow_approval(record, approver).await? {
                return Ok(record);
            }
        }
    }

    /// Gives `None` if the record changed or expired meanwhile.
    async fn follow_approval(
        &self,
        mut record: Record,
        approver: &str,
    ) -> Result<Option<Record>, Error> {
        let entry = |state, reason: String| AuditEntry {
            waives_grounding: true,
            ..self.entry(state, approver, reason)
        };
        let proposal = match self.check_again(&record).await {
            Ok(action) => Proposal::new(action, &record),
            Err(rejection) => {
                require_approver(record.approvers(), approver)?;
                // Today's guard may mask less than the one that stored the action.
                let reason = self.redact(&record, &rejection.to_string());
                return self.store.change(record, entry(State::Rejected, reason), None).await;
            }
        };
        let (ruling, reason) = self.decide(&proposal, &record).await?;
        if let Ruling::NeedsApproval(approvers) = &ruling {
            record.body.approvers.clone_from(approvers);
        }
        require_approver(record.approvers(), approver)?;
        if ruling == Ruling::Deny {
            return self.store.change(record, entry(State::Denied, reason), None).await;
        }
        // The checks took time.
        if record.deadline.is_some_and(|deadline| deadline <= jiff::Timestamp::now()) {
            return Ok(None);
        }
        self.claim_and_run(record, entry(State::Running, "approved".to_owned()), proposal).await
    }

    /// Turns down a draft, as one of its approvers or as its actor, or closes a hand-over.
    ///
    /// # Errors
    /// The record is neither, or the policy does not name this person.
    pub async fn decline(&self, id: &str, person: &str, reason: &str) -> Result<Record, Error> {
        require_name("person", person)?;
        loop {
            let record = self.find(id).await?;
            match record.state {
                State::Pending if person != record.actor() => {
                    require_approver(&self.approvers_now(&record).await?, person)?
                }
                State::Pending | State::HandedOver => {}
                state => return Err(Error::wrong_state(state, "declined")),
            }
            let entry = self.entry(State::Declined, person, self.redact(&record, reason));
            if let Some(record) = self.store.change(record, entry, None).await? {
                return Ok(record);
            }
        }
    }

    /// Records what a person found out about an action that is in doubt or unverified: that it is
    /// [`Done`](State::Done), or [`Failed`](State::Failed). Nothing runs; to try again, use a new key.
    ///
    /// # Errors
    /// The record is in another state, or `outcome` is neither of the two.
    pub async fn settle(
        &self,
        id: &str,
        outcome: State,
        person: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        require_name("person", person)?;
        if !matches!(outcome, State::Done | State::Failed) {
            return Err(Error::new(
                ErrorKind::Argument,
                "an action is settled as done or as failed",
            ));
        }
        loop {
            let record = self.find(id).await?;
            if !matches!(record.state, State::InDoubt | State::Unverified) {
                return Err(Error::wrong_state(record.state, "settled"));
            }
            let entry = self.entry(outcome, person, self.redact(&record, reason));
            if let Some(record) = self.store.change(record, entry, None).await? {
                return Ok(record);
            }
        }
    }

    /// Grounding was proved at proposal, and the source is gone.
    async fn check_again(&self, record: &Record) -> Result<Accepted<T>, Rejection> {
        self.strict_guard()
            .waive_grounding()
            .check_async(record.json_text().unwrap_or_default())
            .await
    }

    async fn approvers_now(&self, record: &Record) -> Result<Vec<String>, Error> {
        if let Ok(action) = self.check_again(record).await
            && let (Ruling::NeedsApproval(approvers), _) =
                self.decide(&Proposal::new(action, record), record).await?
        {
            return Ok(approvers);
        }
        Ok(record.approvers().to_vec())
    }
}

fn require_approver(approvers: &[String], person: &str) -> Result<(), Error> {
    if approvers.iter().any(|approver| approver == person) {
        Ok(())
    } else {
        Err(Error::new(
            ErrorKind::NotAnApprover,
            format!("the policy does not let {person:?} decide on this action"),
        ))
    }
}
