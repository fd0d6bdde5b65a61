//! Rewrites a shape into a provider's subset. The result is only written out, never validated with.

use std::collections::HashSet;

use super::subset::{Recursion, Subset};
use crate::shape::{
    Absence, Bound, Form, Outline, Part, Precision, Rest, Rule, Selector, Shape, Variant, wording,
};
use crate::text::Language;

/// A path in the answer, and what cannot be said there.
pub(super) type Refusal = (String, String);

pub(super) fn narrow(shape: &Shape, subset: &Subset) -> Result<Outline, Refusal> {
    let mut outline = shape.outline().clone();
    outline.walk(&mut |part, path, _| {
        refuse(shape, part, subset)
            .map_or(Ok(()), |reason| Err((path.to_owned(), reason.to_owned())))
    })?;
    let definitions = outline.definitions.iter_mut().map(|definition| &mut definition.part);
    for root in definitions.chain([&mut outline.root]) {
        root.rewrite(&mut |part| {
            simplify_form(shape, part, subset);
            move_rules(part, subset);
        });
    }
    Ok(outline)
}

fn refuse(shape: &Shape, part: &Part, subset: &Subset) -> Option<&'static str> {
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
        Form::Reference(_) if subset.recursion == Recursion::Never => {
            "it has no recursion; limit the depth with separate types, or use JSON mode"
        }
        Form::Reference(index)
            if subset.recursion == Recursion::Avoidable && must_recur(shape, *index) =>
        {
            "its recursion must pass through an optional field or a \
             list that may be empty; change the type, or use JSON mode"
        }
        _ => return None,
    })
}

fn is_map(rest: &Rest, fields: usize) -> bool {
    matches!((rest, fields), (Rest::Entries { .. }, _) | (Rest::Kept, 0))
}

fn must_recur(shape: &Shape, index: usize) -> bool {
    fn present(part: &Part) -> Vec<&Part> {
        match &part.form {
            Form::Object(object) => object
                .fields
                .iter()
                .filter(|field| field.absence == Absence::Refused)
                .map(|field| &field.part)
                .collect(),
            Form::List(_) if part.length_bounds().0 == 0 => Vec::new(),
            _ => part.children(),
        }
    }
    shape.outline().closure(shape.definition(index), present).contains(&index)
}

fn remark(part: &mut Part, remark: &str) {
    part.description = Some(
        part.description
            .take()
            .map_or_else(|| remark.to_owned(), |description| format!("{description} {remark}")),
    );
}

fn simplify_form(shape: &Shape, part: &mut Part, subset: &Subset) {
    let mut said = None;
    match &mut part.form {
        Form::Number(precision) => *precision = Precision::Double,
        Form::Integer { min, max } => {
            // No model needs to hear how wide a large integer type is.
            let low = min
                .take()
                .filter(|min| *min >= i16::MIN.into())
                .and_then(|min| Bound::parse(&min.to_string()));
            let high = max
                .take()
                .filter(|max| *max <= u16::MAX.into())
                .and_then(|max| Bound::parse(&max.to_string()));
            part.rules.extend(low.map(Rule::Minimum).into_iter().chain(high.map(Rule::Maximum)));
        }
        Form::Choice(choices) => choices.iter_mut().for_each(|choice| choice.aliases.clear()),
        // A field's own description would hide what was said of the value inside.
        Form::Nullable(inner) if part.description.is_some() => said = inner.description.take(),
        Form::Union(union) => union.selector = Selector::FirstFit { built_as: None },
        Form::Object(object) => {
            for field in &mut object.fields {
                field.aliases.clear();
                field.absence =
                    if subset.requires_all_fields { Absence::Refused } else { field.absence };
            }
            object.rest = match std::mem::replace(&mut object.rest, Rest::Refused) {
                Rest::Entries { key, value } => {
                    let is_plain = matches!(key.form, Form::Text)
                        && key.rules.is_empty()
                        && key.description.is_none();
                    said = (!is_plain).then(|| {
                        format!(
                            "Each key is {}. {}",
                            wording::allowed(shape, &key, Language::English),
                            key.description.unwrap_or_default()
                        )
                        .trim_end()
                        .to_owned()
                    });
                    Rest::Entries { key: Box::new(Part::new(Form::Text)), value }
                }
                Rest::Kept if object.fields.is_empty() => Rest::Entries {
                    key: Box::new(Part::new(Form::Text)),
                    value: Box::new(Part::new(Form::Any)),
                },
                _ => Rest::Refused,
            };
        }
        Form::Tuple(_) | Form::List(_) if !subset.has_tuples => said = tuple_as_list(shape, part),
        _ => {}
    }
    if let Some(said) = said {
        remark(part, &said);
    }
}

/// Gives the order that the list can no longer say.
fn tuple_as_list(shape: &Shape, part: &mut Part) -> Option<String> {
    let mut items = std::mem::take(&mut part.leading);
    let rest = match &part.form {
        Form::Tuple(placed) => {
            items.clone_from(placed);
            part.rules.push(Rule::Length { min: Some(items.len()), max: Some(items.len()) });
            items.is_empty().then(|| Part::new(Form::Null))
        }
        Form::List(item) if !items.is_empty() => Some((**item).clone()),
        _ => return None,
    };
    let order: Vec<_> =
        items.iter().map(|item| wording::allowed(shape, item, Language::English)).collect();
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

fn move_rules(part: &mut Part, subset: &Subset) {
    // Its form only gives the unit of a length.
    let mut lost = Part::new(match part.form {
        Form::Text => Form::Text,
        Form::Object(_) => Part::object(Vec::new(), Rest::Refused).form,
        _ => Form::Any,
    });
    let (mut kept, mut keywords) = (Vec::new(), HashSet::new());
    // `non_empty` comes last, since on text it takes the place of a pattern.
    let mut rules = part.rules.clone();
    rules.sort_by_key(|rule| matches!(rule, Rule::NonEmpty));
    for rule in rules {
        // A second value of one keyword would need `allOf`.
        let keyword = match rule {
            Rule::NonEmpty if matches!(part.form, Form::Text) => Some("pattern"),
            Rule::Pattern(_) => Some("pattern"),
            Rule::Format(_) => Some("format"),
            Rule::MultipleOf(_) => Some("multipleOf"),
            _ => None,
        };
        if (subset.keeps)(&rule, part) && keyword.is_none_or(|keyword| keywords.insert(keyword)) {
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
    if let Some(sentence) = wording::constraints(&lost) {
        remark(part, &sentence);
    }
}
