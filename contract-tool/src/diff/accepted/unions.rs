//! Compares two values alternative by alternative.

use super::alternative::{Alternative, Exclusive, alternatives};
use super::comparison::{Comparison, Pair, Place, Stance, TooIntricate};
use super::pairing::Pairing;
use super::rules::Rules;
use super::{conditions, lists, objects, rules, values};
use crate::diff::change::{Effect, listed};
use crate::diff::listing::{Form, Kinds, Node, Union};

pub(super) fn compare(comparison: &mut Comparison<'_>, pair: Pair) -> Result<(), TooIntricate> {
    let (Comparison { old, new, .. }, place) = (&*comparison, pair.place);
    let (old, new) = (*old, *new);
    let is_whole = |alternative: &Alternative<'_>| matches!(alternative.form, Form::Union(_));
    let news = alternatives(new, pair.new, Exclusive::KeepWhole, &comparison.budget)?;
    let mut olds = alternatives(old, pair.old, Exclusive::KeepWhole, &comparison.budget)?;
    if olds.iter().any(is_whole) && !news.iter().any(is_whole) {
        olds = alternatives(old, pair.old, Exclusive::TakeApart, &comparison.budget)?;
        comparison.report(
            place,
            Effect::Passes,
            "it is no longer refused for fitting two variants",
        );
    }

    let (pairing, is_guessed) = pair_up(comparison, &olds, &news)?;
    for (from, to) in pairing.pairs() {
        let mut place = place;
        if let Some(label) = olds[from].label {
            place = comparison.within(place, format!("in the variant {label}"));
        }
        if is_guessed[from] {
            place = place.at_least(Stance::Doubtful);
        }
        compare_forms(comparison, &olds[from], &news[to], &news, place)?;
    }

    let lost: Vec<_> = pairing.free_old().into_iter().map(|from| &olds[from]).collect();
    let gained: Vec<_> = pairing.free_new().into_iter().map(|to| &news[to]).collect();
    if let ([from], [to], None) = (&lost[..], &gained[..], lost.first().and_then(|it| it.label)) {
        comparison.report(place, Effect::Breaks, retyped(from, to));
        return Ok(());
    }
    for from in lost {
        let effect = loss(from, &news);
        let what = if matches!(from.form, Form::Any) && !news.is_empty() {
            format!("it was any value, and is now {}", listed(news.iter().map(Alternative::noun)))
        } else {
            format!("it can no longer be {}", from.noun())
        };
        comparison.report(place, effect, what);
    }
    if !olds.iter().any(|from| matches!(from.form, Form::Any)) || pairing.free_old().is_empty() {
        for to in gained {
            comparison.report(place, Effect::Passes, format!("it can now be {}", to.noun()));
        }
    }
    Ok(())
}

fn retyped(old: &Alternative<'_>, new: &Alternative<'_>) -> String {
    format!("it was {}, and is now {}", old.noun(), new.noun())
}

/// The effect of an alternative that has no partner.
fn loss(old: &Alternative<'_>, news: &[Alternative<'_>]) -> Effect {
    let kinds = || news.iter().fold(Kinds::default(), |kinds, new| kinds.or(new.form.kinds()));
    let may_fit = match (old.form, old.label) {
        (Form::Any, _) => kinds() == Kinds::ALL,
        (_, Some(_)) => news.iter().any(|new| new.label == Some("other")),
        _ => false,
    };
    if may_fit { Effect::MayBreak } else { Effect::Breaks }
}

/// Also says for each old alternative whether another new one might have taken its values.
fn pair_up(
    comparison: &Comparison<'_>,
    olds: &[Alternative<'_>],
    news: &[Alternative<'_>],
) -> Result<(Pairing, Vec<bool>), TooIntricate> {
    comparison.budget.spend(olds.iter().chain(news).map(Alternative::width).sum())?;
    let mut pairing = Pairing::new(olds.len(), news.len());
    pairing.by(|old| Some(olds[old].digest), |new| Some(news[new].digest));
    pairing.by(|old| olds[old].label, |new| news[new].label);
    pairing.by(|old| own_fields(&olds[old]), |new| own_fields(&news[new]));
    let mut is_guessed = vec![false; olds.len()];
    let has_untagged = news.iter().any(|new| new.label.is_none());
    for from in pairing.free_old() {
        let old = &olds[from];
        if old.label.is_some() && !has_untagged {
            continue;
        }
        let mut candidates = Vec::new();
        for (to, new) in news.iter().enumerate() {
            comparison.budget.spend(old.width() + new.width())?;
            let (overlaps, is_free) = (!old.is_disjoint_from(new), !pairing.is_taken[to]);
            if may_pair(old, new) && (overlaps || is_free) {
                let takes_all = matches!(new.form, Form::Any) && new.is_bare();
                let likeness = Likeness { takes_all, overlaps, is_free, shared: shared(old, new) };
                candidates.push((likeness, to));
            }
        }
        is_guessed[from] = candidates.iter().filter(|(likeness, _)| likeness.overlaps).count() > 1;
        // Of equal candidates, `max_by_key` gives the last.
        if let Some((_, to)) = candidates.iter().rev().max_by_key(|(likeness, _)| likeness) {
            pairing.join(from, *to);
        }
    }
    Ok((pairing, is_guessed))
}

/// What tells one object of a union from the others: its fields, and the constants among them.
fn own_fields<'l>(alternative: &Alternative<'l>) -> Option<Vec<(&'l String, Option<u64>)>> {
    let (Form::Object(object), None) = (alternative.form, alternative.label) else { return None };
    let constant = |node: &Node| {
        matches!(&node.form, Form::Choice(choices) if choices.len() == 1).then_some(node.digest)
    };
    let fields = object.fields.iter();
    Some(fields.map(|(name, field)| (name, constant(alternative.listing.node(field.id)))).collect())
}

/// How well a new alternative suits an old one. The fields are in the order of their weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    takes_all: bool,
    overlaps: bool,
    is_free: bool,
    shared: usize,
}

fn may_pair(old: &Alternative<'_>, new: &Alternative<'_>) -> bool {
    match (old.form, new.form) {
        (Form::Any, Form::Any | Form::Union(_)) => true,
        (Form::Any, _) => false,
        _ if old.label.is_some() && new.label.is_some() => false,
        (old, new) => old.kinds().overlaps(new.kinds()),
    }
}

/// One for the same form, and one for each field that both have.
fn shared(old: &Alternative<'_>, new: &Alternative<'_>) -> usize {
    match (old.form, new.form) {
        (Form::Object(old), Form::Object(new)) => {
            1 + old.fields.keys().filter(|name| new.field(name).is_some()).count()
        }
        (old, new) => usize::from(old.noun() == new.noun()),
    }
}

fn compare_forms(
    comparison: &mut Comparison<'_>,
    old: &Alternative<'_>,
    new: &Alternative<'_>,
    news: &[Alternative<'_>],
    place: Place,
) -> Result<(), TooIntricate> {
    comparison.budget.spend(old.width() + new.width())?;
    let (before, after) = (Rules::of(old), Rules::of(new));
    conditions::compare(comparison, old, new, place);
    let mut findings = rules::of_marks(&before, &after);
    if let Some(choices) = values::all_of(old, &before, new) {
        findings.extend(values::compare(&choices, old, new, news, &comparison.budget)?);
    } else {
        let effect = match (old.form, new.form) {
            (Form::Any, Form::Any) | (Form::Text, Form::Text) => None,
            (_, Form::Any) => Some(Effect::Passes),
            (Form::Number(from), Form::Number(to)) => {
                rules::of_precision(*from, *to, &before, &after)
            }
            (Form::List { .. }, Form::List { .. }) => {
                lists::compare(comparison, old.form, new.form, before.longest, place);
                None
            }
            (Form::Object(from), Form::Object(to)) => {
                objects::compare(comparison, from, to, place)?;
                None
            }
            (Form::Union(from), Form::Union(to)) => {
                compare_exclusive(comparison, from, to, place);
                None
            }
            (Form::Union(_), _) | (_, Form::Union(_)) => Some(Effect::MayBreak),
            _ => Some(Effect::Breaks),
        };
        findings.extend(effect.map(|effect| (effect, retyped(old, new))));
        // The rules of a form that was replaced by an enum or by any value need no word of their own.
        let is_replaced = effect.is_some() && !matches!(new.form, Form::Number(_));
        if !(is_replaced && new.facts.is_empty()) {
            findings.extend(rules::of_limits(&before, &after));
        }
    }
    for (effect, what) in findings {
        comparison.report(place, effect, what);
    }
    Ok(())
}

/// Where variants overlap, one that is wider or new can make a value fit two.
fn compare_exclusive(comparison: &mut Comparison<'_>, old: &Union, new: &Union, place: Place) {
    let mut pairing = Pairing::new(old.variants.len(), new.variants.len());
    pairing.by(
        |from| Some(comparison.old.node(old.variants[from].id).digest),
        |to| Some(comparison.new.node(new.variants[to].id).digest),
    );
    pairing.by(|_| Some(()), |_| Some(()));
    let place = comparison.within(place, "under oneOf").at_least(Stance::Fixed);
    for (from, to) in pairing.pairs() {
        comparison.compare_later(old.variants[from].id, new.variants[to].id, place);
    }
    let (from, to) = (old.variants.len(), new.variants.len());
    if from != to {
        let what = format!("the number of variants changed from {from} to {to}");
        comparison.report(place, Effect::MayBreak, what);
    }
}
