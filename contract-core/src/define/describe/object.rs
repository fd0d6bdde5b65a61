//! Puts an object together from fields and from the types that are flattened into it.

use super::Types;
use crate::shape::{Absence, Field, Form, Object, Part, Rest, Selector};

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
        merge(types, object, added, false)
    })
}

/// One object with the members of both. A union becomes a union of such objects.
pub(super) fn merge(types: &mut Types, mut outer: Part, inner: Part, inner_may_open: bool) -> Part {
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
        child.marks = child.marks.or(marks);
    }
    inner.example = None;
    match (&mut outer.form, &mut inner.form) {
        (_, Form::Null) => {}
        (Form::Union(union), _) => {
            for variant in &mut union.variants {
                variant.part = merge(types, variant.part.clone(), inner.clone(), inner_may_open);
            }
        }
        (_, Form::Union(union)) => {
            for variant in &mut union.variants {
                variant.part = merge(types, outer.clone(), variant.part.clone(), inner_may_open);
            }
            return inner;
        }
        (Form::Object(object), Form::Object(added)) if inner.rules.is_empty() => {
            if let Some(name) = inner_names.iter().find(|name| outer_names.contains(name)) {
                types.flaw(format!("two fields of one object are called `{name}`; rename one"));
            }
            object.fields.append(&mut added.fields);
            if matches!(added.rest, Rest::Entries { .. })
                || (inner_may_open && !matches!(added.rest, Rest::Refused))
            {
                object.rest = added.rest.clone();
            }
            outer.checks.append(&mut inner.checks);
            outer.description = outer.description.or(inner.description);
        }
        _ => types.flaw(
            "only a struct, a map without rules, or an enum whose \
             variants are objects can be flattened or internally tagged",
        ),
    }
    outer
}

fn names(part: &Part) -> Vec<String> {
    match &part.form {
        Form::Object(Object { fields, .. }) => fields
            .iter()
            .flat_map(|field| field.aliases.iter().chain([&field.name]))
            .cloned()
            .collect(),
        Form::Union(union) => {
            union.variants.iter().flat_map(|variant| names(&variant.part)).collect()
        }
        _ => Vec::new(),
    }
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
