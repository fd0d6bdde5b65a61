//! The start of a run: it picks the conversation up where the last one left it.

use super::OpenTurn;
use crate::extract::{Entry, FailureKind, Message, Role, Status};
use crate::text::{Cue, excerpt};
use crate::tools::gated::Counter;
use crate::tools::result::Results;
use crate::tools::tool::Work;

impl<A> OpenTurn<'_, A> {
    pub(super) async fn begin(&mut self) {
        let kit = &self.toolbox.kit;
        let is_empty = !self.chat.entries.iter().any(Entry::is_from_user);
        let empty = || is_empty.then(|| "the conversation has no message from the user".to_owned());
        if let Some(flaw) = kit.flaw().or_else(empty) {
            return self.fail(FailureKind::Setup, Some(flaw.into()));
        }
        self.chat.entries = self.chat.kept();
        // The model is told of these days, and what it has been told must not change.
        let today = kit.today().or(self.lineup.today);
        for entry in self.chat.entries.iter_mut().filter(|entry| entry.day.is_some()) {
            (entry.day, entry.is_day_fixed) = (entry.own_day().or(today).or(entry.day), true);
        }
        let was_paused = !self.chat.waiting().is_empty();
        self.ask_gates().await;
        let last_words = self.chat.entries.last().filter(|entry| entry.ends_turn());
        match last_words.map(|entry| entry.message.content.clone()) {
            _ if self.outcome.is_some() => {}
            _ if !self.chat.waiting().is_empty() => self.end(String::new(), None),
            // The program has spoken for the model during the pause.
            Some(_) if was_paused => {
                let prompt = Entry::new(Message::new(Role::User, kit.language().say(Cue::Decided)));
                self.chat.entries.push(Entry { is_correction: true, ..prompt });
            }
            Some(words) => self.end(words, None),
            None => {}
        }
    }

    /// Fills in the result of each call that waited and now has one.
    async fn ask_gates(&mut self) {
        let kit = &self.toolbox.kit;
        for place in 0..self.chat.entries.len() {
            let entry = &self.chat.entries[place];
            let (Status::Waiting, Some(call), Some(deed)) =
                (entry.status, &entry.message.answers, &entry.deed)
            else {
                continue;
            };
            let Some((tool, Work::Gate(gate))) =
                kit.named(&call.name).map(|tool| (tool, &tool.work))
            else {
                let name = excerpt(&call.name, 128);
                let trouble = format!(
                    "a call of `{name}` waits, and the toolbox has no gated tool of that name"
                );
                return self.fail(FailureKind::Setup, Some(trouble.into()));
            };
            let counter = Counter {
                tool,
                gate: &**gate,
                timeout: kit.timeout(tool),
                results: Results::new(kit),
            };
            match counter.resumed(entry, call, deed).await {
                Ok(entry) => self.chat.entries[place] = entry,
                Err(error) => return self.fail(FailureKind::Gate, Some(error)),
            }
        }
    }
}
