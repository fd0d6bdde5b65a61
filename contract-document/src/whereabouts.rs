//! The file, and the row or message in it, that a document or an error is about.

use crate::cause::Cause;
use crate::error::Error;
use crate::quote::escaped;

#[derive(Debug, Clone)]
pub(crate) struct Whereabouts {
    pub(crate) file: String,
    pub(crate) place: Option<Place>,
    pub(crate) id: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    Row(usize),
    Message(usize),
}

impl Whereabouts {
    pub(crate) fn file(name: &str) -> Self {
        Self { file: escaped(name, usize::MAX), place: None, id: None }
    }

    pub(crate) fn at(&self, place: Place) -> Self {
        Self { place: Some(place), ..self.clone() }
    }

    pub(crate) fn number(&self) -> Option<usize> {
        self.place.map(|(Place::Row(number) | Place::Message(number))| number)
    }

    pub(crate) fn error(&self, cause: Cause) -> Error {
        let Cause { kind, reason } = cause;
        let message = match self.place {
            None => format!("{}: {reason}", self.file),
            Some(Place::Row(number)) => format!("{}, row {number}: {reason}", self.file),
            Some(Place::Message(number)) => format!("{}, message {number}: {reason}", self.file),
        };
        Error { kind, number: self.number(), id: self.id.clone(), message }
    }
}
