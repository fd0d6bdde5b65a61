//! Compares the conditions on two values. A condition only refuses, so one that goes breaks nothing.

use super::alternative::Alternative;
use super::comparison::{Comparison, Place, Stance};
use super::pairing::Pairing;
use crate::diff::change::{Effect, Shown};
use crate::diff::listing::Condition;

pub(super) fn compare(
    comparison: &mut Comparison<'_>,
    old: &Alternative<'_>,
    new: &Alternative<'_>,
    place: Place,
) {
    let (olds, news) = (&old.conditions, &new.conditions);
    let outline = |condition: &Condition| (condition.words.clone(), condition.parts.len());
    let mut pairing = Pairing::new(olds.len(), news.len());
    pairing.by(
        |from| Some((outline(olds[from]), old.listing.digest_of(olds[from]))),
        |to| Some((outline(news[to]), new.listing.digest_of(news[to]))),
    );
    pairing.by(|from| Some(outline(olds[from])), |to| Some(outline(news[to])));
    for (from, to) in pairing.pairs() {
        let condition = news[to];
        let place = comparison.within(place, format!("under {}", keyword(condition)));
        let parts = olds[from].parts.values().zip(condition.parts.values());
        for (position, (from, to)) in parts.enumerate() {
            comparison.compare_later(*from, *to, place.at_least(stance(condition, position)));
        }
    }

    let mut gone: Vec<_> = pairing.free_old().into_iter().map(|from| keyword(olds[from])).collect();
    gone.sort_unstable();
    gone.dedup();
    for keyword in pairing.free_new().into_iter().map(|to| keyword(news[to])) {
        let fate = match gone.binary_search(&keyword) {
            Ok(position) => {
                gone.remove(position);
                "changed"
            }
            Err(_) => "was added",
        };
        let what = format!("a condition {fate}: {keyword}");
        comparison.report_shown(place, Effect::MayBreak, what, Shown::Within);
    }
    for keyword in gone {
        let what = format!("a condition was removed: {keyword}");
        comparison.report_shown(place, Effect::Passes, what, Shown::Within);
    }
}

/// A part that values must fit can be widened. One that selects values cannot.
fn stance(condition: &Condition, position: usize) -> Stance {
    let must_fit = match first_word(condition) {
        "also" | "each" | "under" => true,
        "if" => position > 0,
        "contains" => condition.words.ends_with("or more"),
        "members" | "items" => position + 1 == condition.parts.len(),
        _ => false,
    };
    if must_fit { Stance::Doubtful } else { Stance::Fixed }
}

/// What a schema calls it.
fn keyword(condition: &Condition) -> String {
    let keyword = match first_word(condition) {
        "also" => "allOf",
        "each" => "propertyNames",
        "if" => "if or a dependency",
        "members" => "additionalProperties or unevaluatedProperties",
        "items" => "unevaluatedItems",
        "under" => return condition.words.replacen("under keys", "patternProperties", 1),
        other => other,
    };
    keyword.to_owned()
}

fn first_word(condition: &Condition) -> &str {
    condition.words.split([' ', ',']).next().unwrap_or_default()
}
