//! The changes in what a contract accepts.
//!
//! Each old value is paired with the new value that should take it, and each pair is compared once.
//! A poor pairing can report a break that is none, but it cannot hide one. Every difference is
//! reported, a widening too, because under `not` a widening narrows.

mod alternative;
mod bound;
mod comparison;
mod conditions;
mod lists;
mod objects;
mod pairing;
mod rules;
mod unions;
mod values;

use super::change::{Change, Effect};
use super::listing::Listing;
use comparison::Comparison;
pub(super) use comparison::Undeclared;

pub(super) fn changes(old: &Listing, new: &Listing, undeclared: Undeclared) -> Vec<Change> {
    let mut comparison = Comparison::new(old, new, undeclared);
    while let Some(pair) = comparison.next_pair() {
        if unions::compare(&mut comparison, pair).is_err() {
            let what = "the contracts are too intricate to compare any further";
            comparison.report(pair.place, Effect::MayBreak, what);
            break;
        }
    }
    comparison.into_changes()
}
