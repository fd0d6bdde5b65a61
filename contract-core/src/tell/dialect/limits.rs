//! The documented limits on a schema's size.

use super::Dialect;
use super::narrow::Refusal;
use crate::shape::{Absence, Field, Form, Outline, Part};

const ANTHROPIC_OPTIONAL: usize = 24;
const ANTHROPIC_UNIONS: usize = 16;

pub(super) fn keep_within(dialect: Dialect, outline: &mut Outline) -> Result<(), Refusal> {
    match dialect {
        Dialect::OpenAi => {
            outline.walk(&mut |part, path, depth| match &part.form {
                Form::Object(_) if depth >= 10 => {
                    Err((path.to_owned(), "objects nest at most 10 levels deep".to_owned()))
                }
                Form::Choice(choices) if choices.len() > 250 && characters(part) > 15_000 => Err((
                    path.to_owned(),
                    "an enum of over 250 values holds at most 15000 characters".to_owned(),
                )),
                _ => Ok(()),
            })?;
            at_most(outline, 5000, "properties", &|part| fields(part).len())?;
            at_most(outline, 1000, "enum values", &|part| {
                if let Form::Choice(choices) = &part.form {
                    choices.len() * usize::from(choices.len() > 1)
                } else {
                    0
                }
            })?;
            let names: usize =
                outline.definitions.iter().map(|definition| definition.name.len()).sum();
            at_most(
                outline,
                120_000_usize.saturating_sub(names),
                "characters in names and enum values",
                &characters,
            )
        }
        Dialect::Anthropic => {
            spread_optional_fields(&mut outline.root);
            at_most(outline, ANTHROPIC_OPTIONAL, "optional fields", &|part| {
                count(part, is_optional)
            })?;
            at_most(outline, ANTHROPIC_UNIONS, "nullable or union fields", &|part| {
                count(part, is_union)
            })
        }
        _ => Ok(()),
    }
}

/// Names the part at which the total passes the limit.
fn at_most(
    outline: &Outline,
    limit: usize,
    what: &str,
    amount: &dyn Fn(&Part) -> usize,
) -> Result<(), Refusal> {
    let mut total = 0;
    outline.walk(&mut |part, path, _| {
        total += amount(part);
        if total > limit {
            Err((
                path.to_owned(),
                format!(
                    "a schema has at most {limit} {what}; split the contract, or use JSON mode"
                ),
            ))
        } else {
            Ok(())
        }
    })
}

fn fields(part: &Part) -> &[Field] {
    if let Form::Object(object) = &part.form { &object.fields } else { &[] }
}

fn count(part: &Part, is_counted: fn(&Field) -> bool) -> usize {
    fields(part).iter().filter(|field| is_counted(field)).count()
}

fn characters(part: &Part) -> usize {
    let choices = if let Form::Choice(choices) = &part.form { choices.as_slice() } else { &[] };
    let texts = choices
        .iter()
        .filter_map(|choice| choice.value.as_str())
        .chain(fields(part).iter().map(|field| field.name.as_str()));
    texts.map(|text| text.chars().count()).sum()
}

fn is_optional(field: &Field) -> bool {
    field.absence != Absence::Refused
}

fn is_union(field: &Field) -> bool {
    matches!(field.part.form, Form::Nullable(_) | Form::Union(_))
}

/// An `Option` counts as optional and as a union, but needs only one of the two ways to say that
/// it has no value. Past a limit, as few as needed give one up.
fn spread_optional_fields(root: &mut Part) {
    let excess = |is_counted, limit: usize| {
        root.descendants()
            .into_iter()
            .map(|part| count(part, is_counted))
            .sum::<usize>()
            .saturating_sub(limit)
    };
    let (mut unions, mut optional) =
        (excess(is_union, ANTHROPIC_UNIONS), excess(is_optional, ANTHROPIC_OPTIONAL));
    root.rewrite(&mut |part| {
        let Form::Object(object) = &mut part.form else { return };
        for field in object.fields.iter_mut().filter(|field| is_optional(field)) {
            let Form::Nullable(inner) = &field.part.form else { continue };
            if unions > 0 && !matches!(inner.form, Form::Union(_)) {
                unions -= 1;
                let description =
                    field.part.description.clone().or_else(|| inner.description.clone());
                field.part = Part { description, ..(**inner).clone() };
            } else if optional > 0 {
                optional -= 1;
                field.absence = Absence::Refused;
            }
        }
    });
}
