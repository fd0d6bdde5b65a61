//! A type as the wire sees it.

use syn::{DeriveInput, ExprPath, Ident, Path, Type};

use crate::attribute::{Attributes, Wire};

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
    pub(crate) fn new(name: &str, all: impl Iterator<Item = String>) -> Self {
        Self { name: name.to_owned(), aliases: all.filter(|alias| alias != name).collect() }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }
}

impl<'a> Model<'a> {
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
