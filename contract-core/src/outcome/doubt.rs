//! A value that deserves a second look, and why.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Violation;
use crate::text::{Language, Path, Phrase, named_enum};

named_enum! {
    /// What a [`Doubt`] rests on. It displays and serializes in snake case, and those names do not
    /// change.
    pub enum DoubtReason {
        /// The value of a [`Draft`](crate::Draft) breaks the contract, or is not in the source.
        Fault = "fault",
        /// One of its tokens was less likely than the guard's
        /// [`least_probability`](crate::Guard::least_probability).
        Improbable = "improbable",
        /// Its evidence has another reading, as `03/05/2027` has.
        Ambiguous = "ambiguous",
        /// The source has its letters and digits, with other punctuation or spacing.
        LooseMatch = "loose_match",
        /// Its evidence seems to be only a part of a longer text, such as one line of an address.
        Fragment = "fragment",
        /// Another value has the same evidence.
        SharedEvidence = "shared_evidence",
        /// It stands away from its own label: by another field's, or while another value stands there.
        OtherLabel = "other_label",
        /// It is `null`, absent or an empty list, and the source may have it.
        Omitted = "omitted",
        /// It equals the value in the prompt's example.
        Example = "example",
        /// It changed in a correction that did not ask for that.
        Changed = "changed",
        /// A second opinion differs, or none could be had.
        SecondOpinion = "second_opinion",
        /// A business rule gave a [warning](Violation::warning).
        Warning = "warning",
        /// A gated call is much like an action that its conversation already has.
        Repeat = "repeat",
        /// The model gave an item or a value here that stayed at fault, and it was
        /// [left out](crate::LeftOut) of the answer.
        LeftOut = "left_out",
        /// A part of the source was never read, such as an attachment, a picture or a failed chunk.
        Unread = "unread",
        /// Two chunks give different values for it.
        Conflict = "conflict",
        /// The item has no place of its own in the source, so its chunk's neighbour may have it too.
        Unplaced = "unplaced",
    }
}

/// Says that a value deserves a second look. It changes no value, and by default rejects nothing.
///
/// It serializes as `{"path", "reason", "message"}`, in English. Text from the reply or the source
/// is escaped and capped, and `sensitive` values are masked.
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

    /// A doubt that was stored, from its JSON Pointer, its reason and its message in each language.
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

    /// The value's place in the answer. That of a list or object stands for all inside it, and an
    /// absent field has the path that it would have had.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it rests on.
    pub fn reason(&self) -> DoubtReason {
        self.reason
    }

    /// One line for a person, without the path.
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
