//! From an approval to a claim, through today's contract, rules and policy.

use contract_core::{Accepted, Code, Rejection, RejectionKind};
use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::Gate;
use crate::decision::Ruling;
use crate::rights::Duties;
use crate::{AuditEntry, Error, ErrorKind, Filter, Proposal, Record, State, doubts};

pub(super) struct Approval<'a> {
    pub(super) approver: &'a str,
    pub(super) duties: Duties,
    /// Whom the audit names. It is nobody if the approval has an entry of its own.
    pub(super) by: Option<&'a str>,
    pub(super) reason: String,
}

impl<T: DeserializeOwned> Gate<T> {
    /// Carries out the approvals that people gave without a gate, as with `contract gate approve`.
    /// Call it every few seconds, in any number of processes: each action runs once.
    ///
    /// Each draft of this gate that is [`Approved`](State::Approved) is checked again as by
    /// [`approve`](Self::approve), oldest first. It goes back to [`Pending`](State::Pending) if its
    /// approver no longer has the right. If a rule or the policy cannot decide, it waits for the next
    /// call, and a warning is logged. The records that this call changed are returned.
    ///
    /// # Errors
    /// The database failed. The drafts that were not reached wait for the next call.
    pub async fn carry_out(&self) -> Result<Vec<Record>, Error> {
        self.store.lapse_some(Timestamp::now()).await?;
        let approved = Filter::new().state(State::Approved).contract(self.guard.shape().name());
        let (mut changed, mut cursor) = (Vec::new(), Some(0));
        while let Some(after) = cursor {
            let page = self.store.list(&approved.clone().after(after)).await?;
            cursor = page.next;
            // Nobody has chosen this gate for a record, so it takes over none from another.
            for record in page.records.into_iter().filter(|record| self.owner.made(record)) {
                let id = record.id.clone();
                match self.carry_out_one(self.adopted(record)).await {
                    Ok(record) => changed.extend(record),
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Storage | ErrorKind::Unrecorded) =>
                    {
                        return Err(error);
                    }
                    Err(error) => tracing::warn!(id, %error, "an approval was not carried out"),
                }
            }
        }
        Ok(changed)
    }

    async fn carry_out_one(&self, mut record: Record) -> Result<Option<Record>, Error> {
        let approver = record.body.approved_by.clone().unwrap_or_default();
        let reason = format!("{approver:?} approved it, and it passed again");
        let approval = Approval { approver: &approver, duties: Duties::Separate, by: None, reason };
        match self.follow_approval(record.clone(), approval).await {
            Err(refusal) if refusal.kind() == ErrorKind::NotAnApprover => {
                self.update_approvers(&mut record).await?;
                let (entry, deadline) =
                    (self.entry(State::Pending, "", refusal.to_string()), record.deadline);
                self.store.change(record, AuditEntry { by: None, ..entry }, deadline).await
            }
            outcome => outcome,
        }
    }

    /// Gives `None` if the record changed or expired meanwhile.
    pub(super) async fn follow_approval(
        &self,
        mut record: Record,
        Approval { approver, duties, by, reason }: Approval<'_>,
    ) -> Result<Option<Record>, Error> {
        let entry = |state, reason: String| AuditEntry {
            waives_grounding: true,
            by: by.map(str::to_owned),
            ..self.entry(state, approver, reason)
        };
        let proposal = match self.check_again(&record).await {
            Ok(action) => renewed(action, &mut record),
            Err(rejection) if !blames_draft(&rejection) => return Err(Error::rejected(rejection)),
            Err(rejection) => {
                record.require_approver(approver, duties)?;
                // Today's guard may mask less than the one that stored the action.
                let reason = self.redact(&record, &rejection.to_string());
                return self.store.change(record, entry(State::Rejected, reason), None).await;
            }
        };
        let (ruling, why) = self.decide(&proposal, &mut record).await?;
        record.require_approver(approver, duties)?;
        if ruling == Ruling::Deny {
            return self.store.change(record, entry(State::Denied, why), None).await;
        }
        self.claim_and_run(record, entry(State::Running, reason), proposal).await
    }

    /// Gives the record the approvers of today's policy, if the action still reaches the policy.
    pub(super) async fn update_approvers(&self, record: &mut Record) -> Result<(), Error> {
        let Ok(action) = self.check_again(record).await else { return Ok(()) };
        let proposal = renewed(action, record);
        self.decide(&proposal, record).await.map(drop)
    }

    /// Grounding was proved at proposal, and the source is gone.
    async fn check_again(&self, record: &Record) -> Result<Accepted<T>, Rejection> {
        self.strict_guard()
            .waive_grounding()
            .check_async(record.json_text().unwrap_or_default())
            .await
    }
}

/// The stored action as a proposal, with the doubts that it had and any that today's rules add.
fn renewed<T>(action: Accepted<T>, record: &mut Record) -> Proposal<T> {
    doubts::extend(&mut record.body.doubts, action.doubts());
    Proposal::new(action, record)
}

/// A draft must not be lost because a rule's database is down, or because the guard is at fault.
fn blames_draft(rejection: &Rejection) -> bool {
    rejection.kind() != RejectionKind::Undecided
        && rejection.violations().iter().all(|violation| violation.code() != Code::InvalidContract)
}
