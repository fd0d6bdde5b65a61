//! The client as a [`Model`], so that the core's loop can drive it.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use contract_core::{IntoResponse, Lineup, Model, Reply, Request, Response, Shape};
use futures_util::future::BoxFuture;

use crate::call::{Caller, Listener};
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::error::{Cause, Error, ErrorKind};
use crate::interrupt::Halt;
use crate::recording::Recording;
use crate::wire::Answer;

/// One call of a [`Client`] that serves as a [`Model`]. An async extraction awaits it, and a
/// blocking one runs it as [`block_on`](crate::block_on) does.
#[must_use = "nothing is sent until it is awaited"]
pub struct Call(BoxFuture<'static, Result<Response, Error>>);

impl Future for Call {
    type Output = Result<Response, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.as_mut().poll(context)
    }
}

impl IntoResponse for Call {
    fn into_response(self) -> Result<Response, Cause> {
        Ok(contract_io::runtime::block_on(self)?)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Call").finish_non_exhaustive()
    }
}

impl Model for &Client {
    type Output = Call;

    fn complete(&mut self, request: Request) -> Call {
        // A blocking extraction runs the call after it has left its span.
        let (client, span) = (self.clone(), tracing::Span::current());
        let call = async move { client.answer(&request, &Halt::default(), &mut ()).await };
        Call(if span.is_disabled() {
            Box::pin(call)
        } else {
            Box::pin(tracing::Instrument::instrument(call, span))
        })
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        Ok(self.checked_lineup(shape)?)
    }
}

impl Model for Client {
    type Output = Call;

    fn complete(&mut self, request: Request) -> Call {
        (&*self).complete(request)
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        Ok(self.checked_lineup(shape)?)
    }
}

/// A client's lineup, with calls that a closure makes.
pub(crate) struct Driven<'a, F>(pub(crate) &'a Client, pub(crate) F);

impl<O, F: FnMut(Request) -> O> Model for Driven<'_, F> {
    type Output = O;

    fn complete(&mut self, request: Request) -> O {
        (self.1)(request)
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        needs_runtime()?;
        Ok(self.0.checked_lineup(shape)?)
    }
}

fn needs_runtime() -> Result<(), Error> {
    tokio::runtime::Handle::try_current().map(drop).map_err(|_| {
        Error::setup(
            "this call needs a Tokio runtime; without one, pass it to `contract_client::block_on`",
        )
    })
}

impl Client {
    /// Every fallback is checked too, so that a missing key does not first show in an outage.
    fn checked_lineup(&self, shape: &Shape) -> Result<Lineup, Error> {
        let check = |endpoint: &Endpoint| {
            endpoint.check(&self.first.budgets)?;
            let dialect = endpoint.dialect(shape)?;
            if !self.recording.as_ref().is_some_and(Recording::replays) {
                endpoint.route()?;
            }
            Ok(dialect)
        };
        let mut dialects = vec![check(&self.first)?];
        for fallback in &self.fallbacks {
            let named =
                |error: Error| error.within(&format!("the fallback {}", fallback.settings.name));
            dialects.push(check(fallback).map_err(named)?);
        }
        let lineup = Lineup::new(dialects).outages(|error| {
            error.downcast_ref().is_some_and(|error: &Error| error.kind().is_outage())
        });
        Ok(match &self.recording {
            Some(recording) => lineup.today(recording.today()),
            None => lineup,
        })
    }

    pub(crate) fn endpoint(&self, request: &Request) -> &Endpoint {
        let fallback = request.fallback().checked_sub(1);
        fallback.and_then(|index| self.fallbacks.get(index)).unwrap_or(&self.first)
    }

    /// Answers from the recording or from the model.
    pub(crate) async fn answer(
        &self,
        request: &Request,
        halt: &Halt,
        listener: &mut impl Listener,
    ) -> Result<Response, Error> {
        needs_runtime()?;
        let endpoint = self.endpoint(request);
        // A program that drives the state machine itself has not asked for the lineup.
        endpoint.check(&self.first.budgets)?;
        let caller = Caller { endpoint, shared_budgets: &self.first.budgets, halt, request };
        let answer = match &self.recording {
            Some(recording) if recording.replays() => replay(recording, &caller, listener).await?,
            recording => {
                let route = endpoint.route()?;
                let outcome = caller.call(&route, listener).await;
                let has_fallback = request.fallback() < self.fallbacks.len();
                // Any other failure says nothing about the request, and would only spoil the file.
                let is_part_of_run = outcome.as_ref().err().is_none_or(|error| {
                    let kind = error.kind();
                    halt.cause().is_none()
                        && (kind == ErrorKind::ContextOverflow
                            || (has_fallback && kind.is_outage()))
                });
                if let Some(recording) = recording.as_ref().filter(|_| is_part_of_run) {
                    recording.add(
                        &endpoint.settings,
                        request,
                        &outcome,
                        &route.credentials.secrets,
                    )?;
                }
                outcome?
            }
        };
        Ok(response(answer).model(endpoint.settings.name.to_string()))
    }
}

/// Budgets and prices apply as they did, so that a test of them can replay too.
async fn replay(
    recording: &Recording,
    caller: &Caller<'_>,
    listener: &mut impl Listener,
) -> Result<Answer, Error> {
    let mut tab = caller.open_tab().await?;
    listener.begin();
    let mut answer = recording.find(&caller.endpoint.settings, caller.request)?;
    answer.usage = caller.priced(answer.usage);
    (tab.reported, tab.charged) = (answer.usage, answer.usage);
    if listener.hear(&answer.text).is_break() {
        return Err(Error::stream_stopped());
    }
    Ok(answer)
}

fn response(answer: Answer) -> Response {
    let Answer { text, finish, usage, tokens, refusal } = answer;
    let reply = || Response::new(Reply::new(text).finish(finish).with_tokens(tokens));
    refusal.map_or_else(reply, Response::refused).usage(usage)
}
