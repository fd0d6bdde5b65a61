//! From an approval to a claim, through today's contract, rules and policy.

use contract_core::{Accepted, Code, Rejection, RejectionKind};
use serde::de::DeserializeOwned;

use super::Gate;
use crate::decision::Ruling;
use crate::rights::Duties;
use crate::{AuditEntry, Error, ErrorKind, Proposal, Record, State, doubts};

/// What today's contract, rules and policy make of an approved action.
pub(super) enum Finding<T> {
    Passes(Proposal<T>),
    /// With the state that it ends in, and the redacted reason.
    Ends(State, String),
}

impl<T: DeserializeOwned> Gate<T> {
    /// Leaves today's approvers in the record, also if `approver` is not among them.
    pub(super) async fn check_approval(
        &self,
        record: &mut Record,
        approver: &str,
        duties: Duties,
    ) -> Result<Finding<T>, Error> {
        let finding = match self.check_again(record).await {
            Ok(action) => {
                let proposal = self.renewed(action, record);
                match self.decide(&proposal, record).await? {
                    (Ruling::Deny, reason) => Finding::Ends(State::Denied, reason),
                    (Ruling::Allow | Ruling::NeedsApproval(_), _) => Finding::Passes(proposal),
                }
            }
            // Today's guard may mask less than the one that stored the action.
            Err(rejection) if blames_action(&rejection) => {
                Finding::Ends(State::Rejected, self.redact(record, &rejection.to_string()))
            }
            Err(rejection) => return Err(self.refusal(record, rejection)),
        };
        record.require_approver(approver, duties).map(|()| finding)
    }

    /// `by` is nobody if the approval has an entry of its own. Gives `None` if the record changed or
    /// expired meanwhile.
    pub(super) async fn follow_finding(
        &self,
        record: Record,
        finding: Finding<T>,
        by: Option<&str>,
        reason_to_run: String,
    ) -> Result<Option<Record>, Error> {
        let entry = |state, reason: String| AuditEntry {
            waives_grounding: true,
            ..self.entry(state, by, reason)
        };
        match finding {
            Finding::Passes(proposal) => {
                self.claim_and_run(record, entry(State::Running, reason_to_run), proposal).await
            }
            Finding::Ends(state, reason) => {
                self.store.change(record, entry(state, reason), None).await
            }
        }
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

/// A pending action must not be lost because a rule's database is down, or because the guard is at fault.
fn blames_action(rejection: &Rejection) -> bool {
    rejection.kind() != RejectionKind::Undecided
        && rejection.violations().iter().all(|violation| violation.code() != Code::InvalidContract)
}
