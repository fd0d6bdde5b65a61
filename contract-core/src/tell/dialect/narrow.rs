//! Rewrites a shape into a provider's subset. The result is only written out, never validated with.

use std::collections::HashSet;

use super::subset::{Recursion, Subset};
use crate::shape::wording::Speaker;
use crate::shape::{
    Absence, Bound, Comparison, Field, Form, Object, Outline, Part, Placed, Precision, Rest, Rule,
    Selector, Shape, Variant,
};
use crate::text::{Language, LengthUnit, Path};

/// What a provider cannot say, and where in the reply.
pub(super) struct Obstacle {
    pub(super) path: Path,
    pub(super) reason: String,
}

impl Obstacle {
    pub(super) fn at(placed: &Placed<'_>, reason: impl Into<String>) -> Self {
        Self { path: placed.path.clone(), reason: reason.into() }
    }
}

pub(super) fn narrow(shape: &Shape, subset: &Subset) -> Result<Outline, Obstacle> {
    let mut outline = shape.outline().clone();
    outline.rewrite(&mut |part| keep_what_is_meant(part, subset));
    as_meant(&mut outline.root);
    let loops = match subset.recursion {
        Recursion::Never => outline.loops(Part::children),
        Recursion::Avoidable => outline.loops(always_present),
        Recursion::Any => vec![false; outline.definitions.len()],
    };
    outline.walk(&mut |placed| match refuse(placed.part, subset, &loops) {
        Some(reason) => Err(Obstacle::at(placed, reason)),
        None => Ok(()),
    })?;
    let too_many_items = subset.most_items.and_then(|most| least_bound_past(&outline, most));
    outline.rewrite(&mut |part| {
        simplify_form(shape, part, subset);
        move_rules(shape, part, subset, too_many_items);
        move_conditions(shape, part);
    });
    Ok(outline)
}

/// The count of items that a rule on a list spells out.
fn items_bound(rule: &Rule, part: &Part) -> Option<usize> {
    let (Rule::Length { min, max }, LengthUnit::Item) = (rule, part.length_unit()) else {
        return None;
    };
    *min.max(max)
}

/// Small bounds help a model most, so they are the ones to keep within `most`.
fn least_bound_past(outline: &Outline, most: usize) -> Option<usize> {
    let parts = outline.trees().flat_map(Part::descendants);
    let mut bounds: Vec<_> = parts
        .filter_map(|part| part.rules.iter().filter_map(|rule| items_bound(rule, part)).max())
        .collect();
    bounds.sort_unstable();
    let mut total = 0_usize;
    bounds.into_iter().find(|bound| {
        total = total.saturating_add(*bound);
        total > most
    })
}

/// Drops what no model should write: the other types of a schema that has no `type`, an optional
/// field that allows no value, and members that a record only lets pass.
fn keep_what_is_meant(part: &mut Part, subset: &Subset) {
    let needs_members = part.length_bounds().0 > part.fields().len();
    if let Form::Object(object) = &mut part.form {
        object.fields.retain(|field| field.absence == Absence::Refused || !field.part.is_nothing());
        if object.is_record && !subset.has_open_values && !needs_members {
            object.rest = Rest::Refused;
        }
        // Where every field must be there, an optional one keeps its `null`.
        let needs_null =
            |field: &Field| subset.requires_all_fields && field.absence != Absence::Refused;
        for field in &mut object.fields {
            field.part.is_untyped &= !needs_null(field);
        }
    }
    part.children_mut().into_iter().for_each(as_meant);
}

pub(super) fn as_meant(part: &mut Part) {
    while part.is_untyped
        && let Some(meant) = part.children_mut().into_iter().next()
    {
        let meant = std::mem::replace(meant, Part::new(Form::Any));
        part.absorb(meant);
    }
}

/// `loops` says of each definition whether it holds itself in a way that the provider refuses.
fn refuse(part: &Part, subset: &Subset, loops: &[bool]) -> Option<&'static str> {
    Some(match &part.form {
        Form::Any if !subset.has_open_values => {
            "it has no value of any type; give this one a type, or use JSON mode"
        }
        Form::Object(object)
            if !subset.has_open_values && is_map(&object.rest, object.fields.len()) =>
        {
            "it has no maps; use a list of key and value, or JSON mode"
        }
        Form::Choice(choices)
            if choices.iter().any(|choice| choice.value.is_object() || choice.value.is_array()) =>
        {
            "its enums hold single values only"
        }
        Form::Choice(choices) if choices.is_empty() => "no value is allowed here",
        Form::Union(union) if union.variants.is_empty() => "no value is allowed here",
        Form::Reference(index) if loops[*index] && subset.recursion == Recursion::Never => {
            "it has no recursion; limit the depth with separate types, or use JSON mode"
        }
        Form::Reference(index) if loops[*index] => {
            "its recursion must pass through an optional field or a \
             list that may be empty; change the type, or use JSON mode"
        }
        Form::Any
        | Form::Null
        | Form::Boolean
        | Form::Integer { .. }
        | Form::Number(_)
        | Form::Text
        | Form::Choice(_)
        | Form::Nullable(_)
        | Form::List(_)
        | Form::Tuple(_)
        | Form::Object(_)
        | Form::Union(_)
        | Form::Reference(_) => return None,
    })
}

fn is_map(rest: &Rest, fields: usize) -> bool {
    matches!((rest, fields), (Rest::Entries { .. }, _) | (Rest::Kept, 0))
}

fn always_present(part: &Part) -> Vec<&Part> {
    if let Some(object) = part.as_object() {
        let required = object.fields.iter().filter(|field| field.absence == Absence::Refused);
        return required.map(|field| &field.part).collect();
    }
    let may_be_empty = matches!(part.form, Form::List(_)) && part.length_bounds().0 == 0;
    if may_be_empty { part.leading.iter().collect() } else { part.children() }
}

fn remark(part: &mut Part, remark: &str) {
    match &mut part.description {
        Some(description) => description.extend([" ", remark]),
        None => part.description = Some(remark.to_owned()),
    }
}

fn simplify_form(shape: &Shape, part: &mut Part, subset: &Subset) {
    let mut said = None;
    match &mut part.form {
        Form::Number(precision) => *precision = Precision::Double,
        Form::Integer { min, max } => {
            // No model needs to hear how wide a large integer type is.
            let low = min.take().filter(|min| *min >= i16::MIN.into()).map(|min| min.to_string());
            let high = max.take().filter(|max| *max <= u16::MAX.into()).map(|max| max.to_string());
            for (comparison, end) in [(Comparison::AtLeast, low), (Comparison::AtMost, high)] {
                let bound = end.as_deref().and_then(Bound::parse);
                part.rules.extend(bound.map(|bound| Rule::Range(comparison, bound)));
            }
        }
        Form::Choice(choices) => choices.iter_mut().for_each(|choice| choice.aliases.clear()),
        // A field's own description would hide what was said of the value inside.
        Form::Nullable(inner) if part.description.is_some() => said = inner.description.take(),
        Form::Union(union) => union.selector = Selector::FirstFit { built_as: None },
        Form::Object(object) => said = simplify_object(shape, object, subset),
        Form::Tuple(_) | Form::List(_) if !subset.has_tuples => said = tuple_as_list(shape, part),
        Form::Any
        | Form::Null
        | Form::Boolean
        | Form::Text
        | Form::Nullable(_)
        | Form::List(_)
        | Form::Tuple(_)
        | Form::Reference(_) => {}
    }
    if let Some(said) = said {
        remark(part, &said);
    }
}

/// Gives what the object can no longer say about its keys.
fn simplify_object(shape: &Shape, object: &mut Object, subset: &Subset) -> Option<String> {
    for field in &mut object.fields {
        field.aliases.clear();
        if subset.requires_all_fields {
            field.absence = Absence::Refused;
        }
    }
    let (key, value) = match std::mem::replace(&mut object.rest, Rest::Refused) {
        Rest::Entries { key, value } => (*key, value),
        Rest::Kept if object.fields.is_empty() => {
            (Part::new(Form::Text), Box::new(Part::new(Form::Any)))
        }
        Rest::Refused | Rest::Ignored | Rest::Foreign | Rest::Kept => return None,
    };
    object.rest = Rest::Entries { key: Box::new(Part::new(Form::Text)), value };
    if matches!(key.form, Form::Text) && key.rules.is_empty() && key.description.is_none() {
        return None;
    }
    let noun = Speaker::for_part(shape, &key, Language::English).allowed(&key);
    let said = format!("Each key is {noun}. {}", key.description.unwrap_or_default());
    Some(said.trim_end().to_owned())
}

/// Gives the order that the list can no longer say.
fn tuple_as_list(shape: &Shape, part: &mut Part) -> Option<String> {
    let mut items = std::mem::take(&mut part.leading);
    let rest = if let Form::Tuple(placed) = &mut part.form {
        items = std::mem::take(placed);
        part.rules.push(Rule::Length { min: Some(items.len()), max: Some(items.len()) });
        items.is_empty().then(|| Part::new(Form::Null))
    } else if items.is_empty() {
        return None;
    } else {
        part.item(0).cloned()
    };
    let order: Vec<_> =
        items.iter().map(|item| Speaker::brief(shape, Language::English).allowed(item)).collect();
    let mut seen = HashSet::new();
    let mut variants: Vec<_> = items
        .into_iter()
        .chain(rest)
        .filter(|item| seen.insert(format!("{item:?}")))
        .map(|item| Variant::new("", item))
        .collect();
    let item = if variants.len() == 1 {
        variants.remove(0).part
    } else {
        Part::union(Selector::FirstFit { built_as: None }, variants)
    };
    part.form = Form::List(Box::new(item));
    (!order.is_empty()).then(|| format!("The items are, in order: {}.", order.join("; ")))
}

fn move_conditions(shape: &Shape, part: &mut Part) {
    for condition in std::mem::take(&mut part.conditions) {
        let clause = Speaker::brief(shape, Language::English).condition(&condition);
        remark(part, &format!("Condition: {clause}."));
    }
}

fn move_rules(shape: &Shape, part: &mut Part, subset: &Subset, too_many_items: Option<usize>) {
    // Its form only gives the unit of a length.
    let mut lost = match part.length_unit() {
        LengthUnit::Character => Part::new(Form::Text),
        LengthUnit::Key => Part::object(Vec::new(), Rest::Refused),
        LengthUnit::Item => Part::new(Form::Any),
    };
    let (mut kept, mut keywords) = (Vec::new(), HashSet::new());
    for rule in part.rules_for_schema().into_iter().cloned() {
        // A second value of one keyword would need `allOf`.
        let keyword = rule.keyword(part.subject()).map(|(keyword, _)| keyword);
        let fits =
            too_many_items.zip(items_bound(&rule, part)).is_none_or(|(past, bound)| bound < past);
        if fits
            && (subset.keeps)(&rule, part)
            && keyword.is_none_or(|keyword| keywords.insert(keyword))
        {
            kept.push(rule);
            continue;
        }
        let least = Rule::Length { min: Some(1), max: None };
        let can_keep_least = matches!(rule, Rule::NonEmpty | Rule::Length { min: Some(1..), .. })
            && (subset.keeps)(&least, part);
        kept.extend(can_keep_least.then_some(least));
        lost.rules.push(rule);
    }
    part.rules = kept;
    if let Some(sentence) = Speaker::whole(shape, Language::English).constraints(&lost) {
        remark(part, &sentence);
    }
}
