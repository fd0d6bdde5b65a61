//! Puts a stronger model's values in place of the doubted ones.

use std::collections::HashSet;

use super::difference::{losses, unasked_changes};
use crate::guard::Reading;
use crate::json::{Kind, Node, object_text};
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::Object;
use crate::text::{MASK, Path, Segment};

/// The members of the answer that hold a doubt. `None` if one is about the whole answer, or about a
/// member whose key is masked.
pub(super) fn doubted_members(reading: &Reading) -> Option<HashSet<String>> {
    members_of(reading.doubts().iter().filter(|doubt| can_be_settled(doubt)))
}

/// A stronger model is shown neither what was never read, nor what was left out.
pub(super) fn can_be_settled(doubt: &Doubt) -> bool {
    !matches!(doubt.reason(), DoubtReason::LeftOut | DoubtReason::Unread)
}

fn members_of<'a>(doubts: impl Iterator<Item = &'a Doubt>) -> Option<HashSet<String>> {
    doubts.map(|doubt| member_of(doubt.path())).collect()
}

fn member_of(path: &Path) -> Option<String> {
    path.segments().first().map(Segment::name).filter(|name| name != MASK)
}

fn faults(reading: &Reading) -> impl Iterator<Item = &Doubt> {
    reading.doubts().iter().filter(|doubt| doubt.reason() == DoubtReason::Fault)
}

fn of_reply(reading: &Reading) -> impl Iterator<Item = &Doubt> {
    reading.doubts().iter().filter(|doubt| doubt.is_of_reply())
}

pub(super) struct Merge {
    pub(super) json: String,
    doubts: Vec<Doubt>,
    /// Those of the members that stay. Writing a value anew can hide one, such as a repeated key.
    faults: Vec<Doubt>,
    is_same_model: bool,
}

impl Merge {
    /// `None` if the stronger model gave nothing to take. The model that gave the answer may mend
    /// its faults, but its word settles no doubt.
    pub(super) fn new(own: &Reading, stronger: &Reading, is_same_model: bool) -> Option<Self> {
        let open = if is_same_model { members_of(faults(own)) } else { doubted_members(own) };
        if open.as_ref().is_some_and(HashSet::is_empty) {
            return None;
        }
        let is_object = |it: &Reading| it.with_answer(|answer| answer.kind() == Kind::Object);
        let object = own.shape.resolve(own.shape.answer()).as_object();
        match object.zip(open).filter(|_| is_object(own)) {
            Some((object, open)) if is_object(stronger) => {
                Some(Self { is_same_model, ..Self::of_members(own, stronger, object, &open)? })
            }
            _ if faults(stronger).next().is_some() => None,
            _ => Some(Self {
                json: stronger.json_text(),
                doubts: of_reply(stronger).cloned().collect(),
                faults: Vec::new(),
                is_same_model,
            }),
        }
    }

    fn of_members(
        own: &Reading,
        stronger: &Reading,
        object: &Object,
        open: &HashSet<String>,
    ) -> Option<Self> {
        let refused = members_of(faults(stronger))?;
        let (ours, theirs) = (own.document(), stronger.document());
        let (ours, theirs) =
            (own.shape.answer_node(ours.root()), stronger.shape.answer_node(theirs.root()));
        let given: HashSet<_> = theirs.kept_members().map(|(key, _)| key.text()).collect();
        // Only a sound reply means anything by leaving a member out.
        let is_answered =
            |name: &str| !refused.contains(name) && (given.contains(name) || refused.is_empty());
        // The model chooses the keys of entries too, so they stand or fall together.
        let is_entry = |name: &str| object.field(name).is_none() && !object.refuses(name);
        let are_entries_open = open.iter().any(|name| is_entry(name));
        let is_replaced = |name: &str| {
            (open.contains(name) || (are_entries_open && is_entry(name)))
                && (is_answered(name) || object.refuses(name))
        };
        let is_in_replaced =
            |doubt: &&Doubt| member_of(doubt.path()).is_some_and(|name| is_replaced(&name));
        let kept = ours.kept_members().filter(|(key, _)| !is_replaced(key.text()));
        let taken = theirs.kept_members().filter(|(key, _)| {
            is_replaced(key.text()) && is_answered(key.text()) && !object.refuses(key.text())
        });
        let mut members: Vec<(Node<'_>, Node<'_>)> = kept.chain(taken).collect();
        members.sort_by_key(|(key, _)| object.position(key.text()).unwrap_or(usize::MAX));
        let doubts = of_reply(own)
            .filter(|it| !is_in_replaced(it))
            .chain(of_reply(stronger).filter(is_in_replaced));
        Some(Self {
            json: object_text(members),
            doubts: doubts.cloned().collect(),
            faults: faults(own).filter(|it| !is_in_replaced(it)).cloned().collect(),
            is_same_model: false,
        })
    }

    /// Gives the merged answer what was known of the replies that it came from.
    pub(super) fn carry_over(mut self, own: &Reading, merged: &mut Reading) {
        merged.repairs.clone_from(&own.repairs);
        // The merged text was checked with no prompt in mind.
        merged.forget(DoubtReason::Example);
        if self.is_same_model {
            let asked = own.faults();
            self.doubts.extend(of_reply(own).filter(|it| !it.path().is_within(&asked)).cloned());
            self.doubts.extend(unasked_changes(merged, std::slice::from_ref(own)));
        }
        let found_again = merged.faults();
        let hidden = self.faults.into_iter().filter(|it| !it.path().is_within(&found_again));
        let doubts = merged.with_judged(|answer| {
            let moved = |mut doubt: Doubt| {
                doubt.position = answer.position_of(doubt.path());
                doubt
            };
            self.doubts.into_iter().chain(hidden).map(moved).collect()
        });
        merged.doubt(doubts);
        merged.doubt(losses(merged, own));
    }
}
