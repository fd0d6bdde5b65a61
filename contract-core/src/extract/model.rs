//! The one thing that a client must provide.

use std::error::Error;
use std::fmt;

use super::{Lineup, Request, ToolCall};
use crate::ground::Picture;
use crate::outcome::{Finish, Purpose, Reply, Usage};
use crate::shape::Shape;

pub(crate) type Cause = Box<dyn Error + Send + Sync>;

/// Anything that answers a [`Request`].
///
/// A closure is a model. Use `|request: Request| ..` with
/// [`Extractor::extract`](crate::Extractor::extract), and `|request: Request| async move { .. }`
/// with [`extract_async`](crate::Extractor::extract_async).
pub trait Model {
    /// A type that implements [`IntoResponse`], or a future that resolves to such a type.
    type Output;

    /// Makes one call.
    fn complete(&mut self, request: Request) -> Self::Output;

    /// Returns the dialect in which this model takes `shape`, and the models to fall back on.
    ///
    /// The extractor calls this method before each extraction. By default the guard is used as it
    /// is, and there is no fallback. A model that wraps another model must forward this call, or
    /// the inner model loses its dialect and fallbacks.
    ///
    /// # Errors
    /// The model cannot be asked for this shape, or is set up wrongly. Nothing is then sent.
    #[expect(unused_variables, reason = "the name documents the parameter")]
    fn lineup(&self, shape: &Shape) -> Result<Lineup, Box<dyn Error + Send + Sync>> {
        Ok(Lineup::default())
    }

    /// Declares that this model takes tools, and in which dialects.
    ///
    /// This method is called before each turn of a conversation. The lineup has one dialect for
    /// each model, which sets the form of that model's tool definitions.
    /// [`JsonMode`](crate::Dialect::JsonMode) produces plain schemas. A model with no dialect gets
    /// tools and results as text.
    ///
    /// A model that takes tools must send [`Request::tools`] and everything that a
    /// [`Message`](crate::Message) holds. It must return the provider's tool calls with
    /// [`Response::calls`].
    ///
    /// The default is `None`, and the model is then handed no tools. A turn that has tools fails,
    /// unless its toolbox is [in the prompt](crate::Toolbox::in_prompt).
    ///
    /// # Errors
    /// The model is set up wrongly. Nothing is then sent.
    fn tool_lineup(&self) -> Result<Option<Lineup>, Box<dyn Error + Send + Sync>> {
        Ok(None)
    }

    /// Checks that this model accepts `picture` in a request with this purpose.
    ///
    /// The extractor calls this method before an extraction. A model that accepts pictures must
    /// send [`Message::pictures`](crate::Message::pictures). By default every picture is refused,
    /// so that no model is handed a picture that it would drop.
    ///
    /// # Errors
    /// The model does not accept the picture. Nothing is then sent.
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
    /// Creates a response whose usage is not known.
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

    /// Marks the response as a refusal by the model or its provider.
    ///
    /// The failure shows `reason`, so keep secrets out of it.
    #[must_use]
    pub fn refused(self, reason: impl Into<String>) -> Self {
        Self { reply: self.reply.finish(Finish::Refusal), refusal: Some(reason.into()), ..self }
    }

    /// Adds the tool calls that the provider returned.
    ///
    /// If the reply [ran into its limit](Finish::Length), the last call counts as cut off.
    #[must_use]
    pub fn calls(self, calls: impl IntoIterator<Item = ToolCall>) -> Self {
        Self { calls: calls.into_iter().collect(), ..self }
    }

    /// Adds data that the provider wants back with this reply, such as signed reasoning.
    ///
    /// You choose the data's format. A conversation stores the data, and returns it as
    /// [`Message::reasoning`](crate::Message::reasoning).
    #[must_use]
    pub fn reasoning(self, reasoning: impl Into<String>) -> Self {
        Self { reasoning: Some(Hidden(reasoning.into())), ..self }
    }

    /// Sets the name of the model that answered.
    #[must_use]
    pub fn model(self, name: impl Into<String>) -> Self {
        Self { model: Some(name.into()), ..self }
    }

    /// Sets what the call cost.
    #[must_use]
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }
}

/// What a [`Model`] may return: text, a [`Reply`], a [`ToolCall`], a [`Response`], or any of these
/// in a `Result`.
#[diagnostic::on_unimplemented(
    message = "a model cannot answer with `{Self}`",
    note = "return a `String`, `Reply` or `Response`, or a \
        `Result` of one; for a future, call `extract_async`"
)]
pub trait IntoResponse {
    /// Converts the value into a response.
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

/// Makes a reply that holds only this call.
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
