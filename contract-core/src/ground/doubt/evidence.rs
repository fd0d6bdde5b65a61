//! Evidence that is weak in itself, or that two values have taken.

use super::Scene;
use crate::ground::choice::Placed;
use crate::ground::evidence::Match;
use crate::outcome::{Doubt, DoubtReason};
use crate::text::{LONGEST_PATH, Misgiving, excerpt};

pub(super) fn doubts(scene: &Scene<'_>) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for placed in scene.placed {
        if placed.evidence.is_ambiguous {
            let words = scene.quoted(&placed.tokens);
            let words = Misgiving::Ambiguous { words: words.as_deref() };
            doubts.push(scene.doubt(placed, DoubtReason::Ambiguous, words));
        }
        if placed.evidence.matched == Match::Loose {
            let words = scene.quoted(&placed.tokens);
            let words = Misgiving::LooseMatch { words: words.as_deref() };
            doubts.push(scene.doubt(placed, DoubtReason::LooseMatch, words));
        }
    }
    doubts.extend(shared(scene));
    doubts
}

/// Of two values with the same evidence, both are doubted. Where one only holds the other, as an
/// address may have swallowed a name, the longer one is.
fn shared(scene: &Scene<'_>) -> Vec<Doubt> {
    let mut in_order: Vec<_> = scene.placed.iter().collect();
    in_order.sort_by_key(|placed| (placed.tokens.start, std::cmp::Reverse(placed.tokens.end)));
    let doubt = |placed: &Placed<'_>, other: &Placed<'_>| {
        let path = &excerpt(&other.claim.path.to_string(), LONGEST_PATH);
        scene.doubt(placed, DoubtReason::SharedEvidence, Misgiving::SharedEvidence { path })
    };
    let mut doubts = Vec::new();
    for pair in in_order.windows(2) {
        let (first, second) = (pair[0], pair[1]);
        if second.tokens.start >= first.tokens.end || are_sides_of_one_mention(first, second) {
            continue;
        }
        doubts.push(doubt(first, second));
        if second.tokens == first.tokens || second.tokens.end > first.tokens.end {
            doubts.push(doubt(second, first));
        }
    }
    doubts
}

/// As the date and the time of `5 May, 10:00`, or the currency and the number of `EUR 5`.
fn are_sides_of_one_mention(first: &Placed<'_>, second: &Placed<'_>) -> bool {
    let kind =
        |placed: &Placed<'_>| placed.claim.wanted.meaning().map(|it| std::mem::discriminant(&it));
    let is_part = kind(second).is_some() || first.tokens != second.tokens;
    kind(first).is_some() && kind(first) != kind(second) && is_part
}
