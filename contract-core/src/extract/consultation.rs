//! One more call about an answer that is in: a second opinion, or a stronger model's values.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::Value;

use super::brief::Brief;
use super::case::Case;
use super::difference::dissent;
use super::escalation::{Merge, can_be_settled, doubted_members};
use super::model::Cause;
use super::standing::Standing;
use super::{Failure, FailureKind, Request, Response};
use crate::guard::{Accepted, Guard, Reading};
use crate::outcome::{Purpose, Rejection, Reply};

pub(super) struct Consultation {
    pub(super) standing: Standing,
    pub(super) request: Request,
    brief: Arc<Brief<Value>>,
    merge: Option<Merge>,
}

impl Consultation {
    /// The call that is due after one for `done`, if any is.
    pub(super) fn after<T>(
        done: Purpose,
        case: &Case<T>,
        mut standing: Standing,
    ) -> ControlFlow<Standing, Box<Self>> {
        if standing.was_consulted {
            return ControlFlow::Break(standing);
        }
        let wants_second_opinion = done == Purpose::Answer && case.wants_second_opinion();
        if standing.failure_kind() == Some(FailureKind::Transport) {
            if wants_second_opinion {
                standing.lacks_second_opinion();
            }
            return ControlFlow::Break(standing);
        }
        let Some(reading) = &standing.reading else { return ControlFlow::Break(standing) };
        // Where the source or the business is against an answer, no model can mend it.
        let can_be_mended = !matches!(
            standing.failure_kind(),
            Some(FailureKind::Business | FailureKind::Undecided | FailureKind::Inconsistent)
        );
        let (panel, own) = (&case.panel, standing.fallback);
        let (purpose, brief, fallback) = if wants_second_opinion {
            let brief = match &panel.second {
                Some(other) => other.untyped(),
                None => panel.lineup[own].in_another_way(),
            };
            (Purpose::SecondOpinion, brief, own)
        } else if done != Purpose::Escalation
            && case.escalates()
            && can_be_mended
            && reading.doubts().iter().any(can_be_settled)
        {
            let last = panel.lineup.len() - 1;
            let stronger = panel.stronger.as_ref().unwrap_or(&panel.lineup[last]);
            let part = doubted_members(reading)
                .and_then(|names| stronger.guard.plain_shape().with_only(&names));
            let brief = part.map_or_else(|| stronger.untyped(), |part| stronger.asking_for(part));
            (Purpose::Escalation, brief, last)
        } else {
            return ControlFlow::Break(standing);
        };
        let mut request = case.request(&brief, purpose, fallback);
        // One field has no other order, so the guide is said again after the source.
        if purpose == Purpose::SecondOpinion
            && panel.second.is_none()
            && brief.prompt.system() == panel.lineup[own].prompt.system()
        {
            request.messages[1].content.extend(["\n\n", brief.prompt.system()]);
        }
        // It gets no second try, so it starts with the budget that the answer turned out to need.
        let longest = standing.attempts.iter().map(|attempt| attempt.usage().output_tokens()).max();
        let room = u32::try_from(longest.unwrap_or(0).saturating_mul(2)).unwrap_or(u32::MAX);
        let room = room.min(case.allowance.output_tokens.most);
        if room > request.max_output_tokens {
            request.choose_output_limit(room);
        }
        ControlFlow::Continue(Box::new(Self { standing, request, brief, merge: None }))
    }

    /// Gives the answer with a stronger model's values in it, which must pass the whole contract.
    pub(super) fn hear<T>(&mut self, case: &Case<T>, response: Response) -> Option<Reply<'static>> {
        let (guard, purpose) = (&self.brief.guard, self.request.purpose);
        let verdict = guard.judge(&response.reply, Some(&case.source));
        let outcome = verdict.as_ref().map(Accepted::repairs);
        let attempt = case.record(purpose, self.standing.calls() + 1, response, outcome);
        let other = match verdict {
            Ok(accepted) => Some(accepted.reading),
            Err(rejection) => guard.draft(&attempt.reply, &rejection, &case.source),
        };
        let is_same_model = attempt.model().is_some()
            && self.standing.attempts.iter().any(|own| own.model() == attempt.model());
        self.standing.consultations.push(attempt);
        let own = self.standing.reading.as_mut()?;
        match (purpose, other) {
            (Purpose::Escalation, other) => self.merge = Merge::new(own, &*other?, is_same_model),
            (_, Some(other)) => own.doubt(dissent(own, &other)),
            (_, None) => self.standing.lacks_second_opinion(),
        }
        Some(Reply::new(self.merge.as_ref()?.json.clone()))
    }

    pub(super) fn merging_guard<T>(&self, case: &Case<T>) -> Guard<T> {
        case.guard(self.standing.fallback).for_merged_answer()
    }

    /// Takes the merged answer if it was accepted, or if it makes a better draft.
    pub(super) fn adopt<T>(&mut self, case: &Case<T>, verdict: Result<Box<Reading>, Rejection>) {
        let guard = self.merging_guard(case);
        let standing = &mut self.standing;
        let (Some(merge), Some(own)) = (self.merge.take(), &mut standing.reading) else { return };
        let (merged, rejection) = match verdict {
            Ok(merged) => (Some(merged), None),
            Err(rejection) => {
                (guard.draft(&Reply::new(&merge.json), &rejection, &case.source), Some(rejection))
            }
        };
        let Some(mut merged) = merged else { return };
        merge.carry_over(own, &mut merged);
        match &mut standing.failure {
            _ if rejection.is_none() && merged.faults().is_empty() => standing.failure = None,
            Some(failure) if merged.merit() > own.merit() => failure.narrow(&merged, rejection),
            _ => return,
        }
        *own = merged;
    }

    /// An outage costs only the call. Any other error would hit every text, so it must show.
    pub(super) fn abort<T>(&mut self, case: &Case<T>, error: Cause) {
        let purpose = self.request.purpose;
        if purpose == Purpose::SecondOpinion {
            self.standing.lacks_second_opinion();
        }
        if !case.record_error(purpose, self.standing.calls() + 1, &error).is_outage() {
            self.standing.failure = Some(Failure::new(FailureKind::Transport, Some(error)));
        }
    }
}
