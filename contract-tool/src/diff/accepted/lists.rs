//! Compares the items of two lists or tuples. Their lengths are rules.

use std::collections::BTreeSet;

use super::comparison::{Comparison, Place};
use crate::diff::listing::Form;

/// No stored list has more than `longest` items, so what is said of later ones does not matter.
pub(super) fn compare(
    comparison: &mut Comparison<'_>,
    old: &Form,
    new: &Form,
    longest: Option<usize>,
    place: Place,
) {
    let (Form::List { leading: olds, further: old }, Form::List { leading: news, further: new }) =
        (old, new)
    else {
        return;
    };
    let is_reached = |index: usize| longest.is_none_or(|longest| index < longest);
    let indices: BTreeSet<_> = olds.keys().chain(news.keys()).copied().collect();
    for index in indices.iter().filter(|index| is_reached(**index)) {
        if let Some((from, to)) =
            olds.get(index).or(old.as_ref()).zip(news.get(index).or(new.as_ref()))
        {
            let place = comparison.step(place, &index.to_string());
            comparison.compare_later(*from, *to, place);
        }
    }
    if let Some((from, to)) = old.zip(*new).filter(|_| is_reached(indices.len())) {
        let place = comparison.step(place, "*");
        comparison.compare_later(from, to, place);
    }
}
