//! Where a label stands, and is not part of another label.

use std::ops::Range;

use super::sheet::{REACH, Sheet};
use crate::ground::lexicon::Term;
use crate::ground::phrase::SearchText;
use crate::ground::token::{Class, Gap};

/// The places of each label, in order. "Total tax" counts as "Total" only where no label stands plain.
pub(super) fn places(sheet: &Sheet<'_>, labels: &[String]) -> Vec<Vec<Range<usize>>> {
    let mut all: Vec<_> = labels.iter().map(|label| places_of(sheet, label)).collect();
    let is_plain =
        |place: &Range<usize>| !is_qualified(sheet, place) && !is_in_breakdown(sheet, place);
    if all.iter().flatten().any(is_plain) {
        for places in &mut all {
            places.retain(is_plain);
        }
    }
    all
}

fn places_of(sheet: &Sheet<'_>, label: &str) -> Vec<Range<usize>> {
    let label = SearchText::new(label);
    let places = sheet.index.places_of(&label.needle()).into_iter();
    let places = places.map(|place| label.with_outer_marks(sheet.tokens, place));
    places.filter(|place| !follows_sub(sheet, place)).collect()
}

/// As the "total" of "Sub total".
fn follows_sub(sheet: &Sheet<'_>, label: &Range<usize>) -> bool {
    let has_mark = matches!(sheet.tokens.text(label.start.wrapping_sub(1)), "-" | ".");
    let sub =
        sheet.index.phrase_start(label.start - usize::from(has_mark), |term| term == Term::Sub);
    sub.is_some() && sheet.tokens.gap(label.start) < Gap::Line
}

/// As in "Total number of items", "GST total", "Tip on total" and "Total sales (excluding tax)", but not in
/// "Total including tax".
fn is_qualified(sheet: &Sheet<'_>, label: &Range<usize>) -> bool {
    /// Further off, a word is part of a sentence and not of the label.
    const LONGEST_LABEL: usize = 6;
    let tokens = sheet.tokens;
    let is_qualifier = |term| matches!(term, Term::Qualifier | Term::Excluding);
    let link = sheet.index.phrase_start(label.start, |term| matches!(term, Term::On | Term::Of));
    if tokens.gap(label.start) <= Gap::Space
        && sheet.index.phrase_start(link.unwrap_or(label.start), is_qualifier).is_some()
    {
        return true;
    }
    let is_value =
        |at: usize| tokens.class(at) == Some(Class::Digits) && !sheet.means(at + 1, Term::Percent);
    let rest = (label.end..label.end + LONGEST_LABEL)
        .take_while(|at| tokens.gap(*at) <= Gap::Space && !is_value(*at));
    rest.take_while(|at| !sheet.means(*at, Term::Including))
        .any(|at| sheet.index.phrase_end(at, is_qualifier).is_some())
}

/// As the total of a receipt's "GST summary".
fn is_in_breakdown(sheet: &Sheet<'_>, label: &Range<usize>) -> bool {
    (label.start.saturating_sub(REACH)..label.start).any(|at| sheet.means(at, Term::Breakdown))
}
