//! Finds the variant that a value takes, and validates it as that.

use std::cmp::Reverse;

use super::memory::Tally;
use super::{Pass, Validator, about, quotable_text};
use crate::json::{Builder, Kind, Node};
use crate::outcome::{Code, Violation};
use crate::shape::{Part, Rest, Selector, Shape, Union, Variant, wording};
use crate::text::{Expected, Trail};

/// How a value fares in a union that has no tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Fits(usize),
    /// No other variant takes its kind, so it was not tried.
    Only(usize),
    /// It fits none, and this variant best.
    Closest(usize),
    /// It is not even of the kind of any variant.
    Unlike,
    Several,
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
        Selector::Key if node.kind() == Kind::Object => {
            node.members().find_map(|(key, _)| union.known_as(key.text()))
        }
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
        && union
            .variants
            .iter()
            .filter(|variant| !variant.is_fallback)
            .any(|variant| variant.names().any(|known| wording::is_restyled(name.text(), known)))
}

impl Validator<'_> {
    pub(super) fn union(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        if let Some(variant) = selected(union, node) {
            if self.is_careful {
                return self
                    .nested(node, trail, |validator| validator.part(&variant.part, node, trail));
            }
            return self.part(&variant.part, node, trail);
        }
        match &union.selector {
            Selector::FirstFit { .. } | Selector::OnlyFit => {
                self.nested(node, trail, |validator| validator.untagged(part, union, node, trail))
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
        let (shape, trail) = (self.shape, &Trail::Field(trail, tag));
        self.violations.add(|| match object.member(tag) {
            None => Violation::of(Code::MissingField, wording::tags(shape, union))
                .with_path(trail.path())
                .with_span(object.span()),
            Some(node) if node.kind() == Kind::Null => {
                about(Code::Null, wording::tags(shape, union), node, trail)
            }
            Some(node) => {
                let meant =
                    quotable_text(node).and_then(|text| wording::likely_name(text, union.names()));
                about(Code::Enum, wording::tags(shape, union), node, trail).with_suggestion(meant)
            }
        });
    }

    fn untagged(&mut self, part: &Part, union: &Union, node: Node<'_>, trail: &Trail<'_>) {
        match self.choose_by_kind(union, node) {
            Some(selection) => self.as_selected(selection, part, union, node, trail),
            None => self.branching(|validator| {
                let selection = validator.choose(union, node, trail);
                validator.as_selected(selection, part, union, node, trail);
            }),
        }
    }

    fn as_selected(
        &mut self,
        selection: Selection,
        part: &Part,
        union: &Union,
        node: Node<'_>,
        trail: &Trail<'_>,
    ) {
        match selection {
            Selection::Only(index) | Selection::Fits(index) | Selection::Closest(index) => {
                let (variant, faults) = (&union.variants[index].part, self.violations.count);
                if selection == Selection::Only(index) {
                    self.careful_part(variant, node, trail);
                } else {
                    self.shared_part(variant, node, trail);
                }
                if self.violations.count == faults {
                    self.confirm_build(union, index, node, trail);
                    if selection == Selection::Fits(index) {
                        self.confirm_only_fit(union, index, node, trail);
                    }
                }
            }
            Selection::Unlike => self.wrong_kind(part, node, trail),
            Selection::Several => {
                self.violations.add(|| about(Code::Variant, Expected::OneForm, node, trail))
            }
        }
    }

    /// None if several variants take the value's kind.
    pub(super) fn choose_by_kind(&self, union: &Union, node: Node<'_>) -> Option<Selection> {
        let is_taker =
            |index: &usize| takes_kind(self.shape, &union.variants[*index].part, node.kind());
        let mut takers = (0..union.variants.len()).filter(is_taker);
        let Some(first) = takers.next() else { return Some(Selection::Unlike) };
        takers.next().is_none().then_some(Selection::Only(first))
    }

    pub(super) fn choose(&mut self, union: &Union, node: Node<'_>, trail: &Trail<'_>) -> Selection {
        let (mut fitting, mut closest) = (None, None);
        for (index, variant) in union.variants.iter().enumerate() {
            if !takes_kind(self.shape, &variant.part, node.kind()) {
                continue;
            }
            let Tally { faults, known_fields, .. } = self.probe(&variant.part, node, trail);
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

    /// Without the members that this variant has read as left out, the value may fit another too.
    fn confirm_only_fit(
        &mut self,
        union: &Union,
        fitting: usize,
        node: Node<'_>,
        trail: &Trail<'_>,
    ) {
        if !matches!(union.selector, Selector::OnlyFit)
            || self.pass == Pass::Aside
            || !self.shape.reads_null_as_absent()
        {
            return;
        }
        self.in_pass(Pass::Aside, |validator| {
            let mut others =
                union.variants.iter().enumerate().filter(|(index, _)| *index != fitting);
            if others.any(|(_, other)| validator.probe(&other.part, node, trail).faults == 0) {
                validator.violations.add(|| about(Code::Variant, Expected::OneForm, node, trail));
            }
        });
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
    shape.kinds(part).has(kind)
}
