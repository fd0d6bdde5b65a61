//! Reads `#[contract(..)]` attributes.

use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Ident, LitStr, Path, Result, Type, parse_quote};

use crate::demand::{self, Annotation, Demand};
use crate::doc;
use crate::errors::Errors;
use crate::syntax::{entries, group, maybe_quoted, value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Type,
    Variant,
    Field,
    Inner,
}

/// Where a value's description comes from, if not from its own type.
pub(crate) enum Wire {
    As(Box<Type>),
    Schemars,
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) wire: Option<Wire>,
    pub(crate) description: Option<String>,
    pub(crate) name: Option<LitStr>,
    pub(crate) version: Option<Expr>,
    crate_path: Option<Path>,
    /// Every key that was written.
    pub(crate) keys: Vec<Ident>,
}

impl Attributes {
    /// The path of `contract-core`.
    pub(crate) fn root(&self) -> Path {
        self.crate_path.clone().unwrap_or_else(|| parse_quote!(::contract_core))
    }

    pub(crate) fn key(&self, name: &str) -> Option<&Ident> {
        self.keys.iter().find(|key| *key == name)
    }

    fn entry(
        &mut self,
        key: Ident,
        input: ParseStream<'_>,
        place: Place,
        errors: &Errors,
    ) -> Result<()> {
        let name = key.to_string();
        if self.key(&name).is_some() {
            return Err(Error::new(key.span(), format!("`{name}` is given twice; keep one")));
        }
        self.keys.push(key.clone());
        match (name.as_str(), place) {
            ("description", Place::Type | Place::Variant | Place::Field) => {
                let text: LitStr = value(&key, input, "\"What it means.\"")?;
                self.description = Some(text.value()).filter(|text| !text.trim().is_empty());
            }
            (_, Place::Variant) => {
                return Err(Error::new(
                    key.span(),
                    format!(
                        "a variant takes only `description`; put `{name}` on the variant's field, or on the enum"
                    ),
                ));
            }
            ("name", Place::Type) => self.name = Some(value(&key, input, "\"ticket\"")?),
            ("version", Place::Type) => self.version = Some(value(&key, input, "2")?),
            ("crate", Place::Type) => {
                self.crate_path = Some(maybe_quoted(&key, input, "path::to::contract_core")?)
            }
            ("allow_unknown_fields", Place::Type) => {}
            ("as" | "schemars", Place::Type | Place::Field) if self.wire.is_some() => {
                return Err(Error::new(
                    key.span(),
                    "`as` and `schemars` both give the wire shape; keep one",
                ));
            }
            ("as", Place::Type | Place::Field) => {
                self.wire = Some(Wire::As(maybe_quoted(&key, input, "String")?))
            }
            ("schemars", Place::Field) => self.wire = Some(Wire::Schemars),
            ("name" | "version" | "crate" | "allow_unknown_fields", _) => {
                return Err(Error::new(
                    key.span(),
                    format!("`{name}` belongs on the type, above `struct` or `enum`"),
                ));
            }
            ("as" | "schemars", _) => {
                return Err(Error::new(key.span(), format!("`{name}` belongs on a field")));
            }
            _ => self
                .annotations
                .push(Annotation { demand: read_demand(&key, input, place, errors)?, key }),
        }
        Ok(())
    }
}

pub(crate) fn read(attributes: &[Attribute], place: Place, errors: &Errors) -> Attributes {
    let mut read =
        Attributes { description: doc::description(attributes), ..Attributes::default() };
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("contract")) {
        let parsed = attribute.parse_args_with(|input: ParseStream<'_>| {
            entries(input, errors, |key, input| read.entry(key, input, place, errors))
        });
        parsed.unwrap_or_else(|error| errors.add(error));
    }
    read
}

fn read_demand(
    key: &Ident,
    input: ParseStream<'_>,
    place: Place,
    errors: &Errors,
) -> Result<Demand> {
    if key == "inner" {
        let mut inner = Attributes::default();
        group(key, input, "non_empty", errors, |key, input| {
            inner.entry(key, input, Place::Inner, errors)
        })?;
        return Ok(Demand::Inner(inner.annotations));
    }
    Demand::read(key, input, errors)?.ok_or_else(|| {
        let others = match place {
            Place::Type => ", description, as, name, version, allow_unknown_fields, crate",
            Place::Field => ", description, as, schemars",
            Place::Variant | Place::Inner => "",
        };
        Error::new(
            key.span(),
            format!("unknown attribute `{key}`; write one of: {}{others}", demand::KEYS),
        )
    })
}
