//! Records what a person decides where there is no gate.

use super::Store;
use crate::judgement::{Seen, Verb};
use crate::rights::{Duties, require_name};
use crate::{AuditEntry, Error, ErrorKind, Judgement, Record, State};

impl Store {
    /// Records a person's judgement on a record, without a gate.
    ///
    /// `digest` is the [`digest`](Record::digest) of the record that the person was shown. This
    /// method needs no contract, policy or executor. It uses the rights that are stored with the
    /// record.
    ///
    /// A decline and a settlement take effect at once. An approval makes the action
    /// [`Approved`](State::Approved), and its gate then [carries it out](crate::Gate::carry_out).
    /// Nobody may approve their own action here, unless the policy
    /// [allows it](crate::Decision::allow_self_approval).
    ///
    /// # Errors
    /// The record is in another state, the digest does not match, or this person may not make the
    /// judgement. To settle a record that names no settlers, you need
    /// [`Judgement::without_settlers`].
    pub async fn judge(
        &self,
        id: &str,
        digest: &str,
        person: &str,
        judgement: &Judgement,
    ) -> Result<Record, Error> {
        require_name("person", person)?;
        judgement.require_outcome()?;
        let mut seen = Seen::new(Some(digest));
        loop {
            let mut record = self.get(id).await?.ok_or_else(Error::absent)?;
            judgement.require_state(record.state)?;
            seen.require(&record)?;
            let (state, deadline) = match judgement.verb {
                Verb::Approve if record.state == State::Approved => {
                    return Err(Error::wrong_state(record.state, "approved again"));
                }
                Verb::Approve => {
                    record.require_approver(person, Duties::Separate)?;
                    record.body.approved_by = Some(person.to_owned());
                    (State::Approved, record.deadline)
                }
                Verb::Decline => {
                    record.require_decliner(person).map(|()| (State::Declined, None))?
                }
                Verb::Settle(_) if record.settlers().is_none() && judgement.needs_settlers => {
                    let trouble = "the record's gate names nobody who may settle it";
                    return Err(Error::new(ErrorKind::NotAnApprover, trouble));
                }
                Verb::Settle(outcome) => {
                    record.require_settler(person).map(|()| (outcome, None))?
                }
            };
            let entry = record.entry(state, judgement.reason(&record, None));
            let entry = AuditEntry { by: Some(person.to_owned()), ..entry };
            if let Some(record) = self.change(record, entry, deadline).await? {
                return Ok(record);
            }
        }
    }
}
