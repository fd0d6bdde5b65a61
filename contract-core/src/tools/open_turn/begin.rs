//! The start of a run: it picks the conversation up where the last one left it.

use serde::de::DeserializeOwned;

use super::OpenTurn;
use crate::extract::{Author, Entry, Failure, FailureKind, Status, shown_name};
use crate::outcome::{Finish, Reply};
use crate::tools::counter::Counter;
use crate::tools::tool::Work;
use crate::tools::wait::guarded;

impl<A: DeserializeOwned> OpenTurn<'_, A> {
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
        self.ask_gates().await;
        match self.chat.entries.last().filter(|entry| entry.ends_turn()).cloned() {
            _ if self.outcome.is_some() => {}
            _ if !self.chat.waiting().is_empty() => self.end(String::new(), None),
            Some(last) => self.end_again(last).await,
            None => {}
        }
    }

    /// For a turn that has ended already. Only a check can make an answer, so it is checked again.
    async fn end_again(&mut self, last: Entry) {
        let text = last.message.content;
        let Some(guard) = self.toolbox.answer.as_ref().filter(|_| last.author == Author::Answer)
        else {
            if self.toolbox.kit.requires_answer {
                let trouble = "the turn has ended in words; add a message from the user";
                return self.fail(FailureKind::Setup, Some(trouble.into()));
            }
            return self.end(text, None);
        };
        let (guard, source) = (guard.clone().without_dialect(), self.source());
        let (reply, kit) = (Reply::new(text).finish(Finish::Stop), &self.toolbox.kit);
        let timeout = kit.limits.timeout;
        let verdict = guarded(timeout, guard.judge_async(&reply, Some(&source))).await;
        match verdict.map(|verdict| guard.heed_doubts(verdict)) {
            Ok(Ok(answer)) => self.end(String::new(), Some(answer)),
            Ok(Err(rejection)) => self.outcome = Some(Err(Failure::of_last_check(rejection))),
            Err(mishap) => self.fail(FailureKind::Undecided, Some(mishap.into())),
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
                let name = shown_name(&call.name);
                let trouble = format!(
                    "a call of `{name}` waits, and the toolbox has no gated tool of that name"
                );
                return self.fail(FailureKind::Setup, Some(trouble.into()));
            };
            let counter = Counter::new(kit, tool, &**gate);
            match counter.resumed(entry, call, deed).await {
                Ok(entry) => self.chat.entries[place] = entry,
                Err(error) => return self.fail(FailureKind::Gate, Some(error)),
            }
        }
    }
}
