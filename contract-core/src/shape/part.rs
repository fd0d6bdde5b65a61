//! The description of one value within a contract.

use std::sync::{Arc, LazyLock};

use contract_formats::{Format, Grammar, Pattern};
use serde_json::Value;

use super::{
    Check, Choice, Condition, Field, Object, Rest, Roster, Rule, Selector, Subject, Union, Variant,
};
use crate::text::{LengthUnit, Unit};

/// What one value in a contract must be. [`Contract::describe`](crate::Contract::describe) returns one.
#[derive(Debug, Clone)]
pub struct Part {
    pub(crate) form: Form,
    /// Rules of an optional value stand on the value inside it.
    pub(crate) rules: Vec<Rule>,
    /// For a list: what its first items must be, where that differs from the others.
    pub(crate) leading: Vec<Part>,
    pub(crate) checks: Vec<Check>,
    /// Those of an optional value hold for `null` too.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) marks: Marks,
    pub(crate) description: Option<String>,
    pub(crate) example: Option<Value>,
    /// For a leading item: what it was before the changes that the fingerprint leaves out.
    pub(crate) listed_as: Option<Box<Part>>,
    /// Whether all but its first child is allowed only because a schema left `type` out.
    pub(crate) is_untyped: bool,
}

// The validator matches on this for each value, and a plain tag is quicker to read than a niche.
#[derive(Debug, Clone)]
#[repr(u8)]
pub(crate) enum Form {
    Any,
    Null,
    Boolean,
    /// The bounds are those of the Rust type; narrower ones are rules.
    Integer {
        min: Option<i128>,
        max: Option<u128>,
    },
    Number(Precision),
    Text,
    /// One of these values: a unit enum, a union's tag, JSON Schema's `enum` or `const`.
    Choice(Roster<Choice>),
    /// This or `null`.
    Nullable(Box<Part>),
    List(Box<Part>),
    /// Exactly these items.
    Tuple(Vec<Part>),
    /// A struct or a map.
    Object(Object),
    Union(Union),
    /// An index into the shape's definitions. This part's rules, checks and marks apply on top.
    Reference(usize),
}

/// The type in which a number must be finite and meet its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
    /// A decimal type, which is built from the number's own text.
    Exact,
}

/// What later layers must do with a value. A mark holds for everything inside the marked part.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub(crate) grounded: bool,
    pub(crate) not_past: bool,
    pub(crate) sensitive: bool,
    /// A grounded value must stand by one of these in the source.
    pub(crate) labels: Option<Labels>,
    /// What a number counts.
    pub(crate) unit: Option<Unit>,
}

/// In the order in which they were given, and each once.
pub(crate) type Labels = Arc<[String]>;

impl Marks {
    /// Labels add up, and the unit of `inner` replaces this one's.
    pub(crate) fn or(&self, inner: &Self) -> Self {
        let labels = match (&self.labels, &inner.labels) {
            (Some(own), Some(more)) => Some(
                own.iter()
                    .chain(more.iter().filter(|label| !own.contains(label)))
                    .cloned()
                    .collect(),
            ),
            (own, more) => own.clone().or_else(|| more.clone()),
        };
        Self {
            grounded: self.grounded | inner.grounded,
            not_past: self.not_past | inner.not_past,
            sensitive: self.sensitive | inner.sensitive,
            labels,
            unit: inner.unit.or(self.unit),
        }
    }

    /// The marks of a value inside this one. Its own labels replace those around it.
    pub(crate) fn around(&self, inner: &Self) -> Self {
        Self { labels: inner.labels.as_ref().or(self.labels.as_ref()).cloned(), ..self.or(inner) }
    }

    /// Also marks the value as grounded.
    pub(crate) fn add_label(&mut self, label: &str) {
        *self = self.or(&Self {
            grounded: true,
            labels: Some([label.to_owned()].into()),
            ..Self::default()
        });
    }
}

impl Part {
    /// Says what the value means, in the schema and the prompt.
    #[must_use]
    pub fn description(self, text: impl Into<String>) -> Self {
        Self { description: Some(text.into()), ..self }
    }

    /// Sets the value that examples show.
    #[must_use]
    pub fn example(self, value: impl Into<Value>) -> Self {
        Self { example: Some(value.into()), ..self }
    }

    pub(crate) fn new(form: Form) -> Self {
        Self {
            form,
            rules: Vec::new(),
            leading: Vec::new(),
            checks: Vec::new(),
            conditions: Vec::new(),
            marks: Marks::default(),
            description: None,
            example: None,
            listed_as: None,
            is_untyped: false,
        }
    }

    /// The part that takes any value, at one address.
    pub(crate) fn anything() -> &'static Self {
        static ANY: LazyLock<Part> = LazyLock::new(|| Part::new(Form::Any));
        &ANY
    }

    pub(crate) fn is_anything(&self) -> bool {
        matches!(self.form, Form::Any) && self.conditions.is_empty()
    }

    pub(crate) fn choice(choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::new(Form::Choice(choices.into_iter().collect()))
    }

    /// Whether it is a choice of no values.
    pub(crate) fn is_nothing(&self) -> bool {
        matches!(&self.form, Form::Choice(choices) if choices.is_empty())
    }

    /// What the author of a schema with no `type` had in mind, such as an object for `properties`.
    /// A model is told only of that.
    pub(crate) fn meant(&self) -> Option<&Self> {
        if self.is_untyped { self.children().first().copied() } else { None }
    }

    /// The parts directly inside its form. References are not followed.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.form {
            Form::Nullable(inner) | Form::List(inner) => {
                self.leading.iter().chain([&**inner]).collect()
            }
            Form::Tuple(items) => items.iter().collect(),
            Form::Object(object) => {
                let mut parts: Vec<_> = object.fields.iter().map(|field| &field.part).collect();
                if let Rest::Entries { key, value } = &object.rest {
                    parts.extend([&**key, &**value]);
                }
                parts
            }
            Form::Union(union) => union.variants.iter().map(|variant| &variant.part).collect(),
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::Reference(_) => Vec::new(),
        }
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.form {
            Form::Nullable(inner) | Form::List(inner) => {
                self.leading.iter_mut().chain([&mut **inner]).collect()
            }
            Form::Tuple(items) => items.iter_mut().collect(),
            Form::Object(object) => {
                let mut parts: Vec<_> =
                    object.fields.iter_mut().map(|field| &mut field.part).collect();
                if let Rest::Entries { key, value } = &mut object.rest {
                    parts.extend([&mut **key, &mut **value]);
                }
                parts
            }
            Form::Union(union) => {
                union.variants.iter_mut().map(|variant| &mut variant.part).collect()
            }
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::Reference(_) => Vec::new(),
        }
    }

    /// Its children, and the parts of its conditions.
    pub(crate) fn inner_parts(&self) -> Vec<&Self> {
        let mut parts = self.children();
        parts.extend(self.conditions.iter().flat_map(Condition::parts));
        parts
    }

    /// Those of its inner parts that are about the same value.
    pub(crate) fn parts_in_place(&self) -> Vec<&Self> {
        let is_same_value = matches!(self.form, Form::Nullable(_) | Form::Union(_));
        let mut parts = if is_same_value { self.children() } else { Vec::new() };
        parts.extend(self.conditions.iter().flat_map(Condition::parts_in_place));
        parts
    }

    /// This part and every part inside it. References are not followed.
    pub(crate) fn descendants(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            parts.extend(part.inner_parts());
            next += 1;
        }
        parts
    }

    /// The value of an optional part, and any other part itself.
    pub(crate) fn value(&self) -> &Self {
        if let Form::Nullable(inner) = &self.form { inner.value() } else { self }
    }

    pub(crate) fn value_mut(&mut self) -> &mut Self {
        if let Form::Nullable(ref mut inner) = self.form { inner.value_mut() } else { self }
    }

    pub(crate) fn as_object(&self) -> Option<&Object> {
        if let Form::Object(object) = &self.form { Some(object) } else { None }
    }

    pub(crate) fn as_union(&self) -> Option<&Union> {
        if let Form::Union(union) = &self.form { Some(union) } else { None }
    }

    /// None, unless it is an object.
    pub(crate) fn fields(&self) -> &[Field] {
        self.as_object().map_or(&[], |object| object.fields.as_slice())
    }

    /// None, unless it is a choice.
    pub(crate) fn choices(&self) -> &[Choice] {
        if let Form::Choice(choices) = &self.form { choices.as_slice() } else { &[] }
    }

    /// The items of a tuple, or those that lead a list.
    pub(crate) fn placed_items(&self) -> &[Self] {
        if let Form::Tuple(items) = &self.form { items } else { &self.leading }
    }

    /// What the item at `index` of a list or tuple must be.
    pub(crate) fn item(&self, index: usize) -> Option<&Self> {
        let any_other = if let Form::List(item) = &self.form { Some(&**item) } else { None };
        self.placed_items().get(index).or(any_other)
    }

    pub(crate) fn subject(&self) -> Subject {
        match &self.form {
            Form::Text => Subject::Text,
            Form::Integer { .. } | Form::Number(_) => Subject::Number,
            Form::List(_) => Subject::List,
            Form::Object(Object { rest: Rest::Entries { .. }, .. }) => Subject::Map,
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Choice(_)
            | Form::Nullable(_)
            | Form::Tuple(_)
            | Form::Object(_)
            | Form::Union(_)
            | Form::Reference(_) => Subject::Other,
        }
    }

    pub(crate) fn length_unit(&self) -> LengthUnit {
        if self.subject() == Subject::Text {
            LengthUnit::Character
        } else if self.as_object().is_some() {
            LengthUnit::Key
        } else {
            LengthUnit::Item
        }
    }

    pub(crate) fn object(fields: Vec<Field>, rest: Rest) -> Self {
        Self::new(Form::Object(Object { fields: fields.into(), rest, is_record: false }))
    }

    pub(crate) fn map(key: Self, value: Self) -> Self {
        Self::object(Vec::new(), Rest::Entries { key: Box::new(key), value: Box::new(value) })
    }

    pub(crate) fn list(item: Self) -> Self {
        Self::new(Form::List(Box::new(item)))
    }

    pub(crate) fn union(selector: Selector, variants: Vec<Variant>) -> Self {
        Self::new(Form::Union(Union { selector, variants: variants.into() }))
    }

    /// Calls `change` on this part and every part inside it, children first.
    pub(crate) fn rewrite(&mut self, change: &mut dyn FnMut(&mut Self)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(change));
        change(self);
    }

    pub(crate) fn nullable(self) -> Self {
        if matches!(self.form, Form::Nullable(_)) && self.conditions.is_empty() {
            return Self { is_untyped: false, ..self };
        }
        Self::new(Form::Nullable(Box::new(self)))
    }

    pub(crate) fn with_rule(mut self, rule: Rule) -> Self {
        self.value_mut().rules.push(rule);
        self
    }

    pub(crate) fn with_check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }

    /// Whether a list may have more items than those that lead it.
    pub(crate) fn has_further_items(&self) -> bool {
        self.length_bounds().1.is_none_or(|most| most > self.leading.len())
    }

    pub(crate) fn format(&self) -> Option<Format> {
        self.rules
            .iter()
            .find_map(|rule| if let Rule::Format(format) = rule { Some(*format) } else { None })
    }

    /// Whether an enum of a Rust type is built from it by trying each variant.
    pub(crate) fn is_untagged_enum(&self) -> bool {
        let selector = self.as_union().map(|union| &union.selector);
        matches!(selector, Some(Selector::FirstFit { built_as: Some(_) }))
    }

    pub(crate) fn grammar(&self) -> Option<Grammar> {
        self.rules
            .iter()
            .find_map(|rule| if let Rule::Grammar(grammar) = rule { Some(*grammar) } else { None })
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.rules
            .iter()
            .filter_map(|rule| if let Rule::Pattern(pattern) = rule { Some(pattern) } else { None })
    }

    /// `non_empty` comes last. On text it is a pattern, and should not take the place of a real one.
    pub(crate) fn rules_for_schema(&self) -> Vec<&Rule> {
        let mut rules: Vec<_> = self.rules.iter().collect();
        rules.sort_by_key(|rule| matches!(rule, Rule::NonEmpty));
        rules
    }

    /// The narrowest bounds that its rules set on its length.
    pub(crate) fn length_bounds(&self) -> (usize, Option<usize>) {
        let bounds = || self.rules.iter().map(Rule::length_bounds);
        let least = bounds().filter_map(|(least, _)| least).max();
        (least.unwrap_or(0), bounds().filter_map(|(_, most)| most).min())
    }

    /// The marks on this part or any inside it, without labels. References are not followed.
    pub(crate) fn marks_within(&self) -> Marks {
        let own = Marks { labels: None, ..self.marks };
        self.children().into_iter().fold(own, |marks, child| marks.or(&child.marks_within()))
    }
}
