//! What one reply says of one item, and where its values stand.

use std::collections::HashMap;
use std::ops::Range;

use super::find::{Content, Find};
use crate::ground::Spot;
use crate::text::pointer_token;

pub(super) struct Account {
    pub(super) find: Find,
    pub(super) marks: Vec<Mark>,
    pub(super) signature: Signature,
    /// Whether its reply has no equal item.
    pub(super) is_alone: bool,
}

/// A value of an item that has a place.
pub(super) struct Mark {
    /// Its path within the item, with `*` for an index.
    pub(super) field: String,
    pub(super) value: String,
    pub(super) spot: Spot,
    pub(super) chunk: Range<usize>,
    /// Whether it is in a list inside the item, which may go on in another chunk.
    pub(super) is_listed: bool,
    /// Whether no other item of the reply has that place too, as all under one heading do.
    pub(super) is_own: bool,
}

/// What equal items at one place share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub(super) value: String,
    /// Where each mark starts, in order.
    starts: Vec<usize>,
}

/// A field with the start or the end of its place. "M8 bolt" and "Steel M8 bolt" share only an end.
pub(super) type Edge = (String, usize);

/// One for each item of a reply's list.
pub(super) fn accounts(list: Vec<Find>) -> Vec<Account> {
    let mut accounts: Vec<_> = list.into_iter().map(Account::new).collect();
    let mut holders: HashMap<usize, Option<&Signature>> = HashMap::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for Account { signature, .. } in &accounts {
        *counts.entry(signature.value.clone()).or_default() += 1;
        for start in &signature.starts {
            let holder = holders.entry(*start).or_insert(Some(signature));
            *holder = holder.filter(|holder| *holder == signature);
        }
    }
    let is_own: HashMap<_, _> = holders.iter().map(|(start, it)| (*start, it.is_some())).collect();
    for account in &mut accounts {
        account.is_alone = counts[&account.signature.value] == 1;
        for mark in &mut account.marks {
            mark.is_own = is_own[&mark.spot.bytes.start];
        }
    }
    accounts
}

impl Account {
    fn new(find: Find) -> Self {
        let mut marks = Vec::new();
        collect_marks(&find, "", false, &mut marks);
        let mut starts: Vec<_> = marks.iter().map(|mark| mark.spot.bytes.start).collect();
        starts.sort_unstable();
        Self { signature: Signature { value: find.key(), starts }, find, marks, is_alone: true }
    }

    pub(super) fn is_placed(&self) -> bool {
        self.marks.iter().any(|mark| mark.is_own)
    }

    /// That of its anchor, or else of the first item in a list of its own.
    pub(super) fn position(&self) -> Option<usize> {
        let anchors = self.marks.iter().filter(|mark| mark.spot.is_anchor);
        anchors.min_by_key(|mark| mark.is_listed).map(|mark| mark.spot.bytes.start)
    }
}

impl Mark {
    pub(super) fn edges(&self) -> [Edge; 2] {
        [self.spot.bytes.start, self.spot.bytes.end].map(|byte| (self.field.clone(), byte))
    }
}

fn collect_marks(find: &Find, field: &str, is_listed: bool, marks: &mut Vec<Mark>) {
    if let Some(spot) = find.spot.clone() {
        let (field, value, chunk) = (field.to_owned(), find.key(), find.witness.chunk.clone());
        marks.push(Mark { field, value, spot, chunk, is_listed, is_own: true });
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
