//! Carries out the approvals that people gave without a gate.

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::Gate;
use super::step::unwound;
use crate::rights::Duties;
use crate::{Error, ErrorKind, Filter, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Runs the actions that people approved without a gate, for example with
    /// `contract gate approve`.
    ///
    /// Call this method every few seconds, in any number of processes. Each action runs only once.
    /// The call returns the records that it changed.
    ///
    /// The gate takes its [`Approved`](State::Approved) actions, oldest first, and checks each
    /// again in the same way as [`approve`](Self::approve). An action goes back to
    /// [`Pending`](State::Pending) if its approver may no longer approve it. If a rule or the
    /// policy cannot decide, the action waits for the next call. An undecided action and a panic in
    /// your code are both logged, and neither holds up the other actions.
    ///
    /// # Errors
    /// The database failed. If it failed after an action ran, the error is
    /// [`ErrorKind::Unrecorded`]. The actions that were carried out earlier are stored, and the
    /// actions that were not reached wait for the next call.
    pub async fn carry_out(&self) -> Result<Vec<Record>, Error> {
        self.store.lapse_some(Timestamp::now()).await?;
        let approved = Filter::new().state(State::Approved).contract(self.guard.shape().name());
        let (mut changed, mut cursor) = (Vec::new(), Some(0));
        while let Some(after) = cursor {
            let page = self.store.list(&approved.clone().after(after)).await?;
            cursor = page.next;
            for record in page.records.into_iter().filter(|record| self.may_carry_out(record)) {
                let id = record.id.clone();
                match unwound(self.carry_out_one(self.adopted(record))).await {
                    Ok(Ok(record)) => changed.extend(record),
                    Ok(Err(error)) if is_of_database(&error) => return Err(error),
                    Ok(Err(error)) => tracing::warn!(id, %error, "an approval was not carried out"),
                    Err(_) => tracing::error!(id, "a panic came while an approval was carried out"),
                }
            }
        }
        Ok(changed)
    }

    /// Nobody has chosen this gate for the record, so it must be sure that it is its own.
    fn may_carry_out(&self, record: &Record) -> bool {
        let shape = self.guard.shape();
        let is_own = self.owner.made(record, shape);
        if !is_own && self.owner.require(record, shape).is_ok() {
            tracing::warn!(
                id = record.id(),
                "an approval may be another gate's; only `approve` takes it over"
            );
        }
        is_own
    }

    pub(super) async fn carry_out_one(&self, mut record: Record) -> Result<Option<Record>, Error> {
        let approver = record.approved_by().unwrap_or_default().to_owned();
        match self.check_approval(&mut record, &approver, Duties::Separate).await {
            Ok(finding) => {
                let reason = format!("{approver:?} approved it, and it passed again");
                self.follow_finding(record, finding, None, reason).await
            }
            Err(refusal) if refusal.kind() == ErrorKind::NotAnApprover => {
                let (entry, deadline) =
                    (self.entry(State::Pending, None, refusal.to_string()), record.deadline);
                self.store.change(record, entry, deadline).await
            }
            Err(error) => Err(error),
        }
    }
}

fn is_of_database(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Storage | ErrorKind::Unrecorded)
}
