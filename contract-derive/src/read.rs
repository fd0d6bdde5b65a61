//! Builds the model: serde's reading of a type, joined with our attributes.

use proc_macro2::Span;
use serde_derive_internals::attr::TagType;
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::{DeriveInput, Ident};

use crate::attribute::{self, Attributes, Place, Wire};
use crate::errors::Errors;
use crate::model::{Body, Content, Field, Model, Names, Tagging, Variant};
use crate::refuse;

/// `None` where there is nothing sound to describe.
pub(crate) fn model<'a>(
    input: &'a DeriveInput,
    attributes: Attributes,
    errors: &Errors,
) -> Option<Model<'a>> {
    let context = Ctxt::new();
    let container = ast::Container::from_ast(
        &context,
        input,
        Derive::Deserialize,
        &Ident::new("__private", Span::call_site()),
    );
    context.check().map_err(|error| errors.add(error)).ok()?;
    let container = container?;
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.at(
            lifetime,
            "a contract owns its data; drop the lifetime, and write `String` for `&str`",
        );
        return None;
    }
    let converted = match &attributes.wire {
        Some(Wire::As(wire)) => Some(&**wire),
        _ => container.attrs.type_from().or(container.attrs.type_try_from()),
    };
    refuse::serde_attributes(&container, &attributes, converted.is_some(), errors);
    let body = match converted {
        Some(wire) => Body::Converted(Box::new(wire.clone())),
        None => body(&container, errors)?,
    };
    let model = Model { input, root: attributes.root(), attributes, body };
    refuse::mistakes(&model, errors);
    Some(model)
}

fn body<'a>(container: &ast::Container<'a>, errors: &Errors) -> Option<Body<'a>> {
    let has_default = !container.attrs.default().is_none();
    Some(match &container.data {
        ast::Data::Struct(_, fields) if container.attrs.transparent() => Body::Transparent(
            Box::new(field(fields.iter().find(|field| field.attrs.transparent())?, false, errors)),
        ),
        ast::Data::Struct(style, fields) => {
            Body::Struct(content(*style, fields, has_default, errors))
        }
        ast::Data::Enum(variants) => {
            let tagging = match container.attrs.tag() {
                TagType::Internal { tag } => Tagging::Internal(tag.clone()),
                TagType::Adjacent { tag, content } => {
                    Tagging::Adjacent(tag.clone(), content.clone())
                }
                TagType::External | TagType::None => Tagging::External,
            };
            let read = variants.iter().filter(|variant| !variant.attrs.skip_deserializing()).map(
                |variant| Variant {
                    ident: &variant.original.ident,
                    names: Names::new(
                        &variant.attrs.name().deserialize_name().value,
                        variant.attrs.aliases().iter().map(|alias| alias.value.clone()),
                    ),
                    description: attribute::read(&variant.original.attrs, Place::Variant, errors)
                        .description,
                    content: content(variant.style, &variant.fields, false, errors),
                    is_other: variant.attrs.other(),
                    is_untagged: variant.attrs.untagged()
                        || matches!(container.attrs.tag(), TagType::None),
                },
            );
            Body::Enum(tagging, read.collect())
        }
    })
}

fn content<'a>(
    style: ast::Style,
    fields: &[ast::Field<'a>],
    has_default: bool,
    errors: &Errors,
) -> Content<'a> {
    let written = fields.iter().filter(|field| !field.attrs.skip_deserializing());
    let mut fields: Vec<_> = written.map(|written| field(written, has_default, errors)).collect();
    match style {
        ast::Style::Struct => Content::Named(fields),
        ast::Style::Tuple => Content::Tuple(fields),
        ast::Style::Newtype | ast::Style::Unit => {
            fields.pop().map_or(Content::Unit, |field| Content::Newtype(Box::new(field)))
        }
    }
}

fn field<'a>(field: &ast::Field<'a>, has_default: bool, errors: &Errors) -> Field<'a> {
    Field {
        original: field.original,
        names: Names::new(
            &field.attrs.name().deserialize_name().value,
            field.attrs.aliases().iter().map(|alias| alias.value.clone()),
        ),
        attributes: attribute::read(&field.original.attrs, Place::Field, errors),
        deserialize_with: field.attrs.deserialize_with().cloned(),
        has_default: has_default || !field.attrs.default().is_none(),
        is_flattened: field.attrs.flatten(),
    }
}
