//! What stays the same through one extraction: the source, and who can be asked about it.

use std::sync::Arc;

use super::allowance::Allowance;
use super::brief::Brief;
use super::lineup::{Setback, Triage};
use super::model::Cause;
use super::offer::Offer;
use super::{FailureKind, Message, Request, Response, Role};
use crate::ground::Source;
use crate::guard::Guard;
use crate::outcome::{Attempt, Purpose, Rejection, Repair};
use crate::shape::Shape;
use crate::telemetry::Event;

/// Log filters name it, so it does not follow the module's path.
pub(super) const TRACING_TARGET: &str = "contract_core::retry::extraction";

pub(super) struct Case<'a, T> {
    pub(super) allowance: &'a Allowance,
    pub(super) panel: Panel<T>,
    pub(super) source: Source,
    pub(super) span: tracing::Span,
}

/// A brief for each model.
pub(super) struct Panel<T> {
    /// The first model and its fallbacks. Never empty.
    pub(super) lineup: Vec<Arc<Brief<T>>>,
    /// The one that gives second opinions, if that is another.
    pub(super) second: Option<Arc<Brief<T>>>,
    pub(super) stronger: Option<Arc<Brief<T>>>,
    pub(super) triage: Triage,
}

impl<'a, T> Case<'a, T> {
    pub(super) fn new(allowance: &'a Allowance, panel: Panel<T>, source: Source) -> Self {
        let guard = &panel.lineup[0].guard;
        // The prompt and each check must go by one day, also across midnight.
        let day = source.day(guard.settings.today);
        let (contract, version) = (guard.shape().name(), guard.shape().version());
        let span = tracing::info_span!(target: TRACING_TARGET, "extraction", contract, version);
        Self { allowance, panel, source: source.written_on(day), span }
    }

    pub(super) fn guard(&self, fallback: usize) -> &Guard<T> {
        &self.panel.lineup[fallback].guard
    }

    pub(super) fn wants_second_opinion(&self) -> bool {
        self.allowance.asks_twice || self.panel.second.is_some()
    }

    pub(super) fn escalates(&self) -> bool {
        self.allowance.escalates || self.panel.stronger.is_some()
    }

    /// Whether an answer's doubts may still change after it is in.
    pub(super) fn consults(&self) -> bool {
        self.wants_second_opinion() || self.escalates()
    }

    pub(super) fn request<U>(
        &self,
        brief: &Brief<U>,
        purpose: Purpose,
        fallback: usize,
    ) -> Request {
        Request {
            messages: vec![
                Message::new(Role::System, brief.prompt.system()),
                Message::new(Role::User, brief.prompt.user_for(&self.source)),
            ],
            max_output_tokens: self.allowance.first_tokens,
            is_output_limit_chosen: self.allowance.are_tokens_chosen,
            fallback,
            purpose,
            shape: brief.guard.shape().clone(),
            offer: Offer::default(),
        }
    }

    /// Tells the observers of the reply to call `number`.
    pub(super) fn record(
        &self,
        purpose: Purpose,
        number: usize,
        response: Response,
        outcome: Result<&[Repair], &Rejection>,
    ) -> Attempt {
        let Response { reply, usage, model, .. } = response;
        let event = |shape: &Shape| {
            Event::of_reply(shape, number, outcome, reply.finish_reason(), usage).by(model.clone())
        };
        self.publish(|shape| event(shape).asked_for(purpose), Some(reply.text()));
        let verdict = outcome.map(<[_]>::to_vec).map_err(Clone::clone);
        Attempt { reply, purpose, usage, model, verdict }
    }

    /// Tells the observers that call `number` failed, unless no provider is to blame.
    pub(super) fn record_error(&self, purpose: Purpose, number: usize, cause: &Cause) -> Setback {
        let setback = (self.panel.triage)(&**cause);
        if setback != Setback::Withheld {
            self.publish(|shape| Event::of_failed_call(shape, number).asked_for(purpose), None);
        }
        setback
    }

    pub(super) fn log_failure(&self, kind: FailureKind, attempts: usize) {
        self.span.in_scope(|| {
            tracing::warn!(target: TRACING_TARGET, failure = kind.as_str(), attempts, "extraction failed");
        });
    }

    fn publish(&self, event: impl FnOnce(&Shape) -> Event, reply: Option<&str>) {
        let guard = self.guard(0);
        self.span.in_scope(|| {
            guard.observers.publish(guard.plain_shape(), event, reply, Some(&self.source))
        });
    }
}
