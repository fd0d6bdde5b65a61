//! Type parameters: where they occur, and the bounds that they need.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{DeriveInput, Generics, Ident, Path, Type, TypePath, parse_quote};

use crate::model::{Body, Model};

fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

/// `tokens` as they can be written outside the `impl`, unless they depend on a parameter.
pub(crate) fn outside_impl(tokens: TokenStream, input: &DeriveInput) -> Option<TokenStream> {
    let generics = &input.generics;
    let is_parameter = |ident: &Ident| {
        (ident == "Self" && !generics.params.is_empty())
            || generics.type_params().any(|parameter| parameter.ident == *ident)
            || generics.const_params().any(|parameter| parameter.ident == *ident)
    };
    (!mentions(tokens.clone(), &is_parameter)).then(|| replace_self(tokens, &input.ident))
}

fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replaced = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(ident) if ident == "Self" => TokenTree::Ident(name.clone()),
        TokenTree::Group(group) => {
            let mut copy = Group::new(group.delimiter(), replace_self(group.stream(), name));
            copy.set_span(group.span());
            copy.into()
        }
        other => other,
    });
    replaced.collect()
}

/// Each path within a type, except those inside `PhantomData`.
#[derive(Default)]
struct Paths<'a>(Vec<&'a TypePath>);

impl<'a> Visit<'a> for Paths<'a> {
    fn visit_type_path(&mut self, path: &'a TypePath) {
        if path.path.segments.last().is_none_or(|last| last.ident != "PhantomData") {
            self.0.push(path);
            visit::visit_type_path(self, path);
        }
    }
}

fn paths_that_start_with<'a>(ty: &'a Type, name: &'a Ident) -> impl Iterator<Item = &'a TypePath> {
    let mut paths = Paths::default();
    paths.visit_type(ty);
    paths
        .0
        .into_iter()
        .filter(move |path| path.path.segments.first().is_some_and(|first| first.ident == *name))
}

/// `other::Name` is another type, whatever it is called.
pub(crate) fn holds_itself(ty: &Type, name: &Ident) -> bool {
    paths_that_start_with(ty, name).any(|path| path.path.segments.len() == 1)
}

pub(crate) fn owned(generics: &Generics, root: &Path) -> Generics {
    let mut generics = generics.clone();
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(Self: #root::__private::DeserializeOwned + 'static));
    }
    generics
}

/// Bounds go on the parameters, not on the fields' types, which would never end for a recursive one.
pub(crate) fn bounded(model: &Model<'_>) -> Generics {
    let root = &model.root;
    let mut generics = owned(&model.input.generics, root);
    let converted = if let Body::Converted(wire) = &model.body { Some(&**wire) } else { None };
    let wires: Vec<_> =
        model.fields().into_iter().filter_map(|field| field.wire_type()).chain(converted).collect();
    let mut seen = std::collections::HashSet::new();
    for parameter in model.input.generics.type_params().map(|parameter| &parameter.ident) {
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.push(parse_quote!(#parameter: 'static));
        for path in wires.iter().flat_map(|wire| paths_that_start_with(wire, parameter)) {
            if seen.insert(path.to_token_stream().to_string()) {
                predicates.push(parse_quote!(#path: #root::Contract));
            }
        }
    }
    generics
}
