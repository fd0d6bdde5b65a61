//! What a model sent back.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Why the model stopped writing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finish {
    /// Nobody knows. The reply counts only if its answer is visibly whole.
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

/// A model's raw text, and why it ended. Any string converts into one, with an unknown finish.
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
}

impl<'a> Reply<'a> {
    /// A reply whose finish is unknown.
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), finish: Finish::Unknown }
    }

    /// Says why the model stopped, as its provider reported it.
    #[must_use]
    pub fn finish(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    /// The text as it was received.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the model stopped.
    pub fn finish_reason(&self) -> Finish {
        self.finish
    }

    /// The same reply, no longer borrowing its text.
    pub fn into_owned(self) -> Reply<'static> {
        Reply::new(self.text.into_owned()).finish(self.finish)
    }
}

/// Leaves the text out, since it may hold `sensitive` values.
impl fmt::Debug for Reply<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Reply");
        fields.field("bytes", &self.text.len()).field("finish", &self.finish).finish()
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
        Self::new(reply.text()).finish(reply.finish)
    }
}
