//! What a guard adds to its contract at run time, by JSON Pointer.

use std::collections::{HashMap, HashSet};

use contract_formats::is_blank;
use serde_json::Value;

use super::Guard;
use crate::shape::{Change, Choice, Effect, Form, Outline, Part, Shape};
use crate::text::Unit;
use crate::validate::fits;

impl<T> Guard<T> {
    /// Marks the values at a JSON Pointer as `grounded`, so that they must occur in the source.
    ///
    /// In the pointer, `*` matches every item or entry. A pointer that leads nowhere, or to nothing
    /// that can be grounded, is a [flaw](Shape::flaws) of the contract.
    #[must_use]
    pub fn ground(self, pointer: &str) -> Self {
        let shape = self.plain.clone();
        self.edit(pointer, &|part| ground(&shape, part))
    }

    /// Requires the values at a JSON Pointer to occur next to one of `labels` in the source.
    ///
    /// A value may be on the label's line, in its column, just after it, or right before or above
    /// it. This also marks the values as `grounded`. Labels from several calls add up. See
    /// [`ground`](Self::ground) for the form of the pointer.
    ///
    /// ```
    /// use contract_core::{Guard, Source};
    ///
    /// let guard = Guard::<Vec<f64>>::new().near("/*", ["Total", "Amount due"]);
    /// let receipt = Source::new("Subtotal 9.00\nTotal 9.54\nCash 10.00");
    /// assert!(guard.check_against("[9.54]", &receipt).is_ok());
    /// assert!(guard.check_against("[9.00]", &receipt).is_err());
    /// ```
    #[must_use]
    pub fn near(self, pointer: &str, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        let shape = self.plain.clone();
        self.edit(pointer, &|part| {
            if labels.is_empty() || labels.iter().any(|label| is_blank(label)) {
                return Effect::Refused(
                    "has no label or a blank one, so no value can be next to it",
                );
            }
            for label in &labels {
                part.marks.add_label(label);
            }
            ground(&shape, part)
        })
    }

    /// Sets the unit of time for the numbers at a JSON Pointer.
    ///
    /// The prompt asks for this unit, and grounding converts the source's durations to it. See
    /// [`ground`](Self::ground) for the form of the pointer.
    ///
    /// ```
    /// use contract_core::{Guard, Source, Unit};
    ///
    /// let guard = Guard::<Vec<u32>>::new().ground("/*").unit("/*", Unit::Minutes);
    /// let request = Source::new("Book the room for an hour and a half.");
    /// assert!(guard.check_against("[90]", &request).is_ok());
    /// assert!(guard.check_against("[1]", &request).is_err());
    /// ```
    #[must_use]
    pub fn unit(self, pointer: &str, unit: Unit) -> Self {
        self.edit(pointer, &|part| {
            if !part.is_number() {
                return Effect::Idle("is no number, so it cannot have a unit");
            }
            part.marks.unit = Some(unit);
            Effect::Made
        })
    }

    /// Marks the values at a JSON Pointer as `sensitive`.
    ///
    /// See [`ground`](Self::ground) for the form of the pointer.
    #[must_use]
    pub fn sensitive(self, pointer: &str) -> Self {
        self.edit(pointer, &|part| {
            part.marks.sensitive = true;
            Effect::Made
        })
    }

    /// Limits the text, integer or enum at a JSON Pointer to values that are only known at run
    /// time.
    ///
    /// The limit applies to the prompt, the schema and the validator. See [`ground`](Self::ground)
    /// for the form of the pointer.
    #[must_use]
    pub fn allow(self, pointer: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let mut values: Vec<Value> = values.into_iter().map(Into::into).collect();
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.to_string()));
        let shape = self.plain.clone();
        self.edit(pointer, &|part| narrow(&shape, part, &values))
    }

    fn edit(mut self, pointer: &str, change: &Change<'_>) -> Self {
        let known_flaws = self.plain.flaws().len();
        self.plain = self.plain.edited(pointer, change);
        if let Some(flaw) = self.plain.flaws().is_empty().then(|| self.flaw_of_examples()).flatten()
        {
            self.plain = Shape::new(Outline { flaws: vec![flaw], ..self.plain.outline().clone() });
        }
        for flaw in &self.plain.flaws()[known_flaws..] {
            tracing::warn!(contract = self.plain.name(), flaw, "the guard will reject every reply");
        }
        let shape = self.plain.clone();
        self.reshaped(shape)
    }
}

fn ground(shape: &Shape, part: &mut Part) -> Effect {
    part.marks.grounded = true;
    if part.has_provable_value(&shape.outline().definitions) {
        Effect::Made
    } else {
        Effect::Idle("is no text, number or date and holds none, so it cannot be grounded")
    }
}

fn narrow(shape: &Shape, part: &mut Part, values: &[Value]) -> Effect {
    if !matches!(part.form, Form::Text | Form::Integer { .. } | Form::Choice(_)) {
        return Effect::Refused(
            "is no text, integer or unit enum, so it cannot have allowed values",
        );
    }
    if !values.iter().all(|value| fits(shape, part, value)) {
        return Effect::Refused("has an allowed value that its own type or rules refuse");
    }
    // An enum's value keeps its aliases and its description.
    let known: HashMap<_, _> =
        part.choices().iter().rev().map(|choice| (&choice.value, choice)).collect();
    let choice = |value: &Value| {
        known.get(value).map_or_else(|| Choice::new(value.clone()), |choice| (*choice).clone())
    };
    part.form = Form::Choice(values.iter().map(choice).collect());
    part.rules.clear();
    Effect::Made
}
