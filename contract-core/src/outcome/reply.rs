//! What a model sent back.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Why the model stopped writing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finish {
    /// The reason is not known. The reply is accepted only if its answer is visibly complete.
    #[default]
    Unknown,
    /// The model stopped by itself.
    Stop,
    /// The output ran into a token limit.
    Length,
    /// The model declined, or the provider's filter stopped it. The text is never read.
    Refusal,
}

/// Whether a serialized outcome has the reply's text, which may hold `sensitive` values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Raw {
    LeftOut,
    Written,
}

/// One token of a reply, and how likely the model found it.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    span: Range<usize>,
    /// The bits of a float, so that a reply stays `Eq`.
    log_probability: u64,
}

impl Token {
    /// Creates a token that covers these bytes of the reply's text.
    pub fn new(span: Range<usize>, log_probability: f64) -> Self {
        Self { span, log_probability: log_probability.to_bits() }
    }

    /// The token's bytes in the reply's text.
    ///
    /// If several tokens share a character, each token covers the whole character.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The natural logarithm of the token's probability, so 0 means certain.
    pub fn log_probability(&self) -> f64 {
        f64::from_bits(self.log_probability)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Token");
        fields.field("span", &self.span).field("log_probability", &self.log_probability()).finish()
    }
}

/// A model's raw text, and why the model stopped writing.
///
/// Any string converts into a reply with [`Finish::Unknown`].
///
/// ```
/// use contract_core::{Finish, Reply};
///
/// let reply = Reply::new(r#"{"title": "Cut o"#).finish(Finish::Length);
/// assert_eq!(reply.finish_reason(), Finish::Length);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Reply<'a> {
    text: Cow<'a, str>,
    finish: Finish,
    tokens: Option<Arc<[Token]>>,
}

impl<'a> Reply<'a> {
    /// Creates a reply with [`Finish::Unknown`].
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), finish: Finish::Unknown, tokens: None }
    }

    /// Sets why the model stopped, as its provider reported it.
    #[must_use]
    pub fn finish(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    /// Adds the log-probabilities that the provider returned.
    ///
    /// Each span is widened to whole characters, and a token that lies outside the text is left
    /// out.
    #[must_use]
    pub fn with_tokens(self, tokens: impl IntoIterator<Item = Token>) -> Self {
        let text = self.text();
        let inside = tokens
            .into_iter()
            .filter(|token| !token.span.is_empty() && token.span.end <= text.len());
        let widened = inside.map(|token| Token {
            span: text.floor_char_boundary(token.span.start)
                ..text.ceil_char_boundary(token.span.end),
            ..token
        });
        let tokens = Some(widened.collect::<Arc<[_]>>()).filter(|tokens| !tokens.is_empty());
        Self { tokens, ..self }
    }

    /// The reply's tokens in order.
    ///
    /// The list is empty if the reply came without log-probabilities.
    pub fn tokens(&self) -> &[Token] {
        self.tokens.as_deref().unwrap_or_default()
    }

    /// The text as it was received.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the model stopped.
    pub fn finish_reason(&self) -> Finish {
        self.finish
    }

    /// Converts the reply into a reply that owns its text.
    pub fn into_owned(self) -> Reply<'static> {
        Reply { text: self.text.into_owned().into(), finish: self.finish, tokens: self.tokens }
    }
}

/// Leaves the text out, since it may hold `sensitive` values.
impl fmt::Debug for Reply<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Reply");
        fields
            .field("bytes", &self.text.len())
            .field("finish", &self.finish)
            .finish_non_exhaustive()
    }
}

impl<'a> From<&'a str> for Reply<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl<'a> From<&'a &str> for Reply<'a> {
    fn from(text: &'a &str) -> Self {
        Self::new(*text)
    }
}

impl<'a> From<&'a String> for Reply<'a> {
    fn from(text: &'a String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Reply<'_> {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl<'a> From<Cow<'a, str>> for Reply<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        Self::new(text)
    }
}

impl<'a> From<&'a Reply<'_>> for Reply<'a> {
    fn from(reply: &'a Reply<'_>) -> Self {
        Self { text: reply.text().into(), finish: reply.finish, tokens: reply.tokens.clone() }
    }
}
