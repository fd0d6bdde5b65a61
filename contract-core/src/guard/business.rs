//! Rules that depend on the caller's own context, and on the day.

use std::pin::Pin;
use std::sync::Arc;

use contract_formats::Format;
use jiff::civil::Date;

use super::Guard;
use crate::guard::{Accepted, Reading};
use crate::json::Kind;
use crate::outcome::{
    Code, Doubt, DoubtReason, Force, IntoViolations, Rejection, RejectionKind, Violation,
    Violations,
};
use crate::shape::wording;
use crate::text::Expected;
use crate::validate::{Visit, visit};

pub(super) type Objections = Pin<Box<dyn Future<Output = Vec<Violation>> + Send>>;
type BusinessRule<T, R> = Arc<dyn Fn(&T) -> R + Send + Sync>;

pub(super) struct Rules<T> {
    blocking: Vec<BusinessRule<T, Vec<Violation>>>,
    awaited: Vec<BusinessRule<T, Objections>>,
}

impl<T> Default for Rules<T> {
    fn default() -> Self {
        Self { blocking: Vec::new(), awaited: Vec::new() }
    }
}

impl<T> Clone for Rules<T> {
    fn clone(&self) -> Self {
        Self { blocking: self.blocking.clone(), awaited: self.awaited.clone() }
    }
}

impl<T> Guard<T> {
    /// Adds a business rule, which runs on a value that has passed the contract and grounding.
    ///
    /// The closure holds whatever context it needs. A fault that it returns ends an extraction
    /// without a correction. To change that, mark the fault with [`Violation::retry`],
    /// [`Violation::undecided`] or [`Violation::warning`].
    #[must_use]
    pub fn rule<R: IntoViolations>(
        mut self,
        rule: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Self {
        self.rules.blocking.push(Arc::new(move |value| rule(value).into_violations()));
        self
    }

    /// Adds an async business rule.
    ///
    /// The future cannot borrow the value, so first clone what the future needs. If a guard has an
    /// async rule, its blocking checks reject with [`Code::AsyncRule`].
    #[must_use]
    pub fn async_rule<F>(mut self, rule: impl Fn(&T) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output: IntoViolations> + Send + 'static,
    {
        self.rules.awaited.push(Arc::new(move |value| {
            let verdict = rule(value);
            Box::pin(async move { verdict.await.into_violations() })
        }));
        self
    }

    /// The objection to running this guard without awaiting, if there is one.
    pub(crate) fn needs_async(&self) -> Option<Violation> {
        (!self.rules.awaited.is_empty())
            .then(|| Violation::of(Code::AsyncRule, Expected::AsyncCheck))
    }

    /// Whether `apply_rules` has anything to do.
    pub(super) fn has_rules(&self) -> bool {
        !self.rules.blocking.is_empty()
            || !self.rules.awaited.is_empty()
            || self.shape().marks().not_past
    }

    pub(super) fn apply_rules(&self, accepted: Accepted<T>) -> Result<Accepted<T>, Rejection> {
        match self.needs_async() {
            Some(violation) => {
                Err(self.overturn(*accepted.reading, RejectionKind::Business, violation.into()))
            }
            None => self.conclude(accepted, Vec::new()),
        }
    }

    pub(crate) async fn apply_async_rules(
        &self,
        accepted: Accepted<T>,
    ) -> Result<Accepted<T>, Rejection> {
        let mut objections = Vec::new();
        for rule in &self.rules.awaited {
            let verdict = rule(&accepted.value);
            objections.extend(verdict.await);
        }
        self.conclude(accepted, objections)
    }

    fn conclude(
        &self,
        mut accepted: Accepted<T>,
        awaited: Vec<Violation>,
    ) -> Result<Accepted<T>, Rejection> {
        let (reading, shape) = (&accepted.reading, &accepted.reading.shape);
        let mut violations = Violations::new(self.settings.limits.violations);
        if shape.marks().not_past {
            let today = self.settings.today.unwrap_or_else(|| jiff::ZonedDateTime::now().date());
            find_past_dates(reading, today, &mut violations);
        }
        let blocking = self.rules.blocking.iter().flat_map(|rule| rule(&accepted.value));
        let objections: Vec<_> = blocking.chain(awaited).collect();
        let (mut warnings, mut undecided) = (Vec::new(), Vec::new());
        if !objections.is_empty() {
            reading.with_judged(|answer| {
                for objection in objections {
                    let objection = objection.with_code(Code::Business);
                    match objection.0.force {
                        Force::Objection => violations.add(|| answer.place(objection)),
                        Force::Undecided => {
                            undecided.push(answer.place(objection).with_code(Code::Undecided))
                        }
                        Force::Warning => {
                            let warning = answer.place(objection);
                            let path = shape.path_in_answer(warning.path());
                            warnings.push(Doubt::of_violation(
                                &warning,
                                path,
                                DoubtReason::Warning,
                            ));
                        }
                    }
                }
            });
        }
        let kind =
            if violations.is_empty() { RejectionKind::Undecided } else { RejectionKind::Business };
        for violation in undecided {
            violations.add(|| violation);
        }
        if violations.is_empty() {
            accepted.reading.doubt(warnings);
            Ok(accepted)
        } else {
            Err(self.overturn(*accepted.reading, kind, violations))
        }
    }
}

/// A date and time counts by the day that it was written with, in its own offset.
fn find_past_dates(reading: &Reading, today: Date, violations: &mut Violations) {
    let document = reading.document();
    visit(&reading.shape, reading.shape.root(), document.root(), &mut |visit: &Visit<'_>| {
        let written = (visit.marks.not_past && visit.node.kind() == Kind::Text)
            .then(|| visit.node.text().get(..10))
            .flatten();
        if written.is_some_and(|day| Format::Date.accepts(day) && *day < *today.to_string()) {
            violations.add(|| {
                let found = wording::found(visit.node, Code::Past);
                Violation::of(Code::Past, Expected::NotBefore { today })
                    .with_path(visit.trail.path())
                    .with_found(found)
                    .with_span(visit.node.span())
            });
        }
    });
}
