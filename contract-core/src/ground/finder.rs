//! Looks values up in a source, and remembers the searches that were long.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, PoisonError};

use super::index::{Index, Occurrence, Wanted};
use super::label::{Sought, Zones};
use super::mention::Mention;
use crate::shape::Labels;

/// In order. Those of a chunk are a part of the whole source's, and are not copied.
#[derive(Clone)]
pub(super) struct Occurrences {
    all: Arc<[Occurrence]>,
    own: Range<usize>,
}

impl Occurrences {
    pub(super) fn part(&self, part: Range<usize>) -> Self {
        let own = self.own.start + part.start..self.own.start + part.end;
        Self { all: Arc::clone(&self.all), own }
    }
}

impl Deref for Occurrences {
    type Target = [Occurrence];

    fn deref(&self) -> &[Occurrence] {
        &self.all[self.own.clone()]
    }
}

impl From<Vec<Occurrence>> for Occurrences {
    fn from(all: Vec<Occurrence>) -> Self {
        Self { own: 0..all.len(), all: all.into() }
    }
}

/// Clones share the index and the answers.
#[derive(Clone)]
pub(super) struct Finder {
    pub(super) index: Arc<Index>,
    /// Those in which it finds anything: all, or those of a chunk.
    pub(super) tokens: Range<usize>,
    /// Whether a message to the model may quote the source.
    pub(super) is_quotable: bool,
    occurrences: Arc<Memo<(Wanted, Option<Labels>), Occurrences>>,
    zones: Arc<Memo<(Labels, Sought), Arc<Zones>>>,
}

impl Finder {
    pub(super) fn new(index: Index) -> Self {
        Self {
            tokens: 0..index.tokens().len(),
            index: Arc::new(index),
            is_quotable: true,
            occurrences: Arc::new(Memo::new()),
            zones: Arc::new(Memo::new()),
        }
    }

    /// Every place that says `wanted`, or with `labels` every such place by one of them.
    pub(super) fn find(&self, wanted: &Wanted, labels: Option<&Labels>) -> Occurrences {
        let all = self.find_anywhere(wanted, labels);
        if self.tokens.len() == self.index.tokens().len() {
            return all;
        }
        let first = all.partition_point(|it| it.tokens.start < self.tokens.start);
        all.part(first..all.partition_point(|it| it.tokens.end <= self.tokens.end).max(first))
    }

    fn find_anywhere(&self, wanted: &Wanted, labels: Option<&Labels>) -> Occurrences {
        self.occurrences.get((wanted.clone(), labels.cloned()), || {
            let Some(labels) = labels else { return self.index.occurrences(wanted).into() };
            let zones = self.zones(labels, Sought::of(wanted));
            let everywhere = self.find_anywhere(wanted, None);
            everywhere
                .iter()
                .filter(|occurrence| zones.holds(&occurrence.tokens))
                .cloned()
                .collect::<Vec<_>>()
                .into()
        })
    }

    pub(super) fn mentions(&self) -> &[Mention] {
        self.index.mentions_in(self.tokens.clone())
    }

    /// The mentions that the user wrote. A tool's result has too many, and may only repeat the model's
    /// own words.
    pub(super) fn mentions_of_user(&self) -> impl Iterator<Item = &Mention> {
        self.mentions().iter().filter(|mention| {
            let history = self.index.prepared.history.as_ref();
            history.is_none_or(|it| it.is_of_user(&self.index.tokens().written(&mention.tokens)))
        })
    }

    pub(super) fn zones(&self, labels: &Labels, sought: Sought) -> Arc<Zones> {
        self.zones
            .get((labels.clone(), sought), || Arc::new(Zones::new(&self.index, labels, sought)))
    }
}

/// Answers that were worked out before. The quantity 1 stands in every row of a long table, and is
/// asked for once for each.
struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Past this many answers it starts afresh, so that a long-lived source stays small.
    const CAPACITY: usize = 1 << 14;

    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&key).cloned();
        known.unwrap_or_else(|| {
            let answer = work();
            let mut answers = answers();
            if answers.len() >= Self::CAPACITY {
                answers.clear();
            }
            answers.insert(key, answer.clone());
            answer
        })
    }
}
