//! The calls for one answer: it is given a reply, and says what comes next.

use std::ops::ControlFlow;

use serde::de::DeserializeOwned;

use super::case::Case;
use super::consultation::Consultation;
use super::dialogue::{Dialogue, Move};
use super::model::Cause;
use super::standing::Standing;
use super::{Failure, Request, Response};
use crate::guard::{Accepted, Checked, Guard};
use crate::outcome::{Attempt, Purpose, Reply};

pub(super) enum Step<T> {
    Ask(Course<T>),
    Done(Result<Accepted<T>, Failure>),
}

pub(super) struct Course<T> {
    pub(super) case: Case<T>,
    stage: Stage,
}

enum Stage {
    Answer(Box<Dialogue>),
    /// The answer is in, and another call is made about it.
    Consultation(Box<Consultation>),
}

impl<T: DeserializeOwned> Course<T> {
    pub(super) fn new(case: Case<T>) -> Self {
        Self { stage: Stage::Answer(Box::new(Dialogue::new(&case))), case }
    }

    pub(super) fn request(&self) -> &Request {
        match &self.stage {
            Stage::Answer(dialogue) => &dialogue.request,
            Stage::Consultation(consultation) => &consultation.request,
        }
    }

    pub(super) fn receive(mut self, response: Result<Response, Cause>) -> Step<T> {
        let response = match response {
            Ok(response) => response,
            Err(cause) => return self.abort(cause),
        };
        let Some((guard, reply)) = self.stage.hear(&self.case, &response) else {
            return self.go_on();
        };
        let verdict = guard.judge(&reply, Some(&self.case.source));
        self.advance(response, verdict)
    }

    /// As [`receive`](Self::receive), and awaits the guard's async rules.
    pub(super) async fn receive_async(mut self, response: Result<Response, Cause>) -> Step<T> {
        let response = match response {
            Ok(response) => response,
            Err(cause) => return self.abort(cause),
        };
        let Some((guard, reply)) = self.stage.hear(&self.case, &response) else {
            return self.go_on();
        };
        let verdict = guard.judge_async(&reply, Some(&self.case.source)).await;
        self.advance(response, verdict)
    }

    fn advance(mut self, response: Response, verdict: Checked<T>) -> Step<T> {
        match &mut self.stage {
            Stage::Answer(dialogue) => {
                let turn = dialogue.advance(&self.case, response, verdict);
                self.take(turn)
            }
            Stage::Consultation(consultation) => {
                consultation.adopt(&self.case, verdict.map(|merged| merged.reading));
                self.go_on()
            }
        }
    }

    fn abort(mut self, cause: Cause) -> Step<T> {
        match &mut self.stage {
            Stage::Answer(dialogue) => {
                let turn = dialogue.abort(&self.case, cause);
                self.take(turn)
            }
            Stage::Consultation(consultation) => {
                consultation.abort(&self.case, cause);
                self.go_on()
            }
        }
    }

    fn take(self, turn: Move<T>) -> Step<T> {
        match (turn, self.stage) {
            (Move::Ended(Ok(accepted), _), _) if !self.case.consults() => Step::Done(Ok(accepted)),
            (Move::Ended(Err(failure), _), _) if self.case.is_split_for(&failure) => {
                Step::Done(Err(failure))
            }
            (Move::Ended(outcome, fallback), Stage::Answer(dialogue)) => {
                Self::consult(self.case, dialogue.into_standing(outcome, fallback), Purpose::Answer)
            }
            (_, stage) => Step::Ask(Self { stage, ..self }),
        }
    }

    fn go_on(self) -> Step<T> {
        match self.stage {
            Stage::Answer(_) => Step::Ask(self),
            Stage::Consultation(done) => {
                Self::consult(self.case, done.standing, done.request.purpose)
            }
        }
    }

    /// Makes the next call that is due after one for `done`, or ends.
    fn consult(case: Case<T>, standing: Standing, done: Purpose) -> Step<T> {
        match Consultation::after(done, &case, standing) {
            ControlFlow::Continue(next) => {
                Step::Ask(Self { case, stage: Stage::Consultation(next) })
            }
            ControlFlow::Break(standing)
                if standing.next < case.panel.lineup.len() && standing.is_doubted(&case) =>
            {
                let stage = Stage::Answer(Box::new(Dialogue::resume(&case, standing)));
                Step::Ask(Self { case, stage })
            }
            ControlFlow::Break(standing) => Step::Done(standing.conclude(&case)),
        }
    }
}

impl Stage {
    /// The text that must now pass the whole contract, if there is one, and the guard for it.
    fn hear<'r, T>(
        &mut self,
        case: &Case<T>,
        response: &'r Response,
    ) -> Option<(Guard<T>, Reply<'r>)> {
        match self {
            Self::Answer(dialogue) => {
                Some((case.guard(dialogue.request.fallback).clone(), (&response.reply).into()))
            }
            Self::Consultation(consultation) => {
                let merged = consultation.hear(case, response.clone())?;
                Some((consultation.merging_guard(case), merged))
            }
        }
    }
}

impl<T> Course<T> {
    pub(super) fn attempts(&self) -> &[Attempt] {
        match &self.stage {
            Stage::Answer(dialogue) => &dialogue.attempts,
            Stage::Consultation(consultation) => &consultation.standing.attempts,
        }
    }
}
