//! One run of the loop: it is given a reply, and answers with what comes next.

use std::fmt;
use std::ops::ControlFlow;

use serde::de::DeserializeOwned;

use super::case::Case;
use super::consultation::Consultation;
use super::dialogue::{Dialogue, Turn};
use super::model::Cause;
use super::standing::Standing;
use super::{Failure, IntoResponse, Request, Response};
use crate::guard::{Accepted, Checked, Guard};
use crate::outcome::{Purpose, Reply};

/// What an extraction needs next.
///
/// ```
/// use contract_core::{Extractor, Next};
///
/// let extractor = Extractor::<Vec<u8>>::default();
/// let mut next = extractor.start("Seats 4 and 5, please.");
/// let seats = loop {
///     match next {
///         Next::Done(outcome) => break outcome?,
///         Next::Ask(extraction) => {
///             assert_eq!(extraction.request().messages().len(), 2); // send these with any client
///             next = extraction.receive("[4, 5]");
///         }
///     }
/// };
/// assert_eq!(*seats, [4, 5]);
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Debug)]
#[must_use]
pub enum Next<'a, T> {
    /// Send its request to the model, and hand it the response.
    Ask(Extraction<'a, T>),
    /// It has ended.
    Done(Result<Accepted<T>, Failure>),
}

/// An extraction that waits for a reply.
pub struct Extraction<'a, T> {
    pub(super) case: Case<'a, T>,
    stage: Stage,
}

enum Stage {
    Answer(Box<Dialogue>),
    /// The answer is in, and another call is made about it.
    Consultation(Box<Consultation>),
}

impl<'a, T: DeserializeOwned> Extraction<'a, T> {
    pub(super) fn new(case: Case<'a, T>) -> Self {
        Self { stage: Stage::Answer(Box::new(Dialogue::new(&case))), case }
    }

    /// What to send.
    pub fn request(&self) -> Request {
        match &self.stage {
            Stage::Answer(dialogue) => dialogue.request.clone(),
            Stage::Consultation(consultation) => consultation.request.clone(),
        }
    }

    /// Takes the model's response, or the error of the call, through every layer.
    pub fn receive(mut self, response: impl IntoResponse) -> Next<'a, T> {
        let response = match response.into_response() {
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
    pub async fn receive_async(mut self, response: impl IntoResponse) -> Next<'a, T> {
        let response = match response.into_response() {
            Ok(response) => response,
            Err(cause) => return self.abort(cause),
        };
        let Some((guard, reply)) = self.stage.hear(&self.case, &response) else {
            return self.go_on();
        };
        let verdict = guard.judge_async(&reply, Some(&self.case.source)).await;
        self.advance(response, verdict)
    }

    fn advance(mut self, response: Response, verdict: Checked<T>) -> Next<'a, T> {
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

    fn abort(mut self, cause: Cause) -> Next<'a, T> {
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

    fn take(self, turn: Turn<T>) -> Next<'a, T> {
        match (turn, self.stage) {
            (Turn::Ended(Ok(accepted), _), _) if !self.case.consults() => Next::Done(Ok(accepted)),
            (Turn::Ended(outcome, fallback), Stage::Answer(dialogue)) => {
                Self::consult(self.case, dialogue.into_standing(outcome, fallback), Purpose::Answer)
            }
            (_, stage) => Next::Ask(Self { stage, ..self }),
        }
    }

    fn go_on(self) -> Next<'a, T> {
        match self.stage {
            Stage::Answer(_) => Next::Ask(self),
            Stage::Consultation(done) => {
                Self::consult(self.case, done.standing, done.request.purpose)
            }
        }
    }

    /// Makes the next call that is due after one for `done`, or ends.
    fn consult(case: Case<'a, T>, standing: Standing, done: Purpose) -> Next<'a, T> {
        match Consultation::after(done, &case, standing) {
            ControlFlow::Continue(next) => {
                Next::Ask(Self { case, stage: Stage::Consultation(next) })
            }
            ControlFlow::Break(standing)
                if standing.next < case.panel.lineup.len() && standing.is_doubted(&case) =>
            {
                let stage = Stage::Answer(Box::new(Dialogue::resume(&case, standing)));
                Next::Ask(Self { case, stage })
            }
            ControlFlow::Break(standing) => Next::Done(standing.conclude(&case)),
        }
    }
}

impl Stage {
    /// The text that must now pass the whole contract, if there is one, and the guard for it.
    fn hear<'r, T>(
        &mut self,
        case: &Case<'_, T>,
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

impl<T> fmt::Debug for Extraction<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attempts = match &self.stage {
            Stage::Answer(dialogue) => &dialogue.attempts,
            Stage::Consultation(consultation) => &consultation.standing.attempts,
        };
        formatter.debug_struct("Extraction").field("attempts", attempts).finish_non_exhaustive()
    }
}
