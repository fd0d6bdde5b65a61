//! Runs the calls of one reply, each after its last checks.

use std::collections::HashSet;

use tracing::Instrument;

use super::arguments::{Examined, out_of_turn};
use super::gated::{Counter, Slot, key_stem};
use super::repeat::{Action, Novelty, Past};
use super::result::{self, Results};
use super::tool::{Gatekeeper, Handler, Tool, Work};
use super::toolbox::Kit;
use super::wait::{self, Boxed, guarded};
use crate::extract::{Conversation, Entry, Response, ToolCall};
use crate::ground::Source;
use crate::guard::Reading;
use crate::outcome::{Doubt, DoubtReason, Rejection, Repair, Usage};
use crate::shape::Shape;
use crate::telemetry::Event;
use crate::text::{Cue, Misgiving, Path};

/// A call's result, and why it was not run if that is its own fault.
pub(super) type Performed = (Entry, Option<Rejection>);

#[derive(Clone, Copy)]
pub(super) struct Performer<'a> {
    pub(super) kit: &'a Kit<'a>,
    pub(super) chat: &'a Conversation,
    pub(super) source: &'a Source,
    pub(super) response: &'a Response,
    /// From 1: how many replies in a row have tried.
    pub(super) attempt: usize,
}

/// A call, and its place in the reply.
type Placed<'a> = (usize, &'a Examined<'a>);

impl<'a> Performer<'a> {
    /// Neighbours run together, but a gated call runs alone, so that its rules see what the calls
    /// before it have done.
    pub(super) async fn perform(self, calls: &'a [Examined<'a>]) -> Vec<Performed> {
        let is_gated =
            |it: &Placed<'_>| it.1.tool.is_some_and(|tool| matches!(tool.work, Work::Gate(_)));
        let placed: Vec<Placed<'a>> = calls.iter().enumerate().collect();
        let groups: Vec<_> =
            placed.chunk_by(|one, next| !is_gated(one) && !is_gated(next)).collect();
        let mut performed: Vec<Performed> = Vec::new();
        for group in groups {
            let siblings: Vec<_> = performed.iter().map(|(entry, _)| entry.clone()).collect();
            let mut runs: Vec<Boxed<'_, Performed>> = Vec::new();
            for &(place, examined) in group {
                let name = examined.tool.map(|tool| tool.name.as_str());
                let span = tracing::info_span!(
                    "gen_ai",
                    otel.name = format!("execute_tool {}", name.unwrap_or_default()),
                    gen_ai.operation.name = "execute_tool",
                    gen_ai.tool.name = name,
                );
                let run = self.one((place, examined), &siblings, &calls[place + 1..]);
                runs.push(Box::pin(run.instrument(span)));
            }
            performed.extend(wait::join(runs).await);
        }
        performed
    }

    async fn one(
        self,
        placed: Placed<'_>,
        siblings: &[Entry],
        later: &[Examined<'_>],
    ) -> Performed {
        let (tool, reading) = match (placed.1.tool, &placed.1.verdict) {
            (_, Err(rejection)) => return self.rejected(placed, rejection.clone()),
            (tool, Ok(reading)) => (tool, reading.clone()),
        };
        match tool.map(|tool| (tool, &tool.work)) {
            Some((tool, Work::Handler(handler))) => {
                self.handle(placed, tool, &**handler, reading).await
            }
            Some((tool, Work::Gate(gate))) => {
                let later = later.iter().filter(|it| it.call.name == tool.name);
                let later: Vec<_> =
                    later.filter_map(|it| Some(Action::new(it.verdict.as_ref().ok()?))).collect();
                self.propose(placed, self.counter(tool, &**gate), reading, (siblings, &later)).await
            }
            // It was written before the results of its siblings.
            Some((_, Work::Answer)) | None => {
                self.rejected(placed, out_of_turn(Cue::AnswerAlone, self.kit.language()))
            }
        }
    }

    fn counter<'t>(self, tool: &'t Tool<'t>, gate: &'t (dyn Gatekeeper + 't)) -> Counter<'t> {
        Counter { tool, gate, timeout: self.kit.timeout(tool), results: Results::new(self.kit) }
    }

    async fn handle(
        self,
        placed: Placed<'_>,
        tool: &Tool<'_>,
        handler: &dyn Handler,
        reading: Box<Reading>,
    ) -> Performed {
        let (call, results, timeout) =
            (&placed.1.call, Results::new(self.kit), self.kit.timeout(tool));
        let work = match guarded(timeout, handler.admit(reading.clone())).await {
            Ok(Ok(work)) => work,
            Ok(Err(rejection)) => return self.rejected(placed, rejection),
            Err(mishap) => {
                return (results.told(call, Cue::Unchecked { error: &mishap.to_string() }), None);
            }
        };
        self.announce(placed, Ok(&reading));
        let entry = match guarded(timeout, work).await {
            Ok(Ok(result)) => results.returned(call, &result),
            Ok(Err(error)) => results.told(call, Cue::Failed { error: Some(&error) }),
            Err(mishap) => {
                tracing::warn!(tool = tool.name, %mishap, "a tool gave no result");
                results.mishap(call, mishap)
            }
        };
        (entry, None)
    }

    async fn propose(
        self,
        placed: Placed<'_>,
        counter: Counter<'_>,
        mut reading: Box<Reading>,
        (siblings, later): (&[Entry], &[Action]),
    ) -> Performed {
        let (call, action, results) = (&placed.1.call, Action::new(&reading), counter.results);
        let (history, turn_start) = (&self.chat.entries[..], self.chat.turn_start());
        let hold = |cue, earlier: &Entry| {
            let entry = result::entry(call, earlier.message.content.clone());
            (Entry { held: Some(action.canonical.clone()), ..results.introduced(cue, entry) }, None)
        };
        match (Past { history, turn_start, siblings, tool: &call.name }).judge(&action) {
            Novelty::New => {}
            Novelty::Second => {
                reading.doubt(vec![Doubt::new(
                    Path::default(),
                    0,
                    DoubtReason::Repeat,
                    Misgiving::Repeat,
                )]);
            }
            Novelty::Repeats(earlier) => return hold(Cue::Repeated, earlier),
            Novelty::Resembles(earlier, deed) => {
                return hold(
                    Cue::Resembles { arguments: &counter.masked(&deed.arguments) },
                    earlier,
                );
            }
        }
        let deeds = history.iter().chain(siblings).filter_map(|entry| entry.deed.as_ref());
        let known: HashSet<_> = deeds.map(|deed| deed.key.as_str()).collect();
        let stem = key_stem(self.chat, &call.name);
        let unchecked = |error: &dyn std::fmt::Display| {
            tracing::warn!(tool = call.name, %error, "a gated call was not proposed");
            (results.told(call, Cue::Unchecked { error: &error.to_string() }), None)
        };
        // The slot comes before the rules, which may no longer pass once the action has run.
        let key = match counter.find_slot(&stem, &known, (call, &action), later).await {
            Ok(Slot::Free(key)) => key,
            Ok(Slot::Taken(entry)) => return (*entry, None),
            Err(error) => return unchecked(&error),
        };
        let admission =
            guarded(counter.timeout, counter.gate.admit(reading.clone(), self.source, &key)).await;
        let proposal = match admission {
            Ok(Ok(work)) => {
                self.announce(placed, Ok(&reading));
                let outcome = guarded(counter.timeout, work).await;
                Ok(outcome.unwrap_or_else(|mishap| Err(mishap.into())))
            }
            Ok(Err(rejection)) => Err(rejection),
            Err(mishap) => return unchecked(&mishap),
        };
        // Whatever came of that, another process with this same turn may have filled the slot first.
        match (counter.find_slot(&stem, &known, (call, &action), later).await, proposal) {
            (Ok(Slot::Taken(entry)), _) => (*entry, None),
            (_, Err(rejection)) => self.rejected(placed, rejection),
            (_, Ok(Ok(()))) => (counter.awaited(call, &key, &action), None),
            (_, Ok(Err(error))) => {
                tracing::warn!(tool = call.name, %error, "a gate did not take a call");
                (results.told(call, Cue::Unknown { error: &error.to_string() }), None)
            }
        }
    }

    pub(super) fn rejected(self, placed: Placed<'_>, rejection: Rejection) -> Performed {
        self.announce(placed, Err(&rejection));
        (Results::new(self.kit).rejected(&placed.1.call, &rejection), Some(rejection))
    }

    /// Tells the watcher and the guard's observers. The reply's tokens count for its first call.
    pub(super) fn announce(
        self,
        (place, examined): Placed<'_>,
        verdict: Result<&Reading, &Rejection>,
    ) {
        if let Some(watcher) = &self.kit.watcher {
            let arguments = verdict.map_or_else(|_| examined.written.clone(), Reading::json_text);
            watcher(&ToolCall { arguments, ..examined.call.clone() }, verdict.err());
        }
        let Some(Tool { guard, .. }) = examined.tool else { return };
        let Response { reply, usage, model, .. } = self.response;
        let usage = if place == 0 { *usage } else { Usage::default() };
        let outcome: Result<&[Repair], _> = verdict.map(|reading| &reading.repairs[..]);
        let event = |shape: &Shape| {
            Event::of_reply(shape, self.attempt, outcome, reply.finish_reason(), usage)
                .by(model.clone())
        };
        // The conversation may hold the secrets of another tool.
        let is_discreet =
            self.kit.tools.iter().any(|tool| tool.guard.plain_shape().has_sensitive_values());
        let source = Some(self.source).filter(|_| !is_discreet);
        guard.observers.publish(guard.plain_shape(), event, Some(&examined.written), source);
    }
}
