//! One turn of a conversation, whole or streamed.

use std::ops::ControlFlow;

use contract_core::{Conversation, Failure, OpenTurn, Toolbox, Turn};
use serde::de::DeserializeOwned;

use crate::answer::needs_runtime;
use crate::client::Client;
use crate::interrupt::Halt;
use crate::lane::Lane;
use crate::listener::{Listener, Nobody};
use crate::wire::Delivery;

impl Client {
    /// Lets the model take its turn, as [`Conversation::run`] describes.
    ///
    /// The tools are sent through the provider's tool API, unless the [mode](Self::mode) is
    /// [`Prompt`](crate::Mode::Prompt).
    ///
    /// ```no_run
    /// use contract_client::Client;
    /// use contract_core::{Conversation, Guard, Tool, Toolbox};
    ///
    /// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
    /// let now = Tool::new(Guard::<()>::new(), |_| async { Ok::<_, String>("09:30") }).named("now");
    /// let (client, tools) = (Client::new("ollama/qwen3")?, Toolbox::new().with(now));
    /// let mut chat = Conversation::new("Be brief.");
    /// let turn = client.run(chat.user("What time is it?"), &tools).await?;
    /// assert!(turn.text().contains("9:30"));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// Fails in the same cases as [`Conversation::run`]. If a call failed or could not be made,
    /// [`Error::of`](crate::Error::of) says why.
    pub async fn run<A: DeserializeOwned>(
        &self,
        chat: &mut Conversation,
        tools: &Toolbox<'_, A>,
    ) -> Result<Turn<A>, Failure> {
        self.drive(self.open(chat, tools)?, &mut Nobody).await
    }

    /// Runs a turn like [`run`](Self::run), and calls `show` with the model's text as it arrives.
    ///
    /// The first argument of `show` is the number of the reply, from 1. When the number changes,
    /// start a new message on your display. The text under the last number is the turn's
    /// [`text`](Turn::text).
    ///
    /// Tool calls are not shown, and neither is reasoning that is marked as reasoning from its
    /// start. If text that was shown proves to have been reasoning, the answer comes under the next
    /// number.
    ///
    /// If `show` returns `ControlFlow::Break`, the client closes the connection and ends the turn.
    /// No tool call of that reply runs.
    ///
    /// # Errors
    /// Fails in the same cases as [`run`](Self::run).
    pub async fn run_streamed<A: DeserializeOwned>(
        &self,
        chat: &mut Conversation,
        tools: &Toolbox<'_, A>,
        show: impl FnMut(usize, &str) -> ControlFlow<()>,
    ) -> Result<Turn<A>, Failure> {
        let mut reader =
            Reader { show, call: 0, heard: String::new(), shown: 0, is_holding: false };
        let turn = self.drive(self.open(chat, tools)?, &mut reader).await?;
        reader.catch_up(turn.text());
        Ok(turn)
    }

    fn open<'a, A>(
        &self,
        chat: &'a mut Conversation,
        tools: &'a Toolbox<'a, A>,
    ) -> Result<OpenTurn<'a, A>, Failure> {
        let lineup = needs_runtime().and_then(|()| self.checked_tool_lineup());
        Ok(chat.start(tools, lineup.map_err(Failure::setup)?))
    }

    async fn drive<A: DeserializeOwned>(
        &self,
        mut turn: OpenTurn<'_, A>,
        listener: &mut impl Listener,
    ) -> Result<Turn<A>, Failure> {
        let halt = Halt::default();
        while let Some(request) = turn.next_request_async().await {
            let response = Box::pin(self.answer(&request, Lane::alone(&halt), listener)).await;
            turn.receive(response);
        }
        turn.finish()
    }
}

/// How a call that is written as text, or a block of reasoning, may begin within a reply.
const OPENERS: [&str; 14] = [
    "<tool",
    "<func",
    "<invoke",
    "<think",
    "</think",
    "<minimax",
    "<seed",
    "<|",
    "<｜",
    "[TOOL",
    "```tool",
    "```json",
    "{\"name\"",
    "functools[",
];

/// Shows a reply up to the first thing that may not be meant for the user.
struct Reader<F> {
    show: F,
    call: usize,
    /// Without the white space at its start.
    heard: String,
    shown: usize,
    is_holding: bool,
}

impl<F: FnMut(usize, &str) -> ControlFlow<()>> Reader<F> {
    /// Shows what was held back and has proved to be words.
    fn catch_up(&mut self, text: &str) {
        let shown = &self.heard[..self.shown];
        if text.is_empty() || text == shown.trim_end() {
            return;
        }
        // Where something was taken out of the middle, the words are shown anew.
        let (call, rest) =
            text.strip_prefix(shown).map_or((self.call + 1, text), |rest| (self.call, rest));
        _ = (self.show)(call.max(1), rest);
    }
}

impl<F: FnMut(usize, &str) -> ControlFlow<()>> Listener for Reader<F> {
    const DELIVERY: Delivery = Delivery::Stream;

    fn begin(&mut self) {
        (self.call, self.shown, self.is_holding) = (self.call + 1, 0, false);
        self.heard.clear();
    }

    fn hear(&mut self, text: &str) -> ControlFlow<()> {
        self.heard.push_str(if self.heard.is_empty() { text.trim_start() } else { text });
        // A whole reply may also be a call with no tags around it.
        self.is_holding |= self.heard.starts_with(['{', '[', '`', '<']);
        if self.is_holding {
            return ControlFlow::Continue(());
        }
        let new = &self.heard[self.shown..];
        let may_open = |at: &usize| {
            OPENERS
                .iter()
                .any(|opener| new[*at..].starts_with(opener) || opener.starts_with(&new[*at..]))
        };
        let end = new.char_indices().map(|(at, _)| at).find(may_open).unwrap_or(new.len());
        self.is_holding = OPENERS.iter().any(|opener| new[end..].starts_with(opener));
        self.shown += end;
        if end == 0 { ControlFlow::Continue(()) } else { (self.show)(self.call, &new[..end]) }
    }
}
