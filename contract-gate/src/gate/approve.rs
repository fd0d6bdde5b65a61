//! What people decide about a stored action.

use contract_core::{Accepted, Rejection};
use serde::de::DeserializeOwned;

use super::{Gate, require_name};
use crate::decision::Verdict;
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
            let mut record = self.find(id).await?;
            if record.state != State::Pending {
                return Err(Error::wrong_state(record.state, "approved"));
            }
            if record.digest() != digest {
                return Err(Error::new(
                    ErrorKind::WrongDigest,
                    "the digest is not that of the stored action; read the record again",
                ));
            }
            let entry = |state, reason: String| AuditEntry {
                waives_grounding: true,
                ..self.entry(state, approver, reason)
            };
            let changed = match self.check_again(&record).await {
                Err(rejection) => {
                    require_approver(record.approvers(), approver)?;
                    self.store
                        .change(record, entry(State::Rejected, rejection.to_string()), None)
                        .await?
                }
                Ok(action) => {
                    let proposal = Proposal::new(action, &record);
                    let decision = self.decide(&proposal, &record).await?;
                    if let Verdict::NeedsApproval(approvers) = &decision.verdict {
                        record.body.approvers.clone_from(approvers);
                    }
                    require_approver(record.approvers(), approver)?;
                    match decision.verdict {
                        Verdict::Deny => {
                            self.store
                                .change(record, entry(State::Denied, decision.reason), None)
                                .await?
                        }
                        // The checks took time.
                        _ if record
                            .deadline
                            .is_some_and(|deadline| deadline <= jiff::Timestamp::now()) =>
                        {
                            None
                        }
                        _ => {
                            self.claim_and_run(
                                record,
                                entry(State::Running, "approved".to_owned()),
                                proposal,
                            )
                            .await?
                        }
                    }
                }
            };
            if let Some(record) = changed {
                return Ok(record);
            }
        }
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
            if let Some(record) =
                self.store.change(record, self.entry(State::Declined, person, reason), None).await?
            {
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
            if let Some(record) =
                self.store.change(record, self.entry(outcome, person, reason), None).await?
            {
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
            && let Verdict::NeedsApproval(approvers) =
                self.decide(&Proposal::new(action, record), record).await?.verdict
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
