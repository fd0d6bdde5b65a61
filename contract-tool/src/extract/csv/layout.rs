//! The columns that a contract gives a table. They depend on no result, so rows can be written at once.

use contract_core::{Shape, Value};

use crate::output::Stop;
use crate::pointer;
use crate::subschemas::Subschemas;

/// A deeper object is one cell of JSON, and so is any object once the table is this wide. A recursive
/// schema has no end otherwise.
const DEEPEST: usize = 4;
const MOST_COLUMNS: usize = 500;

/// The step to each item of a list that gives rows.
pub(super) const EACH: &str = "*";

pub(in crate::extract) struct Layout {
    /// The steps to the values that get a row each. Without any, that is the whole answer.
    pub(super) rows: Vec<String>,
    /// The steps to the value of each column.
    pub(super) columns: Vec<Vec<String>>,
}

impl Layout {
    /// An answer that is a list gives its items rows unasked.
    pub(in crate::extract) fn new(shape: &Shape, rows: Option<&str>) -> Result<Self, Stop> {
        let schema = shape.schema();
        let root = Subschemas::of_root(schema.as_value());
        let mut steps = rows.map(pointer::steps).unwrap_or_default();
        steps.pop_if(|last| last == EACH);
        if is_list(&steps.iter().fold(root.clone(), |place, step| place.child(step))) {
            steps.push(EACH.to_owned());
        } else if let Some(rows) = rows {
            return Err(Stop(format!(
                "--rows: the schema has no list at `{rows}`; give the JSON Pointer of a field whose type is array"
            )));
        }
        let mut layout = Self { rows: steps, columns: Vec::new() };
        layout.add_columns(&root, &mut Vec::new());
        Ok(layout)
    }

    fn add_columns(&mut self, place: &Subschemas<'_>, steps: &mut Vec<String>) {
        let on_way_to_rows = self.rows.strip_prefix(&steps[..]).and_then(<[_]>::first).cloned();
        let has_room = steps.len() < self.rows.len() + DEEPEST && self.columns.len() < MOST_COLUMNS;
        let inner = match (on_way_to_rows, field_names(place)) {
            (Some(step), _) if step == EACH => vec![step],
            (Some(step), names) => names.unwrap_or(vec![step]),
            (None, Some(names)) if has_room => names,
            (None, _) => return self.columns.push(steps.clone()),
        };
        for step in inner {
            let inner = place.child(&step);
            steps.push(step);
            self.add_columns(&inner, steps);
            steps.pop();
        }
    }

    /// The contract's own names are kept, so one of ours gives way to a field with its name.
    pub(super) fn header(&self) -> Vec<String> {
        let name = |steps: &Vec<String>| {
            let names: Vec<_> = steps.iter().map(String::as_str).filter(|it| *it != EACH).collect();
            if names.is_empty() { "value".to_owned() } else { names.join(".") }
        };
        let fields: Vec<_> = self.columns.iter().map(name).collect();
        let ours = |name: &str| {
            let mut name = name.to_owned();
            while fields.iter().any(|field| field.eq_ignore_ascii_case(&name)) {
                name.insert(0, '_');
            }
            name
        };
        let (first, last) = (["id", "status"].map(ours), ours("doubts"));
        first.into_iter().chain(fields).chain([last]).collect()
    }
}

fn is_list(place: &Subschemas<'_>) -> bool {
    place.all().iter().any(|schema| has_type(schema, "array"))
}

fn has_type(schema: &Value, name: &str) -> bool {
    let types = &schema["type"];
    types == name || types.as_array().is_some_and(|types| types.contains(&name.into()))
}

/// In the schema's order. `None` unless any value here is `null` or an object with only named fields.
fn field_names(place: &Subschemas<'_>) -> Option<Vec<String>> {
    let holds_more = |schema: &&Value| {
        ["array", "string", "number", "integer", "boolean"].iter().any(|it| has_type(schema, it))
            || schema.get("enum").or(schema.get("const")).is_some()
            || schema["additionalProperties"].is_object()
            || schema.get("patternProperties").is_some()
    };
    let mut seen = std::collections::HashSet::new();
    let fields = place.all().iter().filter_map(|schema| schema["properties"].as_object()).flatten();
    let names: Vec<_> =
        fields.map(|(name, _)| name).filter(|name| seen.insert(*name)).cloned().collect();
    (!names.is_empty() && !place.all().iter().any(holds_more)).then_some(names)
}
