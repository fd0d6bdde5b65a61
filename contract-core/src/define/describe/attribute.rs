//! Applies `#[contract(..)]` attributes to a part.

use contract_formats::{Format, Pattern};
use serde::Serialize;
use serde_json::Value;

use super::Types;
use crate::shape::{Bound, Check, Comparison, Form, Object, Part, Rest, Rule};
use crate::text::Unit;

/// Bounds are text, which keeps every digit of any number type.
pub enum Attribute {
    NonEmpty,
    Length(Option<usize>, Option<usize>),
    Min(String),
    Max(String),
    ExclusiveMin(String),
    ExclusiveMax(String),
    Format(&'static str),
    Pattern(&'static str),
    /// With the check of the typed items, if their type has an equality.
    Unique(Option<Check>),
    Inner(Vec<Attribute>),
    Example(Result<Value, serde_json::Error>),
    Description(&'static str),
    Check(Check),
    Grounded,
    Near(&'static str),
    Unit(Unit),
    NotPast,
    Sensitive,
}

pub fn example(value: impl Serialize) -> Result<Value, serde_json::Error> {
    serde_json::to_value(value)
}

/// What the compiler could not hold against the type, as with a type parameter, becomes a flaw.
pub fn annotate(types: &mut Types, mut part: Part, attributes: Vec<Attribute>) -> Part {
    for attribute in attributes {
        if let Err(flaw) = apply(types, &mut part, attribute) {
            types.flaw(flaw);
        }
    }
    if part.marks.not_past
        && !matches!(part.value().format(), Some(Format::Date | Format::DateTime))
    {
        types.flaw("`not_past` is on a value that is no date");
    }
    part
}

fn apply(types: &mut Types, part: &mut Part, attribute: Attribute) -> Result<(), String> {
    let bound =
        |text: String| Bound::parse(&text).ok_or(format!("the bound {text} is no finite number"));
    let range = |comparison, text| Ok::<_, String>(Rule::Range(comparison, bound(text)?));
    let mut add = |name, rule| add_rule(types, part, name, rule);
    match attribute {
        Attribute::NonEmpty => add("non_empty", Rule::NonEmpty)?,
        Attribute::Length(min, max) => add("length", Rule::Length { min, max })?,
        Attribute::Min(text) => add("range", range(Comparison::AtLeast, text)?)?,
        Attribute::Max(text) => add("range", range(Comparison::AtMost, text)?)?,
        Attribute::ExclusiveMin(text) => add("range", range(Comparison::Above, text)?)?,
        Attribute::ExclusiveMax(text) => add("range", range(Comparison::Below, text)?)?,
        Attribute::Format(name) => add(name, Rule::Format(Format::from_name(name).ok_or(name)?))?,
        Attribute::Pattern(source) => add("pattern", Rule::Pattern(Pattern::new(source)?))?,
        Attribute::Unique(check) => {
            add("unique", Rule::Unique)?;
            part.checks.extend(check);
        }
        Attribute::Inner(attributes) => annotate_items(types, part, attributes)?,
        Attribute::Example(value) => {
            part.example = Some(value.map_err(|error| format!("an example is no JSON: {error}"))?)
        }
        Attribute::Description(text) => part.description = Some(text.to_owned()),
        Attribute::Check(check) => part.checks.push(check),
        Attribute::Grounded => {
            part.marks.grounded = true;
            if !part.has_provable_value(&types.definitions) {
                types.note_idle_grounding();
            }
        }
        Attribute::Near(label) => part.marks.add_label(label),
        Attribute::Unit(unit) => {
            if !types.expand(part.value().clone()).value().is_number() {
                return Err("`unit` is on a value that is no number".to_owned());
            }
            part.marks.unit = Some(unit);
        }
        Attribute::NotPast => part.marks.not_past = true,
        Attribute::Sensitive => part.marks.sensitive = true,
    }
    Ok(())
}

fn annotate_items(
    types: &mut Types,
    part: &mut Part,
    attributes: Vec<Attribute>,
) -> Result<(), String> {
    let holder = expanded(types, part);
    let (Form::List(item) | Form::Object(Object { rest: Rest::Entries { value: item, .. }, .. })) =
        &mut holder.form
    else {
        return Err("`inner` is on a value that is no list or map".to_owned());
    };
    **item = annotate(types, (**item).clone(), attributes);
    // A list from `schemars` may have leading items of other types. Marks hold for those too.
    for leading in &mut holder.leading {
        leading.keep_listing();
        leading.marks = leading.marks.or(&item.marks);
    }
    Ok(())
}

fn expanded<'p>(types: &mut Types, part: &'p mut Part) -> &'p mut Part {
    let value = part.value_mut();
    *value = types.expand(value.clone());
    value.value_mut()
}

fn add_rule(types: &mut Types, part: &mut Part, name: &str, rule: Rule) -> Result<(), String> {
    let value = expanded(types, part);
    if !rule.fits(value.subject()) {
        return Err(format!("`{name}` is on a type that it does not fit"));
    }
    value.rules.push(rule);
    Ok(())
}
