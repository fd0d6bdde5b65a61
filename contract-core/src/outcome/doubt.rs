//! A value that deserves a second look, and why.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Violation;
use crate::text::{Language, Path, Phrase, named_enum};

named_enum! {
    /// Why a value has a [`Doubt`].
    ///
    /// A reason displays and serializes in snake case, and these names are stable.
    pub enum DoubtReason {
        /// The value of a [`Draft`](crate::Draft) breaks the contract, or is not in the source.
        Fault = "fault",
        /// One of the value's tokens was less likely than the guard's
        /// [`least_probability`](crate::Guard::least_probability).
        Improbable = "improbable",
        /// The value's evidence has two readings, as `03/05/2027` does.
        Ambiguous = "ambiguous",
        /// The source has the value's letters and digits, but with other punctuation or spacing.
        LooseMatch = "loose_match",
        /// The value's evidence seems to be only a part of a longer text, such as one line of an
        /// address.
        Fragment = "fragment",
        /// Another value has the same evidence.
        SharedEvidence = "shared_evidence",
        /// The value is not next to its own label. Either it is next to another field's label, or a
        /// different value is next to its own label.
        OtherLabel = "other_label",
        /// The value is `null`, absent or an empty list, although the source may have it.
        Omitted = "omitted",
        /// The value equals the value in the prompt's example.
        Example = "example",
        /// The value changed in a correction, although the feedback did not ask for that change.
        Changed = "changed",
        /// A second opinion has a different value, or no second opinion could be obtained.
        SecondOpinion = "second_opinion",
        /// A business rule returned a [warning](Violation::warning).
        Warning = "warning",
        /// A call of a gated tool is much like an earlier action of the same conversation.
        Repeat = "repeat",
        /// The model wrote an item or a value here whose fault was never corrected, so it was
        /// [left out](crate::LeftOut) of the answer.
        LeftOut = "left_out",
        /// A part of the source was never read, such as an attachment, a picture or a failed chunk.
        Unread = "unread",
        /// Two chunks have different values for this field.
        Conflict = "conflict",
        /// A list item has no place of its own in the source, so it may duplicate an item from a
        /// neighbouring chunk.
        Unplaced = "unplaced",
    }
}

/// A note that a value deserves a second look.
///
/// A doubt changes no value, and by default it rejects nothing.
///
/// It serializes as `{"path", "reason", "message"}`, in English. Text from the reply or the source
/// is escaped and limited in length, and `sensitive` values are masked.
///
/// ```
/// use contract_core::{Date, DoubtReason, Guard, Source};
///
/// let guard = Guard::<Vec<Date>>::new().ground("/*");
/// let dates = guard.check_against(r#"["2027-05-03"]"#, &Source::new("Due on 03/05/2027."))?;
/// let doubt = &dates.doubts()[0];
/// assert!(doubt.path() == "/0" && doubt.reason() == DoubtReason::Ambiguous);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
#[derive(Clone)]
pub struct Doubt {
    pub(crate) path: Path,
    reason: DoubtReason,
    pub(crate) words: Phrase,
    /// Where its value starts in the reply, by which doubts are put in order.
    pub(crate) position: usize,
}

impl Doubt {
    pub(crate) fn new(
        path: Path,
        position: usize,
        reason: DoubtReason,
        words: impl Into<Phrase>,
    ) -> Self {
        Self { path, reason, words: words.into(), position }
    }

    /// Rebuilds a stored doubt from its JSON Pointer, its reason and its message in each language.
    pub fn from_parts(
        pointer: &str,
        reason: DoubtReason,
        message: impl Fn(Language) -> String,
    ) -> Self {
        Self::new(Path::parse(pointer), 0, reason, Phrase::from_fn(message))
    }

    /// `path` is that of the violation, within the answer.
    pub(crate) fn of_violation(violation: &Violation, path: Path, reason: DoubtReason) -> Self {
        let words = Phrase::from_fn(|language| violation.message(language));
        Self::new(path, violation.span().map_or(0, |span| span.start), reason, words)
    }

    /// Whether only a reply can show it, so that a check of a merged answer would miss it.
    pub(crate) fn is_of_reply(&self) -> bool {
        use DoubtReason::{Changed, Example, Improbable, SecondOpinion};
        matches!(self.reason, Improbable | Example | Changed | SecondOpinion)
    }

    /// The path of the doubted value in the answer.
    ///
    /// The path of a list or an object covers everything inside it. An absent field has the path
    /// that it would have had.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why the value is doubted.
    pub fn reason(&self) -> DoubtReason {
        self.reason
    }

    /// Describes the doubt in one line for a person, without the path.
    pub fn message(&self, language: Language) -> &str {
        self.words.get(language)
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message(Language::English);
        formatter.write_str(&super::feedback::labelled(&self.path, message, Language::English))
    }
}

impl fmt::Debug for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Doubt").field(&self.reason).field(&self.to_string()).finish()
    }
}

impl Serialize for Doubt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Doubt", 3)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("reason", &self.reason)?;
        fields.serialize_field("message", self.message(Language::English))?;
        fields.end()
    }
}
