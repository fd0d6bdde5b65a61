//! A request as every wire format sees it.

use contract_core::{Dialect, Message, Purpose, Request, Role};
use serde_json::Value;

use super::nicety::Nicety;
use crate::error::Error;
use crate::estimate;
use crate::provider::Provider;
use crate::settings::Settings;

/// How the reply is to come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Whole,
    Stream,
}

#[derive(Clone)]
pub(crate) struct Question<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) request: &'a Request,
    pub(crate) delivery: Delivery,
    /// The context that a server is told to hold, if it can be told.
    pub(crate) context_tokens: u32,
    pub(crate) refused: Vec<Nicety>,
}

/// What a provider is told to constrain the reply to.
pub(super) enum Format {
    Free,
    Json,
    /// With the members that ask for it, in the dialect's own API.
    Schema(Value),
}

impl Question<'_> {
    pub(super) fn provider(&self) -> Provider {
        self.settings.name.provider
    }

    pub(crate) fn is_in_conversation(&self) -> bool {
        self.request.purpose() == Purpose::Conversation
    }

    pub(super) fn is_streamed(&self) -> bool {
        self.delivery == Delivery::Stream
    }

    pub(super) fn allows(&self, nicety: Nicety) -> bool {
        !self.refused.contains(&nicety)
    }

    pub(super) fn system(&self) -> &str {
        let system = self.request.messages().iter().find(|message| message.role() == Role::System);
        system.map_or("", Message::content)
    }

    /// The messages after the system's.
    pub(super) fn turns(&self) -> impl Iterator<Item = &Message> {
        self.request.messages().iter().filter(|message| message.role() != Role::System)
    }

    pub(super) fn temperature(&self) -> Option<f64> {
        let extra = &self.settings.extra;
        let effort = extra.get("reasoning_effort").or_else(|| extra["reasoning"].get("effort"));
        let is_taken = self.settings.name.takes_temperature()
            && effort.is_none_or(|effort| effort == "none" || effort.is_null());
        (is_taken && self.allows(Nicety::Temperature)).then(|| self.request.temperature())
    }

    pub(super) fn wants_log_probabilities(&self) -> bool {
        let are_given = match self.provider() {
            Provider::Ollama | Provider::LlamaCpp | Provider::Vllm => true,
            Provider::OpenAi | Provider::Azure => !self.settings.name.reasons_as_openai(),
            _ => false,
        };
        // Servers give none for the arguments of a call, and llama.cpp refuses them beside tools.
        self.settings.log_probabilities.unwrap_or(are_given)
            && asks_for_json(self.request)
            && self.allows(Nicety::LogProbabilities)
    }

    /// Whether to mark the system message, which is the same in every request, for the cache.
    pub(super) fn marks_cache(&self, is_needed: bool) -> bool {
        self.settings.prompt_caching.unwrap_or(is_needed) && self.allows(Nicety::CacheMarks)
    }

    /// OpenAI caches no prefix below 1,024 tokens, and the mark changes the form of the message.
    pub(super) fn has_long_system(&self) -> bool {
        estimate::tokens(self.system()) >= 1024
    }

    /// Whether to ask in OpenAI's way. The breakpoint then stands alone, since the one that OpenAI
    /// would add writes each source to the cache, which costs more than plain input. A conversation's
    /// history is read again, so there that one is wanted.
    pub(super) fn sets_cache_breakpoint(&self) -> bool {
        let is_known = self.settings.name.has_cache_breakpoints();
        let is_openai = matches!(self.provider(), Provider::OpenAi | Provider::Azure);
        // A deployment's name need not say which model it is.
        let may_have_them = is_known || self.provider() == Provider::Azure;
        may_have_them
            && asks_for_json(self.request)
            && self.marks_cache(is_known && is_openai && self.has_long_system())
    }

    pub(super) fn format(&self) -> Result<Format, Error> {
        if !asks_for_json(self.request) {
            return Ok(Format::Free);
        }
        let dialect = match self.settings.dialect()? {
            None => return Ok(Format::Free),
            Some(Dialect::JsonMode) => return Ok(Format::Json),
            Some(dialect) => dialect,
        };
        let mut members =
            dialect.response_format(self.request.shape()).map_err(Error::inexpressible)?;
        if self.provider() == Provider::Compatible {
            remove_patterns(&mut members);
        }
        Ok(Format::Schema(members))
    }
}

/// Whether the reply is JSON of the contract, and not words or a transcript.
pub(crate) fn asks_for_json(request: &Request) -> bool {
    !matches!(request.purpose(), Purpose::Conversation | Purpose::Transcript)
}

/// Servers disagree most on patterns. The prompt still shows them, and the guard enforces them.
pub(super) fn remove_patterns(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(remove_patterns),
        Value::Object(members) => {
            members.retain(|key, value| !(key == "pattern" && value.is_string()));
            members.values_mut().for_each(remove_patterns);
        }
        _ => {}
    }
}
