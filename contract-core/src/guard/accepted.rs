//! A value that passed every check.

use std::fmt;
use std::ops::Deref;

use serde_json::Value;

use super::reading::Reading;
use crate::ground::Evidence;
use crate::outcome::{Attempt, Doubt, Layer, LeftOut, Repair, Usage};

/// A value that passed every check of a [`Guard`](crate::Guard), with a record of how it passed.
///
/// It derefs to the value. Only a check can create an `Accepted`, and the value inside cannot be
/// changed.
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
    /// Returns the value, which you can then change and which no longer proves that it was checked.
    pub fn into_inner(self) -> T {
        self.value
    }

    /// The clean JSON.
    ///
    /// A number with more digits than a float has is rounded here. [`json_text`](Self::json_text)
    /// keeps every digit.
    pub fn json(&self) -> &Value {
        self.reading.json()
    }

    /// The clean JSON as compact text, in which each number keeps all its digits.
    pub fn json_text(&self) -> String {
        self.reading.json_text()
    }

    /// The clean JSON in a canonical form, for comparing or hashing answers.
    ///
    /// Equal answers have the same text: keys are sorted, `1.50` becomes `1.5`, and an optional
    /// field that is `null` is left out.
    pub fn canonical_json(&self) -> String {
        self.reading.canonical_json()
    }

    /// The clean JSON with `"***"` for each `sensitive` value, for logs and listings.
    ///
    /// An integer or a decimal that a `Value` would round is returned as a string.
    pub fn masked_json(&self) -> Value {
        self.reading.masked_json()
    }

    /// Each cleanup and repair, in the order of the text.
    pub fn repairs(&self) -> &[Repair] {
        &self.reading.repairs
    }

    /// Where each grounded value occurs in the source.
    pub fn evidence(&self) -> &[Evidence] {
        &self.reading.evidence
    }

    /// The values that deserve a second look, in the order of the answer.
    ///
    /// A value may have several doubts. Most kinds of doubt can arise only with a source, with
    /// log-probabilities or in an extraction.
    pub fn doubts(&self) -> &[Doubt] {
        self.reading.doubts()
    }

    /// The faulty items and values that were left out when [chunks](crate::Extractor::chunks) were
    /// merged.
    ///
    /// Each is also reported as a doubt.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.reading.left_out
    }

    /// The source's text with transcripts in place of its pictures, if the extraction asked for
    /// transcripts.
    ///
    /// The evidence then points into this text.
    pub fn transcribed_source(&self) -> Option<&str> {
        self.reading.transcript.as_deref()
    }

    /// Every reply of the extraction that produced this value, with the accepted reply last.
    ///
    /// A check outside an extraction has no attempts. If a stronger model corrected a draft, the
    /// last attempt is a rejected reply. With chunks, the list holds the attempts of each chunk in
    /// turn.
    pub fn attempts(&self) -> &[Attempt] {
        &self.reading.attempts
    }

    /// The replies to the extraction's other requests, which are not [`attempts`](Self::attempts).
    ///
    /// Each is a transcript, a second opinion, a stronger model's values for the doubted fields, or
    /// a choice among the values of chunks.
    pub fn consultations(&self) -> &[Attempt] {
        &self.reading.consultations
    }

    /// The tokens of all attempts and consultations.
    pub fn usage(&self) -> Usage {
        self.attempts().iter().chain(self.consultations()).map(Attempt::usage).sum()
    }

    /// The model that wrote the value, if the [`Response`](crate::Response) named a model.
    pub fn answered_by(&self) -> Option<&str> {
        self.attempts().last()?.model()
    }

    /// The last step of the check that was needed to get the value.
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

/// Serializes the clean JSON, unmasked.
///
/// `serde_json`'s writers get every digit of a number. Any other serializer gets an integer or a
/// decimal as a string, if a `Value` would round it.
impl<T> serde::Serialize for Accepted<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.reading.with_answer(|answer| answer.serialize(serializer))
    }
}
