//! Where a label stands, and is not part of another label.

use std::ops::Range;

use super::page::{Page, REACH};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

pub(super) fn places(page: &Page<'_>, label: &str) -> Vec<Range<usize>> {
    let mut places = page.index.places_of(label);
    places.retain(|place| !follows_sub(page, place));
    // "Total tax" counts as "Total" only where there is no other.
    let is_plain =
        |place: &&Range<usize>| !is_qualified(page, place) && !is_in_breakdown(page, place);
    let plain: Vec<_> = places.iter().filter(is_plain).cloned().collect();
    if plain.is_empty() { places } else { plain }
}

/// As the "total" of "Sub total".
fn follows_sub(page: &Page<'_>, label: &Range<usize>) -> bool {
    let has_mark = matches!(page.tokens.text(label.start.wrapping_sub(1)), "-" | ".");
    let sub =
        page.index.phrase_start(label.start - usize::from(has_mark), |term| term == Term::Sub);
    sub.is_some() && page.tokens.gap(label.start) < Gap::Line
}

/// As in "Total number of items", "GST total" and "Total sales (excluding tax)", but not in
/// "Total including tax".
fn is_qualified(page: &Page<'_>, label: &Range<usize>) -> bool {
    /// Further off, a word is part of a sentence and not of the label.
    const LONGEST_LABEL: usize = 6;
    let tokens = page.tokens;
    let is_qualifier = |term| matches!(term, Term::Qualifier | Term::Excluding);
    if tokens.gap(label.start) <= Gap::Space
        && page.index.phrase_start(label.start, is_qualifier).is_some()
    {
        return true;
    }
    let is_value =
        |at: usize| tokens.class(at) == Some(Class::Digits) && !page.means(at + 1, Term::Percent);
    let rest = (label.end..label.end + LONGEST_LABEL)
        .take_while(|at| tokens.gap(*at) <= Gap::Space && !is_value(*at));
    rest.take_while(|at| !page.means(*at, Term::Including))
        .any(|at| page.index.phrase_end(at, is_qualifier).is_some())
}

/// As the total of a receipt's "GST summary".
fn is_in_breakdown(page: &Page<'_>, label: &Range<usize>) -> bool {
    (label.start.saturating_sub(REACH)..label.start).any(|at| page.means(at, Term::Breakdown))
}
