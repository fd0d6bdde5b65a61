//! What a model is asked.

use std::fmt;

use super::message::Message;
use super::offer::{Offer, ToolChoice};
use crate::outcome::Purpose;
use crate::shape::Shape;
use crate::tell::ToolDefinition;

/// One call to a model.
#[derive(Clone)]
pub struct Request {
    pub(crate) messages: Vec<Message>,
    pub(crate) max_output_tokens: u32,
    pub(crate) is_output_limit_chosen: bool,
    pub(crate) fallback: usize,
    pub(crate) purpose: Purpose,
    pub(crate) shape: Shape,
    pub(crate) offer: Offer,
}

impl Request {
    pub(super) fn choose_output_limit(&mut self, tokens: u32) {
        (self.max_output_tokens, self.is_output_limit_chosen) = (tokens, true);
    }

    /// The system message, the user message, and then each rejected reply with its feedback. In a
    /// conversation they are its history, after a system message if it has one.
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

    /// Which model of the [`Lineup`](crate::Lineup) it is for: 0 for the first, 1 for the next. Look at
    /// the [`purpose`](Self::purpose) first: if the lineup has a model of its own for that purpose, the
    /// request is for that model, whatever this number says.
    pub fn fallback(&self) -> usize {
        self.fallback
    }

    /// Why the model is asked, such as for the answer, a second opinion or a transcript.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Zero: extraction wants the likeliest reading. Leave it out for a model that refuses it.
    pub fn temperature(&self) -> f64 {
        0.0
    }

    /// What the reply must be, for [`Dialect::response_format`](crate::Dialect::response_format).
    /// In a conversation it is any text, which is `sensitive` if an argument of any tool is.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The tools to offer in the provider's own way. Only a model that
    /// [takes them](crate::Model::tool_lineup) gets any.
    pub fn tools(&self) -> &[ToolDefinition] {
        &self.offer.tools
    }

    /// Whether the model must call one of them. The reply is held to this in any case, so leave it
    /// out for a provider that refuses it.
    pub fn tool_choice(&self) -> &ToolChoice {
        &self.offer.choice
    }

    /// Whether one reply may hold several calls. The reply is held to this too.
    pub fn allows_parallel_calls(&self) -> bool {
        self.offer.allows_parallel_calls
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
