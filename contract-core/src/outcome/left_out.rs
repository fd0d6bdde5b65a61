//! What a chunk's reply had, and the merged answer has not.

use std::fmt;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};
use serde_json::value::RawValue;

use crate::text::{Language, Path, Phrase};

/// An item or a value that was left out of a merged answer, because its fault was never corrected.
///
/// The model wrote the value for one [chunk](crate::Extractor::chunks) of a long source. The value
/// has passed no check.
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
    /// The path of the list that the item belonged to, or of the field that the value was meant
    /// for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the model wrote, as JSON text.
    pub fn json_text(&self) -> &str {
        &self.json
    }

    /// The line of the source on which one of the item's values occurs, or else the first line of
    /// the item's chunk.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The page that holds the [`line`](Self::line), if the source has pages.
    pub fn page(&self) -> Option<usize> {
        self.page
    }

    /// What is wrong with the item or value, in one line for a person.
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
