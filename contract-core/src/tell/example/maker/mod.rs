//! Makes a value for a part. Candidates are tried until the validator takes one.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Hint, scalar};
use crate::shape::{Form, Part, Selector, Shape, Union};
use crate::validate::fits_counting;

mod container;
mod search;

/// How many values may be made for one example.
pub(super) const MOST_VALUES: usize = 200_000;
/// So much text counts as one value.
pub(super) const BYTES_PER_VALUE: usize = 16;
/// Each level of indentation makes a value longer, so this many levels count as one more.
const LEVELS_PER_VALUE: usize = 8;
/// What finding text for a pattern counts as.
const VALUES_PER_PATTERN: usize = 8;
/// How many steps of validation one example may take.
const MOST_JUDGED: usize = 5 * MOST_VALUES;
/// From here on, a definition gets only what it must have. Its optional fields may lead to
/// hundreds of other definitions.
const PLENTY: usize = 2000;
/// In parts. It keeps the maker within its stack, and an example within a guard's limit.
const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Every field, and an item in every list.
    Full,
    /// `null` and `[]` wherever they are allowed.
    Sparse,
    /// Nothing that may be left out.
    Least,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rigour {
    /// It takes a variant of a `oneOf` to fit no other. Nested, each test would repeat all inside it.
    Hopeful,
    Strict,
    /// It settles for a value that is not valid.
    Lenient,
}

pub(super) struct Maker<'a> {
    shape: &'a Shape,
    style: Style,
    rigour: Rigour,
    /// Whether the shape is for a provider that wants every field. A given example may lack some.
    wants_all_fields: bool,
    is_in_list: bool,
    /// The definitions that are being made. None is entered twice.
    open: Vec<usize>,
    depth: usize,
    made: usize,
    judged: usize,
    /// The addresses of the parts for which a search has failed.
    hopeless: HashSet<usize>,
}

impl<'a> Maker<'a> {
    pub(super) fn new(shape: &'a Shape, style: Style, rigour: Rigour) -> Self {
        Self {
            shape,
            style,
            rigour,
            wants_all_fields: shape.reads_null_as_absent(),
            is_in_list: false,
            open: Vec::new(),
            depth: 0,
            made: 0,
            judged: 0,
            hopeless: HashSet::new(),
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.made > MOST_VALUES || self.judged > MOST_JUDGED
    }

    pub(super) fn example(&mut self, part: &Part) -> Option<Value> {
        self.make(part, Hint { name: "text", variation: 0, is_future: false })
    }

    fn spend(&mut self, values: usize) -> Option<()> {
        self.made = self.made.saturating_add(values);
        (!self.is_spent()).then_some(())
    }

    fn copy(&mut self, value: &Value) -> Option<Value> {
        self.spend(weight(value) - 1).map(|()| value.clone())
    }

    fn fits(&mut self, part: &Part, value: &Value) -> bool {
        !self.is_spent() && {
            self.judged += weight(value);
            fits_counting(self.shape, part, value, &mut self.judged)
        }
    }

    fn style(&self) -> Style {
        if self.made > PLENTY && !self.open.is_empty() { Style::Least } else { self.style }
    }

    fn in_style<R>(&mut self, style: Style, make: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.style, style);
        let outcome = make(self);
        self.style = outer;
        outcome
    }

    fn deeper<R>(&mut self, make: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        self.spend(1 + self.depth / LEVELS_PER_VALUE).filter(|()| self.depth < DEEPEST)?;
        self.depth += 1;
        let outcome = make(self);
        self.depth -= 1;
        outcome
    }

    /// `None` where the part has no value that ends here, or none was found.
    fn make(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        let hint = Hint { is_future: hint.is_future || part.marks.not_past, ..hint };
        self.deeper(|maker| maker.valid_value(part, hint))
    }

    fn valid_value(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        let may_be_empty = matches!(part.form, Form::Nullable(_) | Form::List(_) | Form::Object(_));
        // A type's example may break a rule that a field adds.
        let given =
            part.example.as_ref().filter(|example| hint.variation == 0 && self.fits(part, example));
        if let Some(given) = given.filter(|given| {
            (self.style == Style::Full || !may_be_empty)
                && !(self.wants_all_fields && has_object(given))
        }) {
            return self.copy(given);
        }
        let first = self.candidate(part, hint);
        if first.as_ref().is_some_and(|first| self.is_valid_as_made(part) || self.fits(part, first))
        {
            return first;
        }
        if let Some(given) = given {
            return self.copy(given);
        }
        let first = first?;
        let found = self.search(part, &first, hint);
        found.or_else(|| {
            (self.rigour == Rigour::Lenient).then(|| part.example.clone().unwrap_or(first))
        })
    }

    fn candidate(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        if let Some(value) = part.meant().and_then(|meant| self.make(meant, hint)) {
            return Some(value);
        }
        match &part.form {
            Form::Null => Some(Value::Null),
            Form::Boolean => Some(hint.variation.is_multiple_of(2).into()),
            Form::Integer { .. } | Form::Number(_) => Some(scalar::number(part, hint.variation)),
            Form::Any if !part.conditions.is_empty() && hint.variation % 2 == 1 => {
                let others =
                    [json!({}), json!(hint.variation), json!(true), json!([]), json!(null)];
                others.into_iter().cycle().nth(hint.variation / 2 % 5)
            }
            Form::Text | Form::Any => {
                self.spend(part.length_bounds().0 / BYTES_PER_VALUE)?;
                let text = scalar::text(part, hint);
                self.spend(
                    text.len().saturating_sub(part.length_bounds().0) / BYTES_PER_VALUE
                        + VALUES_PER_PATTERN * part.patterns().count(),
                )?;
                Some(text.into())
            }
            Form::Choice(choices) => {
                // The two examples differ, so that no value looks like the default.
                let step = hint.variation.checked_rem(choices.len())?;
                let position =
                    if self.style == Style::Sparse { choices.len() - 1 - step } else { step };
                self.copy(&choices[position].value)
            }
            Form::Nullable(_) if self.style == Style::Sparse => Some(Value::Null),
            Form::Nullable(_) if part.is_untyped => Some(Value::Null),
            Form::Nullable(inner) => Some(self.make(inner, hint).unwrap_or_default()),
            Form::List(_) => self.list(part, hint),
            Form::Tuple(items) => self.tuple(items, hint),
            Form::Object(object) => self.object(part, object, hint),
            Form::Union(union) => self.variant(part, union, hint),
            Form::Reference(index) if self.open.contains(index) => None,
            Form::Reference(index) => {
                self.open.push(*index);
                let value = self.make(self.shape.definition(*index), hint);
                self.open.pop();
                value
            }
        }
    }

    fn variant(&mut self, part: &Part, union: &Union, hint: Hint<'_>) -> Option<Value> {
        let (earlier, later) =
            union.variants.split_at(hint.variation.checked_rem(union.variants.len())?);
        let mut first = None;
        // The first of an untyped one was tried as what it means.
        let variants = later.iter().chain(earlier);
        for variant in variants.filter(|variant| {
            part.meant().is_none_or(|meant| !std::ptr::eq(meant, &raw const variant.part))
        }) {
            let Some(value) = self.make(&variant.part, hint) else { continue };
            if self.is_valid_as_made(part) || self.fits(part, &value) {
                return Some(value);
            }
            first.get_or_insert(value);
        }
        first
    }

    /// Whether a candidate is valid as long as the values in it are.
    fn is_valid_as_made(&self, part: &Part) -> bool {
        let by_form = match &part.form {
            Form::Text | Form::Integer { .. } | Form::Number(_) => false,
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Choice(_)
            | Form::Nullable(_)
            | Form::List(_) => true,
            Form::Tuple(_) | Form::Object(_) | Form::Reference(_) => part.rules.is_empty(),
            Form::Union(union) => match union.selector {
                Selector::Tag(_) | Selector::Key | Selector::FirstFit { built_as: None } => true,
                Selector::FirstFit { built_as: Some(_) } => false,
                Selector::OnlyFit => self.rigour == Rigour::Hopeful,
            },
        };
        by_form && part.checks.is_empty() && part.conditions.is_empty()
    }
}

fn has_object(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(has_object))
}

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / BYTES_PER_VALUE,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => {
            members.iter().map(|(key, value)| key.len() / BYTES_PER_VALUE + weight(value)).sum()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}
