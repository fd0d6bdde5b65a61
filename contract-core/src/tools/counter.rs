//! Asks a tool's gate about its slots, and words what stands in them.
//!
//! The gated calls of a tool in one conversation fill numbered slots. A key names the slot and not the
//! arguments, since a model words those anew on a retry. A slot that is filled, and that the
//! conversation does not know of, is an *orphan*: a run from another copy of it filled it.

use std::collections::HashSet;
use std::time::Duration;

use super::action::Action;
use super::booking::{Booking, Stage};
use super::result::{self, Results};
use super::tool::{Gatekeeper, Tool};
use super::toolbox::Kit;
use super::wait::guarded;
use crate::extract::{Cause, Deed, Entry, Status, ToolCall};
use crate::shape::hash;
use crate::text::Cue;

#[derive(Clone, Copy)]
pub(super) struct Counter<'a> {
    pub(super) tool: &'a Tool<'a>,
    pub(super) gate: &'a (dyn Gatekeeper + 'a),
    pub(super) timeout: Duration,
    pub(super) results: Results,
}

pub(super) struct Orphan {
    pub(super) key: String,
    pub(super) action: Action,
    pub(super) booking: Booking,
}

impl<'a> Counter<'a> {
    pub(super) fn new(kit: &Kit<'_>, tool: &'a Tool<'a>, gate: &'a (dyn Gatekeeper + 'a)) -> Self {
        Self { tool, gate, timeout: kit.timeout(tool), results: Results::new(kit) }
    }

    /// All of a key but its slot's number. This is a stored format.
    ///
    /// A program that puts the history together for each turn loses the results, so all earlier actions
    /// would be orphans. The slots therefore start afresh after the entries that it gave as `earlier`.
    pub(super) fn stem(self, conversation: &str, earlier: &[Entry]) -> String {
        let from_user = earlier.iter().filter(|entry| entry.is_from_user());
        let texts: Vec<_> = from_user.map(|entry| &entry.message.content).collect();
        format!("{conversation}/{}", hash(&serde_json::json!([self.tool.name, texts]).to_string()))
    }

    async fn look_up(self, key: &str) -> Result<Option<Booking>, Cause> {
        guarded(self.timeout, self.gate.look_up(key)).await?
    }

    /// The orphans under `stem`, and the key of the first free slot.
    pub(super) async fn slots(
        self,
        stem: &str,
        known: &HashSet<&str>,
    ) -> Result<(Vec<Orphan>, String), Cause> {
        let (mut orphans, mut number) = (Vec::new(), 0);
        loop {
            number += 1;
            let key = format!("{stem}/{number}");
            if !known.contains(key.as_str()) {
                let Some(booking) = self.look_up(&key).await? else { return Ok((orphans, key)) };
                orphans.push(Orphan { key, action: self.action(&booking.proposed), booking });
            }
        }
    }

    fn action(self, json: &str) -> Action {
        Action::of_json(&self.tool.guard, json)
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
            && !self.action(action).equals(&self.action(&call.arguments))
        {
            entry = results.introduced(Cue::RanAs { arguments }, entry);
        }
        let (id, arguments) = (booking.id.clone(), self.action(&booking.proposed).canonical);
        let deed = Deed { key: key.to_owned(), id, arguments, stands: booking.stands() };
        Entry { deed: Some(deed), held, ..entry }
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
