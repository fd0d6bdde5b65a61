//! Compares the members of two objects.

use std::collections::HashSet;

use contract_core::json;

use super::alternative::{Exclusive, alternatives};
use super::comparison::{Comparison, Place, Stance, TooIntricate, Undeclared};
use super::values::Trial;
use crate::diff::change::{Effect, Shown};
use crate::diff::listing::{ANY_TEXT, ANYTHING, Form, Id, Listing, Object, Rest};

pub(super) fn compare(
    comparison: &mut Comparison<'_>,
    old: &Object,
    new: &Object,
    place: Place,
) -> Result<(), TooIntricate> {
    let mut kept = HashSet::new();
    for (name, field) in &old.fields {
        let place = comparison.step(place, name);
        let Some((new_name, partner)) = new.field(name) else {
            removed(comparison, name, field.id, new.rest, place)?;
            continue;
        };
        if !kept.insert(new_name) {
            let what = format!("it is now one field with {}", json!(new_name));
            comparison.report(place, Effect::MayBreak, what);
        } else if new_name != name {
            let what =
                format!("it was renamed to {}, and its old name is an alias", json!(new_name));
            comparison.report(place, Effect::Passes, what);
        }
        match (field.is_required, partner.is_required) {
            (false, true) => comparison.report(place, Effect::Breaks, "it is now required"),
            (true, false) => comparison.report(place, Effect::Passes, "it can now be left out"),
            _ => {}
        }
        comparison.compare_later(field.id, partner.id, place);
    }
    for (name, field) in new.fields.iter().filter(|(name, _)| !kept.contains(name)) {
        let place = comparison.step(place, name);
        if field.is_required {
            comparison.report(place, Effect::Breaks, "a required field was added");
        } else {
            added_optional(comparison, field.id, old.rest, place);
        }
    }
    compare_aliases(comparison, old, new, place);
    compare_rest(comparison, old.rest, new.rest, place);
    Ok(())
}

fn removed(
    comparison: &mut Comparison<'_>,
    name: &str,
    id: Id,
    rest: Rest,
    place: Place,
) -> Result<(), TooIntricate> {
    let was_allowed =
        !matches!(&comparison.old.node(id).form, Form::Choice(choices) if choices.len() == 0);
    let (effect, fate) = match rest {
        Rest::Closed => (Effect::breaks_if(was_allowed), "the object takes no other members"),
        Rest::Open => (Effect::Passes, "the object takes other members"),
        Rest::Entries { key, value } => {
            comparison.compare_later(id, value, place);
            let keys = alternatives(comparison.new, key, Exclusive::KeepWhole, &comparison.budget)?;
            comparison.budget.spend(keys.len() * Trial::COST)?;
            let effects = keys.iter().map(|key| Trial::of(key).effect_in_full(&json!(name)));
            (effects.min().unwrap_or(Effect::Breaks), "it now counts as an entry")
        }
    };
    comparison.report(place, effect, format!("the field was removed, and {fate}"));
    Ok(())
}

fn added_optional(comparison: &mut Comparison<'_>, id: Id, rest: Rest, place: Place) {
    const ADDED: &str = "an optional field was added";
    match rest {
        Rest::Open if may_have_others(comparison) && !is_bare(comparison.new, id, &Form::Any) => {
            let what = format!(
                "{ADDED} to an open object, so an answer may have it with another value; \
                 --assume-closed rules that out"
            );
            return comparison.report(place, Effect::MayBreak, what);
        }
        Rest::Entries { value, .. } => {
            let place = comparison.within(place, "where it was an entry");
            comparison.compare_later(value, id, place.at_least(Stance::Doubtful));
        }
        Rest::Open | Rest::Closed => {}
    }
    comparison.report(place, Effect::Passes, ADDED);
}

fn compare_aliases(comparison: &mut Comparison<'_>, old: &Object, new: &Object, place: Place) {
    let field = |name| new.field(name).map(|(name, _)| name);
    for (alias, name) in old.aliases.iter().filter(|(alias, name)| field(alias) != field(name)) {
        let is_refused = new.rest == Rest::Closed && field(alias).is_none();
        let effect = if is_refused { Effect::Breaks } else { Effect::MayBreak };
        let place = comparison.step(place, name);
        comparison.report(place, effect, format!("the alias {} was removed", json!(alias)));
    }
    for (alias, name) in new.aliases.iter().filter(|(alias, _)| old.field(alias).is_none()) {
        let was_free =
            old.rest == Rest::Closed || (old.rest == Rest::Open && !may_have_others(comparison));
        let effect = if was_free { Effect::Passes } else { Effect::MayBreak };
        let place = comparison.step(place, name);
        comparison.report(place, effect, format!("the alias {} was added", json!(alias)));
    }
}

fn compare_rest(comparison: &mut Comparison<'_>, old: Rest, new: Rest, place: Place) {
    let entries = |rest| match rest {
        Rest::Closed => None,
        Rest::Open => Some((ANY_TEXT, ANYTHING)),
        Rest::Entries { key, value } => Some((key, value)),
    };
    let shown = |rest| if rest == Rest::Open { Shown::Nowhere } else { Shown::Within };
    let had_others = old != Rest::Open || may_have_others(comparison);
    match (entries(old), entries(new)) {
        (None, None) => {}
        (Some(_), Some(_)) if old == Rest::Open && new == Rest::Open => {}
        (Some(_), None) => {
            let what = "the object no longer takes other members";
            comparison.report_shown(place, Effect::breaks_if(had_others), what, shown(old));
        }
        (None, Some(_)) => {
            let what = "the object now takes other members";
            comparison.report_shown(place, Effect::Passes, what, shown(new));
        }
        (Some(_), Some(_)) if !had_others => {
            let what = "other members of the object now have rules";
            comparison.report_shown(place, Effect::Passes, what, Shown::Within);
        }
        (Some((old_key, old_value)), Some((new_key, new_value))) => {
            let entry = comparison.step(place, "*");
            comparison.compare_later(old_value, new_value, entry);
            let key = comparison.within(entry, "in its key");
            // An integer key is written as text.
            let was_number = matches!(comparison.old.node(old_key).form, Form::Number(_));
            if was_number && is_bare(comparison.new, new_key, &Form::Text) {
                comparison.report(key, Effect::Passes, "it was an integer, and is now text");
            } else {
                comparison.compare_later(old_key, new_key, key);
            }
        }
    }
}

fn may_have_others(comparison: &Comparison<'_>) -> bool {
    comparison.undeclared == Undeclared::Possible
}

/// Whether a node has this form, and demands nothing more.
fn is_bare(listing: &Listing, id: Id, form: &Form) -> bool {
    let node = listing.node(id);
    node.form.noun() == form.noun() && node.facts.is_empty() && node.conditions.is_empty()
}
