//! Asks for the text of each picture, so that values can be proved against it.

use std::collections::VecDeque;

use super::case::Case;
use super::errand::Errand;
use super::model::Cause;
use super::{Failure, FailureKind, Message, Request, Response, Role, unfinished};
use crate::guard::{Accepted, Reading};
use crate::outcome::{Attempt, Finish, Purpose};
use crate::read::without_reasoning;
use crate::text::{Cue, Misgiving};

pub(super) struct Transcription {
    /// For each picture, whose number is its ticket.
    requests: Vec<Request>,
    transcripts: Vec<String>,
    waiting: VecDeque<usize>,
    /// Each with the number of its picture.
    attempts: Vec<(usize, Attempt)>,
    failure: Option<Failure>,
}

/// What the calls for transcripts add to the outcome of their extraction.
#[derive(Default)]
pub(super) struct Prelude {
    attempts: Vec<Attempt>,
    /// That of the whole source.
    text: Option<String>,
}

impl Transcription {
    pub(super) fn new<T>(case: &Case<T>) -> Self {
        let words = case.guard(0).settings.language.say(Cue::Transcribe);
        let blank = case.blank_request(&case.panel.lineup[0], Purpose::Transcript, 0);
        let request = |picture| {
            let message = Message { pictures: vec![picture], ..Message::new(Role::User, &words) };
            Request { messages: vec![message], ..blank.clone() }
        };
        let requests: Vec<_> = case.source.unread_pictures().cloned().map(request).collect();
        Self {
            transcripts: vec![String::new(); requests.len()],
            waiting: (0..requests.len()).collect(),
            requests,
            attempts: Vec::new(),
            failure: None,
        }
    }

    pub(super) fn next_errand(&mut self) -> Option<Errand> {
        let ticket = self.waiting.pop_front().filter(|_| self.failure.is_none())?;
        Some(Errand { ticket, request: self.requests[ticket].clone() })
    }

    pub(super) fn hear<T>(
        &mut self,
        case: &Case<T>,
        ticket: usize,
        response: Result<Response, Cause>,
    ) {
        let outcome = match response {
            Ok(response) => self.take(case, ticket, response),
            Err(error) => self.fall_back(case, ticket, error),
        };
        if let Err(failure) = outcome {
            self.failure.get_or_insert(failure);
        }
    }

    fn take<T>(
        &mut self,
        case: &Case<T>,
        ticket: usize,
        response: Response,
    ) -> Result<(), Failure> {
        let refusal = response.refusal.clone();
        let rejection = unfinished(&response.reply, case.guard(0).settings.language);
        let outcome = rejection.as_ref().map_or(Ok(&[][..]), Err);
        let attempt = case.record(Purpose::Transcript, self.attempts.len() + 1, response, outcome);
        let (finish, spent) = (attempt.finish(), attempt.usage().output_tokens());
        without_reasoning(attempt.raw()).trim().clone_into(&mut self.transcripts[ticket]);
        self.attempts.push((ticket, attempt));
        match finish {
            Finish::Refusal => Err(Failure::new(FailureKind::Refused, refusal.map(Cause::from))),
            Finish::Length => {
                let request = &mut self.requests[ticket];
                let raised = case.allowance.output_tokens.raised(request.max_output_tokens, spent);
                let cut = || untranscribed("it was cut off at the highest output budget");
                request.choose_output_limit(raised.ok_or_else(cut)?);
                self.waiting.push_front(ticket);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn fall_back<T>(&mut self, case: &Case<T>, ticket: usize, error: Cause) -> Result<(), Failure> {
        let setback = case.record_error(Purpose::Transcript, self.attempts.len() + 1, &error);
        let request = &mut self.requests[ticket];
        let has_next =
            !case.panel.has_transcriber && request.fallback + 1 < case.panel.lineup.len();
        if !(has_next && setback.is_outage()) {
            return Err(Failure::new(FailureKind::Transport, Some(error)));
        }
        request.fallback += 1;
        self.waiting.push_front(ticket);
        Ok(())
    }

    /// Puts the transcripts into the source of `case`.
    pub(super) fn finish<T>(mut self, case: &mut Case<T>) -> (Prelude, Result<(), Failure>) {
        self.attempts.sort_by_key(|(picture, _)| *picture);
        let attempts = self.attempts.into_iter().map(|(_, attempt)| attempt).collect();
        if let Some(failure) = self.failure {
            return (Prelude { attempts, text: None }, Err(failure));
        }
        let blanks = self.transcripts.iter().zip(1..).filter(|(text, _)| text.is_empty());
        let gaps = blanks.map(|(_, picture)| Misgiving::BlankTranscript { picture }.into());
        let source = case.source.clone().with_unread_phrases(gaps);
        case.source = source.transcribed(self.transcripts, !case.panel.has_transcriber);
        let text = case.source.text();
        let outcome =
            if text.trim().is_empty() { Err(untranscribed("it is empty")) } else { Ok(()) };
        (Prelude { attempts, text: Some(text.to_owned()) }, outcome)
    }
}

fn untranscribed(reason: &str) -> Failure {
    Failure::new(FailureKind::NoTranscript, Some(reason.into()))
}

impl Prelude {
    pub(super) fn add_to<T>(
        self,
        outcome: Result<Accepted<T>, Failure>,
    ) -> Result<Accepted<T>, Failure> {
        let Self { attempts, text } = self;
        let tell = |reading: &mut Reading| reading.transcript = text;
        match outcome {
            Ok(mut accepted) => {
                accepted.reading.consultations.splice(..0, attempts);
                tell(&mut accepted.reading);
                Ok(accepted)
            }
            Err(mut failure) => {
                failure.consultations.splice(..0, attempts);
                if let Some(draft) = &mut failure.draft {
                    tell(&mut draft.0);
                }
                Err(failure)
            }
        }
    }
}
