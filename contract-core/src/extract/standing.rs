//! The outcome of an extraction while other calls may still add to it.

use serde::de::DeserializeOwned;

use super::case::Case;
use super::{Failure, FailureKind};
use crate::guard::{Accepted, Draft, Reading};
use crate::outcome::{Attempt, Doubt, DoubtReason};
use crate::text::Misgiving;
use crate::validate::{Visit, visit};

/// It holds no `T`, so that an extraction can be sent between threads whatever its type is.
#[derive(Default)]
pub(super) struct Standing {
    /// The accepted answer, or else the draft.
    pub(super) reading: Option<Box<Reading>>,
    /// Without its draft, attempts and consultations.
    pub(super) failure: Option<Failure>,
    pub(super) attempts: Vec<Attempt>,
    pub(super) consultations: Vec<Attempt>,
    /// The place in the lineup of the model that gave the reading.
    pub(super) fallback: usize,
    /// The place of the next model that has not had its turn.
    pub(super) next: usize,
    /// Whether the reading is an earlier model's, which has had its consultations.
    pub(super) was_consulted: bool,
    /// Beside an accepted answer, the best draft of the earlier models, and whose it is.
    pub(super) rival: Option<(Reading, usize)>,
}

impl Standing {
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

    /// Whether the guard rejects a doubt of an answer that has passed all else.
    pub(super) fn is_doubted<T>(&self, case: &Case<T>) -> bool {
        let accepted = self.reading.as_ref().filter(|_| self.failure.is_none());
        accepted.is_some_and(|reading| case.guard(self.fallback).doubted(reading).is_some())
    }

    /// The draft that is left when the reading's doubts are rejected, and whose it is.
    pub(super) fn take_best_draft(&mut self) -> Option<(Reading, usize)> {
        let own = self.reading.take().map(|reading| (*reading, self.fallback));
        self.rival.take().into_iter().chain(own).max_by_key(|(draft, _)| draft.merit())
    }

    pub(super) fn conclude<T: DeserializeOwned>(
        mut self,
        case: &Case<T>,
    ) -> Result<Accepted<T>, Failure> {
        let guard = case.guard(self.fallback);
        let mut failure = match (self.failure.take(), &self.reading) {
            (None, Some(reading)) => match guard.heed_doubts(guard.build(reading.clone())) {
                Ok(mut accepted) => {
                    (accepted.reading.attempts, accepted.reading.consultations) =
                        (self.attempts, self.consultations);
                    return Ok(accepted);
                }
                Err(rejection) => {
                    Failure { verdict: Some(rejection), ..Failure::new(FailureKind::Doubted, None) }
                }
            },
            (failure, _) => failure.unwrap_or_else(|| Failure::new(FailureKind::Exhausted, None)),
        };
        if failure.kind != FailureKind::Transport {
            case.log_failure(failure.kind, self.attempts.len());
        }
        failure.draft = self.take_best_draft().map(|(draft, _)| Draft(Box::new(draft)));
        Err(Failure { attempts: self.attempts, consultations: self.consultations, ..failure })
    }
}
