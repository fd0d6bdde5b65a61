//! Finds the variant that a value takes, and validates it as that.

use std::cmp::Reverse;

use super::{Validator, about};
use crate::json::{Builder, Kind, Node};
use crate::outcome::{Code, Violation, Violations};
use crate::shape::{Form, Part, Selector, Shape, Union, Variant, wording};
use crate::text::{Expected, Trail};

/// How a value fares in a union that has no tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Fits(usize),
    /// It fits none, and this variant best.
    Closest(usize),
    /// It is not even of the kind of any variant.
    Unlike,
    Several,
}

/// The variant that a tag or key selects.
pub(super) fn selected<'u>(union: &'u Union, node: Node<'_>) -> Option<&'u Variant> {
    let by_text =
        |name: Node<'_>| (name.kind() == Kind::Text).then(|| union.named(name.text())).flatten();
    match (&union.selector, node.kind()) {
        (Selector::Tag(tag), _) => by_text(node.member(tag)?),
        (Selector::Key, Kind::Object) => node.members().find_map(|(key, _)| {
            union.variants.iter().find(|variant| variant.answers_to(key.text()))
        }),
        (Selector::Key, _) => by_text(node),
        _ => None,
    }
}

impl Validator<'_> {
    pub(super) fn union(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        if let Selector::FirstFit { .. } | Selector::OnlyFit = union.selector {
            return self.untagged(part, union, node, trail);
        }
        match (selected(union, node), &union.selector, node.kind()) {
            (Some(variant), ..) => self.part(&variant.part, node, trail),
            (None, Selector::Tag(tag), Kind::Object) => self.bad_tag(union, tag, node, trail),
            (None, _, Kind::Null) => self.fault(Code::Null, part, node, trail),
            (None, Selector::Key, Kind::Text | Kind::Object) => {
                self.fault(Code::Enum, part, node, trail)
            }
            _ => self.fault(Code::Type, part, node, trail),
        }
    }

    #[cold]
    fn bad_tag(&mut self, union: &Union, tag: &str, object: Node<'_>, trail: &Trail<'_>) {
        let (trail, is_sensitive) = (Trail::Field(trail, tag), self.is_sensitive);
        self.violations.add(|| match object.member(tag) {
            None => Violation::of(Code::MissingField, wording::tags(union))
                .with_path(trail.path())
                .with_span(object.span()),
            Some(node) if node.kind() == Kind::Null => {
                about(Code::Null, wording::tags(union), node, &trail, false)
            }
            Some(node) => {
                let names = union.variants.iter().map(|variant| variant.name.as_str());
                let meant = (node.kind() == Kind::Text && !is_sensitive)
                    .then(|| wording::likely_name(node.text(), names))
                    .flatten();
                about(Code::Enum, wording::tags(union), node, &trail, is_sensitive)
                    .with_suggestion(meant)
            }
        });
    }

    fn untagged(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        let place = (node.index(), std::ptr::from_ref(union).addr());
        let is_container = matches!(node.kind(), Kind::List | Kind::Object);
        let known = is_container.then(|| self.choices.get(&place).copied()).flatten();
        let choice = known.unwrap_or_else(|| self.choose(union, node));
        if is_container {
            self.choices.insert(place, choice);
        }
        // A value for one variant must not show through the faults of another.
        let was_sensitive = self.is_sensitive;
        self.is_sensitive |= self.shape.marks().sensitive && part.marks_within().sensitive;
        match choice {
            Choice::Fits(index) => {
                self.part(&union.variants[index].part, node, trail);
                self.confirm_build(part, union, index, node, trail);
            }
            Choice::Closest(index) => self.part(&union.variants[index].part, node, trail),
            Choice::Unlike if node.kind() == Kind::Null => {
                self.fault(Code::Null, part, node, trail)
            }
            Choice::Unlike => self.fault(Code::Type, part, node, trail),
            Choice::Several => {
                let expected = || Expected::OneForm.into();
                self.report(Code::Variant, expected, node, trail, part);
            }
        }
        self.is_sensitive = was_sensitive;
    }

    pub(super) fn choose(&mut self, union: &Union, node: Node<'_>) -> Choice {
        let (mut fitting, mut closest) = (None, None);
        for (index, variant) in union
            .variants
            .iter()
            .enumerate()
            .filter(|(_, variant)| takes_kind(self.shape, &variant.part, node.kind()))
        {
            let (faults, known_fields) = self.probe(&variant.part, node);
            match (faults, &union.selector, fitting) {
                (0, Selector::FirstFit { .. }, _) => return Choice::Fits(index),
                (0, _, Some(_)) => return Choice::Several,
                (0, _, None) => fitting = Some(Choice::Fits(index)),
                _ => closest = closest.max(Some((known_fields, Reverse(faults), Reverse(index)))),
            }
        }
        fitting
            .or(closest.map(|(.., Reverse(index))| Choice::Closest(index)))
            .unwrap_or(Choice::Unlike)
    }

    /// The count of faults and of known fields, leaving no trace.
    fn probe(&mut self, part: &Part, node: Node<'_>) -> (usize, usize) {
        let violations = std::mem::replace(&mut self.violations, Violations::new(0));
        let (repeats, known_fields) = (self.repeats.len(), std::mem::take(&mut self.known_fields));
        self.part(part, node, &Trail::Root);
        self.repeats.truncate(repeats);
        (
            std::mem::replace(&mut self.violations, violations).count,
            std::mem::replace(&mut self.known_fields, known_fields),
        )
    }

    fn confirm_build(
        &mut self,
        part: &Part,
        union: &Union,
        fitting: usize,
        node: Node<'_>,
        trail: &Trail<'_>,
    ) {
        let Selector::FirstFit { built_as: Some(built_as) } = &union.selector else { return };
        let Some(built) = (built_as.variant)(Builder::new(node).hiding(&built_as.hidden))
            .filter(|built| *built != fitting)
        else {
            return;
        };
        let name = |index: usize| union.variants.get(index).map_or("", |variant| &variant.name);
        let (fitting, built) = (name(fitting), name(built));
        let expected = || Expected::OneReading { fitting, built }.into();
        self.report(Code::Variant, expected, node, trail, part);
    }
}

pub(crate) fn takes_kind(shape: &Shape, part: &Part, kind: Kind) -> bool {
    match &part.form {
        Form::Any => true,
        Form::Null => kind == Kind::Null,
        Form::Boolean => matches!(kind, Kind::True | Kind::False),
        Form::Integer { .. } | Form::Number(_) => kind == Kind::Number,
        Form::Text => kind == Kind::Text,
        Form::Choice(choices) => choices.iter().any(|choice| {
            choice.value.is_string() == (kind == Kind::Text)
                && choice.value.is_null() == (kind == Kind::Null)
        }),
        Form::Nullable(inner) => kind == Kind::Null || takes_kind(shape, inner, kind),
        Form::List(_) | Form::Tuple(_) => kind == Kind::List,
        Form::Object(_) => kind == Kind::Object,
        Form::Union(union) => {
            union.variants.iter().any(|variant| takes_kind(shape, &variant.part, kind))
        }
        Form::Reference(index) => takes_kind(shape, shape.definition(*index), kind),
    }
}
