//! Finds the variant that a value takes, and validates it as that.

use std::cmp::Reverse;

use super::{Validator, about, quotable_text};
use crate::json::{Builder, Kind, Node};
use crate::outcome::{Code, Violation, Violations};
use crate::shape::{Form, Part, Rest, Selector, Shape, Union, Variant, wording};
use crate::text::{Expected, Trail};

/// How a value fares in a union that has no tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Fits(usize),
    /// It fits none, and this variant best.
    Closest(usize),
    /// It is not even of the kind of any variant.
    Unlike,
    Several,
}

struct Probe {
    faults: usize,
    known_fields: usize,
}

/// Ranks the variants that a value does not fit. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Closeness {
    known_fields: usize,
    faults: Reverse<usize>,
    index: Reverse<usize>,
}

/// The variant that a tag or key selects.
pub(super) fn selected<'u>(union: &'u Union, node: Node<'_>) -> Option<&'u Variant> {
    let by_text =
        |name: Node<'_>| (name.kind() == Kind::Text).then(|| union.named(name.text())).flatten();
    match &union.selector {
        Selector::Tag(tag) => {
            let name = node.member(tag)?;
            by_text(name)
                .filter(|variant| !(variant.is_fallback && is_slip(union, variant, name, node)))
        }
        Selector::Key if node.kind() == Kind::Object => node.members().find_map(|(key, _)| {
            union.variants.iter().find(|variant| variant.answers_to(key.text()))
        }),
        Selector::Key => by_text(node),
        Selector::FirstFit { .. } | Selector::OnlyFit => None,
    }
}

/// Whether a tag that only the fallback takes is a known one misspelt, as `Card` for `card`, with
/// data beside it that the fallback would drop.
fn is_slip(union: &Union, fallback: &Variant, name: Node<'_>, node: Node<'_>) -> bool {
    let Some(object) = fallback.part.as_object() else { return false };
    matches!(object.rest, Rest::Refused | Rest::Foreign)
        && node.members().any(|(key, _)| object.field(key.text()).is_none())
        && union.variants.iter().filter(|variant| !variant.is_fallback).any(|variant| {
            let mut names = variant.aliases.iter().chain([&variant.name]);
            names.any(|known| wording::is_restyled(name.text(), known))
        })
}

impl Validator<'_> {
    pub(super) fn union(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        if let Some(variant) = selected(union, node) {
            return self.part(&variant.part, node, trail);
        }
        match &union.selector {
            Selector::FirstFit { .. } | Selector::OnlyFit => {
                self.untagged(part, union, node, trail)
            }
            Selector::Tag(tag) if node.kind() == Kind::Object => {
                self.bad_tag(union, tag, node, trail)
            }
            Selector::Key if matches!(node.kind(), Kind::Text | Kind::Object) => {
                self.fault(Code::Enum, part, node, trail)
            }
            Selector::Tag(_) | Selector::Key => self.wrong_kind(part, node, trail),
        }
    }

    #[cold]
    fn bad_tag(&mut self, union: &Union, tag: &str, object: Node<'_>, trail: &Trail<'_>) {
        let trail = &Trail::Field(trail, tag);
        self.violations.add(|| match object.member(tag) {
            None => Violation::of(Code::MissingField, wording::tags(union))
                .with_path(trail.path())
                .with_span(object.span()),
            Some(node) if node.kind() == Kind::Null => {
                about(Code::Null, wording::tags(union), node, trail)
            }
            Some(node) => {
                let meant =
                    quotable_text(node).and_then(|text| wording::likely_name(text, union.names()));
                about(Code::Enum, wording::tags(union), node, trail).with_suggestion(meant)
            }
        });
    }

    fn untagged(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        let place = (node.index(), std::ptr::from_ref(union).addr());
        let is_container = matches!(node.kind(), Kind::List | Kind::Object);
        let known = is_container.then(|| self.selections.get(&place).copied()).flatten();
        let selection = known.unwrap_or_else(|| self.choose(union, node));
        if is_container {
            self.selections.insert(place, selection);
        }
        match selection {
            Selection::Fits(index) => {
                self.part(&union.variants[index].part, node, trail);
                self.confirm_build(union, index, node, trail);
            }
            Selection::Closest(index) => self.part(&union.variants[index].part, node, trail),
            Selection::Unlike => self.wrong_kind(part, node, trail),
            Selection::Several => {
                self.violations.add(|| about(Code::Variant, Expected::OneForm, node, trail))
            }
        }
    }

    pub(super) fn choose(&mut self, union: &Union, node: Node<'_>) -> Selection {
        let (mut fitting, mut closest) = (None, None);
        for (index, variant) in union.variants.iter().enumerate() {
            if !takes_kind(self.shape, &variant.part, node.kind()) {
                continue;
            }
            let Probe { faults, known_fields } = self.probe(&variant.part, node);
            if faults > 0 {
                let closeness =
                    Closeness { known_fields, faults: Reverse(faults), index: Reverse(index) };
                closest = closest.max(Some(closeness));
            } else if let Selector::FirstFit { .. } = union.selector {
                return Selection::Fits(index);
            } else if fitting.replace(index).is_some() {
                return Selection::Several;
            }
        }
        match (fitting, closest) {
            (Some(index), _) => Selection::Fits(index),
            (None, Some(closest)) => Selection::Closest(closest.index.0),
            (None, None) => Selection::Unlike,
        }
    }

    /// Validates, and leaves no trace.
    fn probe(&mut self, part: &Part, node: Node<'_>) -> Probe {
        let violations = std::mem::replace(&mut self.violations, Violations::new(0));
        let (repeats, known_fields) = (self.repeats.len(), std::mem::take(&mut self.known_fields));
        self.part(part, node, &Trail::Root);
        self.repeats.truncate(repeats);
        Probe {
            faults: std::mem::replace(&mut self.violations, violations).count,
            known_fields: std::mem::replace(&mut self.known_fields, known_fields),
        }
    }

    fn confirm_build(&mut self, union: &Union, fitting: usize, node: Node<'_>, trail: &Trail<'_>) {
        let Selector::FirstFit { built_as: Some(built_as) } = &union.selector else { return };
        let Some(built) = (built_as.variant)(Builder::new(node).hiding(&built_as.hidden))
            .filter(|built| *built != fitting)
        else {
            return;
        };
        let name = |index: usize| union.variants.get(index).map_or("", |variant| &variant.name);
        let (fitting, built) = (name(fitting), name(built));
        self.violations
            .add(|| about(Code::Variant, Expected::OneReading { fitting, built }, node, trail));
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
