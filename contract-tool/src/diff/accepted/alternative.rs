//! The plain forms that a value may take, with unions, references and "or null" taken apart.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::comparison::{Budget, TooIntricate};
use crate::diff::change::listed;
use crate::diff::listing::{Condition, Form, Id, Listing, Object, Rest, Union};

/// One form, with all that the unions and references around it demand too.
#[derive(Clone)]
pub(super) struct Alternative<'l> {
    pub(super) listing: &'l Listing,
    /// It is a union only if a value must fit exactly one of variants that may overlap.
    pub(super) form: &'l Form,
    pub(super) label: Option<&'l str>,
    pub(super) facts: Vec<&'l str>,
    pub(super) conditions: Vec<&'l Condition>,
    pub(super) digest: u64,
}

/// What to do with a `oneOf` whose variants may overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exclusive {
    KeepWhole,
    /// The alternatives then take more than the union does.
    TakeApart,
}

pub(super) fn alternatives<'l>(
    listing: &'l Listing,
    id: Id,
    exclusive: Exclusive,
    budget: &Budget,
) -> Result<Vec<Alternative<'l>>, TooIntricate> {
    let (form, facts, conditions) = (&listing.node(id).form, Vec::new(), Vec::new());
    let start = Alternative { listing, form, label: None, facts, conditions, digest: 0 };
    let (mut all, mut waiting) = (Vec::new(), vec![(id, start)]);
    while let Some((id, mut alternative)) = waiting.pop() {
        let node = listing.node(id);
        alternative.form = &node.form;
        alternative.facts.extend(node.facts.iter().map(String::as_str));
        alternative.conditions.extend(&node.conditions);
        let size = 1 + alternative.facts.len() + alternative.conditions.len();
        budget.spend(size)?;
        match &node.form {
            Form::Reference(number) => waiting.push((listing.definition(*number), alternative)),
            Form::Union(union)
                if exclusive == Exclusive::TakeApart || !may_overlap(listing, union, budget)? =>
            {
                budget.spend(size * union.variants.len())?;
                for variant in union.variants.iter().rev() {
                    let label = variant.label.as_deref().or(alternative.label);
                    waiting.push((variant.id, Alternative { label, ..alternative.clone() }));
                }
            }
            Form::Choice(choices) if choices.len() == 0 => {}
            _ => {
                let mut hasher = DefaultHasher::new();
                (node.digest, &alternative.facts, alternative.conditions.len()).hash(&mut hasher);
                all.push(Alternative { digest: hasher.finish(), ..alternative });
            }
        }
    }
    Ok(all)
}

/// Whether a value may be refused for fitting two variants.
fn may_overlap(listing: &Listing, union: &Union, budget: &Budget) -> Result<bool, TooIntricate> {
    /// Each variant is held against each other one.
    const MOST_VARIANTS: usize = 100;
    if !union.is_exclusive || union.variants.len() > MOST_VARIANTS {
        return Ok(union.is_exclusive);
    }
    let mut earlier: Vec<Alternative<'_>> = Vec::new();
    for variant in &union.variants {
        let own = alternatives(listing, variant.id, Exclusive::TakeApart, budget)?;
        for one in &own {
            budget.spend(earlier.len() * one.width())?;
            if earlier.iter().any(|other| !one.is_disjoint_from(other)) {
                return Ok(true);
            }
        }
        earlier.extend(own);
    }
    Ok(false)
}

impl Alternative<'_> {
    /// Whether its form is all that it demands.
    pub(super) fn is_bare(&self) -> bool {
        self.facts.is_empty() && self.conditions.is_empty()
    }

    /// The steps that it takes to go over its own fields, items or values.
    pub(super) fn width(&self) -> usize {
        1 + match self.form {
            Form::Choice(choices) => choices.len(),
            Form::Object(object) => object.fields.len() + object.aliases.len(),
            Form::List { leading, .. } => leading.len(),
            Form::Union(union) => union.variants.len(),
            _ => 0,
        }
    }

    /// Whether it is certain that no value fits both.
    pub(super) fn is_disjoint_from(&self, other: &Self) -> bool {
        match (self.form, other.form) {
            (Form::Choice(own), Form::Choice(others)) => !own.overlaps(others),
            (Form::Object(own), Form::Object(others)) => {
                shuts_out((self.listing, own), (other.listing, others))
                    || shuts_out((other.listing, others), (self.listing, own))
            }
            (own, others) => !own.kinds().overlaps(others.kinds()),
        }
    }

    pub(super) fn noun(&self) -> String {
        match (self.label, self.form) {
            (Some(label), _) => format!("the variant {label}"),
            (None, Form::Choice(choices)) if choices.len() == 1 => listed(choices.values()),
            (None, Form::Choice(choices)) => format!("one of {}", listed(choices.values())),
            (None, Form::Object(object)) if !object.fields.is_empty() => {
                let names = object.fields.keys().map(|name| contract_core::json!(name));
                format!("an object with {}", listed(names))
            }
            (None, form) => form.noun().to_owned(),
        }
    }
}

/// Whether the first object requires a member that the second cannot have.
fn shuts_out((listing, own): (&Listing, &Object), (theirs, other): (&Listing, &Object)) -> bool {
    if !own.aliases.is_empty() || !other.aliases.is_empty() {
        return false;
    }
    own.fields.iter().filter(|(_, field)| field.is_required).any(|(name, field)| {
        let Some(same) = other.fields.get(name) else { return other.rest == Rest::Closed };
        match (&listing.node(field.id).form, &theirs.node(same.id).form) {
            (Form::Choice(own), Form::Choice(others)) => !own.overlaps(others),
            (own, others) => !own.kinds().overlaps(others.kinds()),
        }
    })
}
