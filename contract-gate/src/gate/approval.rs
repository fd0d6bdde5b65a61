//! From an approval to a claim, through today's contract, rules and policy.

use contract_core::{Accepted, Code, Rejection, RejectionKind};
use serde::de::DeserializeOwned;

use super::Gate;
use crate::decision::Ruling;
use crate::rights::Duties;
use crate::{AuditEntry, Error, ErrorKind, Proposal, Record, State, doubts};

pub(super) struct Approval<'a> {
    pub(super) approver: &'a str,
    pub(super) duties: Duties,
    /// Whom the audit names. It is nobody if the approval has an entry of its own.
    pub(super) by: Option<&'a str>,
    pub(super) reason: String,
}

impl<T: DeserializeOwned> Gate<T> {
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
            Ok(action) => self.renewed(action, &mut record),
            Err(rejection) if !blames_draft(&rejection) => {
                return Err(self.refusal(&record, rejection));
            }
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

    /// Gives the record the approvers of today's policy, which is only asked about an action that passes.
    pub(super) async fn update_approvers(&self, record: &mut Record) -> Result<(), Error> {
        let action = self.check_again(record).await.map_err(|it| self.refusal(record, it))?;
        let proposal = self.renewed(action, record);
        self.decide(&proposal, record).await.map(drop)
    }

    /// For a change that runs nothing, where the stored approvers will do.
    pub(super) async fn update_approvers_if_it_passes(
        &self,
        record: &mut Record,
    ) -> Result<(), Error> {
        match self.update_approvers(record).await {
            Err(error) if matches!(error.kind(), ErrorKind::Rejected | ErrorKind::Undecided) => {
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Today's guard may mask less than the one that stored the action.
    fn refusal(&self, record: &Record, rejection: Rejection) -> Error {
        let error = Error::rejected(rejection).of_stored_action();
        match self.redact(record, &error.to_string()) {
            redacted if redacted == error.to_string() => error,
            redacted => Error::new(error.kind(), redacted),
        }
    }

    /// The stored action as a proposal, with the doubts that it had and any that today's rules add.
    fn renewed(&self, action: Accepted<T>, record: &mut Record) -> Proposal<T> {
        if !action.doubts().is_empty() {
            let added =
                doubts::redacted(action.doubts(), record.redactor(Some(self.guard.shape())));
            doubts::extend(&mut record.body.doubts, &added);
        }
        Proposal::new(action, record)
    }

    /// Grounding was proved at proposal, and the source is gone.
    async fn check_again(&self, record: &Record) -> Result<Accepted<T>, Rejection> {
        self.strict_guard()
            .waive_grounding()
            .check_async(record.json_text().unwrap_or_default())
            .await
    }
}

/// A draft must not be lost because a rule's database is down, or because the guard is at fault.
fn blames_draft(rejection: &Rejection) -> bool {
    rejection.kind() != RejectionKind::Undecided
        && rejection.violations().iter().all(|violation| violation.code() != Code::InvalidContract)
}
