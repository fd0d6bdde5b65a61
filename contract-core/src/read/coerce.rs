//! Lossless conversions, for [`Policy::Coerce`](crate::Policy::Coerce). Nothing is rounded, dropped
//! or made `null`, and the result is validated in full. A reader that `recases_enums` makes only
//! that conversion.

use std::collections::HashMap;
use std::ops::Range;

use contract_formats::Format;

use super::scan::{Input, Scanner, Stop};
use super::{Answer, Reader, backslash};

use crate::json::{Document, Kind, Node, Tree};
use crate::outcome::{Repair, RepairKind};
use crate::shape::{Form, Part, Selector, Shape, Union};
use crate::validate::{Visit, validate, visit};

/// A conversion can uncover more to convert: JSON in a string, or the variant behind a tag.
const MOST_ROUNDS: usize = 4;

/// The new value of a node: text that was scanned into a tree.
struct Replacement {
    kind: RepairKind,
    text: String,
    tree: Tree,
}

/// By the address of their part, so that a long enum is gone through once and not for each value.
type Listings = HashMap<usize, Listing>;

/// The values of an enum, or the names of a union's variants.
struct Listing {
    /// `None` where several differ only in their letter case.
    by_lower_case: HashMap<String, Option<String>>,
    has_only_numbers: bool,
}

impl Listing {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut by_lower_case = HashMap::new();
        for name in names {
            by_lower_case
                .entry(name.to_lowercase())
                .and_modify(|only| *only = None)
                .or_insert_with(|| Some(name.to_owned()));
        }
        Self { by_lower_case, has_only_numbers: false }
    }

    fn recased(&self, text: &str) -> Option<(RepairKind, String)> {
        let only = self
            .by_lower_case
            .get(&text.to_lowercase())?
            .as_deref()
            .filter(|name| *name != text)?;
        Some((RepairKind::CoercedCase, serde_json::Value::from(only).to_string()))
    }
}

pub(super) fn coerce(reader: Reader<'_>, text: &str, answer: Answer) -> Answer {
    if reader.recases_enums {
        return convert(reader, text, answer);
    }
    let direct = convert(reader, text, answer.clone());
    let faults = |answer: &Answer| {
        validate(reader.shape, Document { reply: text, tree: &answer.tree }.root(), 0)
            .violations
            .count
    };
    if faults(&direct) == 0 {
        return direct;
    }
    let inner = unwrap(reader.shape, text, answer).map(|inner| convert(reader, text, inner));
    inner.filter(|inner| faults(inner) == 0).unwrap_or(direct)
}

fn convert(reader: Reader<'_>, text: &str, mut answer: Answer) -> Answer {
    let mut listings = Listings::new();
    for _ in 0..MOST_ROUNDS {
        let document = Document { reply: text, tree: &answer.tree };
        let mut replacements = HashMap::new();
        visit(reader.shape, reader.shape.root(), document.root(), &mut |visit: &Visit<'_>| {
            replacements.extend(replacement(reader, visit, &mut listings))
        });
        if replacements.is_empty() {
            break;
        }
        let mut tree = Tree::default();
        copy(document.root(), &replacements, &mut tree, &mut answer.repairs);
        answer.tree = tree;
    }
    answer
}

fn copy(
    node: Node<'_>,
    replacements: &HashMap<usize, Replacement>,
    tree: &mut Tree,
    repairs: &mut Vec<Repair>,
) {
    let span = node.span();
    match (replacements.get(&node.index()), node.kind()) {
        (Some(new), _) => {
            tree.push_copy(Document { reply: &new.text, tree: &new.tree }.root(), Some(&span));
            repairs.push(Repair::new(new.kind, span));
        }
        (None, Kind::List) => tree.push_container(node, &span, |tree| {
            node.items().for_each(|item| copy(item, replacements, tree, repairs))
        }),
        (None, Kind::Object) => tree.push_container(node, &span, |tree| {
            node.members()
                .flat_map(<[_; 2]>::from)
                .for_each(|child| copy(child, replacements, tree, repairs));
        }),
        (None, _) => tree.push_copy(node, None),
    }
}

fn replacement(
    reader: Reader<'_>,
    visit: &Visit<'_>,
    listings: &mut Listings,
) -> Option<(usize, Replacement)> {
    let mut node = visit.node;
    if let Form::Union(Union { selector: Selector::Tag(tag), .. }) = &visit.part.form {
        node = node.member(tag).unwrap_or(node);
    }
    if node.kind() != Kind::Text || visit.is_key {
        return None;
    }
    let (kind, json) = spelled_value(reader, visit.part, node.text(), listings)?;
    if reader.recases_enums && kind != RepairKind::CoercedCase {
        return None;
    }
    let mut scanner =
        Scanner::new(reader.limits.depth.saturating_sub(visit.trail.path().segments().len()));
    let is_strict = scanner.run(Input::whole(&json)) == Stop::Done
        && scanner.repairs.is_empty()
        && scanner.position == json.len()
        && backslash::first_with_second_reading(
            &json,
            Document { reply: &json, tree: &scanner.tree }.root(),
            &[],
        )
        .is_none();
    let is_meant = match scanner.tree.entries.first()?.kind {
        Kind::Number => kind == RepairKind::CoercedNumber,
        Kind::List | Kind::Object => kind == RepairKind::CoercedJson,
        Kind::True | Kind::False => kind == RepairKind::CoercedBoolean,
        Kind::Text => matches!(kind, RepairKind::CoercedCase | RepairKind::CoercedDate),
        Kind::Null => false,
    };
    (is_strict && is_meant)
        .then_some((node.index(), Replacement { kind, text: json, tree: scanner.tree }))
}

/// The JSON that `text` may stand for in `part`.
fn spelled_value(
    reader: Reader<'_>,
    part: &Part,
    text: &str,
    listings: &mut Listings,
) -> Option<(RepairKind, String)> {
    let trimmed = text.trim();
    let listing = listings.entry(std::ptr::from_ref(part).addr());
    let embedded = || Some((RepairKind::CoercedJson, trimmed.to_owned()));
    match &part.form {
        Form::Integer { .. } | Form::Number(_) => {
            Some((RepairKind::CoercedNumber, trimmed.to_owned()))
        }
        Form::Boolean => Some((RepairKind::CoercedBoolean, trimmed.to_ascii_lowercase())),
        Form::Choice(choices) if choices.named(text).is_some() => None,
        Form::Choice(choices) => {
            let listing = listing.or_insert_with(|| Listing {
                has_only_numbers: choices.iter().all(|choice| choice.value.is_number()),
                ..Listing::of(choices.iter().filter_map(|choice| choice.value.as_str()))
            });
            let number =
                listing.has_only_numbers.then(|| (RepairKind::CoercedNumber, trimmed.to_owned()));
            number.or_else(|| listing.recased(text))
        }
        Form::Text if part.format() == Some(Format::Date) && !Format::Date.accepts(text) => {
            (reader.read_date)(trimmed).map(|date| (RepairKind::CoercedDate, format!("\"{date}\"")))
        }
        Form::List(_) | Form::Tuple(_) | Form::Object(_) => embedded(),
        Form::Union(union) => {
            let names = || Listing::of(union.variants.iter().map(|variant| variant.name.as_str()));
            listing.or_insert_with(names).recased(text).or_else(embedded)
        }
        Form::Any | Form::Null | Form::Text | Form::Nullable(_) | Form::Reference(_) => None,
    }
}

/// What stands inside a list of one item, or an object of one member that is no field.
fn unwrap(shape: &Shape, text: &str, mut answer: Answer) -> Option<Answer> {
    let document = Document { reply: text, tree: &answer.tree };
    let root = document.root();
    let inner = match root.kind() {
        Kind::List if root.len() == 1 => root.items().next()?,
        Kind::Object if root.len() == 1 => {
            root.members()
                .find(|(key, _)| {
                    !super::fit::field_names(shape).contains(&key.text().to_lowercase())
                })?
                .1
        }
        _ => return None,
    };
    // `{"error": null}` and `{"errors": []}` do not say that the answer is empty.
    if !matches!(inner.kind(), Kind::List | Kind::Object) || inner.len() == 0 {
        return None;
    }
    let opening: Range<usize> = root.span().start..inner.span().start;
    let mut tree = Tree::default();
    tree.push_copy(inner, None);
    answer.repairs.push(Repair::new(RepairKind::Unwrapped, opening));
    Some(Answer { tree, ..answer })
}
