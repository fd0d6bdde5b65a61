//! Finds where each value of an answer stands, whether or not it needs evidence.

use std::collections::HashMap;
use std::ops::Range;

use super::choice::{self, Found};
use super::claim::{Claimed, claims_of};
use super::label::Sought;
use super::{Inquiry, MOST_NAMES, by_name};

/// The place of a value in the source.
#[derive(Debug, Clone)]
pub(crate) struct Spot {
    pub(crate) bytes: Range<usize>,
    pub(crate) is_grounded: bool,
    /// Whether no other place says the value.
    pub(crate) is_only: bool,
    /// Whether it was found as words, and not as a number or a date.
    pub(crate) is_text: bool,
}

impl Inquiry<'_> {
    /// By the index of each value's node. A value that the source does not say has none.
    pub(crate) fn spots(self) -> HashMap<usize, Spot> {
        let Some(finder) = self.source.finder(self.today) else { return HashMap::new() };
        let claims = claims_of(self.shape, self.answer, Claimed::All);
        let (mut found, mut names_left) = (Vec::new(), MOST_NAMES);
        for claim in &claims {
            let all = finder.find(&claim.wanted, claim.labels.as_ref());
            if !all.is_empty() {
                let occurrences = by_name(&finder, claim, &all, &mut names_left).unwrap_or(all);
                found.push(Found { claim, occurrences });
            }
        }
        let placed = choice::choose(&finder.index, &found);
        let spot = |(placed, found): (choice::Placed<'_>, &Found<'_>)| {
            let spot = Spot {
                bytes: placed.evidence.span,
                is_grounded: placed.claim.is_grounded,
                is_only: found.occurrences.len() == 1,
                is_text: Sought::of(&placed.claim.wanted) == Sought::Text,
            };
            (placed.claim.node, spot)
        };
        placed.into_iter().zip(&found).map(spot).collect()
    }
}
