//! Takes a reply through the layers, cheapest first.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::doubt::{copied, improbable};
use super::{Accepted, Checked, Guard, Reading, Settings};
use crate::ground::{self, Inquiry, Proof, Source};
use crate::json::{Builder, Document};
use crate::outcome::{
    Code, Grounds, Partial, Rejection, RejectionKind, Repair, Reply, Usage, Violation, Violations,
};
use crate::read::{Answer, Policy, Reader, Unread, unread};
use crate::shape::Shape;
use crate::telemetry::Event;
use crate::tell::Dialect;
use crate::text::{Expected, Path, Phrase};
use crate::validate::mark_secrets;

/// What an answer is held against.
#[derive(Clone, Copy)]
pub(super) struct Basis<'a> {
    pub(super) source: Option<&'a Source>,
    /// Whether the answer is one item of the reply's list.
    pub(super) is_item: bool,
}

impl<'a> Basis<'a> {
    pub(super) fn whole(source: Option<&'a Source>) -> Self {
        Self { source, is_item: false }
    }
}

impl<T: DeserializeOwned> Guard<T> {
    /// Finds the answer in a reply, repairs it, validates it against the contract, and runs the
    /// business rules.
    ///
    /// # Errors
    /// The rejection holds every fault of the first step that finds any. If the contract has
    /// `grounded` fields, the reply is rejected because there is no source: use
    /// [`check_against`](Self::check_against).
    pub fn check<'a>(&self, reply: impl Into<Reply<'a>>) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.check_observed(&reply, None)
    }

    /// Checks a reply like [`check`](Self::check), and also checks that each `grounded` value
    /// occurs in `source`.
    ///
    /// It also checks that no text was copied from the prompt's example.
    ///
    /// # Errors
    /// The rejection holds every fault of the first step that finds any.
    pub fn check_against<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: &Source,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.check_observed(&reply, Some(source))
    }

    /// Checks a reply like [`check`](Self::check), and also awaits the async rules.
    ///
    /// # Errors
    /// Fails in the same cases as [`check`](Self::check).
    pub async fn check_async<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge_async(&reply, None).await, &reply, None)
    }

    /// Checks a reply like [`check_against`](Self::check_against), and also awaits the async rules.
    ///
    /// # Errors
    /// Fails in the same cases as [`check_against`](Self::check_against).
    pub async fn check_against_async<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: &Source,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge_async(&reply, Some(source)).await, &reply, Some(source))
    }

    /// Each step that a verdict passes through copies it, which a short reply feels.
    #[inline]
    fn check_observed(&self, reply: &Reply<'_>, source: Option<&Source>) -> Checked<T> {
        if self.observers.is_anyone_listening() || self.rejects.is_some() {
            return self.observed(self.judge(reply, source), reply, source);
        }
        self.judge(reply, source)
    }

    #[inline]
    pub(crate) fn judge(&self, reply: &Reply<'_>, source: Option<&Source>) -> Checked<T> {
        if self.has_rules() {
            return self.apply_rules(self.examine(reply, source)?);
        }
        self.examine(reply, source)
    }

    pub(crate) async fn judge_async(
        &self,
        reply: &Reply<'_>,
        source: Option<&Source>,
    ) -> Checked<T> {
        let accepted = self.examine(reply, source)?;
        self.apply_async_rules(accepted).await
    }

    pub(crate) fn examine(&self, reply: &Reply<'_>, source: Option<&Source>) -> Checked<T> {
        let answer = self.read(self.shape(), reply).map_err(|mut unread| {
            let source = source.filter(|_| !self.settings.waives_grounding);
            if let (Some(source), Some(answer)) = (source, &unread.answer) {
                let document = Document { reply: reply.text(), tree: &answer.tree };
                let (today, violations) = (self.settings.today, &mut unread.violations);
                ground::weigh_objections(self.shape(), &document, source, today, violations);
                ground::advise_on_formats(self.shape(), &document, source, today, violations);
            }
            self.reject(reply.text(), *unread)
        })?;
        self.build_and_ground(self.shape(), reply, answer, Basis::whole(source))
    }

    /// `answer` must be valid, and carry the validator's notes.
    pub(super) fn build_and_ground(
        &self,
        shape: &Shape,
        reply: &Reply<'_>,
        answer: Answer,
        basis: Basis<'_>,
    ) -> Checked<T> {
        // An item's nodes hold their own text.
        let text = if basis.is_item { "" } else { reply.text() };
        let reading = Box::new(Reading::new(shape, text, answer));
        if shape.has_sensitive_values() {
            mark_secrets(shape, reading.document().root());
        }
        let mut accepted = self.build(reading)?;
        if basis.source.is_none() && !shape.marks().grounded && reply.tokens().is_empty() {
            return Ok(accepted);
        }
        let cap = self.settings.limits.violations;
        let violations = self.weigh(&mut accepted.reading, reply, basis, cap, |_| false);
        if violations.is_empty() {
            return Ok(accepted);
        }
        let is_too_large = violations.stored.iter().any(|fault| fault.code() == Code::Limit);
        let kind = if is_too_large { RejectionKind::Limit } else { RejectionKind::Ungrounded };
        Err(self.overturn(*accepted.reading, kind, violations))
    }

    #[inline]
    pub(crate) fn build(&self, reading: Box<Reading>) -> Checked<T> {
        match reading.with_answer(|answer| T::deserialize(Builder::new(answer))) {
            Ok(value) => Ok(Accepted { value, reading }),
            Err(error) => {
                let violation = reading.with_judged(|answer| answer.blame(&error));
                Err(self.overturn(*reading, RejectionKind::Structure, violation.into()))
            }
        }
    }
}

impl<T> Guard<T> {
    /// Gives `reading` its evidence and its doubts, and returns the values that were not proved.
    pub(super) fn weigh(
        &self,
        reading: &mut Reading,
        reply: &Reply<'_>,
        Basis { source, is_item }: Basis<'_>,
        cap: usize,
        is_at_fault: impl Fn(&Path) -> bool,
    ) -> Violations {
        let (shape, today) = (&reading.shape.clone(), self.settings.today);
        let least = self.settings.least_probability;
        reading.doubt(
            reading.with_answer(|answer| {
                improbable(shape, answer, reply.text(), reply.tokens(), least)
            }),
        );
        let source = match source {
            _ if self.settings.waives_grounding => return Violations::new(cap),
            None if shape.marks().grounded => {
                return Violation::of(Code::NoSource, Expected::Source).into();
            }
            None => return Violations::new(cap),
            Some(source) if shape.marks().grounded && source.unread_pictures().next().is_some() => {
                return Violation::of(Code::NoSource, Expected::Transcript).into();
            }
            Some(source) => source,
        };
        let Proof { evidence, doubts, violations } = reading.with_answer(|answer| {
            Inquiry { shape, answer, source, today, is_item }.prove(cap, is_at_fault)
        });
        reading.evidence = evidence;
        let copied = if source.is_for_tools { Vec::new() } else { copied(reading, self.shown()) };
        reading.doubt([doubts, copied].concat());
        violations
    }

    /// Removes the dialect, so that the guard checks JSON in the contract's own form, such as
    /// [`Accepted::json_text`].
    #[must_use]
    pub fn without_dialect(mut self) -> Self {
        self.dialect = None;
        self.gallery.forget_shown();
        self
    }

    pub(crate) fn reader<'a>(&self, shape: &'a Shape) -> Reader<'a> {
        let Settings { policy, limits, is_from_program, .. } = self.settings;
        let questions_valid_json = policy != Policy::Strict && !is_from_program;
        let recases_enums =
            policy == Policy::Repair && matches!(self.dialect, Some((Dialect::Anthropic, _)));
        let read_date = ground::only_date;
        Reader { shape, policy, limits, questions_valid_json, recases_enums, read_date }
    }

    pub(super) fn read(&self, shape: &Shape, reply: &Reply<'_>) -> Result<Answer, Box<Unread>> {
        match self.flaw() {
            Some(flaw) => Err(unread(RejectionKind::Structure, flaw)),
            None => self.reader(shape).read(reply),
        }
    }

    pub(crate) fn flaw(&self) -> Option<Violation> {
        let (name, flaws) = (self.shape().name(), self.shape().flaws());
        if flaws.is_empty() {
            return None;
        }
        let message = format!("the contract `{name}` is at fault: {}", flaws.join("; "));
        Some(Violation::of(Code::InvalidContract, Phrase::verbatim(message)))
    }

    pub(crate) fn reject(&self, text: &str, unread: Unread) -> Rejection {
        let Unread { kind, violations, answer } = unread;
        let read = answer
            .as_ref()
            .filter(|answer| kind == RejectionKind::Truncated && !answer.tree.entries.is_empty());
        let partial = read.map(|answer| {
            self.partial(Document { reply: text, tree: &answer.tree }.root().to_value())
        });
        let repairs = answer.map(|answer| answer.repairs).unwrap_or_default();
        Grounds {
            kind,
            violations,
            raw: text.to_owned(),
            repairs,
            partial,
            language: self.settings.language,
        }
        .into()
    }

    pub(crate) fn partial(&self, reply: Value) -> Partial {
        let shape = self.shape();
        Partial { json: shape.answer_value(reply), is_sensitive: shape.has_sensitive_values() }
    }

    /// Rejects a reply that was read without fault.
    pub(super) fn overturn(
        &self,
        reading: Reading,
        kind: RejectionKind,
        violations: Violations,
    ) -> Rejection {
        Grounds {
            kind,
            violations,
            raw: reading.text,
            repairs: reading.repairs,
            partial: None,
            language: self.settings.language,
        }
        .into()
    }

    /// Ends a check that is no part of an extraction.
    #[inline]
    pub(crate) fn observed(
        &self,
        verdict: Checked<T>,
        reply: &Reply<'_>,
        source: Option<&Source>,
    ) -> Checked<T> {
        let verdict = self.heed_doubts(verdict);
        self.publish(verdict.as_ref().map(Accepted::repairs), reply, source);
        verdict
    }

    /// Tells the observers what came of a check that is no part of an extraction.
    pub(super) fn publish(
        &self,
        outcome: Result<&[Repair], &Rejection>,
        reply: &Reply<'_>,
        source: Option<&Source>,
    ) {
        let event = |shape: &Shape| {
            Event::of_reply(shape, 1, outcome, reply.finish_reason(), Usage::default())
        };
        self.observers.publish(&self.plain, event, Some(reply.text()), source);
    }
}
