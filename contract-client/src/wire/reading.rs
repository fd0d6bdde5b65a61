//! What has arrived of a reply, in any wire format.

use contract_core::{Finish, Token, ToolCall, Usage};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::calls::Items;
use super::items;
use super::tokens::{self, Listed};
use crate::error::{Error, ErrorKind, SHORTEN};

/// What a provider's finish reason means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Finished(Finish),
    /// The provider gave up on the reply, which is no fault of the model and must not be used.
    BrokenOff,
    /// The provider gives no real reason. Unless the reply is whole, it was broken off.
    Unexplained,
    /// The model wrote a call that its provider could not read, or must not pass on.
    BadCall,
    ContextFull,
    AccountBlocked,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct Reading {
    pub(crate) text: String,
    pub(crate) usage: Usage,
    pub(crate) id: Option<String>,
    /// The model as the provider names it.
    pub(crate) model: Option<String>,
    /// The finish reason in the provider's own word.
    pub(crate) reason: Option<String>,
    /// Why the model declined, in its own words or its provider's. They may quote the source.
    pub(crate) objection: Option<String>,
    /// Whether the last frame of a stream has come.
    pub(crate) is_complete: bool,
    /// Whether anything was in the provider's format.
    pub(super) is_recognized: bool,
    pub(super) is_refused: bool,
    /// The place of an output item whose text is no part of the answer.
    pub(super) commentary: Option<u64>,
    /// Whether it is a conversation's, so that its calls and its reasoning are wanted.
    pub(super) is_in_conversation: bool,
    pub(super) items: Items,
    ending: Option<Ending>,
    tokens: Vec<Listed>,
}

/// A reply, and what it cost.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) finish: Finish,
    pub(crate) usage: Usage,
    pub(crate) tokens: Vec<Token>,
    /// Why a filter declined, in words that are safe to show.
    pub(crate) refusal: Option<String>,
    pub(crate) calls: Vec<ToolCall>,
    /// What must go back with it.
    pub(crate) echo: Option<String>,
}

impl Answer {
    pub(crate) fn refused(reason: String, usage: Usage) -> Self {
        Self { finish: Finish::Refusal, usage, refusal: Some(reason), ..Self::default() }
    }
}

impl Reading {
    pub(crate) fn new(is_in_conversation: bool) -> Self {
        Self { is_in_conversation, ..Self::default() }
    }

    /// For a server that says that all went well, though its last call ran into the limit.
    pub(super) fn mark_cut(&mut self) {
        if self.ending == Some(Ending::Finished(Finish::Stop)) {
            self.ending = Some(Ending::Finished(Finish::Length));
        }
    }

    pub(super) fn push(&mut self, text: &Value) {
        self.text.push_str(text.as_str().unwrap_or_default());
    }

    pub(super) fn object(&mut self, words: &Value) {
        if let Some(words) = words.as_str() {
            self.objection.get_or_insert_default().push_str(words);
        }
    }

    pub(super) fn list_tokens(&mut self, entries: &Value, score: &str) {
        self.tokens.extend(items(entries).map(|entry| Listed::new(entry, score)));
    }

    pub(super) fn forget_tokens(&mut self) {
        self.tokens.clear();
    }

    pub(super) fn identify(&mut self, id: &Value, model: &Value) {
        for (known, given) in [(&mut self.id, id), (&mut self.model, model)] {
            if known.is_none() {
                *known = given.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
            }
        }
    }

    /// `meaning` gets the reason in lower case.
    pub(super) fn end(&mut self, reason: &Value, meaning: impl FnOnce(&str) -> Ending) {
        if let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) {
            self.ending = Some(meaning(&reason.to_ascii_lowercase()));
            self.reason = Some(reason.to_owned());
        }
    }

    /// Counts are cumulative, and a later frame may leave some out.
    pub(super) fn count(&mut self, usage: Usage) {
        let most = |count: fn(Usage) -> u64| count(self.usage).max(count(usage));
        self.usage = Usage::new(most(Usage::input_tokens), most(Usage::output_tokens))
            .with_cache(most(Usage::cached_tokens), most(Usage::cache_write_tokens))
            .with_reasoning_tokens(most(Usage::reasoning_tokens));
    }

    pub(crate) fn calls(&self) -> Vec<ToolCall> {
        self.items.calls()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether the provider has said all that matters of the reply.
    pub(crate) fn is_settled(&self) -> bool {
        self.has_ended() || self.is_refused
    }

    pub(crate) fn answer(&self) -> Result<Answer, Error> {
        let failed = |kind, message: &str| Err(Error::new(kind, message));
        let is_whole = || serde_json::from_str::<IgnoredAny>(&self.text).is_ok();
        let finish = match self.ending {
            _ if !self.is_recognized => {
                let message =
                    "the server's answer holds no reply; check the provider and the base URL";
                return failed(ErrorKind::Protocol, message);
            }
            _ if self.is_refused => Finish::Refusal,
            None => Finish::Unknown,
            Some(Ending::Finished(finish)) => finish,
            Some(Ending::Unexplained) if is_whole() => Finish::Unknown,
            Some(Ending::ContextFull) if is_whole() => Finish::Length,
            // The turn asks for an empty reply again, and tells the model why.
            Some(Ending::BadCall) if self.is_in_conversation => {
                return Ok(Answer { finish: Finish::Stop, usage: self.usage, ..Answer::default() });
            }
            // Only a reason that we know gets here, so it is safe to show.
            Some(Ending::BrokenOff | Ending::Unexplained | Ending::BadCall) => {
                let reason = self.reason.as_deref().unwrap_or_default().to_ascii_lowercase();
                let message =
                    format!("the provider broke off the reply ({reason}); try again later");
                return failed(ErrorKind::Server, &message);
            }
            Some(Ending::ContextFull) => {
                let message =
                    format!("the model's context was full before its reply ended; {SHORTEN}");
                return failed(ErrorKind::ContextOverflow, &message);
            }
            Some(Ending::AccountBlocked) => {
                return failed(
                    ErrorKind::Auth,
                    "the provider has blocked the account; see its console",
                );
            }
        };
        let tokens = tokens::place(&self.tokens, &self.text);
        let (text, calls) = (self.text.clone(), self.calls());
        Ok(Answer { text, finish, usage: self.usage, tokens, calls, ..Answer::default() })
    }
}
