//! What people decide about a stored action.

use serde::de::DeserializeOwned;

use super::Gate;
use crate::judgement::{Seen, Verb};
use crate::rights::require_name;
use crate::{Error, Judgement, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Approves a pending action.
    ///
    /// `digest` is the [`digest`](Record::digest) of the record that the approver was shown. The
    /// gate checks the action again, with the current contract, business rules and policy. The
    /// action runs if it passes them all. Otherwise it becomes [`Rejected`](State::Rejected) or
    /// [`Denied`](State::Denied).
    ///
    /// # Errors
    /// The record is not a pending action, the digest does not match, or this person may not
    /// approve the action. If a rule or the policy could not decide, the action goes on waiting.
    pub async fn approve(&self, id: &str, digest: &str, approver: &str) -> Result<Record, Error> {
        require_name("approver", approver)?;
        self.judge(id, digest, approver, &Judgement::approve()).await
    }

    /// Declines a pending action, or closes a [hand-over](Self::hand_over).
    ///
    /// An action's approvers and its actor may decline it, and anyone may close a hand-over. This
    /// method acts on the record as it is now. To act only on the record that the person saw, use
    /// [`judge`](Self::judge).
    ///
    /// # Errors
    /// The record is neither a pending action nor a hand-over, or this person may not decline the
    /// action.
    pub async fn decline(&self, id: &str, person: &str, reason: &str) -> Result<Record, Error> {
        self.follow(id, Seen::new(None), person, &Judgement::decline().because(reason)).await
    }

    /// Records what a person found out about an action that is in doubt or unverified.
    ///
    /// `outcome` is [`Done`](State::Done) or [`Failed`](State::Failed). Nothing runs. To try the
    /// action again, propose it with a new key.
    ///
    /// This method acts on the record as it is now. To act only on the record that the person saw,
    /// use [`judge`](Self::judge).
    ///
    /// # Errors
    /// The record is in another state, `outcome` is neither `Done` nor `Failed`, or the person is
    /// not one of the gate's [settlers](Self::separate_duties).
    pub async fn settle(
        &self,
        id: &str,
        outcome: State,
        person: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        self.follow(id, Seen::new(None), person, &Judgement::settle(outcome).because(reason)).await
    }

    /// [Approves](Self::approve), [declines](Self::decline) or [settles](Self::settle) a record,
    /// but only if it still has the [`digest`](Record::digest) that the person was shown.
    ///
    /// # Errors
    /// The digest does not match the record. The call also fails in the same cases as
    /// [`approve`](Self::approve), [`decline`](Self::decline) or [`settle`](Self::settle).
    pub async fn judge(
        &self,
        id: &str,
        digest: &str,
        person: &str,
        judgement: &Judgement,
    ) -> Result<Record, Error> {
        self.follow(id, Seen::new(Some(digest)), person, judgement).await
    }

    async fn follow(
        &self,
        id: &str,
        mut seen: Seen,
        person: &str,
        judgement: &Judgement,
    ) -> Result<Record, Error> {
        require_name("person", person)?;
        judgement.require_outcome()?;
        loop {
            let mut record = self.find(id).await?;
            judgement.require_state(record.state)?;
            seen.require(&record)?;
            let reason = judgement.reason(&record, Some(self.guard.shape()));
            let changed = match judgement.verb {
                Verb::Approve => {
                    let duties = record.duties();
                    let finding = self.check_approval(&mut record, person, duties).await?;
                    self.follow_finding(record, finding, Some(person), reason).await?
                }
                Verb::Decline => {
                    if record.state.is_waiting() && person != record.actor() {
                        self.update_approvers_if_it_passes(&mut record).await?;
                    }
                    record.require_decliner(person)?;
                    self.store
                        .change(record, self.entry(State::Declined, Some(person), reason), None)
                        .await?
                }
                Verb::Settle(outcome) => {
                    record.require_settler(person)?;
                    self.store
                        .change(record, self.entry(outcome, Some(person), reason), None)
                        .await?
                }
            };
            if let Some(record) = changed {
                return Ok(record);
            }
        }
    }
}
