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

    /// The messages to send.
    ///
    /// In an extraction, these are the system message, the user message, and then each rejected
    /// reply with its feedback. In a conversation, they are the system message, if there is one,
    /// and then the history.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The most tokens that the reply may have.
    ///
    /// The limit grows after a reply that was cut off.
    pub fn max_output_tokens(&self) -> u32 {
        self.max_output_tokens
    }

    /// Whether the limit on output was chosen, and is not just the default.
    ///
    /// A limit is chosen if you set it with
    /// [`Extractor::output_tokens`](crate::Extractor::output_tokens), or if it was raised after a
    /// reply that was cut off. Otherwise you need not send the limit to a provider that advises
    /// against limits.
    pub fn is_output_limit_chosen(&self) -> bool {
        self.is_output_limit_chosen
    }

    /// Which model of the [`Lineup`](crate::Lineup) the request is for: 0 for the first, 1 for the
    /// next, and so on.
    ///
    /// Look at the [`purpose`](Self::purpose) first. If the lineup has a separate model for that
    /// purpose, the request is for that model, whatever this number says.
    pub fn fallback(&self) -> usize {
        self.fallback
    }

    /// Why the model is asked, such as for the answer, a second opinion or a transcript.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The sampling temperature, which is zero because an extraction wants the likeliest reading.
    ///
    /// Leave the temperature out for a model that refuses it.
    pub fn temperature(&self) -> f64 {
        0.0
    }

    /// The contract that the reply must fit, to pass to
    /// [`Dialect::response_format`](crate::Dialect::response_format).
    ///
    /// In a conversation, this contract allows any text. It is then `sensitive` if any tool has a
    /// `sensitive` argument.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The tools to offer through the provider's tool API.
    ///
    /// Only a model that [takes tools](crate::Model::tool_lineup) gets any.
    pub fn tools(&self) -> &[ToolDefinition] {
        &self.offer.tools
    }

    /// Whether the model must call one of the tools.
    ///
    /// The library enforces this choice on the reply in any case, so leave it out for a provider
    /// that refuses it.
    pub fn tool_choice(&self) -> &ToolChoice {
        &self.offer.choice
    }

    /// Whether one reply may hold several tool calls.
    ///
    /// The library enforces this setting on the reply in any case.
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
