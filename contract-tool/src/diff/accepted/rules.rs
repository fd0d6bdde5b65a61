//! The rules and marks on one value, and how two sets of them differ.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use contract_core::{Guard, Shape, Value, json};

use super::alternative::Alternative;
use super::bound::{Arithmetic, Bound};
use crate::diff::change::{Effect, listed};
use crate::diff::listing::{Choices, Form, Precision};

/// An effect, and the words for its cause.
pub(super) type Finding = (Effect, String);

#[derive(Default)]
pub(super) struct Rules<'l> {
    precision: Option<Precision>,
    /// What a length counts.
    measure: &'static str,
    shortest: usize,
    pub(super) longest: Option<usize>,
    low: Option<Bound<'l>>,
    high: Option<Bound<'l>>,
    pub(super) steps: BTreeSet<&'l str>,
    formats: BTreeSet<&'l str>,
    /// As JSON text.
    patterns: BTreeSet<&'l str>,
    excepted: Choices,
    is_not_blank: bool,
    is_unique: bool,
    pub(super) labels: BTreeSet<&'l str>,
    /// Every other fact, such as `grounded`, and those of a later release.
    pub(super) marks: BTreeSet<&'l str>,
}

impl<'l> Rules<'l> {
    pub(super) fn of(alternative: &Alternative<'l>) -> Self {
        let mut rules = Self { measure: "length", ..Self::default() };
        match alternative.form {
            Form::Number(precision) => rules.precision = Some(*precision),
            Form::Object(_) => rules.measure = "number of members",
            Form::List { leading, further } => {
                rules.measure = "number of items";
                if further.is_none() {
                    (rules.shortest, rules.longest) = (leading.len(), Some(leading.len()));
                }
            }
            _ => {}
        }
        for fact in &alternative.facts {
            if rules.add(fact).is_none() {
                rules.marks.insert(fact);
            }
        }
        rules
    }

    fn add(&mut self, fact: &'l str) -> Option<()> {
        match fact.split_once(' ').unwrap_or((fact, "")) {
            ("not", "blank") => self.is_not_blank = true,
            ("unique", "") => self.is_unique = true,
            ("format", name) => _ = self.formats.insert(name),
            ("pattern", pattern) => _ = self.patterns.insert(pattern),
            ("near", label) => _ = self.labels.insert(label),
            ("multiple", rest) => _ = self.steps.insert(rest.strip_prefix("of ")?),
            ("except", values) => {
                let more = Choices::parse(values)?;
                self.excepted = self.excepted.values().chain(more.values()).cloned().collect();
            }
            ("length", rest) => match rest.split_once(' ')? {
                (">=", count) => self.shortest = self.shortest.max(count.parse().ok()?),
                ("<=", count) => {
                    self.longest = self.longest.into_iter().chain([count.parse().ok()?]).min()
                }
                _ => return None,
            },
            (sign, digits) => {
                let bound = Bound::parse(sign, digits)?;
                let is_low = bound.inward == Ordering::Greater;
                let end = if is_low { &mut self.low } else { &mut self.high };
                let exact = Arithmetic { old_is_whole: false, new_is_float: false };
                *end = end.filter(|known| known.lies_within(&bound, exact)).or(Some(bound));
            }
        }
        Some(())
    }

    pub(super) fn whole_range(&self) -> Option<RangeInclusive<i64>> {
        let end = |bound: Option<Bound<'_>>| i64::try_from(bound?.last_whole()?).ok();
        Some(end(self.low)?..=end(self.high)?)
    }

    /// The rules on a text or a number, as schemas that must all hold.
    pub(super) fn as_schemas(&self) -> Vec<Value> {
        let parsed = |text: &str| text.parse::<Value>().unwrap_or_default();
        let mut schemas = vec![json!({})];
        let mut add = |keyword: &str, value: Value| schemas.push(json!({keyword: value}));
        for bound in self.low.iter().chain(&self.high) {
            add(bound.keyword(), parsed(bound.digits));
        }
        self.steps.iter().for_each(|step| add("multipleOf", parsed(step)));
        self.formats.iter().for_each(|name| add("format", json!(name)));
        self.patterns.iter().for_each(|pattern| add("pattern", parsed(pattern)));
        self.longest.into_iter().for_each(|longest| add("maxLength", json!(longest)));
        if self.shortest > 0 {
            add("minLength", json!(self.shortest));
        }
        if self.is_not_blank {
            add("pattern", json!(r"\S"));
        }
        if self.excepted.len() > 0 {
            add("not", json!({"enum": self.excepted.values().collect::<Vec<_>>()}));
        }
        schemas
    }
}

/// The effect of another type of number, if it is another.
pub(super) fn of_precision(
    from: Precision,
    to: Precision,
    old: &Rules<'_>,
    new: &Rules<'_>,
) -> Option<Effect> {
    (from != to).then(|| match (from, to) {
        (Precision::Integer, Precision::Double | Precision::Decimal) => Effect::Passes,
        // Otherwise a number may round to the other side of a bound.
        (_, Precision::Double) if new.low.is_none() && new.high.is_none() => Effect::Passes,
        (_, Precision::Integer) if old.steps.is_empty() => Effect::Breaks,
        _ => Effect::MayBreak,
    })
}

pub(super) fn of_limits(old: &Rules<'_>, new: &Rules<'_>) -> Vec<Finding> {
    let mut findings = of_bounds(old, new);
    let shortest = |rules: &Rules<'_>| Some(rules.shortest).filter(|count| *count > 0);
    if old.shortest != new.shortest {
        let what = changed(&format!("minimum {}", new.measure), shortest(old), shortest(new));
        findings.push((Effect::breaks_if(new.shortest > old.shortest), what));
    }
    if old.longest != new.longest {
        let is_shorter = new.longest.unwrap_or(usize::MAX) < old.longest.unwrap_or(usize::MAX);
        let what = changed(&format!("maximum {}", new.measure), old.longest, new.longest);
        findings.push((Effect::breaks_if(is_shorter), what));
    }
    if old.steps != new.steps {
        let is_met = new.steps.iter().all(|step| is_multiple(old, step));
        findings.push((Effect::breaks_if(!is_met), changed_set("step", &old.steps, &new.steps)));
    }
    if old.formats != new.formats {
        let effect = if new.formats.is_subset(&old.formats) {
            Effect::Passes
        } else if old.patterns.is_empty() {
            Effect::Breaks
        } else {
            Effect::MayBreak
        };
        findings.push((effect, changed_set("format", &old.formats, &new.formats)));
    }
    if old.patterns != new.patterns {
        let is_met = new.patterns.is_subset(&old.patterns);
        let effect = if is_met { Effect::Passes } else { Effect::MayBreak };
        findings.push((effect, changed_set("pattern", &old.patterns, &new.patterns)));
    }
    if old.is_not_blank != new.is_not_blank {
        let what = format!("it can {} be blank", now_or_no_longer(!new.is_not_blank));
        findings.push((Effect::breaks_if(new.is_not_blank), what));
    }
    if old.is_unique != new.is_unique {
        let what = format!("its items can {} repeat", now_or_no_longer(!new.is_unique));
        findings.push((Effect::breaks_if(new.is_unique), what));
    }
    for (own, other, is_freed) in [(old, new, true), (new, old, false)] {
        let values: Vec<_> = own.excepted.values().filter(|it| !other.excepted.has(it)).collect();
        if !values.is_empty() {
            let what = format!("it can {} be {}", now_or_no_longer(is_freed), listed(values));
            findings.push((Effect::breaks_if(!is_freed), what));
        }
    }
    findings
}

fn of_bounds(old: &Rules<'_>, new: &Rules<'_>) -> Vec<Finding> {
    let arithmetic = Arithmetic {
        old_is_whole: old.precision == Some(Precision::Integer),
        new_is_float: new.precision == Some(Precision::Double),
    };
    let mut findings = Vec::new();
    for (name, from, to) in [("minimum", old.low, new.low), ("maximum", old.high, new.high)] {
        let is_met = to.is_none_or(|to| from.is_some_and(|from| from.lies_within(&to, arithmetic)));
        if from != to || !is_met {
            findings.push((Effect::breaks_if(!is_met), changed(name, from, to)));
        }
    }
    findings
}

/// Whether every number that `old` takes is a multiple of `step`.
fn is_multiple(old: &Rules<'_>, step: &str) -> bool {
    let schema = step.parse::<Value>().map(|step| json!({"multipleOf": step}));
    let Some(shape) = schema.ok().and_then(|schema| Shape::from_schema(&schema).ok()) else {
        return false;
    };
    let guard = Guard::from_shape(shape);
    let whole = (old.precision == Some(Precision::Integer)).then_some("1");
    old.steps.iter().copied().chain(whole).any(|own| own == step || guard.check(own).is_ok())
}

/// Marks ask for more than a listing shows, such as a source or a function's approval.
pub(super) fn of_marks(old: &Rules<'_>, new: &Rules<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for mark in old.marks.symmetric_difference(&new.marks) {
        let is_new = new.marks.contains(mark);
        let when = now_or_no_longer(is_new);
        let narrows = if is_new { Effect::MayBreak } else { Effect::Passes };
        findings.push(match (*mark, mark.strip_prefix("in ")) {
            ("grounded", _) => (narrows, format!("it {when} has to occur in the source")),
            ("checked", _) => (narrows, format!("a function {when} checks it")),
            ("not past", _) => (
                Effect::breaks_if(is_new),
                format!("it can {} be in the past", now_or_no_longer(!is_new)),
            ),
            (_, Some(unit)) => (Effect::MayBreak, format!("it {when} counts {unit}")),
            _ => (Effect::MayBreak, format!("`{mark}` {when} holds")),
        });
    }
    if old.labels != new.labels {
        // Any one label will do.
        let is_met =
            new.labels.is_empty() || (!old.labels.is_empty() && old.labels.is_subset(&new.labels));
        let effect = if is_met { Effect::Passes } else { Effect::MayBreak };
        findings.push((effect, changed_set("label", &old.labels, &new.labels)));
    }
    findings
}

fn now_or_no_longer(is_so_now: bool) -> &'static str {
    if is_so_now { "now" } else { "no longer" }
}

fn changed(name: &str, from: Option<impl Display>, to: Option<impl Display>) -> String {
    match (from, to) {
        (Some(from), Some(to)) => format!("the {name} changed from {from} to {to}"),
        (Some(from), None) => format!("the {name} was {from}, and now there is none"),
        (None, Some(to)) => format!("there was no {name}, and now it is {to}"),
        (None, None) => format!("the {name} changed"),
    }
}

fn changed_set(name: &str, from: &BTreeSet<&str>, to: &BTreeSet<&str>) -> String {
    let said = |set: &BTreeSet<&str>| (!set.is_empty()).then(|| listed(set));
    changed(name, said(from), said(to))
}
