//! The pieces that the arguments of an attribute are made of.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token, parenthesized};

use crate::errors::Errors;

/// Reads a list of `key ..` entries, and goes on past a bad one.
pub(crate) fn entries(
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

pub(crate) fn group(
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

pub(crate) fn value<T: Parse>(key: &Ident, input: ParseStream<'_>, sample: &str) -> Result<T> {
    input
        .parse::<Token![=]>()
        .map_err(|_| Error::new(key.span(), format!("write `{key} = {sample}`")))?;
    input.parse()
}

/// Serde writes paths and types in quotes, and habits carry over.
pub(crate) fn maybe_quoted<T: Parse>(
    key: &Ident,
    input: ParseStream<'_>,
    sample: &str,
) -> Result<T> {
    if input.peek2(LitStr) {
        value::<LitStr>(key, input, sample)?.parse()
    } else {
        value(key, input, sample)
    }
}
