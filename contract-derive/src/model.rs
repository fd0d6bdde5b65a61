//! A type as the wire sees it: serde's reading of it, joined with our attributes.

use proc_macro2::Span;
use serde_derive_internals::attr::TagType;
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::{DeriveInput, ExprPath, Ident, Path, Type};

use crate::attribute::{self, Attributes, Place, Wire};
use crate::errors::Errors;
use crate::refuse;

pub(crate) struct Model<'a> {
    pub(crate) input: &'a DeriveInput,
    pub(crate) root: Path,
    pub(crate) attributes: Attributes,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    /// `from`, `try_from` or `as`: it is written as another type.
    Converted(Box<Type>),
    Transparent(Box<Field<'a>>),
    Struct(Content<'a>),
    Enum(Tagging, Vec<Variant<'a>>),
}

pub(crate) enum Content<'a> {
    Unit,
    Newtype(Box<Field<'a>>),
    Tuple(Vec<Field<'a>>),
    Named(Vec<Field<'a>>),
}

pub(crate) enum Tagging {
    External,
    Internal(String),
    Adjacent(String, String),
}

pub(crate) struct Field<'a> {
    pub(crate) original: &'a syn::Field,
    pub(crate) names: Names,
    pub(crate) attributes: Attributes,
    pub(crate) deserialize_with: Option<ExprPath>,
    pub(crate) has_default: bool,
    pub(crate) is_flattened: bool,
}

pub(crate) struct Variant<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) names: Names,
    pub(crate) description: Option<String>,
    pub(crate) content: Content<'a>,
    pub(crate) is_other: bool,
    pub(crate) is_untagged: bool,
}

pub(crate) struct Names {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
}

impl Names {
    fn new(name: &str, all: impl Iterator<Item = String>) -> Self {
        Self { name: name.to_owned(), aliases: all.filter(|alias| alias != name).collect() }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }
}

impl<'a> Model<'a> {
    /// `None` where there is nothing sound to describe.
    pub(crate) fn read(
        input: &'a DeriveInput,
        attributes: Attributes,
        errors: &Errors,
    ) -> Option<Self> {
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
        let model = Self { input, root: attributes.root(), attributes, body };
        refuse::mistakes(&model, errors);
        Some(model)
    }

    /// The struct's content, or that of each variant.
    pub(crate) fn contents(&self) -> Vec<&Content<'a>> {
        match &self.body {
            Body::Struct(content) => vec![content],
            Body::Enum(_, variants) => variants.iter().map(|variant| &variant.content).collect(),
            Body::Converted(_) | Body::Transparent(_) => Vec::new(),
        }
    }

    pub(crate) fn fields(&self) -> Vec<&Field<'a>> {
        match &self.body {
            Body::Transparent(field) => vec![field],
            _ => self.contents().into_iter().flat_map(Content::fields).collect(),
        }
    }
}

impl<'a> Content<'a> {
    pub(crate) fn fields(&self) -> &[Field<'a>] {
        match self {
            Self::Unit => &[],
            Self::Newtype(field) => std::slice::from_ref(field),
            Self::Tuple(fields) | Self::Named(fields) => fields,
        }
    }
}

impl Field<'_> {
    /// The contract that describes it. With `schemars`, or `with` and no `as`, there is none.
    pub(crate) fn wire_type(&self) -> Option<&Type> {
        match &self.attributes.wire {
            Some(Wire::As(wire)) => Some(wire),
            Some(Wire::Schemars) => None,
            None => self.deserialize_with.is_none().then_some(&self.original.ty),
        }
    }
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
                    description: attribute::description(&variant.original.attrs),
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
