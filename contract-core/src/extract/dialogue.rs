//! Asks for the answer and for corrections, from one model after another.

use super::OutputTokens;
use super::allowance::Allowance;
use super::case::{Case, TRACING_TARGET};
use super::difference::unasked_changes;
use super::lineup::Setback;
use super::model::Cause;
use super::standing::Standing;
use super::{EMPTY, Failure, FailureKind, Message, Request, Response, Role};
use crate::guard::{Accepted, Checked, Draft, Reading};
use crate::outcome::{Advice, Attempt, Code, Finish, Rejection, RejectionKind, Violation};
use crate::text::{Path, Segment};

pub(super) struct Dialogue {
    pub(super) request: Request,
    pub(super) attempts: Vec<Attempt>,
    /// How many of the attempts were made by earlier models of the lineup.
    inherited: usize,
    corrections: u32,
    /// Those of the model whose turn it is.
    drafts: Vec<Reading>,
    /// The best of the models that have had their turn, and whose it is.
    best: Option<(Reading, usize)>,
    /// The place in the lineup at which it began. It resumes after an answer with rejected doubts.
    first: usize,
    /// The calls about the answers before that.
    consultations: Vec<Attempt>,
}

pub(super) enum Move<T> {
    Again,
    /// With the place in the lineup of the model that gave the value or the draft.
    Ended(Result<Accepted<T>, Failure>, usize),
}

impl Dialogue {
    pub(super) fn new<T>(case: &Case<T>) -> Self {
        Self {
            request: case.request(&case.panel.lineup[0], case.purpose, 0),
            attempts: Vec::new(),
            inherited: 0,
            corrections: 0,
            drafts: Vec::new(),
            best: None,
            first: 0,
            consultations: Vec::new(),
        }
    }

    /// Hands an answer whose doubts are rejected to the next model.
    pub(super) fn resume<T>(case: &Case<T>, mut doubted: Standing) -> Self {
        let mut dialogue = Self {
            best: doubted.take_best_draft(),
            attempts: doubted.attempts,
            first: doubted.next,
            consultations: doubted.consultations,
            ..Self::new(case)
        };
        dialogue.request.fallback = doubted.next - 1;
        dialogue.falls_back(case, FailureKind::Doubted);
        dialogue
    }

    /// `fallback` is the place of the model that gave the value or the draft.
    pub(super) fn into_standing<T>(
        self,
        outcome: Result<Accepted<T>, Failure>,
        fallback: usize,
    ) -> Standing {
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
        let (next, was_consulted) = (self.request.fallback + 1, fallback < self.first);
        let (consultations, rival) = (self.consultations, self.best);
        Standing { reading, failure, attempts, consultations, fallback, next, was_consulted, rival }
    }

    fn next_call(&self) -> usize {
        self.attempts.len() + self.consultations.len() + 1
    }

    /// The attempts of the model whose turn it is.
    fn own_attempts(&self) -> &[Attempt] {
        &self.attempts[self.inherited..]
    }

    pub(super) fn abort<T>(&mut self, case: &Case<T>, error: Cause) -> Move<T> {
        let setback = case.record_error(case.purpose, self.next_call(), &error);
        let is_split = setback == Setback::ContextOverflow && case.allowance.can_split;
        if setback.is_outage() && !is_split && self.falls_back(case, FailureKind::Transport) {
            return Move::Again;
        }
        self.fail(Failure::new(FailureKind::Transport, Some(error)))
    }

    /// Hands the extraction to the next model, if there is one. It does not see the earlier replies,
    /// which would lead it into their faults.
    fn falls_back<T>(&mut self, case: &Case<T>, after: FailureKind) -> bool {
        let fallback = self.request.fallback + 1;
        let Some(brief) = case.panel.lineup.get(fallback) else { return false };
        self.keep_best_draft();
        self.request = case.request(brief, case.purpose, fallback);
        (self.inherited, self.corrections) = (self.attempts.len(), 0);
        case.span.in_scope(|| {
            tracing::warn!(target: TRACING_TARGET, after = after.as_str(), fallback, "the next model takes over");
        });
        true
    }

    pub(super) fn advance<T>(
        &mut self,
        case: &Case<T>,
        response: Response,
        mut verdict: Checked<T>,
    ) -> Move<T> {
        let guard = case.guard(self.request.fallback);
        let mut doubted = None;
        if let Ok(accepted) = &mut verdict {
            accepted.reading.doubt(unasked_changes(&accepted.reading, &self.drafts));
            if let Some(rejection) = guard.doubted(&accepted.reading).filter(|_| !case.consults()) {
                doubted = std::mem::replace(&mut verdict, Err(rejection)).ok();
            }
        }
        let (finish, refusal) = (response.reply.finish_reason(), response.refusal.clone());
        let is_repeat = self.own_attempts().iter().any(|earlier| {
            earlier.raw().trim() == response.reply.text().trim() && earlier.finish() == finish
        });
        let outcome = verdict.as_ref().map(Accepted::repairs);
        let attempt = case.record(case.purpose, self.next_call(), response, outcome);
        let rejection = match verdict {
            Ok(mut accepted) => {
                self.attempts.push(attempt);
                accepted.reading.attempts = std::mem::take(&mut self.attempts);
                return Move::Ended(Ok(accepted), self.request.fallback);
            }
            Err(rejection) => rejection,
        };
        let draft = || guard.draft(&attempt.reply, &rejection, &case.source);
        self.drafts
            .extend(doubted.map(|accepted| accepted.reading).or_else(draft).map(|draft| *draft));
        self.attempts.push(attempt);
        match self.prepare_retry(&case.allowance, &rejection, finish, is_repeat) {
            Ok(()) => Move::Again,
            Err(kind) => self.give_up(case, kind, &rejection, refusal),
        }
    }

    fn give_up<T>(
        &mut self,
        case: &Case<T>,
        kind: FailureKind,
        last: &Rejection,
        refusal: Option<String>,
    ) -> Move<T> {
        use FailureKind::{Doubted, Exhausted, Inconsistent, Missing, OutputLimit, Repeated};
        let kind = if self.gave_up_on_source(kind, last) { Inconsistent } else { kind };
        let is_models_fault = matches!(kind, Exhausted | Repeated | OutputLimit | Doubted);
        let is_split = kind == OutputLimit && case.allowance.can_split;
        if is_models_fault && !is_split && self.falls_back(case, kind) {
            return Move::Again;
        }
        let missing = if kind == Missing { self.missing(last) } else { Vec::new() };
        self.fail(Failure { missing, ..Failure::new(kind, refusal.map(Cause::from)) })
    }

    fn fail<T>(&mut self, failure: Failure) -> Move<T> {
        self.keep_best_draft();
        let (draft, fallback) = self.best.take().unzip();
        let attempts = std::mem::take(&mut self.attempts);
        let failure =
            Failure { attempts, draft: draft.map(|draft| Draft(Box::new(draft))), ..failure };
        Move::Ended(Err(failure), fallback.unwrap_or(self.request.fallback))
    }

    /// Of equal drafts, the earliest is kept: feedback makes a small model change what was right.
    fn keep_best_draft(&mut self) {
        let mut drafts = std::mem::take(&mut self.drafts);
        let Some(best) = (0..drafts.len()).rev().max_by_key(|at| drafts[*at].merit()) else {
            return;
        };
        let mut draft = drafts.remove(best);
        draft.doubt(unasked_changes(&draft, &drafts));
        // A fallback is there to do better, so it wins a tie.
        if self.best.as_ref().is_none_or(|(earlier, _)| earlier.merit() <= draft.merit()) {
            self.best = Some((draft, self.request.fallback));
        }
    }

    fn prepare_retry(
        &mut self,
        allowance: &Allowance,
        rejection: &Rejection,
        finish: Finish,
        is_repeat: bool,
    ) -> Result<(), FailureKind> {
        let has = |code| rejection.violations().iter().any(|violation| violation.code() == code);
        let is_final = |it: &Violation| !it.0.asks_for_retry && it.code() != Code::Undecided;
        match rejection.kind() {
            RejectionKind::Refused => Err(FailureKind::Refused),
            RejectionKind::Doubted => Err(FailureKind::Doubted),
            RejectionKind::Undecided => Err(FailureKind::Undecided),
            RejectionKind::Limit => Err(FailureKind::Limit),
            RejectionKind::Business if has(Code::AsyncRule) => Err(FailureKind::Setup),
            RejectionKind::Business if rejection.violations().iter().any(is_final) => {
                Err(FailureKind::Business)
            }
            // A model that is cut off before it has written anything is still thinking.
            RejectionKind::Truncated
                if allowance.can_split
                    && finish != Finish::Stop
                    && rejection.partial().is_some()
                    && !has(Code::SchemaEcho) =>
            {
                Err(FailureKind::OutputLimit)
            }
            RejectionKind::Truncated if finish == Finish::Length && !has(Code::SchemaEcho) => {
                self.raise_output_tokens(allowance.output_tokens, is_repeat)
            }
            _ if rejection.violations().iter().any(|violation| {
                violation.0.advice == Advice::SourceBreaksCheck { is_certain: true }
            }) =>
            {
                Err(FailureKind::Inconsistent)
            }
            _ if !allowance.retries_missing && rejection.violations().iter().any(says_missing) => {
                Err(FailureKind::Missing)
            }
            _ if is_repeat => Err(FailureKind::Repeated),
            _ if self.corrections >= allowance.corrections => Err(FailureKind::Exhausted),
            _ => {
                self.corrections += 1;
                let reply =
                    Some(rejection.raw()).filter(|reply| !reply.trim().is_empty()).unwrap_or(EMPTY);
                self.request.messages.extend([
                    Message::new(Role::Assistant, reply),
                    Message::new(Role::User, rejection.feedback()),
                ]);
                Ok(())
            }
        }
    }

    fn raise_output_tokens(
        &mut self,
        limits: OutputTokens,
        is_repeat: bool,
    ) -> Result<(), FailureKind> {
        let mut attempts = self.own_attempts().iter().rev();
        let (last, earlier) = (attempts.next(), attempts.next());
        let spent = |attempt: Option<&Attempt>| attempt.map_or(0, |it| it.usage().output_tokens());
        // The same cut under a higher budget was made by some other limit, unless the model is
        // still thinking: it then shows nothing, or spends more on the same words.
        let is_thinking =
            last.is_some_and(|last| last.raw().trim().is_empty()) || spent(last) > spent(earlier);
        if is_repeat && !is_thinking {
            return Err(FailureKind::OutputLimit);
        }
        let raised = limits.raised(self.request.max_output_tokens, spent(last));
        self.request.choose_output_limit(raised.ok_or(FailureKind::OutputLimit)?);
        Ok(())
    }

    /// Whether a reply had the source's own values, which broke a check, and the model has since
    /// found no others: it kept them, dropped one or made one up.
    fn gave_up_on_source(&self, kind: FailureKind, last: &Rejection) -> bool {
        let is_dead_end = match kind {
            FailureKind::Missing => true,
            FailureKind::Repeated | FailureKind::Exhausted => {
                last.blames_source() || last.kind() == RejectionKind::Ungrounded
            }
            _ => false,
        };
        is_dead_end
            && self
                .own_attempts()
                .iter()
                .filter_map(Attempt::rejection)
                .any(Rejection::blames_source)
    }

    /// The paths are the contract's own, without a provider's wrapper.
    fn missing(&self, rejection: &Rejection) -> Vec<Path> {
        let nulls = rejection.violations().iter().filter(|violation| says_missing(violation));
        nulls.map(|violation| self.request.shape.path_in_answer(violation.path())).collect()
    }
}

/// A `null` among a list's items says nothing about the source.
fn says_missing(violation: &Violation) -> bool {
    violation.code() == Code::Null
        && !matches!(violation.path().segments().last(), Some(Segment::Index(_)))
}
