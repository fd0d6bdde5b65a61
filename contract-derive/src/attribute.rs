//! Reads `#[contract(..)]` attributes and doc comments.

use contract_formats::{Format, Pattern};
use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, Expr, ExprLit, Ident, Lit, LitStr, Meta, Path, Result, Token, Type,
    parenthesized, parse_quote,
};

use crate::demand::{Bound, Demand, Rule};
use crate::errors::Errors;

const RULES: &str = "non_empty, length, range, iso_date, iso_date_time, email, url, uuid, \
    pattern, unique, inner, example, check, grounded, not_past, sensitive";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Type,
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
    pub(crate) rules: Vec<Rule>,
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
            _ => self.rules.push(Rule { demand: demand(&key, input, place, errors)?, key }),
        }
        Ok(())
    }
}

pub(crate) fn read(attributes: &[Attribute], place: Place, errors: &Errors) -> Attributes {
    let mut read = Attributes { description: description(attributes), ..Attributes::default() };
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("contract")) {
        let parsed = attribute.parse_args_with(|input: ParseStream<'_>| {
            entries(input, errors, |key, input| read.entry(key, input, place, errors))
        });
        parsed.unwrap_or_else(|error| errors.add(error));
    }
    read
}

/// Reads a list of `key ..` entries, and goes on past a bad one.
fn entries(
    input: ParseStream<'_>,
    errors: &Errors,
    mut entry: impl FnMut(Ident, ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    let is_at_end = || input.is_empty() || input.peek(Token![,]);
    while !input.is_empty() {
        match Ident::parse_any(input).and_then(|key| entry(key.clone(), input).map(|()| key)) {
            Ok(key) if !is_at_end() => errors
                .add(input.error(format!("`{key}` takes nothing more; write a comma or `)` here"))),
            Ok(_) => {}
            Err(error) => errors.add(error),
        }
        while !is_at_end() {
            input.parse::<TokenTree>()?;
        }
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}

fn demand(key: &Ident, input: ParseStream<'_>, place: Place, errors: &Errors) -> Result<Demand> {
    Ok(match key.to_string().as_str() {
        "non_empty" => Demand::NonEmpty,
        "length" => Demand::Length(bounds(key, input, &["min", "max"], errors)?),
        "range" => Demand::Range(bounds(
            key,
            input,
            &["min", "max", "exclusive_min", "exclusive_max"],
            errors,
        )?),
        "iso_date" => Demand::Format(Format::Date),
        "iso_date_time" => Demand::Format(Format::DateTime),
        "email" => Demand::Format(Format::Email),
        "url" => Demand::Format(Format::Uri),
        "uuid" => Demand::Format(Format::Uuid),
        "pattern" => {
            let source: LitStr = value(key, input, "r\"^[A-Z]+$\"")?;
            Demand::Pattern(Pattern::new(&source.value()).map_err(|reason| {
                Error::new(
                    source.span(),
                    format!("{reason}; mend the pattern, or write a `check` function"),
                )
            })?)
        }
        "unique" => Demand::Unique,
        "inner" => {
            let mut inner = Attributes::default();
            group(key, input, "non_empty", errors, |key, input| {
                inner.entry(key, input, Place::Inner, errors)
            })?;
            Demand::Inner(inner.rules)
        }
        "example" => Demand::Example(value(key, input, "\"some text\"")?),
        "check" => Demand::Check(maybe_quoted(key, input, "path::to::function")?),
        "grounded" => Demand::Grounded,
        "not_past" => Demand::NotPast,
        "sensitive" => Demand::Sensitive,
        unknown => {
            let others = match place {
                Place::Type => ", as, name, version, allow_unknown_fields, crate",
                Place::Field => ", as, schemars",
                Place::Inner => "",
            };
            return Err(Error::new(
                key.span(),
                format!("unknown attribute `{unknown}`; write one of: {RULES}{others}"),
            ));
        }
    })
}

fn bounds(
    rule: &Ident,
    input: ParseStream<'_>,
    names: &[&str],
    errors: &Errors,
) -> Result<Vec<Bound>> {
    let mut bounds: Vec<Bound> = Vec::new();
    group(rule, input, "min = 1, max = 10", errors, |key, input| {
        let name = key.to_string();
        if !names.contains(&name.as_str()) {
            return Err(Error::new(
                key.span(),
                format!("`{rule}` has no `{name}`; write one of: {}", names.join(", ")),
            ));
        }
        let (is_upper, is_exclusive) = (name.ends_with("max"), name.starts_with("exclusive"));
        if let Some(earlier) = bounds.iter().find(|bound| bound.is_upper == is_upper) {
            return Err(Error::new(
                key.span(),
                format!("this end is already set by `{}`; keep one", earlier.key),
            ));
        }
        let value = value(&key, input, "10")?;
        if matches!(&value, Expr::Lit(ExprLit { lit, .. }) if !matches!(lit, Lit::Int(_) | Lit::Float(_)))
        {
            return Err(Error::new_spanned(
                value,
                "a bound is a number or a constant, without quotes",
            ));
        }
        bounds.push(Bound { key, is_upper, is_exclusive, value });
        Ok(())
    })?;
    Ok(bounds)
}

fn group(
    key: &Ident,
    input: ParseStream<'_>,
    sample: &str,
    errors: &Errors,
    entry: impl FnMut(Ident, ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    let usage = || Error::new(key.span(), format!("write `{key}({sample})`"));
    if !input.peek(syn::token::Paren) {
        return Err(usage());
    }
    let content;
    parenthesized!(content in input);
    if content.is_empty() { Err(usage()) } else { entries(&content, errors, entry) }
}

fn value<T: Parse>(key: &Ident, input: ParseStream<'_>, sample: &str) -> Result<T> {
    input
        .parse::<Token![=]>()
        .map_err(|_| Error::new(key.span(), format!("write `{key} = {sample}`")))?;
    input.parse()
}

/// Serde writes paths and types in quotes, and habits carry over.
fn maybe_quoted<T: Parse>(key: &Ident, input: ParseStream<'_>, sample: &str) -> Result<T> {
    if input.peek2(LitStr) {
        value::<LitStr>(key, input, sample)?.parse()
    } else {
        value(key, input, sample)
    }
}

/// The doc comment, less its code blocks, which are for Rust programmers.
pub(crate) fn description(attributes: &[Attribute]) -> Option<String> {
    let comments = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    let text = comments.collect::<Vec<_>>().join("\n");
    let mut in_code = false;
    let prose = text.lines().map(str::trim).filter(|line| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        !in_code && !is_fence
    });
    Some(prose.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}
