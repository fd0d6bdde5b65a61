//! Tells which items of several replies are one item, by where their values stand.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::find::{Content, Find, Witness};
use crate::ground::Spot;
use crate::text::pointer_token;

/// The accounts that replies give of one item.
pub(super) struct Item {
    pub(super) accounts: Vec<Find>,
    /// The byte by which items are put in order.
    pub(super) position: usize,
    pub(super) is_placed: bool,
    pub(super) was_given_twice: bool,
    /// The first that any account has, for each field.
    marks: HashMap<String, Mark>,
    /// The number of the last reply that gave it. One reply gives an item once.
    last_reply: usize,
}

/// A value of an item that has a place.
#[derive(Clone)]
struct Mark {
    /// Its path within the item, with `*` for an index.
    field: String,
    value: String,
    spot: Spot,
    chunk: Range<usize>,
    /// Whether it is in a list inside the item, which may go on in another chunk.
    is_listed: bool,
}

/// One reply's account of an item.
struct Account {
    find: Find,
    marks: Vec<Mark>,
    /// Its value, and where each of its marks starts.
    signature: Signature,
    /// The marks that no other item of the reply has too, as a heading over them all would be.
    own: Vec<usize>,
}

type Signature = (String, Vec<usize>);

/// A field with the start or the end of its place. "M8 bolt" and "Steel M8 bolt" share only an end.
type Edge = (String, usize);

#[derive(Default)]
struct Matcher {
    items: Vec<Item>,
    /// The latest items with each signature. There are several only if they have no place.
    by_signature: HashMap<Signature, Vec<usize>>,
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

fn accounts(list: Vec<Find>) -> Vec<Account> {
    let account = |find: Find| {
        let mut marks = Vec::new();
        collect_marks(&find, "", false, &mut marks);
        let mut starts: Vec<_> = marks.iter().map(|mark| mark.spot.bytes.start).collect();
        starts.sort_unstable();
        Account { signature: (find.key(), starts), find, marks, own: Vec::new() }
    };
    let mut accounts: Vec<_> = list.into_iter().map(account).collect();
    let mut holders: HashMap<usize, Option<&Signature>> = HashMap::new();
    for account in &accounts {
        for start in &account.signature.1 {
            let holder = holders.entry(*start).or_insert(Some(&account.signature));
            *holder = holder.filter(|holder| **holder == account.signature);
        }
    }
    let is_own: HashMap<_, _> = holders.iter().map(|(start, it)| (*start, it.is_some())).collect();
    for Account { marks, own, .. } in &mut accounts {
        own.extend((0..marks.len()).filter(|at| is_own[&marks[*at].spot.bytes.start]));
    }
    accounts
}

fn collect_marks(find: &Find, field: &str, is_listed: bool, marks: &mut Vec<Mark>) {
    if let Some(spot) = find.spot.clone() {
        let (value, chunk) = (find.key(), find.witness.chunk.clone());
        marks.push(Mark { field: field.to_owned(), value, spot, chunk, is_listed });
    }
    let mut under = |step: &str, inner: &Find, is_listed| {
        collect_marks(inner, &format!("{field}/{}", pointer_token(step)), is_listed, marks);
    };
    match &find.content {
        Content::Record(record) => {
            record.members.iter().for_each(|it| under(&it.name, &it.value, is_listed));
        }
        Content::Tuple(items) => {
            items.iter().enumerate().for_each(|(at, it)| under(&at.to_string(), it, is_listed));
        }
        Content::List(items) => items.iter().for_each(|item| under("*", item, true)),
        Content::Leaf(_) | Content::Conflict(_) => {}
    }
}

impl Mark {
    fn edges(&self) -> [Edge; 2] {
        [self.spot.bytes.start, self.spot.bytes.end].map(|byte| (self.field.clone(), byte))
    }

    fn overlaps(&self, other: &Self) -> bool {
        overlap(&self.spot.bytes, &other.spot.bytes)
    }
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl Account {
    fn own_marks(&self) -> impl Iterator<Item = &Mark> {
        self.own.iter().map(|at| &self.marks[*at])
    }

    /// The place of the value that is surest to be the item's own.
    fn position(&self) -> Option<usize> {
        let doubtfulness = |(at, Mark { spot, is_listed, .. }): &(usize, &Mark)| {
            let is_shared = self.own.binary_search(at).is_err();
            (is_shared, *is_listed, !spot.is_grounded, !spot.is_only, !spot.is_text)
        };
        let surest = self.marks.iter().enumerate().min_by_key(doubtfulness);
        surest.map(|(_, mark)| mark.spot.bytes.start)
    }
}

impl Matcher {
    /// Equal accounts are matched first, so that a like one cannot take their item.
    fn add(&mut self, accounts: Vec<Account>) {
        let twins: Vec<_> = accounts.iter().map(|account| self.claim_twin(account)).collect();
        let mut position = accounts.first().map_or(0, |account| account.find.witness.chunk.start);
        for (account, twin) in accounts.into_iter().zip(twins) {
            let repeated = self.repeated(&account).filter(|_| twin.is_none());
            let known = twin.or(repeated).or_else(|| self.likeliest(&account));
            position = known.map_or(position, |item| self.items[item].position);
            position = account.position().unwrap_or(position);
            let item = known.unwrap_or_else(|| self.begin(position));
            self.items[item].was_given_twice |= repeated.is_some();
            self.note(item, account);
        }
    }

    /// An item of an earlier reply with the same values at the same places. Without places, the
    /// chunks must at least meet.
    fn claim_twin(&mut self, account: &Account) -> Option<usize> {
        let chunk = &account.find.witness.chunk;
        let twins = self.by_signature.get_mut(&account.signature)?;
        let is_near = |item: &Item| item.witnesses().any(|it| overlap(&it.chunk, chunk));
        let twin = twins.pop().filter(|twin| is_near(&self.items[*twin]))?;
        self.items[twin].last_reply = self.reply;
        Some(twin)
    }

    /// An item that this reply has already given for the same places.
    fn repeated(&self, account: &Account) -> Option<usize> {
        let twins = self.by_signature.get(&account.signature).filter(|_| !account.marks.is_empty());
        twins?.last().copied()
    }

    fn likeliest(&self, account: &Account) -> Option<usize> {
        let edges = account.own_marks().flat_map(|mark| mark.edges().map(|edge| (mark, edge)));
        let mut candidates =
            edges.filter_map(|(mark, edge)| Some((mark, (*self.by_edge.get(&edge)?)?)));
        let is_same = |(mark, item): &(&Mark, usize)| {
            let item = &self.items[*item];
            item.last_reply != self.reply && item.is_told_by(account, mark.is_listed)
        };
        candidates.find(is_same).map(|(_, item)| item)
    }

    fn begin(&mut self, position: usize) -> usize {
        self.items.push(Item {
            accounts: Vec::new(),
            position,
            is_placed: false,
            was_given_twice: false,
            marks: HashMap::new(),
            last_reply: self.reply,
        });
        self.items.len() - 1
    }

    fn note(&mut self, number: usize, Account { find, marks, signature, .. }: Account) {
        let item = &mut self.items[number];
        item.is_placed |= !marks.is_empty();
        item.last_reply = self.reply;
        item.accounts.push(find);
        let twins = self.by_signature.entry(signature).or_default();
        if twins.last() != Some(&number) {
            twins.push(number);
        }
        for mark in marks {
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
    /// between "Bolt, 4" and "Bolt, 40", words outweigh figures that both chunks could see. But
    /// "Ann, 5" and "Bob, 5" are two items, also if they share the 5.
    fn is_told_by(&self, account: &Account, shares_inner_item: bool) -> bool {
        let (mut shared, mut apart) = (usize::from(shares_inner_item), 0);
        let (mut shares_words, mut may_be_slip) = (false, true);
        for (at, mark) in account.marks.iter().enumerate().filter(|(_, it)| !it.is_listed) {
            let Some(known) = self.marks.get(&mark.field) else { continue };
            if !mark.overlaps(known) {
                apart += 1;
                let is_seen = |one: &Mark, by: &Mark| overlap(&one.spot.bytes, &by.chunk);
                let is_misread = is_seen(mark, known) && is_seen(known, mark);
                let is_default = mark.value == known.value && !mark.spot.is_grounded;
                may_be_slip &= !mark.spot.is_text && (is_misread || is_default);
            } else if account.own.binary_search(&at).is_ok() {
                shared += 1;
                shares_words |= mark.spot.is_text;
            }
        }
        shared > apart || (shared == apart && shares_words && may_be_slip)
    }
}
