//! Why the gate did nothing.

use std::fmt;

use contract_core::Rejection;

use crate::State;

/// What kept a call from going ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The value does not pass the gate's own guard; see [`Error::rejection`].
    Rejected,
    /// The actor has used this key for another action.
    KeyReused,
    /// No record of this contract has the id.
    NotFound,
    /// The record is not in a state that allows this.
    WrongState,
    /// The digest is not that of the stored action.
    WrongDigest,
    /// The policy does not name this person.
    NotAnApprover,
    /// The policy function returned an error.
    Policy,
    /// An argument cannot be used, such as an empty key.
    Argument,
    /// A newer version of this crate made the database.
    NewerDatabase,
    /// The database failed.
    Storage,
}

/// A call that the gate refused or could not carry out. A denial and a failed action are no errors:
/// they are [states](State).
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    rejection: Option<Rejection>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), rejection: None }
    }

    pub(crate) fn storage(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Storage, format!("the gate's database failed: {cause}"))
    }

    pub(crate) fn rejected(rejection: Rejection) -> Self {
        Self {
            kind: ErrorKind::Rejected,
            message: format!("the gate's guard does not pass the value: {rejection}"),
            rejection: Some(rejection),
        }
    }

    pub(crate) fn wrong_state(state: State, wanted: &str) -> Self {
        Self::new(ErrorKind::WrongState, format!("the record is {state}, so it cannot be {wanted}"))
    }

    /// What kept the call from going ahead.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The faults, with [`ErrorKind::Rejected`].
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
