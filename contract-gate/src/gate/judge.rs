//! What people decide about a stored action.

use serde::de::DeserializeOwned;

use super::Gate;
use crate::judgement::{Seen, Verb};
use crate::rights::require_name;
use crate::{Error, Judgement, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Approves the pending action whose [`digest`](Record::digest) the approver was shown. Today's contract,
    /// business rules and policy are checked again: it runs if all pass, and is
    /// [`Rejected`](State::Rejected) or [`Denied`](State::Denied) if not.
    ///
    /// # Errors
    /// The record is no pending action, the digest is not its own, or the approver has no right to
    /// it. If a rule or the policy could not decide, the action goes on waiting.
    pub async fn approve(&self, id: &str, digest: &str, approver: &str) -> Result<Record, Error> {
        require_name("approver", approver)?;
        self.judge(id, digest, approver, &Judgement::approve()).await
    }

    /// Turns down a pending action, as one of its approvers or as its actor, or closes a hand-over. It acts on
    /// the record as it is now; [`judge`](Self::judge) acts only on what the person saw.
    ///
    /// # Errors
    /// The record is neither, or the policy does not name this person.
    pub async fn decline(&self, id: &str, person: &str, reason: &str) -> Result<Record, Error> {
        self.follow(id, Seen::new(None), person, &Judgement::decline().because(reason)).await
    }

    /// Records what a person found out about an action that is in doubt or unverified: that it is
    /// [`Done`](State::Done), or [`Failed`](State::Failed). Nothing runs; to try again, use a new key.
    /// It acts on the record as it is now; [`judge`](Self::judge) acts only on what the person saw.
    ///
    /// # Errors
    /// The record is in another state, `outcome` is neither of the two, or the person is none of the
    /// gate's [settlers](Self::separate_duties).
    pub async fn settle(
        &self,
        id: &str,
        outcome: State,
        person: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        self.follow(id, Seen::new(None), person, &Judgement::settle(outcome).because(reason)).await
    }

    /// [Approves](Self::approve), [declines](Self::decline) or [settles](Self::settle) the record
    /// whose [`digest`](Record::digest) the person was shown, and no other.
    ///
    /// # Errors
    /// The digest is not that of the record, or as those three.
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
