//! When the model cannot give the value, or gives a doubtful one, a person does.

use contract_core::{Failure, Source};
use serde::de::DeserializeOwned;

use super::Gate;
use crate::action::{StoredAction, random_hex};
use crate::judgement::Seen;
use crate::rights::{Duties, require_name};
use crate::{AuditEntry, Error, ErrorKind, Record, State, doubts};

impl<T: DeserializeOwned> Gate<T> {
    /// Queues a failed extraction, so that a person can [supply](Self::supply) the value.
    ///
    /// The resulting record is called a hand-over. It holds the reasons for the failure, the
    /// [draft](Record::draft_text), and the draft's faults and [doubts](Record::doubts). The person
    /// sees `source` only if the gate [keeps sources](Self::keep_sources). If the key is already in
    /// use, the existing record is returned.
    ///
    /// # Errors
    /// The key belongs to an action of another gate, or the database failed.
    pub async fn hand_over(
        &self,
        failure: &Failure,
        source: &Source,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        let (mut fresh, shape) = (self.fresh_record(actor, key, Some(source))?, self.guard.shape());
        fresh.body.digest_of_hand_over = random_hex::<32>().map_err(Error::storage)?;
        if let Some(draft) = failure.draft() {
            fresh.body.draft = Some(StoredAction::of_draft(draft, shape));
            fresh.body.doubts = doubts::of_draft(draft, shape);
        }
        let reason = if shape.has_sensitive_values() {
            without_values(failure)
        } else {
            failure.to_string()
        };
        let entry =
            self.entry(State::HandedOver, Some(actor), reason).after(failure.attempts(), shape);
        loop {
            if let Some(first) = self.first_under_key(&fresh).await? {
                return Ok(Record { is_repeat: true, ..first });
            }
            if let Some(record) = self.store.change(fresh.clone(), entry.clone(), None).await? {
                return Ok(record);
            }
        }
    }

    /// Fills a [hand-over](Self::hand_over) with the JSON that a person wrote.
    ///
    /// The JSON goes through the same guard and policy as a model's answer, for the same actor, but
    /// it needs no grounding. This method acts on the record as it is now. To act only on the
    /// record that the person saw, use [`correct`](Self::correct).
    ///
    /// # Errors
    /// The record is not a hand-over, or the guard rejects the value. After a rejection, the
    /// hand-over stays in the queue.
    pub async fn supply(&self, id: &str, json: &str, person: &str) -> Result<Record, Error> {
        self.fill(id, Seen::new(None), json, person, |state| state == State::HandedOver).await
    }

    /// Replaces the value of a [hand-over](Self::hand_over) or a pending action with a person's
    /// JSON.
    ///
    /// `digest` is the [`digest`](Record::digest) of the record that the person was shown. The JSON
    /// goes through the guard and the policy as it does in [`supply`](Self::supply), and the doubts
    /// about the model's value are dropped.
    ///
    /// Only someone who may approve a pending action may correct it. Nobody may correct their own
    /// pending action, unless the policy
    /// [allows self-approval](crate::Decision::allow_self_approval).
    ///
    /// # Errors
    /// The record is neither a hand-over nor a pending action, the digest does not match, this
    /// person may not correct the action, or the guard rejects the value.
    ///
    /// A stored action that no longer passes the guard cannot be corrected, since the policy cannot
    /// be asked who may correct it. The call also fails if the new value needs approval and nobody
    /// else may approve it. The record then stays as it is.
    pub async fn correct(
        &self,
        id: &str,
        digest: &str,
        json: &str,
        person: &str,
    ) -> Result<Record, Error> {
        let is_open = |state: State| state == State::HandedOver || state.is_waiting();
        self.fill(id, Seen::new(Some(digest)), json, person, is_open).await
    }

    async fn fill(
        &self,
        id: &str,
        mut seen: Seen,
        json: &str,
        person: &str,
        is_open: impl Fn(State) -> bool,
    ) -> Result<Record, Error> {
        require_name("person", person)?;
        loop {
            let mut record = self.find(id).await?;
            if !is_open(record.state) {
                return Err(Error::wrong_state(record.state, "given a value"));
            }
            seen.require(&record)?;
            let preface = if record.state.is_waiting() { "a person corrected it; " } else { "" };
            if record.state.is_waiting() {
                // A correction ends the doubts, and the policy may then let the action run at once.
                self.update_approvers(&mut record).await?;
                record.require_approver(person, Duties::Separate)?;
            }
            let guard = self.guard.clone().waive_grounding();
            let action = guard.check_async(json).await.map_err(Error::rejected)?;
            let body = &mut record.body;
            if body.action.iter().chain(&body.draft).any(|shown| shown.lends_mask_to(&action)) {
                let trouble =
                    "the answer has \"***\" where a masked value stood; give the value itself";
                return Err(Error::new(ErrorKind::Argument, trouble));
            }
            if body.supplier.is_none() && body.action.is_some() {
                body.draft = body.action.take();
            }
            body.supplier = Some(person.to_owned());
            body.doubts.clear();
            body.approvers.clear();
            let entry = AuditEntry {
                waives_grounding: true,
                ..self.entry(State::Pending, Some(person), preface)
            };
            if let Some(record) = self.admit(record, action, entry).await? {
                return Ok(record);
            }
        }
    }
}

/// The extraction's guard may mask less than the gate's.
fn without_values(failure: &Failure) -> String {
    let violations = failure.attempts().last().map_or(&[][..], contract_core::Attempt::violations);
    violations.iter().fold(
        format!("the extraction failed ({})", failure.kind()),
        |reason, violation| {
            format!("{reason}; {} at {:?}", violation.code(), violation.path().pattern())
        },
    )
}
