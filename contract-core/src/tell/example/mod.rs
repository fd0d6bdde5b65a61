//! Makes examples from a shape. Candidates are tried until the validator takes one.

mod scalar;

use std::collections::HashSet;

use contract_formats::Format;
use serde_json::{Map, Value};

use crate::json::{Document, Kind, Tree};
use crate::shape::{Absence, Form, Object, Part, Rest, Rule, Shape};
use crate::validate::{Visit, fits, visit};

/// How many values may be tried for one example. It bounds the work that a schema can ask for.
const BUDGET: usize = 200_000;

/// From this variation on, the members of an object vary apart, to suit checks that compare them.
const APART: usize = 8;

impl Shape {
    /// An example with every field and an item in every list. It is the same each time, and valid
    /// under every built-in rule.
    pub fn example(&self) -> Value {
        self.cache().example.get_or_init(|| example_of(self, self.root(), false)).clone()
    }

    /// An example with `null` and `[]` wherever the contract allows them.
    pub fn sparse_example(&self) -> Value {
        self.cache().sparse_example.get_or_init(|| example_of(self, self.root(), true)).clone()
    }

    /// The examples that a prompt shows in full: one for each variant, if the answer is a union.
    pub(crate) fn full_examples(&self) -> Vec<Value> {
        const MOST: usize = 6;
        let answer = self.answer();
        let mut examples = vec![self.example()];
        if let (Form::Union(union), None) = (&self.resolve(answer).form, &answer.example) {
            for variant in union.variants.iter().filter(|variant| !variant.is_fallback).take(MOST) {
                let whole = self.reply_value(example_of(self, &variant.part, false));
                if !examples.contains(&whole) && fits(self, self.root(), &whole) {
                    examples.push(whole);
                }
            }
        }
        examples
    }

    /// The free text of the examples, which an honest reply has no reason to repeat.
    pub(crate) fn invented_text(&self) -> &HashSet<String> {
        self.cache().invented_text.get_or_init(|| {
            let mut invented = HashSet::new();
            for example in self.full_examples().into_iter().chain([self.sparse_example()]) {
                let mut tree = Tree::default();
                tree.push_value(&example);
                visit(
                    self,
                    self.root(),
                    Document { reply: "", tree: &tree }.root(),
                    &mut |visit: &Visit<'_>| {
                        if visit.node.kind() == Kind::Text
                            && matches!(visit.part.form, Form::Text)
                            && is_invented(visit.part, visit.node.text())
                        {
                            invented.insert(visit.node.text().to_owned());
                        }
                    },
                );
            }
            invented
        })
    }
}

/// A short code such as `EN`, or a date that the user chose, can well be the true answer.
fn is_invented(part: &Part, text: &str) -> bool {
    match part.format() {
        Some(Format::Date | Format::DateTime) => scalar::is_default_date(text),
        Some(Format::Time) => false,
        _ => {
            text.len() > 3
                && text.contains(char::is_alphabetic)
                && !part.rules.iter().any(|rule| matches!(rule, Rule::Except(_)))
        }
    }
}

fn example_of(shape: &Shape, part: &Part, is_sparse: bool) -> Value {
    let mut maker = Maker { shape, is_sparse, is_in_list: false, open: Vec::new(), budget: BUDGET };
    maker.make(part, Hint { name: "text", variation: 0, is_future: false }).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Hint<'a> {
    /// The nearest field's name.
    name: &'a str,
    /// Another one gives another value, where there is any.
    variation: usize,
    is_future: bool,
}

impl Hint<'_> {
    fn varied(self, more: usize) -> Self {
        Self { variation: self.variation + more, ..self }
    }

    fn for_member(self, index: usize) -> Self {
        let variation = match self.variation {
            ..APART => self.variation,
            APART => index,
            trial => scattered(trial, index),
        };
        Self { variation, ..self }
    }
}

/// A variation for the member at `index`. Over the trials, each two members come in either order.
fn scattered(trial: usize, index: usize) -> usize {
    /// A prime, so that no stride falls into a short cycle.
    const VARIATIONS: usize = 1009;
    const STRIDE: usize = 31;
    // Each member gets a stride of its own, from one to two times the first one's.
    let strode = trial % VARIATIONS * STRIDE * (2 * index + 1) / (index + 1);
    (strode + trial / (index + 1)) % VARIATIONS
}

struct Maker<'a> {
    shape: &'a Shape,
    is_sparse: bool,
    is_in_list: bool,
    /// The definitions that are being made. None is entered twice.
    open: Vec<usize>,
    budget: usize,
}

impl Maker<'_> {
    /// `None` where the part has no value that ends here.
    fn make(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        self.budget = self.budget.checked_sub(1)?;
        let hint = Hint { is_future: hint.is_future || part.marks.not_past, ..hint };
        let may_be_empty = matches!(part.form, Form::Nullable(_) | Form::List(_) | Form::Object(_));
        // A type's example may break a rule that a field adds.
        let given = part
            .example
            .clone()
            .filter(|example| hint.variation == 0 && fits(self.shape, part, example));
        if given.is_some() && !(self.is_sparse && may_be_empty) {
            return given;
        }
        let is_scalar = matches!(part.form, Form::Text | Form::Integer { .. } | Form::Number(_));
        let first = self.candidate(part, hint)?;
        if (!is_scalar && part.checks.is_empty()) || fits(self.shape, part, &first) {
            return Some(first);
        }
        let was_sparse = std::mem::replace(&mut self.is_sparse, false);
        let attempts = if is_scalar { 1..48 } else { 0..24 };
        let fitting = given.or_else(|| {
            attempts.into_iter().find_map(|more| {
                self.candidate(part, hint.varied(more))
                    .filter(|value| fits(self.shape, part, value))
            })
        });
        self.is_sparse = was_sparse;
        fitting.or_else(|| part.example.clone()).or(Some(first))
    }

    fn candidate(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        match &part.form {
            Form::Null => Some(Value::Null),
            Form::Boolean => Some(hint.variation.is_multiple_of(2).into()),
            Form::Integer { .. } | Form::Number(_) => Some(scalar::number(part, hint.variation)),
            Form::Text | Form::Any => {
                self.budget = self.budget.checked_sub(part.length_bounds().0 / 16)?;
                Some(scalar::text(part, hint).into())
            }
            Form::Choice(choices) => {
                // The two examples differ, so that no value looks like the default.
                let step = hint.variation.checked_rem(choices.len())?;
                Some(
                    choices[if self.is_sparse { choices.len() - 1 - step } else { step }]
                        .value
                        .clone(),
                )
            }
            Form::Nullable(_) if self.is_sparse => Some(Value::Null),
            Form::Nullable(inner) => Some(self.make(inner, hint).unwrap_or_default()),
            Form::List(_) => self.list(part, hint),
            Form::Tuple(items) => items
                .iter()
                .enumerate()
                .map(|(index, item)| self.make(item, hint.for_member(index)))
                .collect(),
            Form::Object(object) => self.object(part, object, hint),
            Form::Union(union) => {
                let (count, shape) = (union.variants.len(), self.shape);
                let variants = union
                    .variants
                    .iter()
                    .cycle()
                    .skip(hint.variation.checked_rem(count)?)
                    .take(count);
                let mut first = None;
                for value in variants.filter_map(|variant| self.make(&variant.part, hint)) {
                    if fits(shape, part, &value) {
                        return Some(value);
                    }
                    first.get_or_insert(value);
                }
                first
            }
            Form::Reference(index) if self.open.contains(index) => None,
            Form::Reference(index) => {
                self.open.push(*index);
                let value = self.make(self.shape.definition(*index), hint);
                self.open.pop();
                value
            }
        }
    }

    /// The least and the wanted count of items or entries.
    fn counts(&self, part: &Part, shown: usize) -> (usize, usize) {
        let (least, most) = part.length_bounds();
        (least, least.max(if self.is_sparse { 0 } else { shown }).min(most.unwrap_or(usize::MAX)))
    }

    /// A value that is not in `seen`. Items that must differ cannot all be `null` or `[]`.
    fn distinct(
        &mut self,
        part: &Part,
        hint: Hint<'_>,
        seen: &mut HashSet<String>,
    ) -> Option<Value> {
        let was_sparse = self.is_sparse;
        self.is_sparse &= seen.is_empty();
        let variations = seen.len()..seen.len() + 256;
        let value = variations
            .map_while(|more| self.make(part, hint.varied(more)))
            .find(|value| !seen.contains(&value.to_string()));
        self.is_sparse = was_sparse;
        let value = value.or_else(|| {
            (matches!(part.form, Form::Nullable(_)) && !seen.contains("null"))
                .then_some(Value::Null)
        })?;
        seen.insert(value.to_string());
        Some(value)
    }

    fn list(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        let (least, wanted) = self.counts(part, part.leading.len().max(1));
        let is_unique = part.rules.iter().any(|rule| matches!(rule, Rule::Unique));
        let mut seen = HashSet::new();
        let is_outermost = !std::mem::replace(&mut self.is_in_list, true);
        let item = |index| {
            if is_unique {
                self.distinct(part.item(index)?, hint, &mut seen)
            } else {
                self.make(part.item(index)?, hint)
            }
        };
        let mut items: Vec<_> = (0..wanted).map_while(item).collect();
        // Shown one record, a small model stops after the first.
        if is_outermost && !self.is_sparse && items.len() == 1 && items[0].is_object() {
            items.extend(part.item(1).and_then(|item| self.make(item, hint.varied(1))));
            if !fits(self.shape, part, &items.clone().into()) {
                items.truncate(1);
            }
        }
        self.is_in_list = !is_outermost;
        (items.len() >= least).then(|| items.into())
    }

    fn object(&mut self, part: &Part, object: &Object, hint: Hint<'_>) -> Option<Value> {
        let mut members = Map::new();
        let mut spare = part.length_bounds().1.unwrap_or(usize::MAX).saturating_sub(
            object.fields.iter().filter(|field| field.absence == Absence::Refused).count(),
        );
        for (index, field) in object.fields.iter().enumerate() {
            let is_required = field.absence == Absence::Refused;
            match self.make(&field.part, Hint { name: &field.name, ..hint.for_member(index) }) {
                None if is_required => return None,
                Some(value) if is_required || spare > 0 => {
                    spare -= usize::from(!is_required);
                    members.insert(field.name.clone(), value);
                }
                _ => {}
            }
        }
        let (text, any) = (Part::new(Form::Text), Part::new(Form::Any));
        let (key, value, shown) = match &object.rest {
            Rest::Entries { key, value } => (&**key, &**value, members.len() + 1),
            Rest::Kept => (&text, &any, 0),
            Rest::Refused | Rest::Ignored | Rest::Foreign => return Some(members.into()),
        };
        let (least, wanted) = self.counts(part, shown);
        let mut seen = HashSet::new();
        while members.len() < wanted {
            let entry = self
                .distinct(key, Hint { name: "key", ..hint }, &mut seen)
                .zip(self.make(value, hint));
            let Some((key, value)) = entry else { break };
            members
                .entry(key.as_str().map_or_else(|| key.to_string(), str::to_owned))
                .or_insert(value);
        }
        (members.len() >= least).then(|| members.into())
    }
}
