//! The one thing that a client must provide.

use std::error::Error;
use std::fmt;

use super::{Lineup, Request, ToolCall};
use crate::ground::Picture;
use crate::outcome::{Finish, Purpose, Reply, Usage};
use crate::shape::Shape;

pub(crate) type Cause = Box<dyn Error + Send + Sync>;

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

    /// Says, before a turn of a conversation, that this model takes tools. Each dialect of the lineup
    /// is that of a model's tool definitions, and [`JsonMode`](crate::Dialect::JsonMode) gives plain
    /// schemas. Such a model must send [`Request::tools`] and all that a [`Message`](crate::Message)
    /// holds, and answer [with the calls](Response::calls). A model with no dialect gets tools
    /// and results as text.
    ///
    /// The default is `None`: the model is then handed no tools, and a turn that has any fails, unless
    /// its toolbox is [in the prompt](crate::Toolbox::in_prompt).
    ///
    /// # Errors
    /// The model is set up wrongly. Nothing is then sent.
    fn tool_lineup(&self) -> Result<Option<Lineup>, Box<dyn Error + Send + Sync>> {
        Ok(None)
    }

    /// Says, before an extraction, that this model takes `picture` in a request of that purpose. Such
    /// a model must send [`Message::pictures`](crate::Message::pictures). By default it takes none, so
    /// no model is handed a picture that it would drop.
    ///
    /// # Errors
    /// The model does not take it. Nothing is then sent.
    #[expect(unused_variables, reason = "the names document the parameters")]
    fn check_picture(
        &self,
        picture: &Picture,
        purpose: Purpose,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        Err("this model takes no pictures; give it a transcript with `SourcePage::from_transcript`, or \
            implement `Model::check_picture`"
            .into())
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
    pub(crate) reply: Reply<'static>,
    pub(crate) usage: Usage,
    pub(crate) model: Option<String>,
    pub(crate) refusal: Option<String>,
    pub(crate) calls: Vec<ToolCall>,
    pub(crate) reasoning: Option<Hidden>,
}

/// Text that `Debug` leaves out.
#[derive(Clone)]
pub(crate) struct Hidden(pub(crate) String);

impl fmt::Debug for Hidden {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes", self.0.len())
    }
}

impl Response {
    /// A response whose usage is not known.
    pub fn new<'a>(reply: impl Into<Reply<'a>>) -> Self {
        Self {
            reply: reply.into().into_owned(),
            usage: Usage::default(),
            model: None,
            refusal: None,
            calls: Vec::new(),
            reasoning: None,
        }
    }

    /// Says why the model or its provider declined. The failure shows `reason`, so keep secrets out.
    #[must_use]
    pub fn refused(self, reason: impl Into<String>) -> Self {
        Self { reply: self.reply.finish(Finish::Refusal), refusal: Some(reason.into()), ..self }
    }

    /// Adds the tool calls that the provider gave. If the reply [ran into its limit](Finish::Length),
    /// the last one counts as cut off.
    #[must_use]
    pub fn calls(self, calls: impl IntoIterator<Item = ToolCall>) -> Self {
        Self { calls: calls.into_iter().collect(), ..self }
    }

    /// Adds what the provider wants back with this reply, such as signed reasoning, in any form of
    /// your own. A conversation stores it, and returns it as [`Message::reasoning`](crate::Message::reasoning).
    #[must_use]
    pub fn reasoning(self, reasoning: impl Into<String>) -> Self {
        Self { reasoning: Some(Hidden(reasoning.into())), ..self }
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

/// What a [`Model`] may answer with: text, a [`Reply`], a [`ToolCall`], a [`Response`], or a `Result`
/// of one.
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

/// A reply that is this one call.
impl IntoResponse for ToolCall {
    fn into_response(self) -> Result<Response, Cause> {
        Ok(Response::new(Reply::new("").finish(Finish::Stop)).calls([self]))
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
