//! The outcome of an extraction while other calls may still add to it.

use serde::de::DeserializeOwned;

use super::case::Case;
use super::{Failure, FailureKind};
use crate::guard::{Accepted, Draft, Reading};
use crate::outcome::{Attempt, Doubt, DoubtReason};
use crate::text::Misgiving;
use crate::validate::{Visit, visit};

/// It holds no `T`, so that an extraction can be sent between threads whatever its type is.
pub(super) struct Standing {
    /// The accepted answer, or else the draft.
    pub(super) reading: Option<Box<Reading>>,
    /// Without its draft, attempts and consultations.
    pub(super) failure: Option<Failure>,
    pub(super) attempts: Vec<Attempt>,
    pub(super) consultations: Vec<Attempt>,
    /// The place in the lineup of the model that gave the reading.
    pub(super) fallback: usize,
}

impl Standing {
    pub(super) fn new<T>(outcome: Result<Accepted<T>, Failure>, fallback: usize) -> Self {
        let (reading, attempts, failure) = match outcome {
            Ok(Accepted { mut reading, .. }) => {
                let attempts = std::mem::take(&mut reading.attempts);
                (Some(reading), attempts, None)
            }
            Err(mut failure) => {
                let attempts = std::mem::take(&mut failure.attempts);
                (failure.draft.take().map(|draft| draft.0), attempts, Some(failure))
            }
        };
        Self { reading, failure, attempts, consultations: Vec::new(), fallback }
    }

    pub(super) fn failure_kind(&self) -> Option<FailureKind> {
        self.failure.as_ref().map(Failure::kind)
    }

    pub(super) fn calls(&self) -> usize {
        self.attempts.len() + self.consultations.len()
    }

    /// Without this, values that nobody has confirmed would look as if somebody had.
    pub(super) fn lacks_second_opinion(&mut self) {
        let Some(reading) = &mut self.reading else { return };
        let (shape, mut doubts) = (&reading.shape, Vec::new());
        reading.with_answer(|answer| {
            visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
                if visit.node.is_leaf() {
                    let (path, position) = (visit.trail.path(), visit.node.span().start);
                    let reason = DoubtReason::SecondOpinion;
                    doubts.push(Doubt::new(path, position, reason, Misgiving::NoSecondOpinion));
                }
            });
        });
        reading.doubt(doubts);
    }

    pub(super) fn conclude<T: DeserializeOwned>(
        self,
        case: &Case<'_, T>,
    ) -> Result<Accepted<T>, Failure> {
        let Self { reading, failure, attempts, consultations, fallback } = self;
        let guard = case.guard(fallback);
        let mut failure = match (failure, &reading) {
            (None, Some(reading)) => match guard.heed_doubts(guard.build(reading.clone())) {
                Ok(mut accepted) => {
                    (accepted.reading.attempts, accepted.reading.consultations) =
                        (attempts, consultations);
                    return Ok(accepted);
                }
                Err(rejection) => {
                    Failure { verdict: Some(rejection), ..Failure::new(FailureKind::Doubted, None) }
                }
            },
            (failure, _) => failure.unwrap_or_else(|| Failure::new(FailureKind::Exhausted, None)),
        };
        if failure.kind != FailureKind::Transport {
            case.log_failure(failure.kind, attempts.len());
        }
        (failure.attempts, failure.consultations) = (attempts, consultations);
        Err(Failure { draft: reading.map(Draft), ..failure })
    }
}
