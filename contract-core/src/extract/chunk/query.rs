//! The calls about one chunk, and what their replies hold.

use std::ops::Range;

use serde_json::Value;

use super::find::{Find, Witness};
use crate::extract::case::Case;
use crate::extract::course::{Course, Step};
use crate::extract::model::Cause;
use crate::extract::{Failure, FailureKind, Request, Response};
use crate::guard::{Accepted, Reading};
use crate::outcome::Attempt;

/// An extraction from one chunk that waits for a reply.
pub(super) struct Query {
    course: Course<Value>,
    log: Log,
}

/// What the outcome of a course does not say.
struct Log {
    case: Case<Value>,
    bytes: Range<usize>,
    /// For each attempt, the place in the lineup of its model.
    models: Vec<usize>,
}

pub(super) enum Progress {
    Waiting(Box<Query>),
    Ended(Box<Outcome>),
}

pub(super) struct Outcome {
    /// That of the reply that counts, and then those of the others.
    pub(super) finds: Vec<Find>,
    pub(super) attempts: Vec<Attempt>,
    pub(super) consultations: Vec<Attempt>,
    /// Set if nobody knows all that the chunk holds.
    pub(super) failure: Option<Failure>,
    pub(super) is_too_long: bool,
}

impl Query {
    pub(super) fn new(case: Case<Value>, bytes: Range<usize>) -> Self {
        Self { course: Course::new(case.clone()), log: Log { case, bytes, models: Vec::new() } }
    }

    pub(super) fn request(&self) -> Request {
        self.course.request().clone()
    }

    pub(super) fn receive(self, response: Result<Response, Cause>) -> Progress {
        let Self { course, mut log } = self;
        let request = course.request();
        if response.is_ok() && request.purpose() == log.case.purpose {
            log.models.push(request.fallback());
        }
        match course.receive(response) {
            Step::Ask(course) => Progress::Waiting(Box::new(Self { course, log })),
            Step::Done(outcome) => Progress::Ended(Box::new(log.report(outcome))),
        }
    }
}

impl Log {
    fn report(&self, outcome: Result<Accepted<Value>, Failure>) -> Outcome {
        let (reading, attempts, consultations, failure) = match outcome {
            Ok(Accepted { mut reading, .. }) => {
                let attempts = std::mem::take(&mut reading.attempts);
                let consultations = std::mem::take(&mut reading.consultations);
                (Some(reading), attempts, consultations, None)
            }
            Err(mut failure) => {
                let attempts = failure.attempts.clone();
                let consultations = std::mem::take(&mut failure.consultations);
                (failure.draft.take().map(|draft| draft.0), attempts, consultations, Some(failure))
            }
        };
        let finds = reading.map(|it| self.finds(&it, &attempts)).unwrap_or_default();
        let is_read = finds.first().is_some_and(|find| !find.lacks_frame());
        let is_too_long = failure.as_ref().is_some_and(|failure| self.case.is_too_long(failure));
        // Faults in a whole reply cost only the values that have them.
        let is_lost = |failure: &Failure| {
            use FailureKind::{OutputLimit, Refused, Transport};
            !is_read || matches!(failure.kind, Transport | Refused | OutputLimit)
        };
        Outcome { finds, attempts, consultations, failure: failure.filter(is_lost), is_too_long }
    }

    /// A model that is told of one faulty item may drop it, and sound ones with it, so every reply
    /// is read. Nobody knows what one lacks that was cut off.
    fn finds(&self, reading: &Reading, attempts: &[Attempt]) -> Vec<Find> {
        if reading.is_cut {
            return Vec::new();
        }
        let source = &self.case.source;
        let find = |reading: &Reading, is_superseded| {
            Find::of(reading, source, Witness { chunk: self.bytes.clone(), is_superseded })
        };
        let others = attempts.iter().zip(&self.models).filter(|(it, _)| it.raw() != reading.text);
        let drafts = others.filter_map(|(attempt, model)| {
            self.case.guard(*model).draft(&attempt.reply, attempt.rejection()?, source)
        });
        let others = drafts.filter(|draft| !draft.is_cut).map(|draft| find(&draft, true));
        [find(reading, false)].into_iter().chain(others).collect()
    }
}
