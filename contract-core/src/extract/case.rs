//! What stays the same through one extraction: the source, and who can be asked about it.

use std::sync::Arc;

use serde_json::Value;

use super::allowance::Allowance;
use super::brief::Brief;
use super::lineup::{Setback, Triage};
use super::model::Cause;
use super::offer::Offer;
use super::{Failure, FailureKind, Message, Request, Response, Role};
use crate::ground::Source;
use crate::guard::Guard;
use crate::outcome::{Attempt, Purpose, Rejection, Repair};
use crate::shape::Shape;
use crate::telemetry::{Event, Observers};

/// Log filters name it, so it does not follow the module's path.
pub(super) const TRACING_TARGET: &str = "contract_core::retry::extraction";

pub(super) struct Case<T> {
    pub(super) allowance: Allowance,
    pub(super) panel: Panel<T>,
    pub(super) source: Source,
    /// That of the calls of its dialogue.
    pub(super) purpose: Purpose,
    pub(super) span: tracing::Span,
    /// They hear of a chunk's calls too, under the contract as the user wrote it.
    observers: Observers,
    contract: Shape,
}

/// A brief for each model.
pub(super) struct Panel<T> {
    /// The first model and its fallbacks. Never empty.
    pub(super) lineup: Vec<Arc<Brief<T>>>,
    /// The one that gives second opinions, if that is another.
    pub(super) second: Option<Arc<Brief<T>>>,
    pub(super) stronger: Option<Arc<Brief<T>>>,
    pub(super) triage: Triage,
    pub(super) has_transcriber: bool,
    /// How many calls may be in flight at once.
    pub(super) concurrency: usize,
}

impl<T> Panel<T> {
    fn map<U>(&self, brief: impl Fn(&Arc<Brief<T>>) -> Arc<Brief<U>>) -> Panel<U> {
        Panel {
            lineup: self.lineup.iter().map(&brief).collect(),
            second: self.second.as_ref().map(&brief),
            stronger: self.stronger.as_ref().map(&brief),
            triage: self.triage,
            has_transcriber: self.has_transcriber,
            concurrency: self.concurrency,
        }
    }
}

impl<T> Clone for Case<T> {
    fn clone(&self) -> Self {
        let panel = self.panel.map(Arc::clone);
        self.with(self.allowance, self.source.clone(), panel)
    }
}

impl<T> Case<T> {
    pub(super) fn new(allowance: Allowance, panel: Panel<T>, source: Source) -> Self {
        let guard = &panel.lineup[0].guard;
        // The prompt and each check must go by one day, also across midnight.
        let day = source.day(guard.settings.today);
        let (contract, version) = (guard.shape().name(), guard.shape().version());
        let span = tracing::info_span!(target: TRACING_TARGET, "extraction", contract, version);
        let (observers, contract) = (guard.observers.clone(), guard.plain_shape().clone());
        let source = source.written_on(day);
        Self { allowance, panel, source, purpose: Purpose::Answer, span, observers, contract }
    }

    /// The same models, asked in another way about a part of the source.
    pub(super) fn within(
        &self,
        allowance: Allowance,
        source: Source,
        brief: impl Fn(&Brief<T>) -> Arc<Brief<Value>>,
    ) -> Case<Value> {
        self.with(allowance, source, self.panel.map(|own| brief(own)))
    }

    fn with<U>(&self, allowance: Allowance, source: Source, panel: Panel<U>) -> Case<U> {
        let (observers, contract) = (self.observers.clone(), self.contract.clone());
        let span = self.span.clone();
        Case { allowance, panel, source, purpose: self.purpose, span, observers, contract }
    }

    /// The call that settles conflicts gets no consultation of its own.
    pub(super) fn about_conflicts(mut self) -> Self {
        self.purpose = Purpose::Conflict;
        (self.allowance.asks_twice, self.allowance.escalates) = (false, false);
        (self.panel.second, self.panel.stronger) = (None, None);
        self
    }

    pub(super) fn chunk_size(&self) -> Option<usize> {
        self.allowance.chunk_size.filter(|_| self.source.can_be_cut())
    }

    /// Values are proved in a text, and chunks are cut from one. A transcriber is named where the
    /// other models cannot see.
    pub(super) fn needs_transcripts(&self) -> bool {
        let needs_text = self.guard(0).proves_values()
            || self.chunk_size().is_some()
            || self.panel.has_transcriber;
        needs_text && self.source.unread_pictures().next().is_some()
    }

    /// Whether the source is a chunk, and its halves are asked after this failure.
    pub(super) fn is_split_for(&self, failure: &Failure) -> bool {
        self.allowance.can_split && self.is_too_long(failure)
    }

    pub(super) fn is_too_long(&self, failure: &Failure) -> bool {
        let setback = failure.cause.as_ref().map(|cause| (self.panel.triage)(&***cause));
        failure.kind == FailureKind::OutputLimit
            || (failure.kind == FailureKind::Transport && setback == Some(Setback::ContextOverflow))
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
        let mut asked = Message::new(Role::User, brief.prompt.user_for(&self.source));
        asked.pictures.extend(self.source.pictures().cloned());
        let messages = vec![Message::new(Role::System, brief.prompt.system()), asked];
        Request { messages, ..self.blank_request(brief, purpose, fallback) }
    }

    pub(super) fn blank_request<U>(
        &self,
        brief: &Brief<U>,
        purpose: Purpose,
        fallback: usize,
    ) -> Request {
        Request {
            messages: Vec::new(),
            max_output_tokens: self.allowance.output_tokens.first,
            is_output_limit_chosen: self.allowance.output_tokens.are_chosen,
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
        self.span
            .in_scope(|| self.observers.publish(&self.contract, event, reply, Some(&self.source)));
    }
}
