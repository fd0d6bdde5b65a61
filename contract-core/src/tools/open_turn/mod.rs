//! A turn as a state machine. It makes no call to a model itself.

mod begin;
mod calls;
mod replies;

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::catalog::Catalog;
use super::toolbox::Toolbox;
use super::turn::Turn;
use super::{prompt, wait};
use crate::extract::{
    Cause, Conversation, Entry, Failure, FailureKind, IntoResponse, Lineup, Offer, Request,
    Response, ToolChoice,
};
use crate::ground::Source;
use crate::guard::Accepted;
use crate::outcome::{Attempt, Purpose};
use crate::tell::Dialect;

/// A turn in progress, for which you make the calls to the model yourself.
///
/// It returns requests, takes responses, and runs the tools' handlers in between. It does no I/O of
/// its own, so any HTTP client can drive it.
///
/// ```
/// use contract_core::{Conversation, Dialect, Toolbox, json};
///
/// let (mut chat, tools) = (Conversation::new("Be brief."), Toolbox::new());
/// let mut turn = chat.user("Hello.").start(&tools, Dialect::OpenAi);
/// while let Some(request) = turn.next_request() {
///     let body = json!({"messages": request.messages(), "tools": request.tools()}); // send this
///     assert_eq!(body["messages"][1]["content"], "Hello.");
///     turn.receive("Good morning.");
/// }
/// assert_eq!(turn.finish()?.text(), "Good morning.");
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[must_use = "nothing happens until it is asked for a request"]
pub struct OpenTurn<'a, A> {
    chat: &'a mut Conversation,
    toolbox: &'a Toolbox<'a, A>,
    lineup: Lineup,
    stage: Stage,
    outcome: Option<Result<Ending<A>, Failure>>,
    attempts: Vec<Attempt>,
    tokens: u64,
    stint: Stint,
}

enum Stage {
    New,
    Asking,
    Answered(Box<Result<Response, Cause>>),
}

struct Ending<A> {
    text: String,
    answer: Option<Accepted<A>>,
}

/// What holds for one model of the lineup.
#[derive(Default)]
struct Stint {
    fallback: usize,
    /// How many replies in a row had a fault.
    faulty_replies: u32,
    raised_output_tokens: Option<u32>,
    has_tried_choice: bool,
    was_unclear: bool,
}

impl<'a, A> OpenTurn<'a, A> {
    pub(super) fn new(
        chat: &'a mut Conversation,
        toolbox: &'a Toolbox<'a, A>,
        lineup: Lineup,
    ) -> Self {
        let (stage, attempts, stint) = (Stage::New, Vec::new(), Stint::default());
        Self { chat, toolbox, lineup, stage, outcome: None, attempts, tokens: 0, stint }
    }

    /// Takes the model's response to the last request, or the error of that call.
    pub fn receive(&mut self, response: impl IntoResponse) {
        if !matches!(self.stage, Stage::New) {
            self.stage = Stage::Answered(Box::new(response.into_response()));
        }
    }

    /// Returns the outcome of the turn.
    ///
    /// # Errors
    /// Fails in the same cases as [`Conversation::run`], and if the turn still has a request to
    /// make.
    pub fn finish(self) -> Result<Turn<A>, Failure> {
        let Self { chat, outcome, attempts, .. } = self;
        chat.entries = chat.kept();
        let left = || {
            Err(Failure::new(
                FailureKind::Transport,
                Some("the turn was left before its end".into()),
            ))
        };
        match outcome.unwrap_or_else(left) {
            Ok(Ending { text, mut answer }) => {
                if let Some(answer) = &mut answer {
                    answer.reading.attempts.clone_from(&attempts);
                }
                Ok(Turn { text, answer, is_paused: !chat.waiting().is_empty(), attempts })
            }
            Err(mut failure) => {
                tracing::warn!(
                    failure = failure.kind().as_str(),
                    attempts = attempts.len(),
                    "a turn failed"
                );
                failure.attempts = attempts;
                Err(failure)
            }
        }
    }

    fn end(&mut self, text: String, answer: Option<Accepted<A>>) {
        self.outcome = Some(Ok(Ending { text, answer }));
    }

    fn fail(&mut self, kind: FailureKind, cause: Option<Cause>) {
        self.outcome = Some(Err(Failure::new(kind, cause)));
    }

    /// Hands the turn to the next model, without the faults that would lead it astray, or else fails.
    fn give_up(&mut self, kind: FailureKind, cause: Option<Cause>) {
        let fallback = self.stint.fallback + 1;
        if fallback == self.lineup.dialects.len() {
            return self.fail(kind, cause);
        }
        tracing::warn!(after = kind.as_str(), fallback, "the next model takes over");
        self.chat.entries = self.chat.lasting();
        self.stint = Stint { fallback, ..Stint::default() };
    }

    /// The dialect in which the model takes tools, unless they go into the prompt.
    fn dialect(&self) -> Option<Dialect> {
        let kit = &self.toolbox.kit;
        // Providers refuse the calls of a history in a request that offers no tool.
        self.lineup.dialects[self.stint.fallback]
            .filter(|_| !kit.is_in_prompt && !kit.tools.is_empty())
    }

    fn source(&self) -> Source {
        let mut source = Source::from(&*self.chat);
        source.is_for_tools = true;
        source
    }

    fn catalog(&self) -> Arc<Catalog> {
        self.toolbox.kit.catalog(self.dialect().unwrap_or(Dialect::JsonMode))
    }

    /// What the next reply must do, with a tool's own name.
    fn choice(&self) -> ToolChoice {
        let kit = &self.toolbox.kit;
        let has_called =
            self.chat.entries[self.chat.turn_start()..].iter().any(Entry::is_lasting_result);
        match (&kit.choice, kit.answer_tool()) {
            (ToolChoice::None, None) => ToolChoice::None,
            (ToolChoice::None, Some(answer)) if kit.requires_answer => {
                ToolChoice::Named(answer.name.clone())
            }
            (ToolChoice::Required | ToolChoice::Named(_), _)
                if !has_called && !self.stint.has_tried_choice =>
            {
                kit.choice.clone()
            }
            _ if kit.requires_answer => ToolChoice::Required,
            _ => ToolChoice::Auto,
        }
    }

    fn output_tokens(&self) -> u32 {
        self.stint.raised_output_tokens.unwrap_or(self.toolbox.kit.limits.output_tokens.first)
    }

    fn request(&self) -> Request {
        let (kit, catalog, is_native) =
            (&self.toolbox.kit, self.catalog(), self.dialect().is_some());
        let choice = match self.choice() {
            ToolChoice::Named(name) => ToolChoice::Named(catalog.offered_name(&name)),
            other => other,
        };
        let tools = Arc::clone(&catalog.definitions);
        let offer = Offer { tools, choice, allows_parallel_calls: kit.allows_parallel_calls };
        Request {
            messages: prompt::messages(self.chat, kit, &catalog, is_native),
            max_output_tokens: self.output_tokens(),
            is_output_limit_chosen: kit.limits.output_tokens.are_chosen
                || self.stint.raised_output_tokens.is_some(),
            fallback: self.stint.fallback,
            purpose: Purpose::Conversation,
            shape: catalog.reply_shape.clone(),
            offer: if is_native { offer } else { Offer::default() },
        }
    }
}

impl<A: DeserializeOwned> OpenTurn<'_, A> {
    /// Checks and runs the tool calls of the last response, and returns the next request to send.
    ///
    /// The handlers run on this thread. `None` means that the turn has ended or is paused.
    pub fn next_request(&mut self) -> Option<Request> {
        wait::block_on(self.next_request_async())
    }

    /// The async form of [`next_request`](Self::next_request), for handlers that need a runtime.
    pub async fn next_request_async(&mut self) -> Option<Request> {
        match std::mem::replace(&mut self.stage, Stage::New) {
            _ if self.outcome.is_some() => {}
            Stage::New => Box::pin(self.begin()).await,
            Stage::Asking => {}
            Stage::Answered(response) => match *response {
                Ok(response) => Box::pin(self.take(response)).await,
                Err(error) if (self.lineup.triage)(&*error).is_outage() => {
                    self.give_up(FailureKind::Transport, Some(error));
                }
                Err(error) => self.fail(FailureKind::Transport, Some(error)),
            },
        }
        self.stage = Stage::Asking;
        let limits = self.toolbox.kit.limits;
        if self.outcome.is_none() && self.attempts.len() >= limits.steps as usize {
            self.fail(FailureKind::StepLimit, None);
        } else if self.outcome.is_none() && self.tokens >= limits.tokens {
            self.fail(FailureKind::TokenLimit, None);
        }
        self.outcome.is_none().then(|| self.request())
    }
}

impl<A> fmt::Debug for OpenTurn<'_, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OpenTurn").field("attempts", &self.attempts).finish_non_exhaustive()
    }
}
