//! Where the old contract takes only a few values, each is tried against the new one.

use std::borrow::Cow;

use contract_core::{Guard, Shape, Value, json};

use super::alternative::Alternative;
use super::comparison::{Budget, TooIntricate};
use super::rules::{Finding, Rules};
use crate::diff::change::{Effect, listed};
use crate::diff::listing::{Choices, Form, Kinds, Precision};

/// All that the form of `old` takes, if that is few enough to try against `new`.
pub(super) fn all_of<'l>(
    old: &Alternative<'l>,
    rules: &Rules<'_>,
    new: &Alternative<'_>,
) -> Option<Cow<'l, Choices>> {
    match (old.form, new.form) {
        (Form::Number(Precision::Integer), Form::Choice(choices)) => {
            let range = rules.whole_range()?;
            let count = usize::try_from(range.end().checked_sub(*range.start())?).ok()?;
            let values = range.map(Value::from);
            (count < choices.len() && rules.steps.is_empty()).then(|| Cow::Owned(values.collect()))
        }
        (form, _) => few(form),
    }
}

fn few(form: &Form) -> Option<Cow<'_, Choices>> {
    match form {
        Form::Null => Some(Cow::Owned([Value::Null].into_iter().collect())),
        Form::Boolean => Some(Cow::Owned([false, true].map(Value::from).into_iter().collect())),
        Form::Choice(choices) => Some(Cow::Borrowed(choices)),
        _ => None,
    }
}

/// `news` are all the new alternatives, any of which may take a value that `new` does not.
pub(super) fn compare(
    choices: &Choices,
    old: &Alternative<'_>,
    new: &Alternative<'_>,
    news: &[Alternative<'_>],
    budget: &Budget,
) -> Result<Vec<Finding>, TooIntricate> {
    if old.digest == new.digest && old.facts == new.facts && is_among(choices, new.form) {
        return Ok(Vec::new());
    }
    let (was, partner) = (Trial::of(old), Trial::of(new));
    let mut lost: Vec<_> = choices
        .values()
        .filter(|value| was.effect_on(value) != Effect::Breaks)
        .map(|value| (value, partner.effect_on(value)))
        .collect();
    for other in news {
        lost.retain(|(_, effect)| *effect != Effect::Passes);
        budget.spend(1 + lost.len())?;
        if !lost.is_empty() {
            budget.spend(Trial::COST)?;
            let trial = Trial::of(other);
            for (value, effect) in &mut lost {
                *effect = trial.effect_in_full(value).min(*effect);
            }
        }
    }

    let mut findings = Vec::new();
    for (effect, verb) in [(Effect::Breaks, "can"), (Effect::MayBreak, "may")] {
        let values: Vec<_> = lost.iter().filter(|it| it.1 == effect).map(|it| it.0).collect();
        if !values.is_empty() {
            findings.push((effect, format!("it {verb} no longer be {}", listed(values))));
        }
    }
    if let Some(others) = few(new.form) {
        let gained: Vec<_> =
            others.values().filter(|value| was.effect_on(value) != Effect::Passes).collect();
        if !gained.is_empty() {
            findings.push((Effect::Passes, format!("it can now be {}", listed(gained))));
        }
    } else {
        findings
            .push((Effect::Passes, format!("it was {}, and is now {}", old.noun(), new.noun())));
    }
    Ok(findings)
}

/// Whether `form` takes just these values.
fn is_among(choices: &Choices, form: &Form) -> bool {
    few(form).is_some_and(|others| choices.texts().eq(others.texts()))
}

/// Tries values against one alternative.
pub(super) struct Trial<'a> {
    alternative: &'a Alternative<'a>,
    /// Holds a text or a number to the alternative's rules, just as a reply would be held.
    guard: Option<Guard<Value>>,
    has_marks: bool,
}

impl<'a> Trial<'a> {
    /// In steps of a budget, since making one imports a schema.
    pub(super) const COST: usize = 50;

    pub(super) fn of(alternative: &'a Alternative<'a>) -> Self {
        let rules = Rules::of(alternative);
        let mut schema = json!({"allOf": rules.as_schemas()});
        if matches!(alternative.form, Form::Number(Precision::Integer)) {
            schema["type"] = "integer".into();
        }
        let guard = Shape::from_schema(&schema).ok().map(Guard::from_shape);
        Self { alternative, guard, has_marks: !rules.marks.is_empty() || !rules.labels.is_empty() }
    }

    /// By its form and rules alone.
    fn effect_on(&self, value: &Value) -> Effect {
        let form = self.alternative.form;
        if !form.kinds().overlaps(Kinds::of(value)) {
            return Effect::Breaks;
        }
        match (form, &self.guard) {
            (Form::Choice(choices), _) if !choices.has(value) => Effect::Breaks,
            (
                Form::List { .. }
                | Form::Object(_)
                | Form::Union(_)
                | Form::Number(Precision::Single),
                _,
            )
            | (_, None) => Effect::MayBreak,
            (_, Some(guard)) => Effect::breaks_if(guard.check_value(value).is_err()),
        }
    }

    /// Conditions and marks cannot be tried, so they leave it open.
    pub(super) fn effect_in_full(&self, value: &Value) -> Effect {
        let is_open = self.has_marks || !self.alternative.conditions.is_empty();
        self.effect_on(value).max(if is_open { Effect::MayBreak } else { Effect::Passes })
    }
}
