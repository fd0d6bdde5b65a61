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
    /// As it was proposed, and as a person has corrected it.
    forms: Vec<Action>,
    pub(super) booking: Booking,
}

impl Orphan {
    pub(super) fn is(&self, is_like: fn(&Action, &Action) -> bool, action: &Action) -> bool {
        self.forms.iter().any(|form| is_like(action, form))
    }
}

impl<'a> Counter<'a> {
    pub(super) fn new(kit: &Kit<'_>, tool: &'a Tool<'a>, gate: &'a (dyn Gatekeeper + 'a)) -> Self {
        Self { tool, gate, timeout: kit.timeout(tool), results: Results::new(kit) }
    }

    async fn look_up(self, key: &str) -> Result<Option<Booking>, Cause> {
        guarded(self.timeout, self.gate.look_up(key)).await?
    }

    /// The orphans of a conversation, and the key of its first free slot. Keys are a stored format.
    pub(super) async fn slots(
        self,
        conversation: &str,
        known: &HashSet<&str>,
    ) -> Result<(Vec<Orphan>, String), Cause> {
        let stem = format!("{conversation}/{}", hash(&self.tool.name));
        let (mut orphans, mut number) = (Vec::new(), 0);
        loop {
            number += 1;
            let key = format!("{stem}/{number}");
            if !known.contains(key.as_str()) {
                let Some(booking) = self.look_up(&key).await? else { return Ok((orphans, key)) };
                let forms = [&booking.proposed].into_iter().chain(&booking.corrected);
                orphans.push(Orphan {
                    key,
                    forms: forms.map(|json| self.action(json)).collect(),
                    booking,
                });
            }
        }
    }

    fn action(self, json: &str) -> Action {
        Action::of_json(&self.tool.guard, json)
    }

    pub(super) fn masked(self, json: &str) -> String {
        self.tool.guard.plain_shape().mask(json).to_string()
    }

    /// With `held`, the call was not run, and is only told of the booked action.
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
        let proposed = self.action(&booking.proposed).canonical;
        let corrected = booking.corrected.as_ref().map(|json| self.action(json).canonical);
        let action = corrected.as_ref().unwrap_or(&proposed);
        let arguments = &self.masked(booking.corrected.as_ref().unwrap_or(&booking.proposed));
        let cue = match &held {
            _ if entry.status == Status::Waiting => None,
            Some(held) if held == action => Some(Cue::Repeated),
            Some(_) => Some(Cue::Resembles { arguments }),
            None => (*action != self.action(&call.arguments).canonical)
                .then_some(Cue::RanAs { arguments }),
        };
        if let Some(cue) = cue {
            entry = results.introduced(cue, entry);
        }
        let (key, id, stands) = (key.to_owned(), booking.id.clone(), booking.stands());
        let deed = Deed { key, id, arguments: proposed, corrected, stands };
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
