//! Follows `$ref` within the document. Nothing is ever fetched.

use serde_json::Value;

use super::{Importer, SchemaError};
use crate::shape::{Definition, Form, Part};
use crate::text::excerpt;

impl<'a> Importer<'a> {
    pub(super) fn target(&self, reference: &str, at: &str) -> Result<&'a Value, SchemaError> {
        let refuse = |reason: &str| {
            SchemaError::new(
                &format!("{at}/$ref"),
                format!("`$ref` to `{}` {reason}", excerpt(reference, 120)),
            )
        };
        let pointer = reference.strip_prefix('#').ok_or_else(|| {
            refuse("names another document, which is never fetched; copy it into `$defs`")
        })?;
        let pointer = percent_encoding::percent_decode_str(pointer).decode_utf8_lossy();
        self.document
            .pointer(&pointer)
            .ok_or_else(|| refuse("leads nowhere; write a JSON Pointer such as `#/$defs/Name`"))
    }

    /// A target is described in place, unless it turns out to hold itself.
    pub(super) fn referred(&mut self, reference: &str, at: &str) -> Result<Part, SchemaError> {
        let target = self.target(reference, at)?;
        if self.open.iter().any(|open| open == reference) && !self.recursive.contains_key(reference)
        {
            let name = target
                .get("title")
                .and_then(Value::as_str)
                .or(reference.rsplit('/').next())
                .unwrap_or_default();
            self.recursive
                .insert(reference.to_owned(), Definition::reserve(self.definitions, name));
        }
        if let Some(index) = self.recursive.get(reference) {
            return Ok(Part::new(Form::Reference(*index)));
        }
        if !self.open.is_empty() {
            self.spend(target, at)?;
        }
        self.open.push(reference.to_owned());
        let part = self.part(target, reference)?;
        self.open.pop();
        let Some(&index) = self.recursive.get(reference) else { return Ok(part) };
        self.definitions[index].part = part;
        Ok(Part::new(Form::Reference(index)))
    }
}
