//! Makes one value of what several replies say about one place in the answer.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::find::{Content, Find, Member, Record, Witness};
use super::items::{self, Item};
use super::leave;
use crate::ground::Source;
use crate::outcome::{Doubt, DoubtReason};
use crate::text::{Misgiving, Path};

/// An object is held against so many others that it may be a part of, which keeps the time linear.
const MOST_ENTITIES: usize = 16;

#[derive(Clone, Copy)]
struct Merger<'a> {
    source: &'a Source,
    level: Level,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Answer,
    /// Inside the answer, and in no list.
    Field,
    Item,
}

/// How far a value can be trusted. Only the highest that any reply reaches counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    /// It is at fault, in a reply that was corrected.
    Corrected,
    Faulty,
    /// The reply says that its chunk lacks the value.
    Silent,
    /// It is sound, in a reply that was corrected.
    Superseded,
    Sound,
}

/// `finds` are in the order in which they count, and there is at least one.
pub(super) fn merge(finds: Vec<Find>, source: &Source) -> Find {
    Merger { source, level: Level::Answer }.merge(finds)
}

impl Merger<'_> {
    fn merge(self, finds: Vec<Find>) -> Find {
        let best = finds.iter().map(trust).max().unwrap_or(Trust::Silent);
        // A list or an object is weighed value by value, so even a corrected reply adds to it.
        let counts = |find: &Find| {
            trust(find) == best || (trust(find) == Trust::Superseded && has_parts(find))
        };
        let (kept, others): (Vec<_>, Vec<_>) = finds.into_iter().partition(counts);
        let mut rivals = self.rivals(kept);
        if best <= Trust::Silent {
            // Silence is no conflict. An object of `null`s is kept, since it may list what is left out.
            rivals.sort_by_key(|alike| !has_parts(&alike[0]));
            rivals.truncate(1);
        }
        let has_others = !others.is_empty();
        let mut rivals: Vec<_> = rivals.into_iter().map(|it| self.unite(it, has_others)).collect();
        let mut merged = if rivals.len() == 1 {
            rivals.remove(0)
        } else {
            let witness = rivals[0].witness.clone();
            Find::new(Content::Conflict(rivals), witness)
        };
        if best == Trust::Superseded && !has_parts(&merged) && has_others {
            merged.doubts.push(doubt(DoubtReason::Changed, Misgiving::DroppedInCorrection));
        }
        self.account_for(others, best, &mut merged);
        merged
    }

    /// Groups of values that agree. One with a place comes first, and then the one that most replies give.
    fn rivals(self, finds: Vec<Find>) -> Vec<Vec<Find>> {
        let kinds = grouped(finds, kind).into_iter().map(|(_, alike)| alike);
        let mut rivals: Vec<_> = match self.level {
            Level::Field => kinds.flat_map(entities).collect(),
            Level::Answer | Level::Item => kinds.collect(),
        };
        let is_placed = |alike: &[Find]| alike.iter().any(|find| find.any_spot().is_some());
        rivals.sort_by_key(|alike| Reverse((is_placed(alike), alike.len())));
        rivals
    }

    /// A faulty value that no sound one replaces is listed. A second opinion on an empty list may
    /// have had items for it.
    fn account_for(self, others: Vec<Find>, best: Trust, merged: &mut Find) {
        for other in others {
            match trust(&other) {
                Trust::Faulty if best == Trust::Silent => {
                    merged.left_out.push(leave::entry(&other, self.source));
                }
                Trust::Silent if matches!(merged.content, Content::List(_)) => {
                    let is_dissent = |it: &Doubt| it.reason() == DoubtReason::SecondOpinion;
                    merged.doubts.extend(other.doubts.into_iter().filter(is_dissent));
                }
                _ => {}
            }
        }
    }

    /// `alike` are equal values, or lists, or objects of one variant.
    fn unite(self, mut alike: Vec<Find>, has_other_replies: bool) -> Find {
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
            Some(variant) => Content::Record(Record {
                variant,
                members: self.members(members),
                is_misnamed: false,
            }),
            None => Content::List(self.items(lists, has_other_replies)),
        };
        united
    }

    fn members(self, members: Vec<Member>) -> Vec<Member> {
        let level = if self.level == Level::Item { Level::Item } else { Level::Field };
        let merged = |(name, members): (String, Vec<Member>)| {
            let step = members[0].step.clone();
            let values = members.into_iter().map(|member| member.value).collect();
            Member { name, step, value: Self { level, ..self }.merge(values) }
        };
        grouped(members, |member| member.name.clone()).into_iter().map(merged).collect()
    }

    fn items(self, mut lists: Vec<(Witness, Vec<Find>)>, has_other_replies: bool) -> Vec<Find> {
        lists.sort_by_key(|(witness, _)| (witness.chunk.start, witness.is_superseded));
        let lengths: HashMap<_, _> =
            lists.iter().map(|(witness, items)| (witness.clone(), items.len())).collect();
        let chunks = lists.iter().filter(|(witness, _)| !witness.is_superseded).count();
        let has_other_replies = has_other_replies || lists.len() > 1;
        let items = items::distinct(lists.into_iter().map(|(_, items)| items).collect());
        let merged = |mut item: Item| {
            let is_superseded = item.witnesses().all(|witness| witness.is_superseded);
            if is_superseded && was_replaced(&item, &lengths) {
                return None;
            }
            let is_outermost = self.level != Level::Item;
            let doubts = [
                item.was_given_twice
                    .then(|| doubt(DoubtReason::SharedEvidence, Misgiving::GivenTwice)),
                (is_superseded && has_other_replies)
                    .then(|| doubt(DoubtReason::Changed, Misgiving::DroppedInCorrection)),
                (is_outermost && !item.is_placed && chunks > 1)
                    .then(|| doubt(DoubtReason::Unplaced, Misgiving::Unplaced)),
                item.may_be_two.then(|| doubt(DoubtReason::Conflict, Misgiving::MayBeTwo)),
                self.may_be_cut(&item).then(|| doubt(DoubtReason::Omitted, Misgiving::MayBeCut)),
            ];
            // A chunk that ends in the middle of an item sees only a part of it.
            item.accounts.sort_by_cached_key(|account| Reverse(margin(account)));
            let mut merged = Self { level: Level::Item, ..self }.merge(item.accounts);
            merged.doubts.extend(doubts.into_iter().flatten());
            Some(merged)
        };
        items.into_iter().filter_map(merged).collect()
    }

    /// Whether an item with an empty field is the last of a chunk that ends within its paragraph, and
    /// the next chunk did not give it.
    fn may_be_cut(self, item: &Item) -> bool {
        let (text, chunk) = (self.source.text(), &item.accounts[0].witness.chunk);
        let has_gap = |account: &Find| account.inner().iter().any(|value| value.is_null());
        let rest = text.get(item.position..chunk.end).unwrap_or_default();
        item.ends_reply
            && item.is_placed
            && chunk.end < text.len()
            && item.accounts.iter().all(|it| it.witness.chunk == *chunk && has_gap(it))
            && !rest.lines().skip(1).any(|line| line.trim().is_empty())
    }
}

/// How near to an edge of its chunk any of its values stands.
fn margin(find: &Find) -> usize {
    let chunk = &find.witness.chunk;
    let own = (find.spot.as_ref())
        .map(|spot| spot.bytes.start.abs_diff(chunk.start).min(spot.bytes.end.abs_diff(chunk.end)));
    find.inner().into_iter().map(margin).chain(own).min().unwrap_or(usize::MAX)
}

/// Objects of one variant that agree in the values that both have. Two addresses must not become
/// one with the street of the first and the town of the second.
fn entities(alike: Vec<Find>) -> Vec<Vec<Find>> {
    let has_fields = matches!(&alike[0].content, Content::Record(record) if !record.is_map());
    if !has_fields || alike.iter().any(Find::holds_list) {
        return vec![alike];
    }
    let mut entities: Vec<(HashMap<String, String>, Vec<Find>)> = Vec::new();
    for find in alike {
        let values = find.sound_values();
        let agrees = |known: &HashMap<_, _>| {
            values.iter().all(|(at, it)| known.get(at).is_none_or(|own| own == it))
        };
        // What a correction changed is settled member by member.
        let own = entities.iter_mut().take(MOST_ENTITIES).find(|(known, finds)| {
            agrees(known) || finds.last().is_some_and(|it| it.witness.chunk == find.witness.chunk)
        });
        match own {
            Some((known, finds)) => {
                known.extend(values);
                finds.push(find);
            }
            None => entities.push((values, vec![find])),
        }
    }
    entities.sort_by_key(|(known, _)| Reverse(known.len()));
    entities.into_iter().map(|(_, finds)| finds).collect()
}

/// Whether a correction put another item in the place of one that has no place to tell that by. The
/// sign is a list that did not get shorter.
fn was_replaced(item: &Item, lengths: &HashMap<Witness, usize>) -> bool {
    let is_as_long = |earlier: &Witness| {
        let corrected = Witness { chunk: earlier.chunk.clone(), is_superseded: false };
        lengths.get(&corrected) >= lengths.get(earlier)
    };
    !item.is_placed && item.witnesses().all(is_as_long)
}

fn doubt(reason: DoubtReason, words: Misgiving<'_>) -> Doubt {
    Doubt::new(Path::default(), 0, reason, words)
}

fn has_parts(find: &Find) -> bool {
    matches!(find.content, Content::Record(_) | Content::List(_))
}

fn trust(find: &Find) -> Trust {
    let is_faulty = !has_parts(find) && find.has_fault();
    match (is_faulty, find.witness.is_superseded) {
        _ if find.says_nothing() => Trust::Silent,
        (true, true) => Trust::Corrected,
        (true, false) => Trust::Faulty,
        (false, true) => Trust::Superseded,
        (false, false) => Trust::Sound,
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
