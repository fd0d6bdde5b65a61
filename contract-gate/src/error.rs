//! Why the gate did nothing.

use std::panic::AssertUnwindSafe;

use contract_core::{Rejection, RejectionKind};

use crate::{Record, State};

/// Why a call to the gate failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The value does not pass the gate's own guard; see [`Error::rejection`].
    Rejected,
    /// The actor has used this key for another action.
    KeyReused,
    /// No record of this gate has the id.
    NotFound,
    /// The record is not in a state that allows this.
    WrongState,
    /// The digest does not match the stored action.
    WrongDigest,
    /// This person has no right to approve, decline, correct or settle the action.
    NotAnApprover,
    /// The policy function returned an error, or asked for an approval that nobody may give.
    Policy,
    /// An argument cannot be used, such as an empty key.
    Argument,
    /// A newer version of this crate made the database.
    NewerDatabase,
    /// The database failed.
    Storage,
    /// A business rule [could not decide](contract_core::Violation::undecided). Nothing changed, so
    /// the call is safe to retry.
    Undecided,
    /// The action ran, and its outcome could not be stored; see [`Error::record`].
    Unrecorded,
    /// The tables are missing or of an older format; see [`Store::migrate`](crate::Store::migrate).
    NeedsMigration,
}

/// A call that the gate refused or could not carry out.
///
/// A denied action and a failed action are not errors. They are [states](State) of a record.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The error has been unwind-safe since the first release, and nothing changes its source.
    source: Option<AssertUnwindSafe<Cause>>,
    record: Option<Box<Record>>,
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None, record: None }
    }

    pub(crate) fn caused_by(self, cause: impl Into<Cause>) -> Self {
        Self { source: Some(AssertUnwindSafe(cause.into())), ..self }
    }

    pub(crate) fn database_failed(trouble: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Storage, format!("the gate's database failed: {trouble}"))
    }

    pub(crate) fn storage(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::database_failed(&cause).caused_by(cause)
    }

    /// sqlx's own words end in a line of the server's source, which reads like one of the user's.
    pub(crate) fn sql(cause: sqlx::Error) -> Self {
        let mut innermost = &cause;
        while let sqlx::Error::Configuration(inner) = innermost
            && let Some(inner) = inner.downcast_ref()
        {
            innermost = inner;
        }
        let trouble = match innermost {
            sqlx::Error::Database(refusal) => refusal.message().to_owned(),
            sqlx::Error::Configuration(fault) => fault.to_string(),
            other => other.to_string(),
        };
        Self::database_failed(trouble).caused_by(cause)
    }

    pub(crate) fn rejected(rejection: Rejection) -> Self {
        let (kind, trouble) = match rejection.kind() {
            RejectionKind::Undecided => (ErrorKind::Undecided, "a business rule could not decide"),
            _ => (ErrorKind::Rejected, "the gate's guard does not pass the value"),
        };
        Self::new(kind, format!("{trouble}: {rejection}")).caused_by(rejection)
    }

    /// Keeps a person from looking for the fault in what they sent.
    pub(crate) fn of_stored_action(self) -> Self {
        Self {
            message: format!("the stored action was checked again, and {}", self.message),
            ..self
        }
    }

    pub(crate) fn unrecorded(record: Record, cause: Self) -> Self {
        let message = format!("the action is {}, and that is not stored: {cause}", record.state());
        let error = Self::new(ErrorKind::Unrecorded, message).caused_by(cause);
        Self { record: Some(Box::new(record)), ..error }
    }

    pub(crate) fn absent() -> Self {
        Self::new(ErrorKind::NotFound, "no record has this id; it may have been purged")
    }

    pub(crate) fn wrong_state(state: State, wanted: &str) -> Self {
        Self::new(ErrorKind::WrongState, format!("the record is {state}, so it cannot be {wanted}"))
    }

    /// Why the call failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The faults, if the kind is [`ErrorKind::Rejected`] or [`ErrorKind::Undecided`].
    pub fn rejection(&self) -> Option<&Rejection> {
        self.source.as_ref()?.downcast_ref()
    }

    /// The record that should have been stored, with its state and its result, if the kind is
    /// [`ErrorKind::Unrecorded`].
    pub fn record(&self) -> Option<&Record> {
        self.record.as_deref()
    }
}
