//! Finds where each value of an answer stands, whether or not it needs evidence.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::align::{Item, align};
use super::choice::{self, Found};
use super::claim::{Claim, Claimed, claims_of};
use super::finder::Finder;
use super::index::Occurrence;
use super::label::Sought;
use super::{Inquiry, MOST_NAMES, by_name};
use crate::text::Path;

/// The place of a value in the source.
#[derive(Debug, Clone)]
pub(crate) struct Spot {
    pub(crate) bytes: Range<usize>,
    pub(crate) is_grounded: bool,
    /// Whether it is the value by which its item was placed.
    pub(crate) is_anchor: bool,
    /// Whether it was found as words, and not as a number or a date.
    pub(crate) is_text: bool,
}

/// The items of each list, with their paths. Lists with one pattern count as one, and outer ones come first.
type Lists<'a> = BTreeMap<(usize, String), Vec<(Path, Item<'a>)>>;

impl Inquiry<'_> {
    /// By the index of each value's node. A value that the source does not say has none.
    pub(crate) fn spots(self) -> HashMap<usize, Spot> {
        let Some(finder) = self.source.finder(self.today) else { return HashMap::new() };
        let claims = claims_of(self.shape, self.answer, Claimed::All);
        let (loose, lists) = sorted(&finder, &claims);
        let mut spots = HashMap::new();
        for placed in choice::choose(&finder.index, &loose) {
            spots.insert(placed.claim.node, spot(placed.claim, placed.evidence.span, false));
        }
        let mut first_tokens = HashMap::new();
        for list in lists.into_values() {
            place_list(&finder, list, &mut first_tokens, &mut spots);
        }
        spots
    }
}

/// The values that are in no list, and the others by their items.
fn sorted<'a>(finder: &Finder, claims: &'a [Claim]) -> (Vec<Found<'a>>, Lists<'a>) {
    let (mut loose, mut lists, mut names_left) = (Vec::new(), Lists::new(), MOST_NAMES);
    for claim in claims {
        let all = finder.find(&claim.wanted, claim.labels.as_ref());
        let occurrences = by_name(finder, claim, &all, &mut names_left).unwrap_or(all);
        let found = (!occurrences.is_empty()).then_some(Found { claim, occurrences });
        let Some(path) = claim.path.item() else {
            loose.extend(found);
            continue;
        };
        let list = lists.entry((path.segments().len(), path.pattern())).or_default();
        if list.last().is_none_or(|(last, _)| *last != path) {
            list.push((path, Item { values: Vec::new(), is_unproved: false, start: None }));
        }
        if let Some((_, item)) = list.last_mut() {
            item.is_unproved |= claim.is_grounded && found.is_none();
            item.values.extend(found);
        }
    }
    (loose, lists)
}

/// `first_tokens` has where each placed item starts, by its pointer.
fn place_list(
    finder: &Finder,
    list: Vec<(Path, Item<'_>)>,
    first_tokens: &mut HashMap<String, usize>,
    spots: &mut HashMap<usize, Spot>,
) {
    let (paths, mut items): (Vec<_>, Vec<_>) =
        list.into_iter().filter(|(_, item)| !item.values.is_empty()).unzip();
    let mut last_outer = None;
    for (path, item) in paths.iter().zip(&mut items) {
        let list: Path = path.segments()[..path.segments().len() - 1].iter().cloned().collect();
        let outer = list.item().map(|outer| outer.to_string());
        if outer != last_outer {
            item.start = outer.as_ref().and_then(|outer| first_tokens.get(outer)).copied();
            last_outer = outer;
        }
    }
    for ((path, item), placement) in paths.iter().zip(&items).zip(align(&finder.index, &items)) {
        for (at, (value, chosen)) in item.values.iter().zip(placement.occurrences).enumerate() {
            let occurrence: &Occurrence = &value.occurrences[chosen];
            let bytes = finder.index.tokens().written(&occurrence.tokens);
            spots.insert(value.claim.node, spot(value.claim, bytes, at == placement.anchor));
            if at == placement.anchor {
                first_tokens.insert(path.to_string(), occurrence.tokens.start);
            }
        }
    }
}

fn spot(claim: &Claim, bytes: Range<usize>, is_anchor: bool) -> Spot {
    let is_text = Sought::of(&claim.wanted) == Sought::Text;
    Spot { bytes, is_grounded: claim.is_grounded, is_anchor, is_text }
}
