//! Puts an object together from fields and from the types that are flattened into it.

use super::Types;
use crate::shape::{Absence, Field, Form, Part, Rest, Selector};

pub enum Member {
    Field {
        name: &'static str,
        aliases: &'static [&'static str],
        part: Part,
        has_default: bool,
        may_be_absent: bool,
    },
    Flattened(Part),
}

pub(super) fn rest(allows_unknown: bool) -> Rest {
    if allows_unknown { Rest::Ignored } else { Rest::Refused }
}

pub(super) fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

pub fn object(types: &mut Types, allows_unknown: bool, members: Vec<Member>) -> Part {
    members.into_iter().fold(Part::object(Vec::new(), rest(allows_unknown)), |object, member| {
        let added = match member {
            Member::Flattened(part) => Part { description: None, ..part },
            Member::Field { name, aliases, part, has_default, may_be_absent } => {
                let is_optional = may_be_absent && matches!(part.form, Form::Nullable(_));
                let absence = if has_default {
                    Absence::Default
                } else if is_optional {
                    Absence::Null
                } else {
                    Absence::Refused
                };
                Part::object(
                    vec![Field { aliases: owned(aliases), absence, ..Field::required(name, part) }],
                    Rest::Refused,
                )
            }
        };
        merge(types, object, added, Joint::Flattened)
    })
}

/// Why a type shares the object of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    /// The outer type says whether unknown fields are allowed.
    Flattened,
    /// It is the content beside an internal tag, and may allow them itself.
    Tagged,
}

/// One object with the members of both. A union becomes a union of such objects.
pub(super) fn merge(types: &mut Types, mut outer: Part, inner: Part, joint: Joint) -> Part {
    let mut inner = types.expand(inner);
    if let Form::Any = inner.form {
        inner.form = Part::map(Part::new(Form::Text), Part::new(Form::Any)).form;
    }
    let (outer_names, inner_names) = (names(&outer), names(&inner));
    hide(&mut outer, &inner_names);
    hide(&mut inner, &outer_names);
    // The marks of a flattened type hold for its own members only.
    let marks = std::mem::take(&mut inner.marks);
    for child in inner.children_mut() {
        child.marks = marks.around(&child.marks);
    }
    inner.example = None;
    if !inner.conditions.is_empty() {
        types.flaw("a schema with conditions, such as `if` or `not`, cannot be flattened or internally tagged");
    }
    if let Form::Null = inner.form {
        return outer;
    }
    if let Form::Union(union) = &mut outer.form {
        for variant in &mut union.variants {
            variant.part = merge(types, variant.part.clone(), inner.clone(), joint);
        }
        return outer;
    }
    if let Form::Union(union) = &mut inner.form {
        for variant in &mut union.variants {
            variant.part = merge(types, outer.clone(), variant.part.clone(), joint);
        }
        return inner;
    }
    let (Form::Object(object), Form::Object(mut added), []) =
        (&mut outer.form, inner.form, inner.rules.as_slice())
    else {
        types.flaw(
            "only a struct, a map without rules, or an enum whose \
             variants are objects can be flattened or internally tagged",
        );
        return outer;
    };
    if let Some(name) = inner_names.iter().find(|name| outer_names.contains(name)) {
        types.flaw(format!("two fields of one object are called `{name}`; rename one"));
    }
    object.fields.append(&mut added.fields);
    let takes_over_rest = match added.rest {
        Rest::Refused => false,
        Rest::Ignored | Rest::Kept => joint == Joint::Tagged,
        Rest::Foreign => matches!(object.rest, Rest::Refused),
        Rest::Entries { .. } => true,
    };
    if takes_over_rest {
        object.rest = added.rest;
    }
    outer.checks.extend(inner.checks);
    outer.description = outer.description.or(inner.description);
    outer
}

fn names(part: &Part) -> Vec<String> {
    if let Some(union) = part.as_union() {
        return union.variants.iter().flat_map(|variant| names(&variant.part)).collect();
    }
    let fields = part.fields().iter();
    fields.flat_map(Field::names).cloned().collect()
}

/// Keeps the members of another type from the functions that build this one.
fn hide(part: &mut Part, names: &[String]) {
    part.checks.iter_mut().for_each(|check| check.hidden.extend_from_slice(names));
    if let Form::Union(union) = &mut part.form
        && let Selector::FirstFit { built_as: Some(built_as) } = &mut union.selector
    {
        built_as.hidden.extend_from_slice(names);
    }
}
