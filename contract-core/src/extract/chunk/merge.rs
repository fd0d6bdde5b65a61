//! Makes one value of what several replies say about one place in the answer.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::find::{Content, Find, Member, Record, Witness};
use super::items::{self, Item};
use super::leave::Clerk;
use crate::outcome::{Doubt, DoubtReason};
use crate::text::{Misgiving, Path};

#[derive(Clone, Copy)]
pub(super) struct Merger<'a> {
    clerk: Clerk<'a>,
    is_in_item: bool,
}

/// How far a value can be trusted. The highest that any reply reaches counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Corrected,
    Faulty,
    Silent,
    Superseded,
    Sound,
}

impl<'a> Merger<'a> {
    pub(super) fn new(clerk: Clerk<'a>) -> Self {
        Self { clerk, is_in_item: false }
    }

    /// `finds` are in the order in which they count, and there is at least one.
    pub(super) fn merge(self, finds: Vec<Find>) -> Find {
        let best = finds.iter().map(standing).max().unwrap_or(Standing::Silent);
        // A list or an object is weighed value by value, and keeps what any reply has for it.
        let is_kept = |find: &Find| {
            standing(find) == best
                || (best > Standing::Silent && has_parts(find) && !find.says_nothing())
        };
        let (kept, others): (Vec<_>, Vec<_>) = finds.into_iter().partition(is_kept);
        let has_parts_only = kept.iter().any(has_parts) && best == Standing::Silent;
        let kept = kept.into_iter().filter(|find| !has_parts_only || has_parts(find));
        let mut rivals: Vec<_> = grouped(kept, kind).into_iter().map(|(_, it)| it).collect();
        rivals.sort_by_key(|alike| {
            Reverse((alike.iter().any(|find| find.any_spot().is_some()), alike.len()))
        });
        if best <= Standing::Silent {
            rivals.truncate(1);
        }
        let mut rivals: Vec<_> =
            rivals.into_iter().map(|alike| self.unite(alike, &others)).collect();
        let mut merged = if rivals.len() == 1 {
            rivals.remove(0)
        } else {
            let witness = rivals[0].witness.clone();
            Find::new(Content::Conflict(rivals), witness)
        };
        if best == Standing::Superseded && !has_parts(&merged) && !others.is_empty() {
            merged.doubts.push(doubt(DoubtReason::Changed, Misgiving::DroppedInCorrection));
        }
        self.account_for(others, best, &mut merged);
        merged
    }

    /// A faulty value that no sound one replaces is listed. A second opinion on an empty list may
    /// have had items for it.
    fn account_for(self, others: Vec<Find>, best: Standing, merged: &mut Find) {
        for other in others {
            match standing(&other) {
                Standing::Faulty if best == Standing::Silent => {
                    merged.left_out.push(self.clerk.entry(&other));
                }
                Standing::Silent if matches!(merged.content, Content::List(_)) => {
                    let is_dissent = |it: &Doubt| it.reason() == DoubtReason::SecondOpinion;
                    merged.doubts.extend(other.doubts.into_iter().filter(is_dissent));
                }
                _ => {}
            }
        }
    }

    /// `alike` are of one kind: equal values, lists, or objects of one variant.
    fn unite(self, mut alike: Vec<Find>, silent: &[Find]) -> Find {
        if !has_parts(&alike[0]) {
            let placed = alike.iter().position(|find| find.any_spot().is_some());
            return alike.swap_remove(placed.unwrap_or(0));
        }
        let mut united = Find::nothing(alike[0].witness.clone());
        let (mut members, mut lists, mut variant) = (Vec::new(), Vec::new(), None);
        for find in alike {
            if !find.witness.is_superseded {
                united.doubts.extend(find.doubts);
            }
            match find.content {
                Content::Record(record) => {
                    members.extend(record.members);
                    variant = Some(record.variant);
                }
                Content::List(items) => lists.push((find.witness, items)),
                Content::Leaf(_) | Content::Tuple(_) | Content::Conflict(_) => {}
            }
        }
        united.content = match variant {
            Some(variant) => Content::Record(Record { variant, members: self.members(members) }),
            None => Content::List(self.items(lists, !silent.is_empty())),
        };
        united
    }

    fn members(self, members: Vec<Member>) -> Vec<Member> {
        let merged = |(name, members): (String, Vec<Member>)| {
            let step = members[0].step.clone();
            let values = members.into_iter().map(|member| member.value).collect();
            Member { name, step, value: self.merge(values) }
        };
        grouped(members, |member| member.name.clone()).into_iter().map(merged).collect()
    }

    fn items(self, mut lists: Vec<(Witness, Vec<Find>)>, has_silent_replies: bool) -> Vec<Find> {
        lists.sort_by_key(|(witness, _)| (witness.chunk.start, witness.is_superseded));
        let lengths: HashMap<_, _> =
            lists.iter().map(|(witness, items)| (witness.clone(), items.len())).collect();
        let chunks = lists.iter().filter(|(witness, _)| !witness.is_superseded).count();
        let has_other_replies = lists.len() > 1 || has_silent_replies;
        let items = items::distinct(lists.into_iter().map(|(_, items)| items).collect());
        let merged = |mut item: Item| {
            let is_superseded = item.witnesses().all(|witness| witness.is_superseded);
            if is_superseded && was_replaced(&item, &lengths) {
                return None;
            }
            // A chunk that ends in the middle of an item sees only a part of it.
            let position = item.position;
            item.accounts.sort_by_key(|Find { witness, .. }| {
                let (start, end) = (witness.chunk.start, witness.chunk.end);
                Reverse(position.abs_diff(start).min(position.abs_diff(end)))
            });
            let mut merged = Self { is_in_item: true, ..self }.merge(item.accounts);
            let doubts = [
                (item.was_given_twice, DoubtReason::SharedEvidence, Misgiving::GivenTwice),
                (
                    is_superseded && has_other_replies,
                    DoubtReason::Changed,
                    Misgiving::DroppedInCorrection,
                ),
                (
                    !item.is_placed && chunks > 1 && !self.is_in_item,
                    DoubtReason::Unplaced,
                    Misgiving::Unplaced,
                ),
            ];
            let holding = doubts.into_iter().filter(|(holds, ..)| *holds);
            merged.doubts.extend(holding.map(|(_, reason, words)| doubt(reason, words)));
            Some(merged)
        };
        items.into_iter().filter_map(merged).collect()
    }
}

/// Whether a correction put another item in the place of this one. Where it has no sound evidence to
/// tell that by, the sign is a list that did not get shorter.
fn was_replaced(item: &Item, lengths: &HashMap<Witness, usize>) -> bool {
    let is_as_long = |earlier: &Witness| {
        let corrected = Witness { chunk: earlier.chunk.clone(), is_superseded: false };
        lengths.get(&corrected) >= lengths.get(earlier)
    };
    (!item.is_placed || item.accounts.iter().all(Find::has_fault))
        && item.witnesses().all(is_as_long)
}

fn doubt(reason: DoubtReason, words: Misgiving<'_>) -> Doubt {
    Doubt::new(Path::default(), 0, reason, words)
}

fn has_parts(find: &Find) -> bool {
    matches!(find.content, Content::Record(_) | Content::List(_))
}

fn standing(find: &Find) -> Standing {
    let is_faulty = !has_parts(find) && find.has_fault();
    match (is_faulty, find.witness.is_superseded) {
        _ if find.says_nothing() => Standing::Silent,
        (true, true) => Standing::Corrected,
        (true, false) => Standing::Faulty,
        (false, true) => Standing::Superseded,
        (false, false) => Standing::Sound,
    }
}

/// What values must share to be united.
fn kind(find: &Find) -> String {
    match &find.content {
        Content::Record(record) => format!("object {}", record.variant),
        Content::List(_) => "list".to_owned(),
        Content::Leaf(_) | Content::Tuple(_) | Content::Conflict(_) => find.key(),
    }
}

/// In the order in which each key first occurs.
fn grouped<T, K: Clone + Eq + Hash>(
    values: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(K, Vec<T>)>::new(), HashMap::new());
    for value in values {
        let place = *places.entry(key(&value)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(value);
    }
    groups
}
