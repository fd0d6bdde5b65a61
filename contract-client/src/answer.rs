//! Answers one request, from a recording or from the model that it is for.

use std::sync::atomic::Ordering;

use contract_core::{Purpose, Reply, Request, Response, Setback};

use crate::call::Caller;
use crate::client::Client;
use crate::endpoint::{Endpoint, Route};
use crate::error::{Error, ErrorKind, Reach};
use crate::lane::Lane;
use crate::listener::Listener;
use crate::recording::{Entry, Recording};
use crate::wire::Answer;
use crate::{estimate, picture};

pub(crate) fn needs_runtime() -> Result<(), Error> {
    tokio::runtime::Handle::try_current().map(drop).map_err(|_| {
        Error::setup(
            "this call needs a Tokio runtime; without one, pass it to `contract_client::block_on`",
        )
    })
}

impl Client {
    pub(crate) fn endpoint(&self, request: &Request) -> &Endpoint {
        let consulted = match request.purpose() {
            Purpose::SecondOpinion => self.second.as_deref(),
            Purpose::Escalation => self.stronger.as_deref(),
            Purpose::Transcript => self.transcriber.as_deref(),
            _ => None,
        };
        consulted.or_else(|| self.endpoints().nth(request.fallback())).unwrap_or(&self.first)
    }

    pub(crate) async fn answer(
        &self,
        request: &Request,
        lane: Lane<'_>,
        listener: &mut impl Listener,
    ) -> Result<Response, Error> {
        needs_runtime()?;
        let endpoint = self.endpoint(request);
        // A program that drives the state machine itself has not asked for the lineup.
        endpoint.check(&self.first.budgets)?;
        picture::of(request).try_for_each(|it| picture::check(&endpoint.settings.name, it))?;
        let (input_tokens, halt) = (estimate::input_tokens(request), lane.halt);
        let caller =
            Caller { endpoint, shared_budgets: &self.first.budgets, halt, request, input_tokens };
        let paid_for = lane.checkpoint.and_then(|it| it.find(&endpoint.settings, request));
        let outcome = match (paid_for, &self.recording) {
            (Some(outcome), _) => outcome.map(|it| Answer { usage: caller.priced(it.usage), ..it }),
            (None, Some(recording)) if recording.replays() => {
                replay(recording, &caller, listener).await
            }
            (None, _) => self.ask(&caller, lane, listener).await,
        };
        let Answer { text, finish, usage, tokens, refusal, calls, echo } =
            outcome.map_err(|error| self.place(error, request))?;
        let mut response = Response::new(Reply::new(text).finish(finish).with_tokens(tokens))
            .usage(usage)
            .model(endpoint.settings.name.to_string())
            .calls(calls);
        if let Some(echo) = echo {
            response = response.reasoning(echo);
        }
        Ok(match refusal {
            Some(reason) => response.refused(reason),
            None => response,
        })
    }

    async fn ask(
        &self,
        caller: &Caller<'_>,
        lane: Lane<'_>,
        listener: &mut impl Listener,
    ) -> Result<Answer, Error> {
        let Caller { endpoint, request, .. } = *caller;
        let _slot = lane.slot().await?;
        let (route, outcome) = call(caller, listener).await?;
        let error = outcome.as_ref().err();
        if error.map(Error::setback) == Some(Setback::Withheld) {
            return outcome;
        }
        endpoint.note(error);
        let is_answer = !matches!(request.purpose(), Purpose::SecondOpinion | Purpose::Escalation);
        // The extraction also goes on without a second opinion, or a stronger model's values.
        let can_go_on = request.fallback() < self.fallbacks.len() || !is_answer;
        let goes_on = can_go_on && error.is_some_and(Error::is_outage);
        if let Some(error) = error.filter(|_| goes_on) {
            let model = endpoint.settings.name.to_string();
            tracing::warn!(target: "contract_client", model, kind = ?error.kind(), status = error.status(), "a model is out");
        }
        // Any other failure says nothing about the request, and would only spoil the file.
        let would_recur = error.is_none_or(|error| error.kind() == ErrorKind::ContextOverflow);
        let entry =
            || Entry::new(&endpoint.settings, request, &outcome, &route.credentials.secrets);
        if let Some(recording) = self.recording.as_ref().filter(|_| would_recur || goes_on) {
            recording.add(&entry(), goes_on && is_answer)?;
        }
        // A failed call is made again on a resume, since the user may have removed its cause.
        if let Some(checkpoint) = lane.checkpoint.filter(|_| error.is_none()) {
            checkpoint.add(&entry())?;
        }
        outcome
    }

    /// Says in an error of any call but the first model's whose it is, and whether a model before it can take other texts.
    fn place(&self, error: Error, request: &Request) -> Error {
        let name = &self.endpoint(request).settings.name;
        match request.purpose() {
            _ if matches!(error.reach, Reach::Withheld | Reach::Source) => return error,
            Purpose::Transcript if self.transcriber.is_some() => {
                return error.within(&format!("the transcriber {name}"));
            }
            Purpose::SecondOpinion => {
                return error.within(&format!("the second opinion of {name}"));
            }
            Purpose::Escalation => return error.within(&format!("the stronger model {name}")),
            _ if request.fallback() == 0 => return error,
            _ => {}
        }
        if self.endpoints().take(request.fallback()).all(Endpoint::is_quota_spent) {
            let first = &self.first.settings.name;
            return error
                .within(&format!("the quota of {first} is spent, and the fallback {name} failed"));
        }
        error.within(&format!("the fallback {name}")).reaching(Reach::Fallback)
    }
}

/// A gateway may serve through its chat API a model for which OpenAI itself needs Responses.
async fn call(
    caller: &Caller<'_>,
    listener: &mut impl Listener,
) -> Result<(Route, Result<Answer, Error>), Error> {
    let route = caller.endpoint.route(!caller.request.tools().is_empty())?;
    let outcome = caller.call(&route, listener).await;
    let is_unknown = outcome.as_ref().is_err_and(|error| matches!(error.status(), Some(404 | 405)));
    if !(is_unknown && route.address.is_wire_guessed) {
        return Ok((route, outcome));
    }
    let route = route.into_chat();
    let second = Box::pin(caller.call(&route, listener)).await;
    if second.is_ok() {
        caller.endpoint.lessons.lacks_responses_api.store(true, Ordering::Relaxed);
    }
    Ok((route, second))
}

/// Budgets and prices apply as they did, so that a test of them can replay too.
async fn replay(
    recording: &Recording,
    caller: &Caller<'_>,
    listener: &mut impl Listener,
) -> Result<Answer, Error> {
    let mut tab = caller.open_tab(caller.request.max_output_tokens().into()).await?;
    listener.begin();
    let found = recording.find(&caller.endpoint.settings, caller.request);
    let mut answer = found.inspect_err(|error| caller.endpoint.note(Some(error)))?;
    answer.usage = caller.priced(answer.usage);
    tab.reported = answer.usage;
    tab.charged = answer.usage;
    if listener.hear(&answer.text).is_break() {
        return Err(Error::stream_stopped());
    }
    Ok(answer)
}
