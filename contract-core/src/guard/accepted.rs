//! A value that passed every check.

use std::fmt;
use std::ops::Deref;

use serde_json::Value;

use super::reading::Reading;
use crate::ground::Evidence;
use crate::outcome::{Attempt, Doubt, Layer, LeftOut, Repair, Usage};

/// A value that passed every check of a [`Guard`](crate::Guard), and the trace of how. It derefs
/// to the value. Only a check can make one, and it cannot be changed.
///
/// ```
/// use contract_core::{Contract, RepairKind};
///
/// let accepted = Vec::<u8>::from_reply("```json\n[1, 2,]\n```")?;
/// assert_eq!(*accepted, [1, 2]);
/// assert_eq!(accepted.json_text(), "[1,2]");
/// assert!(accepted.repairs().iter().any(|repair| repair.kind() == RepairKind::TrailingComma));
/// # Ok::<(), contract_core::Rejection>(())
/// ```
#[derive(Clone)]
pub struct Accepted<T> {
    pub(crate) value: T,
    pub(crate) reading: Box<Reading>,
}

impl<T> Accepted<T> {
    /// The value, which is then free to change and no longer proof of anything.
    pub fn into_inner(self) -> T {
        self.value
    }

    /// The clean JSON. A number with more digits than a float has is rounded here, and whole in
    /// [`json_text`](Self::json_text).
    pub fn json(&self) -> &Value {
        self.reading.json()
    }

    /// The clean JSON as compact text, with each number's own digits.
    pub fn json_text(&self) -> String {
        self.reading.json_text()
    }

    /// The clean JSON in the one spelling that equal answers share, to compare or hash: keys are
    /// sorted, `1.50` is `1.5`, and an optional field that is `null` is left out.
    pub fn canonical_json(&self) -> String {
        self.reading.canonical_json()
    }

    /// The clean JSON with `"***"` for each `sensitive` value, for logs and listings. An integer
    /// or a decimal that a `Value` would round is given as text.
    pub fn masked_json(&self) -> Value {
        self.reading.masked_json()
    }

    /// Each cleanup and repair, in the order of the text.
    pub fn repairs(&self) -> &[Repair] {
        &self.reading.repairs
    }

    /// Where each grounded value stands in the source.
    pub fn evidence(&self) -> &[Evidence] {
        &self.reading.evidence
    }

    /// The values that deserve a second look, in the order of the answer. A value may have several
    /// doubts. Most reasons need a source, log-probabilities or an extraction.
    pub fn doubts(&self) -> &[Doubt] {
        self.reading.doubts()
    }

    /// The items and values that [chunks](crate::Extractor::chunks) gave, and that were at fault. Each
    /// also has a doubt.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.reading.left_out
    }

    /// If the extraction asked for transcripts, the text of the source with them in the place of its
    /// pictures. The evidence then points into this.
    pub fn transcribed_source(&self) -> Option<&str> {
        self.reading.transcript.as_deref()
    }

    /// Every reply of the extraction that gave this value, the accepted one last. A plain check
    /// has none. If a stronger model mended a draft, the last is a rejected one. With chunks, they
    /// are those of each chunk in turn.
    pub fn attempts(&self) -> &[Attempt] {
        &self.reading.attempts
    }

    /// The replies that were asked for beside the attempts: a transcript, a second opinion, a
    /// stronger model's values for the doubted fields, or a choice among the values of chunks.
    pub fn consultations(&self) -> &[Attempt] {
        &self.reading.consultations
    }

    /// The tokens of all attempts and consultations.
    pub fn usage(&self) -> Usage {
        self.attempts().iter().chain(self.consultations()).map(Attempt::usage).sum()
    }

    /// The model that gave the value, if its [`Response`](crate::Response) named one.
    pub fn answered_by(&self) -> Option<&str> {
        self.attempts().last()?.model()
    }

    /// The last layer that was needed to get the value.
    pub fn layer(&self) -> Layer {
        let rejected = self.attempts().iter().filter_map(Attempt::rejection).count();
        Layer::accepting(self.repairs(), rejected + 1)
    }
}

impl<T> Deref for Accepted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> AsRef<T> for Accepted<T> {
    fn as_ref(&self) -> &T {
        &self.value
    }
}

/// Shows the masked JSON, since the value's own `Debug` knows nothing of `sensitive`.
impl<T> fmt::Debug for Accepted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repairs: Vec<_> = self.repairs().iter().map(Repair::kind).collect();
        formatter
            .debug_struct("Accepted")
            .field("json", &format_args!("{}", self.masked_json()))
            .field("repairs", &repairs)
            .finish_non_exhaustive()
    }
}

/// Serializes as the clean JSON, unmasked. `serde_json`'s writers get every digit of a number. Any
/// other serializer gets an integer or a decimal as text, if a `Value` would round it.
impl<T> serde::Serialize for Accepted<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.reading.with_answer(|answer| answer.serialize(serializer))
    }
}
