//! The documented limits on a schema's size.

use serde_json::Value;

use super::Dialect;
use super::narrow::Obstacle;
use super::reading::list_required_first;
use crate::shape::{Absence, Field, Form, Outline, Part};

const ANTHROPIC_OPTIONAL: usize = 24;
const ANTHROPIC_UNIONS: usize = 16;
const ANTHROPIC_STRICT_TOOLS: usize = 20;

/// Anthropic sums its limits over all strict tools of a request.
#[derive(Clone, Copy, Default)]
pub(super) struct RoomForTools {
    tools: usize,
    optional: usize,
    unions: usize,
}

impl RoomForTools {
    /// Counts one more strict tool with this schema, if there is room for it.
    pub(super) fn takes(&mut self, schema: &Value) -> bool {
        let mut after = Self { tools: self.tools + 1, ..*self };
        after.count(schema);
        let fits = after.tools <= ANTHROPIC_STRICT_TOOLS
            && after.optional <= ANTHROPIC_OPTIONAL
            && after.unions <= ANTHROPIC_UNIONS;
        if fits {
            *self = after;
        }
        fits
    }

    fn count(&mut self, schema: &Value) {
        let properties = || schema["properties"].as_object().into_iter().flat_map(|it| it.values());
        let required = schema["required"].as_array().map_or(0, Vec::len);
        self.optional += properties().count().saturating_sub(required);
        self.unions +=
            properties().filter(|it| it["type"].is_array() || it["anyOf"].is_array()).count();
        let variants = schema["anyOf"].as_array().into_iter().flatten();
        let definitions = schema["$defs"].as_object().into_iter().flat_map(|it| it.values());
        let children = properties().chain(variants).chain(definitions).chain(schema.get("items"));
        children.for_each(|child| self.count(child));
    }
}

pub(super) fn keep_within(dialect: Dialect, outline: &mut Outline) -> Result<(), Obstacle> {
    match dialect {
        Dialect::OpenAi => openai(outline),
        Dialect::Anthropic => anthropic(outline),
        Dialect::Gemini
        | Dialect::Bailian
        | Dialect::DeepSeek
        | Dialect::LlamaCpp
        | Dialect::Ollama
        | Dialect::Vllm
        | Dialect::JsonMode => Ok(()),
    }
}

fn openai(outline: &Outline) -> Result<(), Obstacle> {
    outline.walk(&mut |placed| {
        let part = placed.part;
        if part.as_object().is_some() && placed.depth >= 10 {
            Err(Obstacle::at(placed, "objects nest at most 10 levels deep"))
        } else if part.choices().len() > 250 && characters(part) > 15_000 {
            Err(Obstacle::at(placed, "an enum of over 250 values holds at most 15000 characters"))
        } else {
            Ok(())
        }
    })?;
    at_most(outline, 5000, "properties", &|part| part.fields().len())?;
    // A single value is written as `const`.
    let enum_values = |part: &Part| if part.choices().len() > 1 { part.choices().len() } else { 0 };
    at_most(outline, 1000, "enum values", &enum_values)?;
    let names: usize = outline.definitions.iter().map(|definition| definition.name.len()).sum();
    let left = 120_000_usize.saturating_sub(names);
    at_most(outline, left, "characters in names and enum values", &characters)
}

fn anthropic(outline: &mut Outline) -> Result<(), Obstacle> {
    spread_optional_fields(&mut outline.root);
    outline.rewrite(&mut list_required_first);
    at_most(outline, ANTHROPIC_OPTIONAL, "optional fields", &|part| count(part, is_optional))?;
    at_most(outline, ANTHROPIC_UNIONS, "nullable or union fields", &|part| count(part, is_union))
}

/// Names the part at which the total passes the limit.
fn at_most(
    outline: &Outline,
    limit: usize,
    what: &str,
    amount: &dyn Fn(&Part) -> usize,
) -> Result<(), Obstacle> {
    let mut total = 0;
    outline.walk(&mut |placed| {
        total += amount(placed.part);
        if total <= limit {
            return Ok(());
        }
        let advice = "split the contract, or use JSON mode";
        Err(Obstacle::at(placed, format!("a schema has at most {limit} {what}; {advice}")))
    })
}

fn count(part: &Part, is_counted: fn(&Field) -> bool) -> usize {
    part.fields().iter().filter(|field| is_counted(field)).count()
}

fn characters(part: &Part) -> usize {
    let values = part.choices().iter().filter_map(|choice| choice.value.as_str());
    let texts = values.chain(part.fields().iter().map(|field| field.name.as_str()));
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
