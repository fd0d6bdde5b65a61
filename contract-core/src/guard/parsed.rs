//! Checks JSON that a program hands over: parsed already, or serialized from a Rust value.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::check::Basis;
use super::finite::Finite;
use super::{Accepted, Checked, Guard};
use crate::json::{Document, Kind, Node};
use crate::outcome::{Code, Rejection, RejectionKind, Reply, Violation, Violations};
use crate::read::{Answer, Policy, Unread, unread};
use crate::shape::{Form, Part, Precision, Shape, wording};
use crate::text::{Decimal, Expected, Phrase};
use crate::validate::{Suspicion, Visit, visit};

/// What has happened to the numbers of JSON on its way here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Digits {
    AsWritten,
    /// A parser made a float of each that is no 64-bit integer.
    MaybeRounded,
}

/// Whether `"12.50"` is a decimal. Programs write one so, and a model is asked for a number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum QuotedDecimals {
    Taken,
    Refused,
}

impl<T: DeserializeOwned> Guard<T> {
    /// Checks JSON that is already parsed, such as a tool call's arguments.
    ///
    /// Spans point into the compact JSON text of `value`.
    ///
    /// # Errors
    /// Fails in the same cases as [`check`](Self::check). It also fails if an integer or a decimal
    /// arrives as a float so long that parsing may have rounded it. In that case, pass the JSON
    /// text to `check` instead.
    pub fn check_value(&self, value: &Value) -> Result<Accepted<T>, Rejection> {
        let policy =
            if self.settings.policy == Policy::Coerce { Policy::Coerce } else { Policy::Strict };
        let mut guard = self.clone().policy(policy);
        guard.settings.is_from_program = true;
        guard.check_parsed(&value.to_string(), Digits::MaybeRounded, QuotedDecimals::Refused)
    }

    /// Checks a value that was built or edited in Rust, by serializing it with its own `Serialize`.
    ///
    /// # Errors
    /// Fails in the same cases as [`check`](Self::check), and if the value does not serialize.
    pub fn check_serialized(&self, value: &impl Serialize) -> Result<Accepted<T>, Rejection> {
        match value.serialize(Finite).and_then(|()| serde_json::to_string(value)) {
            Ok(json) => self.check_from_program(&json, Digits::AsWritten),
            Err(error) => {
                // The message is the type's own, and nothing says which of its words are secret.
                let message = if self.plain.has_sensitive_values() {
                    Expected::ValidValue.into()
                } else {
                    Phrase::verbatim(error.to_string())
                };
                let unread = unread(RejectionKind::Structure, Violation::of(Code::Build, message));
                self.observed(Err(self.reject("", *unread)), &Reply::new(""), None)
            }
        }
    }

    pub(crate) fn check_from_program(&self, json: &str, digits: Digits) -> Checked<T> {
        let guard = self.clone().without_dialect().policy(Policy::Strict);
        guard.check_parsed(json, digits, QuotedDecimals::Taken)
    }

    fn check_parsed(&self, json: &str, digits: Digits, decimals: QuotedDecimals) -> Checked<T> {
        self.observed(self.judge_parsed(json, digits, decimals), &Reply::new(json), None)
    }

    fn judge_parsed(&self, json: &str, digits: Digits, decimals: QuotedDecimals) -> Checked<T> {
        let shape = self.shape();
        let read = self.read(shape, &Reply::new(json));
        if let Err(unread) = &read
            && let Some(answer) = unread.faulty_answer()
            && decimals == QuotedDecimals::Taken
        {
            let quoted =
                quoted_decimals(shape, json, Document { reply: json, tree: &answer.tree }.root());
            if !quoted.is_empty() {
                // Without its quotes, a decimal could not be told from a float.
                self.refuse_rounded(json, answer, digits)?;
                return self.judge(&Reply::new(without_quotes(json, &quoted)), None);
            }
        }
        let answer = read.map_err(|unread| self.reject(json, *unread))?;
        self.refuse_rounded(json, &answer, digits)?;
        self.apply_rules(self.build_and_ground(
            shape,
            &Reply::new(json),
            answer,
            Basis::whole(None),
        )?)
    }

    fn refuse_rounded(&self, json: &str, answer: &Answer, digits: Digits) -> Result<(), Rejection> {
        if digits == Digits::AsWritten {
            return Ok(());
        }
        let (document, cap) =
            (Document { reply: json, tree: &answer.tree }, self.settings.limits.violations);
        let violations = rounded(self.shape(), json, document.root(), cap);
        if violations.is_empty() {
            return Ok(());
        }
        Err(self.reject(json, Unread { kind: RejectionKind::Structure, violations, answer: None }))
    }
}

/// The spans of the texts that hold a number where a decimal is wanted.
fn quoted_decimals(shape: &Shape, json: &str, root: Node<'_>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    visit(shape, shape.root(), root, &mut |visit: &Visit<'_>| {
        let node = visit.node;
        if node.kind() == Kind::Text && !visit.is_key && takes_decimal(visit.part) {
            let digits = json[node.span()].trim_matches('"');
            if Decimal::parse(digits).is_some() && digits.parse::<serde_json::Number>().is_ok() {
                spans.push(node.span());
            }
        }
    });
    spans
}

/// A union is left standing only where none of its variants takes text.
fn takes_decimal(part: &Part) -> bool {
    let variants = part.as_union().map_or(&[][..], |union| &union.variants);
    matches!(part.form, Form::Number(Precision::Exact))
        || variants.iter().any(|variant| takes_decimal(variant.part.value()))
}

/// `spans` must be in order.
fn without_quotes(json: &str, spans: &[Range<usize>]) -> String {
    let (mut bare, mut copied) = (String::with_capacity(json.len()), 0);
    for span in spans {
        bare += &json[copied..span.start];
        bare += &json[span.start + 1..span.end - 1];
        copied = span.end;
    }
    bare + &json[copied..]
}

/// A violation for each integer or decimal whose digits may not be those that were sent.
fn rounded(shape: &Shape, json: &str, root: Node<'_>, cap: usize) -> Violations {
    let mut violations = Violations::new(cap);
    let is_doubtful =
        |node: Node<'_>| node.kind() == Kind::Number && is_long_float(&json[node.span()]);
    if !root.descendants().any(is_doubtful) {
        return violations;
    }
    Suspicion::of_reply(shape).mark(root);
    visit(shape, shape.root(), root, &mut |visit: &Visit<'_>| {
        let is_exact =
            matches!(visit.part.form, Form::Integer { .. } | Form::Number(Precision::Exact));
        if is_exact && is_doubtful(visit.node) {
            violations.add(|| {
                Violation::of(Code::Range, Expected::Unrounded)
                    .with_path(visit.trail.path())
                    .with_found(wording::found(visit.node, Code::Range))
                    .with_span(visit.node.span())
            });
        }
    });
    violations
}

/// Whether `written` is a float as `serde_json` prints it, and at the end of a float's precision.
fn is_long_float(written: &str) -> bool {
    /// Every decimal of up to this many digits comes back from a float as it went in.
    const SAFE_DIGITS: usize = f64::DIGITS as usize;
    /// From here on, floats skip integers.
    const SAFE_SIZE: f64 = 9_007_199_254_740_992.0;
    if !written.contains(['.', 'e']) {
        return false;
    }
    let (Ok(float), Some(exact)) = (written.parse::<f64>(), Decimal::parse(written)) else {
        return false;
    };
    let is_long = exact.significant_digits() > SAFE_DIGITS || float.abs() >= SAFE_SIZE;
    is_long && serde_json::to_string(&float).is_ok_and(|printed| printed == written)
}
