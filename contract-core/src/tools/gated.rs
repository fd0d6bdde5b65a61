//! Takes a call to its gate, unless its action is there already.

use std::collections::HashSet;
use std::fmt::Display;

use super::action::Action;
use super::booking::Booking;
use super::counter::{Counter, Orphan};
use super::repeat::{Novelty, Past};
use super::result;
use super::wait::guarded;
use crate::extract::{Author, Cause, Entry, ToolCall};
use crate::ground::Source;
use crate::guard::Reading;
use crate::outcome::{Doubt, DoubtReason, Rejection};
use crate::text::{Cue, Misgiving, Path};

/// So many turns that the program gave are searched for their actions, since each costs a look-up.
const MOST_TURNS: usize = 16;

pub(super) struct Proposal<'a> {
    pub(super) counter: Counter<'a>,
    pub(super) past: Past<'a>,
    pub(super) call: &'a ToolCall,
    pub(super) action: Action,
    /// The calls of this tool that follow in the reply, to which their own orphans are left.
    pub(super) later: Vec<Action>,
}

enum Slot {
    Free {
        key: String,
        is_second: bool,
    },
    /// With the result that the call gets in place of running.
    Taken(Box<Entry>),
}

impl Proposal<'_> {
    /// `announce` is called if the action goes to the gate.
    pub(super) async fn make(
        &self,
        mut reading: Box<Reading>,
        source: &Source,
        announce: impl FnOnce(),
    ) -> Result<Entry, Rejection> {
        let Counter { gate, timeout, results, .. } = self.counter;
        // The slot comes before the rules, which may no longer pass once the action has run.
        let (key, is_second) = match self.find_slot().await {
            Ok(Slot::Free { key, is_second }) => (key, is_second),
            Ok(Slot::Taken(result)) => return Ok(*result),
            Err(error) => return Ok(self.unchecked(&error)),
        };
        if is_second {
            reading.doubt(vec![Doubt::new(
                Path::default(),
                0,
                DoubtReason::Repeat,
                Misgiving::Repeat,
            )]);
        }
        let admission = guarded(timeout, gate.admit(reading, source, &key)).await;
        let outcome = match admission {
            Ok(Ok(work)) => {
                announce();
                Ok(guarded(timeout, work).await.unwrap_or_else(|mishap| Err(mishap.into())))
            }
            Ok(Err(rejection)) => Err(rejection),
            Err(mishap) => return Ok(self.unchecked(&mishap)),
        };
        // Whatever came of that, another process with this same turn may have filled the slot first.
        match (self.current_slot().await, outcome) {
            (Ok(Slot::Taken(result)), _) => Ok(*result),
            (_, Err(rejection)) => Err(rejection),
            (Ok(Slot::Free { .. }), Ok(Err(error))) => {
                tracing::warn!(tool = self.call.name, %error, "a gate did not take a call");
                Ok(results.told(self.call, Cue::Unknown { error: &error.to_string() }))
            }
            // It may have run, and the gate cannot say. The next run asks again.
            (_, Ok(_)) => {
                let booking = Booking::waiting(&key, &self.action.canonical);
                Ok(self.counter.result(self.call, &key, &booking, None))
            }
        }
    }

    fn unchecked(&self, error: &dyn Display) -> Entry {
        tracing::warn!(tool = self.call.name, %error, "a gated call was not proposed");
        self.counter.results.told(self.call, Cue::Unchecked { error: &error.to_string() })
    }

    async fn find_slot(&self) -> Result<Slot, Cause> {
        let hold = |cue, earlier: &Entry| {
            let outcome = result::entry(self.call, earlier.message.content.clone());
            let held = Some(self.action.canonical.clone());
            Ok(Slot::Taken(Entry { held, ..self.counter.results.introduced(cue, outcome) }.into()))
        };
        let mut is_second = match self.past.judge(&self.action) {
            Novelty::New => false,
            Novelty::Second => true,
            Novelty::Repeats(earlier) => return hold(Cue::Repeated, earlier),
            Novelty::Resembles(earlier, deed) => {
                return hold(
                    Cue::Resembles { arguments: &self.counter.masked(&deed.arguments) },
                    earlier,
                );
            }
        };
        let key = match self.current_slot().await? {
            Slot::Free { key, .. } => key,
            taken @ Slot::Taken(_) => return Ok(taken),
        };
        if let Some((end, earlier)) = self.action_of_given_turn().await? {
            if !self.past.is_asked_again(end, &self.action) {
                return Ok(self.taken_by(&earlier, None));
            }
            is_second = true;
        }
        Ok(Slot::Free { key, is_second })
    }

    fn taken_by(&self, orphan: &Orphan, held: Option<String>) -> Slot {
        Slot::Taken(self.counter.result(self.call, &orphan.key, &orphan.booking, held).into())
    }

    /// The places at which the program has ended a turn with words of its own.
    fn given_ends(&self) -> Vec<usize> {
        let entries = self.past.chat.entries.iter().enumerate();
        entries
            .filter(|(_, entry)| entry.author == Author::Program)
            .map(|(place, _)| place)
            .collect()
    }

    /// The slots that start afresh at `start`.
    async fn slots(&self, start: usize) -> Result<(Vec<Orphan>, String), Cause> {
        let Past { chat, siblings, .. } = self.past;
        let deeds = chat.entries.iter().chain(siblings).filter_map(|entry| entry.deed.as_ref());
        let known: HashSet<_> = deeds.map(|deed| deed.key.as_str()).collect();
        self.counter.slots(&self.counter.stem(&chat.id, &chat.entries[..start]), &known).await
    }

    async fn current_slot(&self) -> Result<Slot, Cause> {
        let (mut orphans, key) = self.slots(self.given_ends().last().copied().unwrap_or(0)).await?;
        for is_like in [Action::equals, Action::resembles] {
            if let Some(orphan) = orphans.iter().find(|it| is_like(&self.action, &it.action)) {
                return Ok(self.taken_by(orphan, None));
            }
            orphans.retain(|orphan| !self.later.iter().any(|later| is_like(later, &orphan.action)));
        }
        let other = orphans.iter().find(|orphan| orphan.booking.stands());
        let held = || Some(self.action.canonical.clone());
        Ok(other
            .map_or(Slot::Free { key, is_second: false }, |orphan| self.taken_by(orphan, held())))
    }

    /// An action like this one in a turn that the program gave, with the place at which that ended.
    async fn action_of_given_turn(&self) -> Result<Option<(usize, Orphan)>, Cause> {
        let ends = self.given_ends();
        for turn in (ends.len().saturating_sub(MOST_TURNS)..ends.len()).rev() {
            let start = turn.checked_sub(1).map_or(0, |earlier| ends[earlier]);
            let (orphans, _) = self.slots(start).await?;
            let is_like =
                |orphan: &Orphan| orphan.booking.stands() && self.action.resembles(&orphan.action);
            if let Some(orphan) = orphans.into_iter().find(is_like) {
                return Ok(Some((ends[turn], orphan)));
            }
        }
        Ok(None)
    }
}
