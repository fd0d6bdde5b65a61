//! The client as a [`Model`], so that the core's loop can drive it.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use contract_core::{
    Dialect, IntoResponse, Lineup, Model, Picture, Purpose, Request, Response, Setback, Shape,
};
use futures_util::future::BoxFuture;
use tracing::Instrument;

use crate::answer::needs_runtime;
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::error::{Cause, Error};
use crate::interrupt::Halt;
use crate::lane::Lane;
use crate::listener::Nobody;
use crate::picture;
use crate::recording::Recording;

/// One call that a [`Client`] makes when it is used as a [`Model`].
///
/// An async extraction awaits the call. A blocking extraction runs it in the same way as
/// [`block_on`](crate::block_on).
///
/// A model of your own that wraps a client must also forward [`Model::lineup`],
/// [`Model::tool_lineup`] and [`Model::check_picture`] to the client. A closure cannot do that.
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
        let call = async move {
            client.answer(&request, Lane::alone(&Halt::default()), &mut Nobody).await
        };
        Call(Box::pin(call.instrument(span)))
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        Ok(self.checked_lineup(shape)?)
    }

    fn tool_lineup(&self) -> Result<Option<Lineup>, Cause> {
        Ok(Some(self.checked_tool_lineup()?))
    }

    fn check_picture(&self, picture: &Picture, purpose: Purpose) -> Result<(), Cause> {
        Ok(self.takes(picture, purpose)?)
    }
}

impl Model for Client {
    type Output = Call;

    fn complete(&mut self, request: Request) -> Call {
        (&*self).complete(request)
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        <&Self>::lineup(&self, shape)
    }

    fn tool_lineup(&self) -> Result<Option<Lineup>, Cause> {
        <&Self>::tool_lineup(&self)
    }

    fn check_picture(&self, picture: &Picture, purpose: Purpose) -> Result<(), Cause> {
        <&Self>::check_picture(&self, picture, purpose)
    }
}

/// A client's lineup, with calls that a closure makes.
pub(crate) struct Driven<'a, F> {
    pub(crate) client: &'a Client,
    pub(crate) concurrency: usize,
    pub(crate) ask: F,
}

impl<O, F: FnMut(Request) -> O> Model for Driven<'_, F> {
    type Output = O;

    fn complete(&mut self, request: Request) -> O {
        (self.ask)(request)
    }

    fn lineup(&self, shape: &Shape) -> Result<Lineup, Cause> {
        needs_runtime()?;
        Ok(self.client.checked_lineup(shape)?.concurrency(self.concurrency))
    }

    fn check_picture(&self, picture: &Picture, purpose: Purpose) -> Result<(), Cause> {
        Ok(self.client.takes(picture, purpose)?)
    }
}

impl Client {
    fn checked_lineup(&self, shape: &Shape) -> Result<Lineup, Error> {
        self.lineup_by(|endpoint| endpoint.dialect(shape))
    }

    /// Whether each model that may be sent the picture takes it.
    fn takes(&self, picture: &Picture, purpose: Purpose) -> Result<(), Error> {
        let check = |endpoint: &Endpoint| picture::check(&endpoint.settings.name, picture);
        match (purpose, &self.transcriber) {
            (Purpose::Transcript, Some(transcriber)) => check(transcriber),
            _ => self.endpoints().chain(self.consulted()).try_for_each(check),
        }
    }

    pub(crate) fn checked_tool_lineup(&self) -> Result<Lineup, Error> {
        self.lineup_by(|endpoint| Ok(endpoint.settings.tool_dialect()))
    }

    /// Every fallback is checked too, so that a missing key does not first show in an outage.
    fn lineup_by(
        &self,
        dialect: impl Fn(&Endpoint) -> Result<Option<Dialect>, Error>,
    ) -> Result<Lineup, Error> {
        let reach = |endpoint: &Endpoint| {
            endpoint.check(&self.first.budgets)?;
            if self.recording.as_ref().is_some_and(Recording::replays) {
                return Ok(());
            }
            endpoint.route(false).map(drop)
        };
        let check = |endpoint: &Endpoint| {
            let dialect = dialect(endpoint)?;
            reach(endpoint).map(|()| dialect)
        };
        let check_as = |role: &str, endpoint: &Endpoint| {
            let named = |error: Error| error.within(&format!("{role} {}", endpoint.settings.name));
            check(endpoint).map_err(named)
        };
        let mut dialects = vec![check(&self.first)?];
        for fallback in &self.fallbacks {
            dialects.push(check_as("the fallback", fallback)?);
        }
        let mut lineup = Lineup::new(dialects)
            .concurrency(self.concurrency)
            .setbacks(|error| error.downcast_ref().map_or(Setback::Final, Error::setback));
        if let Some(second) = &self.second {
            lineup = lineup.second_opinion(check_as("the second opinion of", second)?);
        }
        if let Some(stronger) = &self.stronger {
            lineup = lineup.escalate(check_as("the stronger model", stronger)?);
        }
        if let Some(transcriber) = &self.transcriber {
            let named = |error: Error| {
                error.within(&format!("the transcriber {}", transcriber.settings.name))
            };
            reach(transcriber).map_err(named)?;
            lineup = lineup.transcriber();
        }
        Ok(match &self.recording {
            Some(recording) => lineup.today(recording.today()),
            None => lineup,
        })
    }
}
