//! What a chunk's reply had, and the merged answer has not.

use std::fmt;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};
use serde_json::value::RawValue;

use crate::text::{Language, Path, Phrase};

/// An item or a value that the model gave for a [chunk](crate::Extractor::chunks), and that was still
/// at fault after the corrections. It is not in the answer, and has passed no check.
///
/// It serializes as `{"path", "value", "line", "page", "message"}`, with the value unmasked. Its
/// `Debug` leaves the value out.
#[derive(Clone)]
pub struct LeftOut {
    pub(crate) path: Path,
    pub(crate) json: String,
    pub(crate) line: usize,
    pub(crate) page: Option<usize>,
    pub(crate) fault: Phrase,
}

impl LeftOut {
    /// The place in the answer of the list that it was an item of, or of the field that it was for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the model gave, as JSON.
    pub fn json_text(&self) -> &str {
        &self.json
    }

    /// The line of the source on which one of its values stands, or else the first of its chunk.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The page of that line, if the source has pages.
    pub fn page(&self) -> Option<usize> {
        self.page
    }

    /// What is wrong with it, in one line for a person.
    pub fn message(&self, language: Language) -> &str {
        self.fault.get(language)
    }
}

impl fmt::Debug for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("LeftOut");
        fields.field("path", &self.path).field("line", &self.line);
        fields.field("message", &self.message(Language::English)).finish_non_exhaustive()
    }
}

impl Serialize for LeftOut {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value: &RawValue = serde_json::from_str(&self.json).map_err(S::Error::custom)?;
        let mut fields = serializer.serialize_struct("LeftOut", 5)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("value", value)?;
        fields.serialize_field("line", &self.line)?;
        fields.serialize_field("page", &self.page)?;
        fields.serialize_field("message", self.message(Language::English))?;
        fields.end()
    }
}
