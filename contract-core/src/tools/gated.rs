//! Takes a call to its gate under a key that a retried turn makes again.
//!
//! The gated calls of a tool in one turn fill numbered slots. A key names the slot and not the
//! arguments, since a model words those anew on a retry. A slot that is filled, and that the
//! conversation does not know of, is an *orphan*: an earlier try of this turn filled it.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::json;

use super::booking::{Booking, Stage};
use super::repeat::Action;
use super::result::{self, Results};
use super::tool::{Gatekeeper, Tool};
use super::wait::guarded;
use crate::extract::{Cause, Conversation, Deed, Entry, Status, ToolCall};
use crate::outcome::{Finish, Reply};
use crate::shape::hash;
use crate::text::Cue;

#[derive(Clone, Copy)]
pub(super) struct Counter<'a> {
    pub(super) tool: &'a Tool<'a>,
    pub(super) gate: &'a (dyn Gatekeeper + 'a),
    pub(super) timeout: Duration,
    pub(super) results: Results,
}

pub(super) enum Slot {
    Free(String),
    /// The result of an orphan, which stands in for the call or holds it back.
    Taken(Box<Entry>),
}

/// All of a key but its slot's number. This is a stored format.
///
/// The turn's own messages are left out, since a user rewords a request that got no answer. Earlier
/// ones are in, since a program that keeps only the last few would give each turn one number.
pub(super) fn key_stem(chat: &Conversation, tool: &str) -> String {
    let earlier = chat.entries[..chat.turn_start()].iter().filter(|entry| entry.is_from_user());
    let earlier: Vec<_> = earlier.map(|entry| &entry.message.content).collect();
    format!("{}/{}", chat.id, hash(&json!([tool, earlier]).to_string()))
}

impl Counter<'_> {
    pub(super) async fn look_up(self, key: &str) -> Result<Option<Booking>, Cause> {
        guarded(self.timeout, self.gate.look_up(key)).await?
    }

    /// `later` are the calls of this tool that follow in the reply, to which their orphans are left.
    pub(super) async fn find_slot(
        self,
        stem: &str,
        known: &HashSet<&str>,
        (call, action): (&ToolCall, &Action),
        later: &[Action],
    ) -> Result<Slot, Cause> {
        let (mut orphans, mut number) = (Vec::new(), 0);
        let free = loop {
            number += 1;
            let key = format!("{stem}/{number}");
            if !known.contains(key.as_str()) {
                let Some(booking) = self.look_up(&key).await? else { break key };
                orphans.push((self.canonical(&booking.proposed), key, booking));
            }
        };
        if let Some((_, key, booking)) = orphans.iter().find(|(it, ..)| *it == action.canonical) {
            return Ok(Slot::Taken(self.result(call, key, booking, None).into()));
        }
        orphans.retain(|(it, ..)| later.iter().all(|sibling| sibling.canonical != *it));
        if let Some((_, key, booking)) = orphans.iter().find(|(it, ..)| action.resembles(it)) {
            return Ok(Slot::Taken(self.result(call, key, booking, None).into()));
        }
        orphans.retain(|(it, _, booking)| {
            booking.stands() && !later.iter().any(|sibling| sibling.resembles(it))
        });
        Ok(orphans.first().map_or(Slot::Free(free), |(_, key, booking)| {
            Slot::Taken(self.result(call, key, booking, Some(action.canonical.clone())).into())
        }))
    }

    /// JSON that today's contract does not pass equals nothing but itself.
    pub(super) fn canonical(self, json: &str) -> String {
        let guard = self.tool.guard.clone().waive_grounding();
        let accepted = guard.examine(&Reply::new(json).finish(Finish::Stop), None);
        accepted.map_or_else(|_| json.to_owned(), |accepted| accepted.canonical_json())
    }

    pub(super) fn masked(self, json: &str) -> String {
        self.tool.guard.plain_shape().mask(json).to_string()
    }

    /// With `held`, the call is another one than the booked action, and was not run.
    pub(super) fn result(
        self,
        call: &ToolCall,
        key: &str,
        booking: &Booking,
        held: Option<String>,
    ) -> Entry {
        let results = self.results;
        let mut entry = match &booking.stage {
            Stage::Waiting => {
                Entry { status: Status::Waiting, ..result::entry(call, String::new()) }
            }
            Stage::Done(result) => results.returned(call, result),
            Stage::Unverified(reason) => results.told(call, Cue::Unverified { reason }),
            Stage::Stopped(reason) => results.told(call, Cue::NotCarriedOut { reason }),
        };
        let action = booking.corrected.as_ref().unwrap_or(&booking.proposed);
        let arguments = &self.masked(action);
        if entry.status == Status::Final && held.is_some() {
            entry = results.introduced(Cue::Resembles { arguments }, entry);
        } else if entry.status == Status::Final
            && self.canonical(action) != self.canonical(&call.arguments)
        {
            entry = results.introduced(Cue::RanAs { arguments }, entry);
        }
        let (id, arguments) = (booking.id.clone(), self.canonical(&booking.proposed));
        let deed = Deed { key: key.to_owned(), id, arguments, stands: booking.stands() };
        Entry { deed: Some(deed), held, ..entry }
    }

    /// For an action that the gate took and then could not be asked about. The next run asks again.
    pub(super) fn awaited(self, call: &ToolCall, key: &str, action: &Action) -> Entry {
        self.result(call, key, &Booking::waiting(key, &action.canonical), None)
    }

    /// The result of a call that waited, as it is now.
    pub(super) async fn resumed(
        self,
        waiting: &Entry,
        call: &ToolCall,
        deed: &Deed,
    ) -> Result<Entry, Cause> {
        if let Some(booking) = self.look_up(&deed.key).await? {
            return Ok(self.result(call, &deed.key, &booking, waiting.held.clone()));
        }
        let gone = self.results.told(call, Cue::Unknown { error: "the gate has no record of it" });
        Ok(Entry { deed: Some(deed.clone()), ..gone })
    }
}
