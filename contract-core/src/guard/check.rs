//! Takes a reply through the layers, cheapest first.

use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::finite::Finite;
use super::{Guard, Settings};
use crate::ground::{self, Source};
use crate::guard::{Accepted, Reading};
use crate::json::{Builder, Document};
use crate::outcome::{
    Code, Grounds, Partial, Rejection, RejectionKind, Reply, Usage, Violation, Violations,
};
use crate::read::{Answer, Policy, Reader, Unread, numbers_for_decimals};
use crate::shape::Shape;
use crate::telemetry::Event;
use crate::text::Phrase;
use crate::validate::mark_secrets;

type Checked<T> = Result<Accepted<T>, Rejection>;

impl<T: DeserializeOwned> Guard<T> {
    /// Finds the answer in a reply, repairs it, and holds it to the contract and the rules.
    ///
    /// # Errors
    /// Every fault of the first layer that finds any. A contract with `grounded` fields is
    /// rejected here, since there is no source: use [`check_against`](Self::check_against).
    pub fn check<'a>(&self, reply: impl Into<Reply<'a>>) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge(&reply, None), &reply, None)
    }

    /// As [`check`](Self::check), and proves that each `grounded` value occurs in `source`, and
    /// that no text was copied from the prompt's example.
    ///
    /// # Errors
    /// Every fault of the first layer that finds any.
    pub fn check_against<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: &Source,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge(&reply, Some(source)), &reply, Some(source))
    }

    /// As [`check`](Self::check), and awaits the async rules.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub async fn check_async<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge_async(&reply, None).await, &reply, None)
    }

    /// As [`check_against`](Self::check_against), and awaits the async rules.
    ///
    /// # Errors
    /// As [`check_against`](Self::check_against).
    pub async fn check_against_async<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: &Source,
    ) -> Result<Accepted<T>, Rejection> {
        let reply = reply.into();
        self.observed(self.judge_async(&reply, Some(source)).await, &reply, Some(source))
    }

    /// Checks JSON that is parsed already, such as a tool call's arguments. Spans point into its
    /// compact text.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn check_value(&self, value: &Value) -> Result<Accepted<T>, Rejection> {
        let policy =
            if self.settings.policy == Policy::Coerce { Policy::Coerce } else { Policy::Strict };
        self.clone().policy(policy).check(value.to_string())
    }

    /// Checks a value that was built or edited in Rust, by way of its own `Serialize`.
    ///
    /// # Errors
    /// As [`check`](Self::check), or the value does not serialize.
    pub fn check_serialized(&self, value: &impl Serialize) -> Result<Accepted<T>, Rejection> {
        let guard = self.clone().without_dialect().policy(Policy::Strict);
        let json = value.serialize(Finite).and_then(|()| serde_json::to_string(value)).map_err(
            |error| {
                let violation = Violation::of(Code::Build, Phrase::verbatim(error.to_string()));
                guard.reject(
                    "",
                    Unread {
                        kind: RejectionKind::Structure,
                        violations: violation.into(),
                        answer: None,
                    },
                )
            },
        )?;
        let reader = guard.reader(guard.shape());
        match reader.read(&Reply::new(&json)).err().and_then(|unread| unread.answer) {
            Some(answer) => guard.check(
                Document { reply: &json, tree: &numbers_for_decimals(reader, &json, answer).tree }
                    .root()
                    .to_json(),
            ),
            None => guard.check(json),
        }
    }

    pub(crate) fn judge(&self, reply: &Reply<'_>, source: Option<&Source>) -> Checked<T> {
        self.apply_rules(self.examine(reply, source)?)
    }

    pub(crate) async fn judge_async(
        &self,
        reply: &Reply<'_>,
        source: Option<&Source>,
    ) -> Checked<T> {
        let accepted = self.examine(reply, source)?;
        self.apply_async_rules(accepted).await
    }

    fn examine(&self, reply: &Reply<'_>, source: Option<&Source>) -> Checked<T> {
        let answer =
            self.read(self.shape(), reply).map_err(|unread| self.reject(reply.text(), *unread))?;
        self.build_and_ground(self.shape(), reply.text(), answer, source)
    }

    /// `answer` must be valid, and carry the validator's notes.
    pub(super) fn build_and_ground(
        &self,
        shape: &Shape,
        text: &str,
        answer: Answer,
        source: Option<&Source>,
    ) -> Checked<T> {
        let Answer { tree, repairs } = answer;
        mark_secrets(shape, Document { reply: text, tree: &tree }.root());
        let mut reading = Box::new(Reading {
            shape: shape.clone(),
            text: text.to_owned(),
            tree,
            repairs,
            evidence: Vec::new(),
            attempts: Vec::new(),
            json: OnceLock::new(),
        });
        let value = match reading.with_answer(|answer| T::deserialize(Builder::new(answer))) {
            Ok(value) => value,
            Err(error) => {
                let violation = reading.with_judged(|answer| answer.blame(&error));
                return Err(self.overturn(*reading, RejectionKind::Structure, violation.into()));
            }
        };
        if !self.settings.waives_grounding && (source.is_some() || shape.marks().grounded) {
            let cap = self.settings.limits.violations;
            match reading.with_answer(|answer| ground::prove(shape, answer, source, cap)) {
                Ok(evidence) => reading.evidence = evidence,
                Err(violations) => {
                    return Err(self.overturn(*reading, RejectionKind::Ungrounded, violations));
                }
            }
        }
        Ok(Accepted { value, reading })
    }
}

impl<T> Guard<T> {
    /// The same guard for JSON in the contract's own form, such as [`Accepted::json_text`].
    #[must_use]
    pub fn without_dialect(mut self) -> Self {
        self.dialect = None;
        self
    }

    pub(crate) fn reader<'a>(&self, shape: &'a Shape) -> Reader<'a> {
        let Settings { policy, limits, .. } = self.settings;
        Reader { shape, policy, limits, read_date: ground::only_date }
    }

    pub(super) fn read(&self, shape: &Shape, reply: &Reply<'_>) -> Result<Answer, Box<Unread>> {
        match self.flaw() {
            Some(flaw) => Err(Box::new(Unread {
                kind: RejectionKind::Structure,
                violations: flaw.into(),
                answer: None,
            })),
            None => self.reader(shape).read(reply),
        }
    }

    pub(crate) fn flaw(&self) -> Option<Violation> {
        let flaws = self.shape().flaws();
        (!flaws.is_empty()).then(|| {
            Violation::of(
                Code::InvalidContract,
                Phrase::verbatim(format!(
                    "the contract `{}` is at fault: {}",
                    self.shape().name(),
                    flaws.join("; ")
                )),
            )
        })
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

    pub(crate) fn observed(
        &self,
        verdict: Checked<T>,
        reply: &Reply<'_>,
        source: Option<&Source>,
    ) -> Checked<T> {
        let event = |shape: &Shape| {
            Event::of_reply(
                shape,
                1,
                verdict.as_ref().map(Accepted::repairs),
                reply.finish_reason(),
                Usage::default(),
            )
        };
        self.observers.publish(&self.plain, event, Some(reply.text()), source);
        verdict
    }
}
