//! What a reply means for its turn.

use serde::de::DeserializeOwned;

use super::OpenTurn;
use crate::extract::{Entry, FailureKind, Message, Response, Role, ToolChoice, unfinished};
use crate::outcome::{Attempt, Code, Finish, Purpose, Rejection, RejectionKind, Violation};
use crate::read::{Arguments, Limits, WrittenCall};
use crate::text::{Cue, Expected, Phrase};
use crate::tools::arguments::{out_of_turn, rejection};
use crate::tools::reply::{self, MOST_CALLS, Move};

impl<A: DeserializeOwned> OpenTurn<'_, A> {
    pub(super) async fn take(&mut self, response: Response) {
        self.count(&response);
        let finish = response.reply.finish_reason();
        if finish == Finish::Refusal {
            return self.fail(FailureKind::Refused, response.refusal.map(Into::into));
        }
        let most_bytes = Limits::default().reply_bytes;
        if response.reply.text().len() > most_bytes {
            return self.fail_for_size(Expected::AtMostBytes(most_bytes));
        }
        let mut next = reply::read(&response, &self.catalog(), &self.chat.entries);
        if next.calls.len() > MOST_CALLS {
            return self.fail_for_size(Phrase::verbatim(format!("at most {MOST_CALLS} calls")));
        }
        if finish == Finish::Length {
            let has_room = self.raise_output_tokens(&response);
            if next.calls.iter().all(|(_, call)| call.arguments == Arguments::CutOff) {
                if !has_room {
                    self.give_up(FailureKind::OutputLimit, None);
                }
                return;
            }
        }
        self.read_as_answer(&mut next);
        if next.calls.is_empty() {
            self.take_words(next, &response);
        } else {
            self.take_calls(next, &response).await;
        }
    }

    /// A model that is offered an answer often writes its JSON without the call.
    fn read_as_answer(&self, next: &mut Move) {
        let kit = &self.toolbox.kit;
        let is_json = next.words.starts_with('{')
            || next.words.starts_with("```json")
            || (kit.requires_answer && next.words.contains(['{', '[']));
        if let Some(tool) =
            kit.answer_tool().filter(|_| is_json && next.calls.is_empty() && !next.is_unclear)
        {
            let arguments = Arguments::Json(std::mem::take(&mut next.words));
            next.calls.push((String::new(), WrittenCall { name: tool.name.clone(), arguments }));
        }
    }
}

impl<A> OpenTurn<'_, A> {
    fn count(&mut self, response: &Response) {
        const BYTES_IN_TOKEN: usize = 4;
        let Response { reply, usage, model, .. } = response;
        let estimate = || {
            let size = |message: &Message| {
                message.content.len()
                    + message.calls.iter().map(|call| call.arguments.len()).sum::<usize>()
            };
            let asked: usize = self.request().messages.iter().map(size).sum();
            ((asked + reply.text().len()) / BYTES_IN_TOKEN) as u64
        };
        let reported = usage.input_tokens().saturating_add(usage.output_tokens());
        self.tokens = self.tokens.saturating_add(if reported > 0 { reported } else { estimate() });
        self.attempts.push(Attempt {
            reply: reply.clone(),
            purpose: Purpose::Conversation,
            usage: *usage,
            model: model.clone(),
            verdict: unfinished(reply, self.toolbox.kit.language()).map_or(Ok(Vec::new()), Err),
        });
    }

    fn fail_for_size(&mut self, expected: impl Into<Phrase>) {
        let (violation, language) =
            (Violation::of(Code::Limit, expected), self.toolbox.kit.language());
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.verdict = Err(rejection(RejectionKind::Limit, violation, "", language));
        }
        self.fail(FailureKind::Limit, None);
    }

    fn raise_output_tokens(&mut self, response: &Response) -> bool {
        let limits = self.toolbox.kit.limits.output_tokens;
        let raised = limits.raised(self.output_tokens(), response.usage.output_tokens());
        self.stint.raised_output_tokens = Some(raised.unwrap_or(limits.most));
        raised.is_some()
    }

    fn take_words(&mut self, Move { words, is_unclear, .. }: Move, response: &Response) {
        let (kit, choice) = (&self.toolbox.kit, self.choice());
        let name = |name: &str| self.catalog().quoted_name(name);
        let chosen = if let ToolChoice::Named(tool) = &choice { Some(name(tool)) } else { None };
        let answer = kit.answer_tool().filter(|_| kit.requires_answer).map(|tool| name(&tool.name));
        let may_ask = !self.stint.was_unclear && self.stint.faulty_replies < kit.limits.corrections;
        let objection = match (&choice, &answer) {
            _ if words.is_empty() => Some(Cue::SaySomething),
            _ if is_unclear && may_ask => Some(Cue::CallOrExample),
            (ToolChoice::Auto | ToolChoice::None, _) => None,
            (ToolChoice::Required, Some(tool)) => Some(Cue::MustAnswer { tool }),
            (ToolChoice::Required | ToolChoice::Named(_), _) => {
                Some(Cue::MustCall { tool: chosen.as_deref() })
            }
        };
        self.stint.was_unclear |= is_unclear;
        let reply = said(&words, response);
        let Some(cue) = objection else {
            self.chat.entries.push(reply);
            return self.end(words, None);
        };
        self.correct(reply, kit.language().say(cue));
        self.blame(out_of_turn(cue, kit.language()));
    }

    pub(super) fn correct(&mut self, reply: Entry, feedback: String) {
        let exchange = [reply, Entry::new(Message::new(Role::User, feedback))];
        self.chat.entries.extend(exchange.map(|entry| Entry { is_correction: true, ..entry }));
    }

    /// Notes a fault of the last reply, which uses up one correction.
    pub(super) fn blame(&mut self, rejection: Rejection) {
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.verdict = Err(rejection);
        }
        self.stint.faulty_replies += 1;
        if self.outcome.is_none() && self.stint.faulty_replies > self.toolbox.kit.limits.corrections
        {
            self.give_up(FailureKind::Exhausted, None);
        }
    }
}

pub(super) fn said(words: &str, response: &Response) -> Entry {
    let reasoning = response.reasoning.clone().map(|hidden| hidden.0);
    Entry::new(Message { reasoning, ..Message::new(Role::Assistant, words) })
}
