//! What could be read of a rejected reply, with each fault marked.

use std::collections::HashSet;
use std::fmt;

use serde_json::Value;

use super::check::Basis;
use super::{Accepted, Guard, Reading};
use crate::ground::{Evidence, Source};
use crate::json::{Kind, Node};
use crate::outcome::{
    Code, Doubt, DoubtReason, LeftOut, Rejection, RejectionKind, Reply, Violation, Violations,
};
use crate::shape::Shape;
use crate::text::{Misgiving, Path, Trail};
use crate::validate::{mark_secrets, validate};

/// Past this many faults, the whole draft is marked.
const MOST_FAULTS: usize = 10_000;

/// The best answer of a failed extraction, for a person to correct.
///
/// Each faulty value has a doubt with the reason [`DoubtReason::Fault`]. The other values have
/// passed validation and grounding. A draft is only JSON, and it can become an
/// [`Accepted`](crate::Accepted) only by passing a check.
///
/// To treat both outcomes of an extraction alike, turn an accepted answer into a draft with
/// `Draft::from`.
///
/// ```
/// use contract_core::{DoubtReason, Extractor, Guard, Request};
///
/// let extractor = Extractor::new(Guard::<Vec<u8>>::new().ground("/*"));
/// let failure = extractor.extract(|_: Request| "[4, 6]", "Seats 4 and 5.").unwrap_err();
/// let draft = failure.draft().unwrap();
/// assert_eq!(draft.json_text(), "[4,6]");
/// assert!(draft.doubts()[0].path() == "/1" && draft.doubts()[0].reason() == DoubtReason::Fault);
/// ```
#[derive(Clone)]
pub struct Draft(pub(crate) Box<Reading>);

impl Draft {
    /// The draft's JSON, which need not fit the contract.
    ///
    /// A number with more digits than a float has is rounded here.
    pub fn json(&self) -> &Value {
        self.0.json()
    }

    /// The JSON as compact text, in which each number keeps all its digits.
    pub fn json_text(&self) -> String {
        self.0.json_text()
    }

    /// The JSON with `"***"` for each value that may be `sensitive`.
    pub fn masked_json(&self) -> Value {
        self.0.masked_json()
    }

    /// The faults, and the doubts about the other values, in the order of the answer.
    pub fn doubts(&self) -> &[Doubt] {
        self.0.doubts()
    }

    /// The place in the source of each grounded value that was found.
    pub fn evidence(&self) -> &[Evidence] {
        &self.0.evidence
    }

    /// The faulty items and values that were left out when chunks were merged; see
    /// [`Accepted::left_out`].
    pub fn left_out(&self) -> &[LeftOut] {
        &self.0.left_out
    }

    /// The source's text with transcripts in place of its pictures; see
    /// [`Accepted::transcribed_source`].
    pub fn transcribed_source(&self) -> Option<&str> {
        self.0.transcript.as_deref()
    }

    /// The contract that the draft was validated against.
    ///
    /// The draft's doubts mask the values that this contract marks as `sensitive`.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }
}

/// Turns an accepted answer into a draft with no faults, so that a person can review its doubts.
impl<T> From<&Accepted<T>> for Draft {
    fn from(accepted: &Accepted<T>) -> Self {
        Self(accepted.reading.clone())
    }
}

/// Leaves the values out, since a failure is often logged.
impl fmt::Debug for Draft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Draft").field("doubts", &self.doubts()).finish_non_exhaustive()
    }
}

impl Reading {
    /// The pointers of the values that are at fault.
    pub(crate) fn faults(&self) -> HashSet<String> {
        let faults = self.doubts().iter().filter(|doubt| doubt.reason() == DoubtReason::Fault);
        faults.map(|fault| fault.path().to_string()).collect()
    }

    /// Higher for the better draft: it has more sound values, or else fewer faults. A reply that was
    /// cut off comes last, since a model that runs on writes the most values.
    pub(crate) fn merit(&self) -> impl Ord + use<> {
        let (shape, faults) = (&self.shape, self.faults());
        let sound = self.with_answer(|answer| {
            let is_of_kind = shape.kinds(shape.answer()).has(answer.kind());
            if is_of_kind { count_sound(shape, answer, &Trail::Root, &faults) } else { 0 }
        });
        (sound > 0 && !self.is_cut, sound, std::cmp::Reverse(faults.len()))
    }
}

/// A fault of the whole answer, such as a wrong sum, says nothing about any one value.
fn count_sound(
    shape: &Shape,
    node: Node<'_>,
    trail: &Trail<'_>,
    faults: &HashSet<String>,
) -> usize {
    let is_whole = matches!(trail, Trail::Root) && matches!(node.kind(), Kind::List | Kind::Object);
    if !is_whole && faults.contains(&trail.path().to_string()) {
        return 0;
    }
    let count = |node, trail: Trail<'_>| count_sound(shape, node, &trail, faults);
    match node.kind() {
        Kind::Null => 0,
        Kind::False | Kind::True | Kind::Number | Kind::Text => 1,
        Kind::List => {
            node.items().enumerate().map(|(at, item)| count(item, Trail::Index(trail, at))).sum()
        }
        Kind::Object => (node.kept_members())
            .map(|(key, value)| {
                let name = if shape.has_field(key.text()) { key.text() } else { key.shown_key() };
                count(value, Trail::Key(trail, name))
            })
            .sum(),
    }
}

impl<T> Guard<T> {
    /// A rejection names the faults of one layer, up to a limit. This finds those of all. `None` if
    /// the reply holds no single answer.
    pub(crate) fn draft(
        &self,
        reply: &Reply<'_>,
        rejection: &Rejection,
        source: &Source,
    ) -> Option<Box<Reading>> {
        let is_cut = rejection.kind() == RejectionKind::Truncated;
        if rejection.violations().iter().any(|fault| fault.code() == Code::SchemaEcho) {
            return None;
        }
        let (answer, is_valid) = match self.read(self.shape(), reply) {
            Ok(answer) => (answer, true),
            Err(unread) if is_cut || unread.faulty_answer().is_some() => (unread.answer?, false),
            Err(_) => return None,
        };
        answer.tree.entries.first()?;
        let mut reading = Box::new(Reading::new(self.shape(), reply.text(), answer));
        reading.is_cut = is_cut;
        if is_valid {
            mark_secrets(self.shape(), reading.document().root());
        } else {
            let found = validate(self.shape(), reading.document().root(), MOST_FAULTS).violations;
            reading.mark(&found);
        }
        // Structure has just been judged again, and grounding is below.
        if is_cut || (is_valid && rejection.kind() != RejectionKind::Ungrounded) {
            reading.mark(rejection.faults());
        }
        let faults = reading.faults();
        let unproved =
            self.weigh(&mut reading, reply, Basis::whole(Some(source)), MOST_FAULTS, |path| {
                faults.contains(&path.to_string())
            });
        reading.mark(&unproved);
        Some(reading)
    }
}

impl Reading {
    fn mark(&mut self, faults: &Violations) {
        let fault = |violation: &Violation| {
            let path = self.shape.path_in_answer(violation.path());
            Doubt::of_violation(violation, path, DoubtReason::Fault)
        };
        let blames_value = |violation: &&Violation| violation.code() != Code::Undecided;
        let mut doubts: Vec<_> = faults.stored.iter().filter(blames_value).map(fault).collect();
        if faults.count > faults.stored.len() {
            doubts.push(Doubt::new(
                Path::default(),
                0,
                DoubtReason::Fault,
                Misgiving::UnlistedFaults,
            ));
        }
        self.doubt(doubts);
    }
}

/// Serializes the draft's JSON, unmasked, and writes numbers in the same way as [`Accepted`].
impl serde::Serialize for Draft {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.with_answer(|answer| answer.serialize(serializer))
    }
}
