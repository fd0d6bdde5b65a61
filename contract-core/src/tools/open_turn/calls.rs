//! A reply with calls: they are checked and run, and enter the history together with their results.

use std::collections::HashSet;

use serde::de::DeserializeOwned;

use super::OpenTurn;
use super::replies::said;
use crate::extract::{Author, Entry, Response, ToolChoice};
use crate::outcome::Finish;
use crate::read::without_reasoning;
use crate::text::Cue;
use crate::tools::arguments::{Examined, Examiner, out_of_turn};
use crate::tools::perform::{Performed, Performer};
use crate::tools::reply::Move;
use crate::tools::tool::{Work, accept};
use crate::tools::wait::guarded;

impl<A: DeserializeOwned> OpenTurn<'_, A> {
    pub(super) async fn take_calls(
        &mut self,
        Move { words, calls, .. }: Move,
        response: &Response,
    ) {
        let (kit, catalog) = (&self.toolbox.kit, self.catalog());
        let source = self.source();
        let examiner = Examiner { kit, catalog: &catalog, source: &source };
        let (count, mut ids) = (calls.len(), self.used_ids());
        let mut checked = Vec::new();
        for (place, (id, call)) in calls.into_iter().enumerate() {
            let is_whole = place + 1 < count || response.reply.finish_reason() == Finish::Stop;
            checked.push(examiner.examine(own_id(id, &mut ids), call, is_whole));
        }
        self.hold_to_choice(&mut checked);

        let attempt = self.stint.faulty_replies as usize + 1;
        let performer = Performer { kit, chat: self.chat, source: &source, response, attempt };
        let mut outcomes = match (&checked[..], &self.toolbox.answer) {
            ([only @ Examined { tool: Some(tool), verdict: Ok(reading), .. }], Some(guard))
                if matches!(tool.work, Work::Answer) =>
            {
                match guarded(kit.timeout(tool), accept(guard, reading.clone())).await {
                    Ok(Ok(answer)) => {
                        performer.announce((0, only), Ok(reading));
                        let said = said(&answer.json_text(), response);
                        self.chat.entries.push(Entry { author: Author::Answer, ..said });
                        return self.end(words, Some(answer));
                    }
                    Ok(Err(rejection)) => vec![performer.rejected((0, only), rejection)],
                    Err(mishap) => vec![performer.unchecked(&only.call, mishap)],
                }
            }
            _ => performer.perform(&checked).await,
        };
        // A call of no tool has no native form that would show the model what it wrote.
        if response.calls.is_empty() && checked.iter().all(|call| call.tool.is_none()) {
            let (result, fault) = outcomes.swap_remove(0);
            let written = without_reasoning(response.reply.text());
            self.correct(said(written, response), result.message.content);
            return fault.into_iter().for_each(|fault| self.blame(fault));
        }
        self.enter(words, response, outcomes);
    }
}

impl<A> OpenTurn<'_, A> {
    fn used_ids(&self) -> HashSet<String> {
        let calls = self.chat.entries.iter().flat_map(|entry| &entry.message.calls);
        calls.map(|call| call.id.clone()).collect()
    }

    /// Not every provider can be told of the choice, and not every model obeys.
    fn hold_to_choice(&mut self, calls: &mut [Examined<'_>]) {
        let (kit, choice) = (&self.toolbox.kit, self.choice());
        let chosen = if let ToolChoice::Named(name) = &choice { Some(name) } else { None };
        let quoted = chosen.map(|name| self.catalog().quoted_name(name));
        let mut has_first = false;
        for Examined { tool, verdict, .. } in calls {
            let Some(tool) = tool else { continue };
            let objection = if kit.choice == ToolChoice::None && !matches!(tool.work, Work::Answer)
            {
                Cue::NoCalls
            } else if chosen.is_some_and(|name| *name != tool.name) {
                Cue::MustCall { tool: quoted.as_deref() }
            } else if std::mem::replace(&mut has_first, true) && !kit.allows_parallel_calls {
                Cue::OneCall
            } else {
                self.stint.has_tried_choice = true;
                continue;
            };
            *verdict = Err(out_of_turn(objection, kit.language()));
        }
    }

    fn enter(&mut self, words: String, response: &Response, outcomes: Vec<Performed>) {
        let (results, faults): (Vec<Entry>, Vec<_>) = outcomes.into_iter().unzip();
        let mut reply = said(&words, response);
        reply.message.calls = results.iter().filter_map(|it| it.message.answers.clone()).collect();
        reply.is_correction = results.iter().all(|result| result.is_correction);
        self.chat.entries.push(reply);
        self.chat.entries.extend(results);
        if !self.chat.waiting().is_empty() {
            self.end(words, None);
        }
        match faults.into_iter().flatten().next() {
            Some(fault) => self.blame(fault),
            None => self.stint.faulty_replies = 0,
        }
    }
}

/// Some servers give no id, and some the same one each time. Mistral's templates want nine letters
/// and digits.
fn own_id(mut id: String, used: &mut HashSet<String>) -> String {
    let mut number = used.len();
    while id.is_empty() || !used.insert(id.clone()) {
        number += 1;
        id = format!("call{number:05}");
    }
    id
}
