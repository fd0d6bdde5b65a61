//! One difference between two contracts.

use std::fmt::Display;

use serde::Serialize;

/// What becomes of answers that passed before, from the mildest to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Effect {
    Passes,
    /// It cannot be decided.
    MayBreak,
    Breaks,
}

/// Where a prompt would show a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    /// In what the field guide says of the value itself.
    AtValue,
    /// There, or in what it says of anything inside.
    Within,
    InExamples,
    Nowhere,
}

#[derive(Debug)]
pub(super) struct Change {
    /// A JSON Pointer, with `*` for every item or entry.
    pub(super) path: String,
    pub(super) what: String,
    pub(super) effect: Effect,
    pub(super) shown: Shown,
    /// `None` unless both sides are schemas.
    pub(super) changes_prompt: Option<bool>,
}

impl Change {
    pub(super) fn new(path: String, effect: Effect, what: impl Into<String>) -> Self {
        Self { path, what: what.into(), effect, shown: Shown::AtValue, changes_prompt: None }
    }

    pub(super) fn at_root(effect: Effect, what: impl Into<String>) -> Self {
        Self::new(String::new(), effect, what)
    }
}

impl Effect {
    pub(super) fn breaks_if(is_narrower: bool) -> Self {
        if is_narrower { Self::Breaks } else { Self::Passes }
    }
}

/// The first few, and how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item: Display>) -> String {
    const MOST_ITEMS: usize = 12;
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(MOST_ITEMS).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
