//! What a model is asked.

use std::fmt;

use serde::Serialize;

use crate::outcome::Purpose;
use crate::shape::Shape;
use crate::text::named_enum;

named_enum! {
    /// Who a [`Message`] is from. The names are those of chat APIs.
    pub enum Role {
        /// The rules of the format.
        System = "system",
        /// The task and source, or feedback.
        User = "user",
        /// An earlier reply.
        Assistant = "assistant",
    }
}

/// One turn. It serializes as `{"role": .., "content": ..}`, and its `Debug` leaves the text out.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Message {
    role: Role,
    content: String,
}

impl Message {
    pub(super) fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }

    /// Who it is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its text.
    pub fn content(&self) -> &str {
        &self.content
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Message")
            .field("role", &self.role)
            .field("bytes", &self.content.len())
            .finish()
    }
}

/// One call to a model.
#[derive(Clone)]
pub struct Request {
    pub(super) messages: Vec<Message>,
    pub(super) max_output_tokens: u32,
    pub(super) is_output_limit_chosen: bool,
    pub(super) fallback: usize,
    pub(super) purpose: Purpose,
    pub(super) shape: Shape,
}

impl Request {
    /// The system message, the user message, and then each rejected reply with its feedback.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// How long the reply may be. It grows after a reply that was cut off.
    pub fn max_output_tokens(&self) -> u32 {
        self.max_output_tokens
    }

    /// Whether the output limit was chosen: with
    /// [`Extractor::output_tokens`](crate::Extractor::output_tokens), or after a reply that was cut
    /// off. If not, a provider that advises against a limit need not get one.
    pub fn is_output_limit_chosen(&self) -> bool {
        self.is_output_limit_chosen
    }

    /// Which model of the [`Lineup`](crate::Lineup) it is for: 0 for the first, 1 for the next.
    pub fn fallback(&self) -> usize {
        self.fallback
    }

    /// Whether it asks for the answer, for a second opinion or for the doubted fields.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Zero: extraction wants the likeliest reading. Leave it out for a model that refuses it.
    pub fn temperature(&self) -> f64 {
        0.0
    }

    /// What the reply must be, for [`Dialect::response_format`](crate::Dialect::response_format).
    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Request")
            .field("messages", &self.messages)
            .field("max_output_tokens", &self.max_output_tokens)
            .finish_non_exhaustive()
    }
}
