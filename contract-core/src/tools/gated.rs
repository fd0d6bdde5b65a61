//! Takes a call to its gate, unless its action is there already.

use std::collections::HashSet;
use std::fmt::Display;

use super::action::Action;
use super::booking::{Booking, Slot};
use super::counter::{Counter, Orphan};
use super::repeat::{Novelty, Past};
use super::result;
use super::wait::guarded;
use crate::extract::{Author, Cause, Entry, ToolCall};
use crate::ground::Source;
use crate::guard::Reading;
use crate::outcome::{Doubt, DoubtReason, Rejection};
use crate::shape::hash;
use crate::text::{Cue, Misgiving, Path};

pub(super) struct Proposal<'a> {
    pub(super) counter: Counter<'a>,
    pub(super) past: Past<'a>,
    pub(super) call: &'a ToolCall,
    pub(super) action: Action,
    /// The calls of this tool that follow in the reply, to which their own orphans are left.
    pub(super) later: Vec<Action>,
}

enum Opening {
    Free {
        key: String,
        is_second: bool,
    },
    /// With the result that the call gets in place of running.
    Taken(Box<Entry>),
}

/// What the history makes of a call.
enum Ruling {
    New,
    /// The user wants an earlier action once more.
    Second,
    /// With the result that the call gets in place of running.
    Held(Box<Entry>),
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
            Ok(Opening::Free { key, is_second }) => (key, is_second),
            Ok(Opening::Taken(result)) => return Ok(*result),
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
        let turn = self.turn();
        let admission =
            guarded(timeout, gate.admit(reading, Slot { key: &key, turn: &turn, source })).await;
        let outcome = match admission {
            Ok(Ok(work)) => {
                announce();
                Ok(guarded(timeout, work).await.unwrap_or_else(|mishap| Err(mishap.into())))
            }
            Ok(Err(rejection)) => Err(rejection),
            Err(mishap) => return Ok(self.unchecked(&mishap)),
        };
        // Whatever came of that, another process with this same turn may have filled the slot first.
        match (self.orphans().await.map(|(orphans, _)| self.of_retry(&orphans)), outcome) {
            (Ok(Some(result)), _) => Ok(result),
            (_, Err(rejection)) => Err(rejection),
            (Ok(None), Ok(Err(error))) => {
                tracing::warn!(tool = self.call.name, %error, "a gate did not take a call");
                Ok(results.told(self.call, Cue::Unknown { error: &error.to_string() }))
            }
            // It may have run, and the gate cannot say. The next run asks again.
            (_, Ok(_)) => {
                let booking = Booking::new(&key, &self.action.canonical, &turn);
                Ok(self.counter.result(self.call, &key, &booking, None))
            }
        }
    }

    fn unchecked(&self, error: &dyn Display) -> Entry {
        tracing::warn!(tool = self.call.name, %error, "a gated call was not proposed");
        self.counter.results.told(self.call, Cue::Unchecked { error: &error.to_string() })
    }

    /// Where the program has last ended a turn with words of its own.
    fn given_end(&self) -> Option<usize> {
        self.past.chat.entries.iter().rposition(|entry| entry.author == Author::Program)
    }

    /// A program that puts the history together for each turn loses the results, so all earlier actions
    /// are orphans. This mark tells those of a retry from them. It is a stored format.
    ///
    /// The turn's own messages are left out, since a user rewords a request that got no answer.
    fn turn(&self) -> String {
        let earlier = self.past.chat.entries[..self.given_end().unwrap_or(0)].iter();
        let texts: Vec<_> =
            earlier.filter(|it| it.is_from_user()).map(|it| &it.message.content).collect();
        hash(&serde_json::json!(texts).to_string())
    }

    async fn orphans(&self) -> Result<(Vec<Orphan>, String), Cause> {
        let Past { chat, siblings, .. } = self.past;
        let deeds = chat.entries.iter().chain(siblings).filter_map(|entry| entry.deed.as_ref());
        let known: HashSet<_> = deeds.map(|deed| deed.key.as_str()).collect();
        self.counter.slots(&chat.id, &known).await
    }

    fn is_of_retry(&self) -> impl Fn(&&Orphan) -> bool {
        let turn = self.given_end().map(|_| self.turn());
        move |orphan| turn.as_ref().is_none_or(|turn| orphan.booking.turn == *turn)
    }

    fn result_of(&self, orphan: &Orphan, is_held: bool) -> Entry {
        let held = is_held.then(|| self.action.canonical.clone());
        self.counter.result(self.call, &orphan.key, &orphan.booking, held)
    }

    /// The result that the call gets from an earlier try of its turn, if any.
    fn of_retry(&self, orphans: &[Orphan]) -> Option<Entry> {
        let mut orphans: Vec<_> = orphans.iter().filter(self.is_of_retry()).collect();
        for is_like in [Action::equals, Action::resembles] {
            if let Some(orphan) = orphans.iter().find(|orphan| orphan.is(is_like, &self.action)) {
                return Some(self.result_of(orphan, false));
            }
            orphans.retain(|orphan| !self.later.iter().any(|later| orphan.is(is_like, later)));
        }
        let other = orphans.iter().find(|orphan| orphan.booking.stands())?;
        Some(self.result_of(other, true))
    }

    fn judge(&self, past: Past<'_>) -> Ruling {
        let hold = |cue, earlier: &Entry| {
            let outcome = result::entry(self.call, earlier.message.content.clone());
            let held = Some(self.action.canonical.clone());
            Ruling::Held(Entry { held, ..self.counter.results.introduced(cue, outcome) }.into())
        };
        match past.judge(&self.action) {
            Novelty::New => Ruling::New,
            Novelty::Second => Ruling::Second,
            Novelty::Repeats(earlier) => hold(Cue::Repeated, earlier),
            Novelty::Resembles(earlier, deed) => {
                hold(Cue::Resembles { arguments: &self.counter.masked(&deed.arguments) }, earlier)
            }
        }
    }

    async fn find_slot(&self) -> Result<Opening, Cause> {
        if let Ruling::Held(held) = self.judge(self.past) {
            return Ok(Opening::Taken(held));
        }
        let (orphans, key) = self.orphans().await?;
        if let Some(result) = self.of_retry(&orphans) {
            return Ok(Opening::Taken(result.into()));
        }
        let likes = orphans
            .iter()
            .filter(|it| it.booking.stands() && it.is(Action::resembles, &self.action));
        let (left_to_later, of_given_turns): (Vec<_>, Vec<_>) = likes.partition(self.is_of_retry());
        if let Some((earlier, end)) = of_given_turns.last().zip(self.given_end())
            && !self.past.is_asked_again(end, &self.action)
        {
            return Ok(Opening::Taken(self.result_of(earlier, true).into()));
        }
        // Those count as if their calls had come first.
        let mut siblings = self.past.siblings.to_vec();
        siblings.extend(left_to_later.iter().map(|orphan| self.result_of(orphan, false)));
        Ok(match self.judge(Past { siblings: &siblings, ..self.past }) {
            Ruling::New => Opening::Free { key, is_second: !of_given_turns.is_empty() },
            Ruling::Second => Opening::Free { key, is_second: true },
            Ruling::Held(held) => Opening::Taken(held),
        })
    }
}
