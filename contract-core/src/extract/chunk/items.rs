//! Tells which items of several replies are one item, by where their values stand.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::account::{Account, Edge, Mark, Signature, accounts};
use super::find::{Find, Witness};

/// So many of the latest items with a value are held against a new one, which keeps the time linear.
const MOST_NAMESAKES: usize = 64;

/// One item of the merged list, with what each reply says of it.
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Item {
    pub(super) accounts: Vec<Find>,
    /// The byte by which items are put in order.
    pub(super) position: usize,
    /// Whether it has a place that is no other item's too.
    pub(super) is_placed: bool,
    pub(super) was_given_twice: bool,
    /// Whether two chunks gave it for different places.
    pub(super) may_be_two: bool,
    /// Whether the first reply that gave it has no item after it.
    pub(super) ends_reply: bool,
    /// Whether that reply has no equal item.
    is_alone: bool,
    /// The first that any account has, for each field.
    marks: HashMap<String, Mark>,
    /// The number of the last reply that gave it. One reply gives an item once.
    last_reply: usize,
}

#[derive(Default)]
struct Matcher {
    items: Vec<Item>,
    /// The latest items with each signature. There are several only if they have no place of their own.
    by_signature: HashMap<Signature, Vec<usize>>,
    by_value: HashMap<String, Vec<usize>>,
    /// `None` where several items stand on one place.
    by_edge: HashMap<Edge, Option<usize>>,
    reply: usize,
}

/// The items of these lists, in the order of the source. The lists are in the order of their chunks.
pub(super) fn distinct(lists: Vec<Vec<Find>>) -> Vec<Item> {
    let mut matcher = Matcher::default();
    for list in lists {
        matcher.reply += 1;
        matcher.add(accounts(list));
    }
    matcher.items.sort_by_key(|item| item.position);
    matcher.items
}

fn meet(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl Matcher {
    /// The surest matches are made first, so that a weaker one cannot take their item.
    fn add(&mut self, accounts: Vec<Account>) {
        let mut known = vec![None; accounts.len()];
        for search in [Self::twin, Self::neighbour, Self::namesake] {
            for (account, known) in accounts.iter().zip(&mut known).filter(|(_, it)| it.is_none()) {
                *known =
                    search(self, account).inspect(|it| self.items[*it].last_reply = self.reply);
            }
        }
        let mut position = accounts.first().map_or(0, |account| account.find.witness.chunk.start);
        let last = accounts.len().saturating_sub(1);
        for (at, (account, known)) in accounts.into_iter().zip(known).enumerate() {
            let repeated = self.repeated(&account).filter(|_| known.is_none());
            let known = known.or(repeated);
            position = known.map_or(position, |item| self.items[item].position);
            position = account.position().unwrap_or(position);
            let item = known.unwrap_or_else(|| self.begin(&account, position, at == last));
            self.items[item].was_given_twice |= repeated.is_some();
            self.note(item, account);
        }
    }

    /// An item of an earlier reply with the same values at the same places. Without a place, nothing
    /// says that an item of another chunk is the same, unless both replies have only one like it.
    fn twin(&mut self, account: &Account) -> Option<usize> {
        let chunk = &account.find.witness.chunk;
        let twin = self.by_signature.get_mut(&account.signature)?.pop()?;
        let item = &self.items[twin];
        let first = &item.accounts[0].witness.chunk;
        let is_same = if account.marks.is_empty() {
            item.witnesses().any(|it| it.chunk == *chunk)
                || (meet(first, chunk) && item.is_alone && account.is_alone)
        } else {
            true
        };
        is_same.then_some(twin)
    }

    /// An item of an earlier reply that stands where this one does, and is read otherwise.
    fn neighbour(&mut self, account: &Account) -> Option<usize> {
        let own = account.marks.iter().filter(|mark| mark.is_own);
        let edges = own.flat_map(|mark| mark.edges().map(|edge| (mark, edge)));
        let mut candidates =
            edges.filter_map(|(mark, edge)| Some((mark, (*self.by_edge.get(&edge)?)?)));
        let is_same = |(mark, item): &(&Mark, usize)| {
            let item = &self.items[*item];
            item.last_reply != self.reply && item.is_told_by(account, mark.is_listed)
        };
        candidates.find(is_same).map(|(_, item)| item)
    }

    /// An item may have been placed at a mere mention of its values, or on a like row that the model
    /// rightly passed over. If one of two chunks holds both places and gives only one item, the two are
    /// the same.
    fn namesake(&mut self, account: &Account) -> Option<usize> {
        let own: Vec<_> =
            account.marks.iter().filter(|mark| mark.is_own && !mark.is_listed).collect();
        let chunk = &own.first()?.chunk;
        let is_same = |item: &usize| {
            let item = &self.items[*item];
            let known: Option<Vec<_>> = own.iter().map(|it| item.marks.get(&it.field)).collect();
            let holds = |chunk, marks: &[&Mark]| marks.iter().all(|it| meet(&it.spot.bytes, chunk));
            let holds_both = |known: Vec<&Mark>| {
                holds(chunk, &known) || item.witnesses().any(|it| holds(&it.chunk, &own))
            };
            item.last_reply != self.reply && known.is_some_and(holds_both)
        };
        let namesakes = self.by_value.get(&account.signature.value)?;
        let found = namesakes.iter().rev().take(MOST_NAMESAKES).copied().find(is_same)?;
        // A lone name is often mentioned. Several values seldom are, and one chunk may have skipped a row.
        let is_of_other_chunk = self.items[found].witnesses().all(|it| it.chunk != *chunk);
        self.items[found].may_be_two |= own.len() > 1 && is_of_other_chunk;
        Some(found)
    }

    /// An item that this reply has already given for the same places.
    fn repeated(&self, account: &Account) -> Option<usize> {
        let twins = self.by_signature.get(&account.signature).filter(|_| account.is_placed());
        twins?.last().copied()
    }

    fn begin(&mut self, account: &Account, position: usize, ends_reply: bool) -> usize {
        let number = self.items.len();
        self.by_value.entry(account.signature.value.clone()).or_default().push(number);
        self.items.push(Item {
            accounts: Vec::new(),
            position,
            is_placed: false,
            was_given_twice: false,
            may_be_two: false,
            ends_reply,
            is_alone: account.is_alone,
            marks: HashMap::new(),
            last_reply: self.reply,
        });
        number
    }

    fn note(&mut self, number: usize, account: Account) {
        let item = &mut self.items[number];
        item.is_placed |= account.is_placed();
        item.accounts.push(account.find);
        let twins = self.by_signature.entry(account.signature).or_default();
        if twins.last() != Some(&number) {
            twins.push(number);
        }
        for mark in account.marks {
            for edge in mark.edges() {
                match self.by_edge.entry(edge) {
                    Entry::Vacant(free) => _ = free.insert(Some(number)),
                    Entry::Occupied(held) if *held.get() == Some(number) => {}
                    Entry::Occupied(mut held) => _ = held.insert(None),
                }
            }
            if !mark.is_listed {
                item.marks.entry(mark.field.clone()).or_insert(mark);
            }
        }
    }
}

impl Item {
    pub(super) fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.accounts.iter().map(|account| &account.witness)
    }

    /// Whether more of the account's values stand where this item's do than elsewhere. In a tie, as
    /// between "Bolt, 4" and "Bolt, 40", words outweigh figures that may be a slip. But "Ann, 5" and
    /// "Bob, 5" are two items, also if they share the 5.
    fn is_told_by(&self, account: &Account, shares_inner_item: bool) -> bool {
        let marks = account.marks.iter().filter(|mark| !mark.is_listed);
        let pairs = marks.filter_map(|mark| Some((mark, self.marks.get(&mark.field)?)));
        // A heading that both have says nothing, at whichever of its places.
        let telling = pairs.filter(|(mark, known)| mark.is_own || mark.value != known.value);
        let (shared, apart): (Vec<_>, Vec<_>) =
            telling.partition(|(mark, known)| meet(&mark.spot.bytes, &known.spot.bytes));
        let count = shared.len() + usize::from(shares_inner_item);
        let shares_words = shared.iter().any(|(mark, _)| mark.spot.is_text);
        count > apart.len()
            || (count == apart.len()
                && shares_words
                && apart.iter().all(|it| may_be_slip(it.0, it.1)))
    }
}

/// A figure that one of two chunks took from the wrong row, or a default that is in no row.
fn may_be_slip(mark: &Mark, known: &Mark) -> bool {
    let is_in_both = meet(&mark.spot.bytes, &known.chunk) || meet(&known.spot.bytes, &mark.chunk);
    let is_default = mark.value == known.value && !mark.spot.is_grounded;
    !mark.spot.is_text && (is_in_both || is_default)
}
