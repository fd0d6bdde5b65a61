//! From a JSON Schema to a [`Shape`]. Each keyword is enforced, listed as unenforced, or refused by
//! name and place.

mod budget;
mod document;
mod draft;
mod error;
mod keyword;
mod parts;
mod resources;
mod spelling;
mod upgrade;
mod uri;

use serde_json::Value;

use budget::{Budget, DEEPEST, MOST_VALUES, Patterns};
use document::{Drafts, SchemaDocument};
pub use error::SchemaError;
use parts::{Importer, Owner, Way};

use crate::shape::{Definition, Form, ListedAs, Outline, Part, Shape};
use crate::text::excerpt;

impl Shape {
    /// Makes a contract at run time from a JSON Schema of draft 4 to 2020-12, or of OpenAPI.
    ///
    /// Its name is the schema's `title`. As in JSON Schema, an object accepts unknown fields unless
    /// `additionalProperties` says otherwise, and an unknown keyword or format is only an annotation.
    /// [`unenforced`](Self::unenforced) lists those.
    ///
    /// ```
    /// use contract_core::{Guard, Shape};
    ///
    /// let schema = r#"{"type": "array", "items": {"type": "integer", "minimum": 1}}"#;
    /// let guard = Guard::from_shape(Shape::from_schema(&schema.parse()?)?);
    /// assert_eq!(guard.check("[1, 0]").unwrap_err().violations()[0].path(), "/1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The schema has a misspelt keyword or one with a wrong value, a `$ref` to another document or
    /// to itself, over 64 levels, or over a million values. A pattern with lookaround or a
    /// backreference needs the feature `backtracking`.
    pub fn from_schema(schema: &Value) -> Result<Self, SchemaError> {
        let size = size_of_document(schema)?;
        let mut document = SchemaDocument::new(schema, Drafts::Followed);
        let attempts = Way::ALL.map(|way| (way, way.budget(size)));
        let (way, mut outline) = first_outline(&mut document, &attempts, &[], Owner::Schema)?;
        if way != Way::WrittenOut || document.has_followed_draft {
            let schema = schema.clone();
            outline.listed_as = Some(ListedAs::new(move || as_first_released(&schema)));
        }
        outline.unenforced = document.unenforced.into();
        Ok(finish(outline, schema))
    }
}

/// Imports the schema of a Rust type, and adds to `definitions`.
pub(crate) fn import_built(
    schema: &Value,
    definitions: &mut Vec<Definition>,
) -> Result<Part, SchemaError> {
    size_of_document(schema)?;
    let attempts = Way::ALL.map(|way| (way, MOST_VALUES));
    let mut document = SchemaDocument::new(schema, Drafts::Followed);
    let (_, outline) = first_outline(&mut document, &attempts, definitions, Owner::RustType)?;
    *definitions = outline.definitions;
    Ok(outline.root)
}

/// Fingerprints are stored, so this reading must never change for a schema that it takes.
fn as_first_released(schema: &Value) -> Option<Shape> {
    let mut document = SchemaDocument::new(schema, Drafts::Merged);
    let (_, outline) =
        first_outline(&mut document, &[(Way::WrittenOut, MOST_VALUES)], &[], Owner::Schema).ok()?;
    Some(finish(outline, schema))
}

fn size_of_document(schema: &Value) -> Result<usize, SchemaError> {
    let mut budget = Budget(MOST_VALUES);
    budget.spend(schema, document::ROOT)?;
    Ok(MOST_VALUES - budget.0)
}

/// Tries each way with its budget, until one is within it.
fn first_outline(
    document: &mut SchemaDocument<'_>,
    attempts: &[(Way, usize)],
    definitions: &[Definition],
    owner: Owner,
) -> Result<(Way, Outline), SchemaError> {
    let mut patterns = Patterns::default();
    let mut outcome = Err(budget::too_deep(document::ROOT));
    for &(way, values) in attempts {
        let budget = Budget(values.min(2 * MOST_VALUES));
        let importer =
            Importer::new(document, &mut patterns, way, budget, definitions.to_vec(), owner);
        outcome = importer.outline().and_then(refuse_endless).map(|outline| (way, outline));
        if !outcome.as_ref().is_err_and(|error| error.is_about_size) {
            break;
        }
    }
    outcome
}

/// Validating goes from part to part until it meets a list or object, and needs stack for each.
fn refuse_endless(outline: Outline) -> Result<Outline, SchemaError> {
    let refuse = |index: usize, what: &str| {
        let name = &outline.definitions[index].name;
        let reason = format!("`$ref` {what} through `{name}` with no object or list between");
        Err(SchemaError::new(document::ROOT, reason))
    };
    if let Some(index) = outline.empty_loop() {
        return refuse(index, "loops");
    }
    let heights = outline.heights(Part::parts_in_place);
    match heights.iter().position(|height| height.is_none_or(|height| height > 2 * DEEPEST)) {
        Some(index) => refuse(index, &format!("goes over {} levels deep", 2 * DEEPEST)),
        None => Ok(outline),
    }
}

fn finish(mut outline: Outline, schema: &Value) -> Shape {
    /// The name is stored, so this is no limit of a message.
    const LONGEST_TITLE: usize = 120;
    let title = schema.get("title").and_then(Value::as_str);
    outline.name = title.map_or_else(|| "answer".to_owned(), |title| excerpt(title, LONGEST_TITLE));
    if let Form::Reference(index) = outline.root.form {
        outline.root.absorb(outline.definitions[index].part.clone());
    }
    Shape::new(outline)
}
