//! Runs the calls of one reply, each after its last checks.

use tracing::Instrument;

use super::action::Action;
use super::arguments::{Examined, out_of_turn};
use super::counter::Counter;
use super::gated::Proposal;
use super::repeat::Past;
use super::result::Results;
use super::tool::{Handler, Tool, Work};
use super::toolbox::Kit;
use super::wait::{self, Boxed, Mishap, guarded};
use crate::extract::{Conversation, Entry, Response, ToolCall};
use crate::ground::Source;
use crate::guard::Reading;
use crate::outcome::{Rejection, Repair, Usage};
use crate::shape::Shape;
use crate::telemetry::Event;
use crate::text::Cue;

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
                let proposal = Proposal {
                    counter: Counter::new(self.kit, tool, &**gate),
                    past: Past { chat: self.chat, siblings, tool },
                    call: &placed.1.call,
                    action: Action::new(&reading),
                    later: later
                        .filter_map(|it| Some(Action::new(it.verdict.as_ref().ok()?)))
                        .collect(),
                };
                let announce = || self.announce(placed, Ok(&reading));
                match proposal.make(reading.clone(), self.source, announce).await {
                    Ok(result) => (result, None),
                    Err(rejection) => self.rejected(placed, rejection),
                }
            }
            // It was written before the results of its siblings.
            Some((_, Work::Answer)) | None => {
                self.rejected(placed, out_of_turn(Cue::AnswerAlone, self.kit.language()))
            }
        }
    }

    /// For a call whose rules panicked or took too long, which is not the model's fault.
    pub(super) fn unchecked(self, call: &ToolCall, mishap: Mishap) -> Performed {
        (Results::new(self.kit).told(call, Cue::Unchecked { error: &mishap.to_string() }), None)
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
            Err(mishap) => return self.unchecked(call, mishap),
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
