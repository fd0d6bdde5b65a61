//! The one thing that a client must provide.

use std::error::Error;

use super::{Lineup, Request};
use crate::outcome::{Finish, Reply, Usage};
use crate::shape::Shape;

pub(super) type Cause = Box<dyn Error + Send + Sync>;

/// Anything that answers a [`Request`]. A closure is one: `|request: Request| ..` for
/// [`Extractor::extract`](crate::Extractor::extract), and `|request: Request| async move { .. }` for
/// [`extract_async`](crate::Extractor::extract_async).
pub trait Model {
    /// An [`IntoResponse`], or a future of one.
    type Output;

    /// Makes one call.
    fn complete(&mut self, request: Request) -> Self::Output;

    /// Says, before an extraction of `shape`, in which dialect this model takes it, and which
    /// others to fall back on. By default it takes the guard as it is, and has no fallback.
    /// A model that wraps another must pass this call on, or the other loses its dialect and fallbacks.
    ///
    /// # Errors
    /// The model cannot be asked for this shape, or is set up wrongly. Nothing is then sent.
    #[expect(unused_variables, reason = "the name documents the parameter")]
    fn lineup(&self, shape: &Shape) -> Result<Lineup, Box<dyn Error + Send + Sync>> {
        Ok(Lineup::default())
    }
}

impl<O, F: FnMut(Request) -> O> Model for F {
    type Output = O;

    fn complete(&mut self, request: Request) -> O {
        self(request)
    }
}

/// A model's reply, and what it cost.
#[derive(Debug, Clone)]
pub struct Response {
    pub(super) reply: Reply<'static>,
    pub(super) usage: Usage,
    pub(super) model: Option<String>,
    pub(super) refusal: Option<String>,
}

impl Response {
    /// A response whose usage is not known.
    pub fn new<'a>(reply: impl Into<Reply<'a>>) -> Self {
        Self {
            reply: reply.into().into_owned(),
            usage: Usage::default(),
            model: None,
            refusal: None,
        }
    }

    /// Says why the model or its provider declined. The failure shows `reason`, so keep secrets out.
    #[must_use]
    pub fn refused(self, reason: impl Into<String>) -> Self {
        Self { reply: self.reply.finish(Finish::Refusal), refusal: Some(reason.into()), ..self }
    }

    /// Says which model answered.
    #[must_use]
    pub fn model(self, name: impl Into<String>) -> Self {
        Self { model: Some(name.into()), ..self }
    }

    /// Says what the call cost.
    #[must_use]
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }
}

/// What a [`Model`] may answer with: text, a [`Reply`], a [`Response`], or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "a model cannot answer with `{Self}`",
    note = "return a `String`, `Reply` or `Response`, or a \
        `Result` of one; for a future, call `extract_async`"
)]
pub trait IntoResponse {
    /// The response.
    ///
    /// # Errors
    /// The model could not be reached.
    fn into_response(self) -> Result<Response, Box<dyn Error + Send + Sync>>;
}

impl IntoResponse for Response {
    fn into_response(self) -> Result<Response, Cause> {
        Ok(self)
    }
}

macro_rules! replies {
    ($($type:ty),*) => {$(
        impl IntoResponse for $type {
            fn into_response(self) -> Result<Response, Cause> {
                Ok(Response::new(self))
            }
        }
    )*};
}

replies!(String, &str, Reply<'_>);

impl<R: IntoResponse, E: Into<Cause>> IntoResponse for Result<R, E> {
    fn into_response(self) -> Result<Response, Cause> {
        self.map_err(Into::into)?.into_response()
    }
}
