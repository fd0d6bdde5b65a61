//! What cannot be a contract, as far as the type's own text shows.

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use serde_derive_internals::ast::{Container, Data, Style};
use serde_derive_internals::attr::{Identifier, TagType};
use syn::{Attribute, ExprPath, Ident, Type};

use crate::attribute::Attributes;
use crate::demand::{self, Annotation, Demand};
use crate::errors::Errors;
use crate::generics::holds_itself;
use crate::model::{Body, Content, Field, Model, Names};

/// One of `keys` within `#[serde(..)]`, to underline, or else `whole`.
fn serde_key(attributes: &[Attribute], keys: &[&str], whole: impl ToTokens) -> TokenStream {
    let lists = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("serde"))
        .filter_map(|attribute| attribute.meta.require_list().ok());
    let key = lists.flat_map(|list| list.tokens.clone()).find(
        |token| matches!(token, TokenTree::Ident(ident) if keys.iter().any(|key| ident == key)),
    );
    key.map_or_else(|| whole.into_token_stream(), TokenStream::from)
}

fn without_effect(attributes: &[Attribute], message: &str, errors: &Errors) {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("contract"))
        .for_each(|attribute| errors.at(&attribute.meta, message));
}

/// A serde attribute that changes the accepted JSON is honoured, or refused here by name.
pub(crate) fn serde_attributes(
    container: &Container<'_>,
    ours: &Attributes,
    is_converted: bool,
    errors: &Errors,
) {
    let (serde, ident) = (&container.attrs, &container.ident);
    let refuse = |keys: &[&str], message: &str| {
        errors.at(serde_key(&container.original.attrs, keys, ident), message)
    };
    if serde.remote().is_some() {
        refuse(
            &["remote"],
            "`serde(remote)` gives this type no `Deserialize`; \
             write `#[contract(as = ..)]` on the field that uses it",
        );
    }
    if !matches!(serde.identifier(), Identifier::No) {
        refuse(
            &["field_identifier", "variant_identifier"],
            "an identifier is no value, so it cannot be a contract; remove this attribute",
        );
    }
    if let Some(allow) = ours.key("allow_unknown_fields").filter(|_| serde.deny_unknown_fields()) {
        errors
            .at(allow, "`allow_unknown_fields` contradicts `serde(deny_unknown_fields)`; keep one");
    }
    for field in container.data.all_fields() {
        if is_converted {
            without_effect(
                &field.original.attrs,
                "this type is read as another, so a rule here has no \
                 effect; put it on that type, or on this type as a whole",
                errors,
            );
        } else if field.attrs.skip_deserializing()
            || (serde.transparent() && !field.attrs.transparent())
        {
            without_effect(
                &field.original.attrs,
                "serde skips this field, so a rule on it has no effect; remove one of the two",
                errors,
            );
        } else if field.attrs.flatten() && serde.deny_unknown_fields() {
            refuse(
                &["deny_unknown_fields"],
                "serde does not support `deny_unknown_fields` with `flatten`; \
                 remove it, since a contract refuses unknown fields anyway",
            );
        }
    }
    match &container.data {
        Data::Struct(..) if is_converted => {}
        Data::Struct(style, fields) => {
            if matches!(serde.tag(), TagType::Internal { .. }) {
                refuse(
                    &["tag"],
                    "serde writes a struct's `tag` but never reads it; make \
                     the tag a field whose type is an enum with one variant",
                );
            }
            if matches!(style, Style::Tuple) && !serde.default().is_none() {
                refuse(
                    &["default"],
                    "`serde(default)` on a tuple is not supported; name the fields",
                );
            }
            if matches!(style, Style::Newtype)
                && fields.iter().any(|field| field.attrs.skip_deserializing())
            {
                errors.at(
                    ident,
                    "`serde(skip)` on the only field is not supported; write a unit struct",
                );
            }
        }
        Data::Enum(variants) => {
            for variant in variants {
                let attributes = &variant.original.attrs;
                if is_converted || variant.attrs.skip_deserializing() {
                    let message = "serde never reads this variant, so an attribute on it has no effect; remove it";
                    without_effect(attributes, message, errors);
                }
                if variant.attrs.deserialize_with().is_some() && !is_converted {
                    let key = serde_key(attributes, &["with", "deserialize_with"], &variant.ident);
                    errors.at(
                        key,
                        "`with` and `deserialize_with` on a variant are not supported; \
                         put them on its field, with `#[contract(as = ..)]`",
                    );
                }
            }
        }
    }
}

pub(crate) fn mistakes(model: &Model<'_>, errors: &Errors) {
    clashing_rules(&model.attributes.annotations, false, errors);
    for field in model.fields() {
        let has_example = [&model.attributes, &field.attributes]
            .iter()
            .any(|attributes| attributes.key("example").is_some());
        clashing_rules(&field.attributes.annotations, has_example, errors);
        if let Some(function) = &field.deserialize_with
            && field.attributes.wire.is_none()
        {
            let key =
                serde_key(&field.original.attrs, &["with", "deserialize_with"], &field.original.ty);
            errors.at(key, hidden_wire(function, &field.original.ty));
        }
    }
    for content in model.contents() {
        match content {
            Content::Named(fields) => {
                let named = fields.iter().filter(|field| !field.is_flattened);
                repeated_names(
                    named.filter_map(|field| Some((field.original.ident.as_ref()?, &field.names))),
                    "field",
                    errors,
                );
            }
            Content::Tuple(fields) => {
                let defaults = fields.iter().map(|field| {
                    serde_key(&field.original.attrs, &["default"], TokenStream::new())
                });
                defaults.filter(|key| !key.is_empty()).for_each(|key| {
                    errors.at(key, "`serde(default)` in a tuple is not supported; name the fields")
                });
            }
            Content::Unit | Content::Newtype(_) => {}
        }
    }
    let has_objects = model.contents().iter().any(|content| matches!(content, Content::Named(_)))
        || matches!(model.body, Body::Enum(..));
    if let Some(key) = model.attributes.key("allow_unknown_fields").filter(|_| !has_objects) {
        errors.at(
            key,
            "this type has no fields of its own; put \
             `allow_unknown_fields` on the struct that has them",
        );
    }
    if let Body::Enum(_, variants) = &model.body {
        repeated_names(
            variants
                .iter()
                .filter(|variant| !variant.is_untagged)
                .map(|variant| (variant.ident, &variant.names)),
            "variant",
            errors,
        );
        let fields = variants
            .iter()
            .filter(|variant| variant.is_untagged)
            .flat_map(|variant| variant.content.fields());
        for wire in fields
            .filter_map(Field::wire_type)
            .filter(|wire| holds_itself(wire, &model.input.ident))
        {
            errors.at(
                wire,
                "serde reads a recursive `untagged` enum in exponential \
                 time; give the enum a tag, as in `#[serde(tag = \"type\")]`",
            );
        }
    }
}

/// A wrong `as` would reject every reply, so a type is named only where the function's name tells it.
fn hidden_wire(function: &ExprPath, field: &Type) -> String {
    const WIRES: [(&str, &[&str]); 3] = [
        (
            "String",
            &["rfc3339", "rfc2822", "iso8601", "str", "string", "base64", "hex", "humantime"],
        ),
        ("f64", &["float"]),
        ("i64", &["ts", "timestamp", "unix"]),
    ];
    let path =
        function.path.segments.iter().map(|segment| segment.ident.to_string().to_lowercase());
    let path = path.collect::<Vec<_>>().join("_");
    let is_named = |signs: &[&str]| path.split('_').any(|word| signs.contains(&word));
    let start = "this function hides what the JSON looks like; say it with";
    let Some((wire, _)) = WIRES.iter().find(|(_, signs)| is_named(signs)) else {
        return format!(
            "{start} `#[contract(as = ..)]` and the type that the function reads, \
             such as `String` for text or `i64` for a whole number"
        );
    };
    let is_optional = matches!(field, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "Option"));
    let wire = if is_optional { format!("Option<{wire}>") } else { (*wire).to_owned() };
    format!("{start} `#[contract(as = {wire})]`, or with the type that it reads if that is another")
}

fn repeated_names<'a>(
    named: impl Iterator<Item = (&'a Ident, &'a Names)>,
    noun: &str,
    errors: &Errors,
) {
    let mut seen = HashSet::new();
    for (ident, names) in named {
        for name in names.all().filter(|name| !seen.insert(*name)) {
            errors.at(
                ident,
                format!("another {noun} is also written \"{name}\"; change a `rename` or `alias`"),
            );
        }
    }
}

fn clashing_rules(rules: &[Annotation], has_outer_example: bool, errors: &Errors) {
    let has_example = has_outer_example || demand::example(rules).is_some();
    let mut format = None;
    for Annotation { key, demand } in rules {
        if matches!(demand, Demand::Pattern(_)) && !has_example {
            errors.at(
                key,
                "a `pattern` needs an example for the prompt; \
                 add `example = \"..\"` with text that matches",
            );
        }
        if matches!(demand, Demand::Format(_))
            && let Some(first) = format.replace(key)
        {
            errors.at(key, format!("no text is both `{first}` and `{key}`; keep one"));
        }
        if let Demand::Inner(inner) = demand {
            clashing_rules(inner, has_example, errors);
        }
    }
}
