//! One run of the loop: it is given a reply, and answers with what comes next.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::allowance::Allowance;
use super::brief::Brief;
use super::lineup::{Setback, Triage};
use super::model::Cause;
use super::{Failure, FailureKind, IntoResponse, Message, Request, Response, Role};
use crate::ground::Source;
use crate::guard::{Accepted, Guard};
use crate::outcome::{Advice, Attempt, Code, Finish, Rejection, RejectionKind, Violation};
use crate::telemetry::Event;
use crate::text::{Path, Segment};

/// Log filters name it, so it does not follow the module's path.
const TRACING_TARGET: &str = "contract_core::retry::extraction";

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
    allowance: &'a Allowance,
    /// One for each model of the lineup.
    briefs: Vec<Arc<Brief<T>>>,
    triage: Triage,
    source: Source,
    request: Request,
    attempts: Vec<Attempt>,
    /// How many of the attempts were made by earlier models of the lineup.
    inherited: usize,
    corrections: u32,
    pub(super) span: tracing::Span,
}

fn first_request<T>(
    brief: &Brief<T>,
    allowance: &Allowance,
    source: &Source,
    fallback: usize,
) -> Request {
    Request {
        messages: vec![
            Message::new(Role::System, brief.prompt.system()),
            Message::new(Role::User, brief.prompt.user_for(source)),
        ],
        max_output_tokens: allowance.first_tokens,
        is_output_limit_chosen: allowance.are_tokens_chosen,
        fallback,
        shape: brief.guard.shape().clone(),
    }
}

impl<'a, T: DeserializeOwned> Extraction<'a, T> {
    /// `briefs` must not be empty.
    pub(super) fn new(
        allowance: &'a Allowance,
        briefs: Vec<Arc<Brief<T>>>,
        triage: Triage,
        source: Source,
    ) -> Self {
        let guard = &briefs[0].guard;
        // The prompt and each check must go by one day, also across midnight.
        let day = source.day(guard.settings.today);
        let source = source.written_on(day);
        let request = first_request(&briefs[0], allowance, &source, 0);
        let (contract, version) = (guard.shape().name(), guard.shape().version());
        let span = tracing::info_span!(target: TRACING_TARGET, "extraction", contract, version);
        let attempts = Vec::new();
        Self {
            allowance,
            briefs,
            triage,
            source,
            request,
            attempts,
            inherited: 0,
            corrections: 0,
            span,
        }
    }

    fn guard(&self) -> &Guard<T> {
        &self.briefs[self.request.fallback].guard
    }

    /// The attempts of the model whose turn it is.
    fn own_attempts(&self) -> &[Attempt] {
        &self.attempts[self.inherited..]
    }

    /// What to send.
    pub fn request(&self) -> Request {
        self.request.clone()
    }

    /// Takes the model's response, or the error of the call, through every layer.
    pub fn receive(self, response: impl IntoResponse) -> Next<'a, T> {
        match response.into_response() {
            Ok(response) => {
                let verdict = self.guard().judge(&response.reply, Some(&self.source));
                self.advance(response, verdict)
            }
            Err(cause) => self.abort(cause),
        }
    }

    /// As [`receive`](Self::receive), and awaits the guard's async rules.
    pub async fn receive_async(self, response: impl IntoResponse) -> Next<'a, T> {
        match response.into_response() {
            Ok(response) => {
                let verdict = self.guard().judge_async(&response.reply, Some(&self.source)).await;
                self.advance(response, verdict)
            }
            Err(cause) => self.abort(cause),
        }
    }

    fn abort(mut self, cause: Cause) -> Next<'a, T> {
        let setback = (self.triage)(&*cause);
        if setback != Setback::Withheld {
            self.publish(|shape| Event::of_failed_call(shape, self.attempts.len() + 1), None);
        }
        if setback == Setback::Outage && self.falls_back(FailureKind::Transport) {
            return Next::Ask(self);
        }
        Next::Done(Err(Failure {
            kind: FailureKind::Transport,
            attempts: self.attempts,
            missing: Vec::new(),
            cause: Some(cause.into()),
        }))
    }

    /// Hands the extraction to the next model, if there is one. It does not see the earlier replies,
    /// which would lead it into their faults.
    fn falls_back(&mut self, after: FailureKind) -> bool {
        let fallback = self.request.fallback + 1;
        let Some(brief) = self.briefs.get(fallback) else { return false };
        self.request = first_request(brief, self.allowance, &self.source, fallback);
        (self.inherited, self.corrections) = (self.attempts.len(), 0);
        self.span.in_scope(|| {
            tracing::warn!(target: TRACING_TARGET, after = after.as_str(), fallback, "the next model takes over");
        });
        true
    }

    fn publish(&self, event: impl FnOnce(&crate::shape::Shape) -> Event, reply: Option<&str>) {
        let guard = self.guard();
        self.span.in_scope(|| {
            guard.observers.publish(guard.plain_shape(), event, reply, Some(&self.source))
        });
    }

    fn advance(
        mut self,
        response: Response,
        verdict: Result<Accepted<T>, Rejection>,
    ) -> Next<'a, T> {
        let Response { reply, usage, model, refusal } = response;
        let outcome = verdict.as_ref().map(Accepted::repairs);
        self.publish(
            |shape| {
                Event::of_reply(
                    shape,
                    self.attempts.len() + 1,
                    outcome,
                    reply.finish_reason(),
                    usage,
                )
                .by(model.clone())
            },
            Some(reply.text()),
        );
        let is_repeat = self.own_attempts().iter().any(|earlier| {
            earlier.raw().trim() == reply.text().trim() && earlier.finish() == reply.finish_reason()
        });
        let finish = reply.finish_reason();
        self.attempts.push(Attempt {
            reply,
            usage,
            model,
            verdict: outcome.map(<[_]>::to_vec).map_err(Clone::clone),
        });
        let rejection = match verdict {
            Ok(mut accepted) => {
                accepted.reading.attempts = self.attempts;
                return Next::Done(Ok(accepted));
            }
            Err(rejection) => rejection,
        };
        match self.prepare_retry(&rejection, finish, is_repeat) {
            Ok(()) => Next::Ask(self),
            Err(kind) => {
                let kind = if self.gave_up_on_source(kind, &rejection) {
                    FailureKind::Inconsistent
                } else {
                    kind
                };
                let is_models_fault = matches!(
                    kind,
                    FailureKind::Exhausted | FailureKind::Repeated | FailureKind::OutputLimit
                );
                if is_models_fault && self.falls_back(kind) {
                    return Next::Ask(self);
                }
                let missing = if kind == FailureKind::Missing {
                    self.missing(&rejection)
                } else {
                    Vec::new()
                };
                let (failure, attempts) = (kind.as_str(), self.attempts.len());
                self.span.in_scope(|| {
                    tracing::warn!(target: TRACING_TARGET, failure, attempts, "extraction failed");
                });
                let cause = refusal.map(|reason| Arc::new(Cause::from(reason)));
                Next::Done(Err(Failure { kind, attempts: self.attempts, missing, cause }))
            }
        }
    }

    fn prepare_retry(
        &mut self,
        rejection: &Rejection,
        finish: Finish,
        is_repeat: bool,
    ) -> Result<(), FailureKind> {
        let allowance = self.allowance;
        let has = |code| rejection.violations().iter().any(|violation| violation.code() == code);
        match rejection.kind() {
            RejectionKind::Refused => Err(FailureKind::Refused),
            RejectionKind::Limit => Err(FailureKind::Limit),
            RejectionKind::Business if has(Code::AsyncRule) => Err(FailureKind::Setup),
            RejectionKind::Business
                if !rejection.violations().iter().all(|violation| violation.0.asks_for_retry) =>
            {
                Err(FailureKind::Business)
            }
            RejectionKind::Truncated if finish == Finish::Length && !has(Code::SchemaEcho) => {
                self.raise_output_tokens(is_repeat)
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
                // Some providers refuse an empty message.
                let reply = Some(rejection.raw())
                    .filter(|reply| !reply.trim().is_empty())
                    .unwrap_or("(empty)");
                self.request.messages.extend([
                    Message::new(Role::Assistant, reply),
                    Message::new(Role::User, rejection.feedback()),
                ]);
                Ok(())
            }
        }
    }

    fn raise_output_tokens(&mut self, is_repeat: bool) -> Result<(), FailureKind> {
        let mut attempts = self.own_attempts().iter().rev();
        let (last, earlier) = (attempts.next(), attempts.next());
        let spent = |attempt: Option<&Attempt>| attempt.map_or(0, |it| it.usage().output_tokens());
        // The same cut under a higher budget was made by some other limit, unless the model is
        // still thinking: it then shows nothing, or spends more on the same words.
        let is_thinking =
            last.is_some_and(|last| last.raw().trim().is_empty()) || spent(last) > spent(earlier);
        // A model that was sent no limit may have had more than the request says.
        let had =
            u32::try_from(spent(last)).unwrap_or(u32::MAX).max(self.request.max_output_tokens);
        let most = self.allowance.most_tokens;
        if (is_repeat && !is_thinking) || had >= most {
            return Err(FailureKind::OutputLimit);
        }
        self.request.max_output_tokens = had.saturating_mul(2).min(most);
        self.request.is_output_limit_chosen = true;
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

impl<T> fmt::Debug for Extraction<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Extraction")
            .field("attempts", &self.attempts)
            .finish_non_exhaustive()
    }
}
