//! Holds rules and literal examples against types and constants, which only the compiler knows.
//! Each is a `const _`, so `cargo check` shows it. One that depends on a type parameter is left to
//! `testing::assert_contract`.

use std::collections::HashSet;

use contract_formats::{Format, is_blank};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

use crate::demand::{self, Bound, Demand, Rule};
use crate::errors::Errors;
use crate::expand::{dated, kind_of};
use crate::generics::outside_impl;
use crate::literal::{self, Literal};
use crate::model::{Body, Content, Field, Model, Tagging};

struct Assertions<'a> {
    model: &'a Model<'a>,
    errors: &'a Errors,
    written: TokenStream,
}

pub(crate) fn write(model: &Model<'_>, errors: &Errors) -> TokenStream {
    let mut assertions = Assertions { model, errors, written: TokenStream::new() };
    let root = &model.root;
    assertions.rules(&model.attributes.rules, &quote!(<Self as #root::Contract>::KIND));
    for field in model.fields() {
        let kind = kind_of(field.wire_type(), root);
        assertions.rules(&field.attributes.rules, &kind);
        assertions.that(
            &quote!(#kind.has_usable_keys()),
            &field.original.ty,
            "the keys of a map must be text, integers or a unit enum",
        );
    }
    model.contents().into_iter().for_each(|content| assertions.flattening(content.fields()));
    if let Body::Enum(Tagging::Internal(_), variants) = &model.body {
        for variant in variants.iter().filter(|variant| !variant.is_untagged) {
            let Content::Newtype(field) = &variant.content else { continue };
            let kind = kind_of(field.wire_type(), root);
            assertions.that(
                &quote!(#kind.is_object()),
                &field.original.ty,
                "a tag can only stand inside an object; name this \
                 field, or add `content = \"..\"` beside the tag",
            );
        }
    }
    assertions.written
}

fn format_bit(format: Format) -> u8 {
    1 << format as u8
}

impl Assertions<'_> {
    fn that(&mut self, condition: &TokenStream, blamed: impl ToTokens, message: &str) {
        let Some(condition) = outside_impl(condition.clone(), self.model.input) else { return };
        // The macro's hygiene keeps lints away, and the place is the user's.
        let span = Span::call_site().located_at(blamed.span());
        self.written.extend(quote_spanned!(span=> const _: () = if !(#condition) { ::core::panic!("{}", #message) };));
    }

    fn flattening(&mut self, fields: &[Field<'_>]) {
        let mut earlier = Vec::new();
        for field in fields.iter().filter(|field| field.is_flattened) {
            let (kind, blamed) = (kind_of(field.wire_type(), &self.model.root), &field.original.ty);
            self.that(
                &quote!(#kind.is_object()),
                blamed,
                "`serde(flatten)` needs a struct, a map or an enum \
                 with data. On an `Option`, serde would turn every \
                 fault into `None`: make its fields optional instead",
            );
            self.that(
                &quote!(true #(&& #earlier.flattens_before(#kind))*),
                blamed,
                "a flattened map takes the members of other flattened \
                 types too; put it last, after plain structs only",
            );
            earlier.push(kind);
        }
    }

    fn rules(&mut self, rules: &[Rule], kind: &TokenStream) {
        for Rule { key, demand } in rules {
            let mut needs = |test: TokenStream, what: &str| {
                self.that(&test, key, &format!("`{key}` does not fit this type; it is for {what}"))
            };
            match demand {
                Demand::NonEmpty | Demand::Length(_) => needs(
                    quote!(#kind.has_length()),
                    "text, lists and maps (for a number, write `range`)",
                ),
                Demand::Range(_) => needs(
                    quote!(#kind.is_number()),
                    "numbers (for text, write `length`; for items, `inner(range(..))`)",
                ),
                Demand::Format(format) => {
                    let bit = format_bit(*format);
                    needs(
                        quote!(#kind.takes_format(#bit)),
                        "text (for the items of a list, write `inner(..)`)",
                    );
                }
                Demand::Pattern(_) => needs(
                    quote!(#kind.is_text()),
                    "text (for the items of a list, write `inner(..)`)",
                ),
                Demand::Unique => needs(quote!(#kind.is_list()), "lists"),
                Demand::Inner(_) => needs(quote!(#kind.is_collection()), "lists and maps"),
                Demand::Grounded => needs(
                    quote!(#kind.can_be_grounded()),
                    "text, numbers and dates, and types that hold them",
                ),
                Demand::NotPast => {
                    let kind = dated(kind, rules);
                    needs(quote!(#kind.is_date()), "dates (on text, add `iso_date`)");
                }
                Demand::Example(_) | Demand::Check(_) | Demand::Sensitive => {}
            }
            match demand {
                Demand::Length(bounds) => self.bounds(
                    bounds,
                    &kind_of(Some(&syn::parse_quote!(::core::primitive::u32)), &self.model.root),
                    "a length is a whole number from 0 to 4294967295",
                ),
                Demand::Range(bounds) => self.bounds(
                    bounds,
                    kind,
                    "the type cannot hold this bound; change the bound or the type",
                ),
                Demand::Inner(inner) => self.rules(inner, &quote!(#kind.inner())),
                _ => {}
            }
        }
        if let Some(example) = demand::example(rules) {
            self.example(example, rules, kind);
        }
    }

    fn bounds(&mut self, bounds: &[Bound], kind: &TokenStream, too_wide: &str) {
        for bound in bounds {
            let number = literal::number(&bound.value, &self.model.root);
            self.that(&quote!(#kind.holds_bound(#number)), &bound.value, too_wide);
        }
        if let [Some(low), Some(high)] =
            [false, true].map(|is_upper| bounds.iter().find(|bound| bound.is_upper == is_upper))
        {
            let inside = self.respects(
                &literal::number(&low.value, &self.model.root),
                high,
                low.is_exclusive,
            );
            self.that(
                &inside,
                &low.value,
                &format!(
                    "no value lies between `{}` and `{}`; lower the one or raise the other",
                    low.key, high.key
                ),
            );
        }
    }

    fn respects(&self, number: &TokenStream, bound: &Bound, is_strict: bool) -> TokenStream {
        let limit = &literal::number(&bound.value, &self.model.root);
        let (low, high) = if bound.is_upper { (number, limit) } else { (limit, number) };
        if is_strict || bound.is_exclusive {
            quote!((#low).is_below(#high))
        } else {
            quote!(!(#high).is_below(#low))
        }
    }

    fn example(&mut self, example: &Expr, rules: &[Rule], kind: &TokenStream) {
        let Some(value) = literal::read(example) else { return };
        let root = &self.model.root;
        let (fits_type, length) = match &value {
            Literal::Text(text) => {
                let formats: u8 = Format::ALL
                    .into_iter()
                    .filter(|format| format.accepts(text))
                    .map(format_bit)
                    .sum();
                let length = text.chars().count();
                (quote!(#kind.holds_text(#text, #length, #formats)), Some(length))
            }
            Literal::Number(_) => {
                let number = literal::number(example, root);
                (quote!(#kind.holds_number(#number)), None)
            }
            Literal::Boolean => (quote!(#kind.is_boolean()), None),
            Literal::List(items) => {
                let inner = rules.iter().find_map(|rule| {
                    if let Demand::Inner(inner) = &rule.demand {
                        Some(inner.as_slice())
                    } else {
                        None
                    }
                });
                for item in items {
                    self.example(item, inner.unwrap_or_default(), &quote!(#kind.inner()));
                }
                (quote!(#kind.is_sequence()), Some(items.len()))
            }
        };
        self.that(
            &fits_type,
            example,
            "this example is no value of the type; write it as it stands in the JSON",
        );
        for Rule { key, demand } in rules {
            let measured = match (demand, &value, length) {
                (Demand::Range(bounds), Literal::Number(_), _) => {
                    Some((bounds, literal::number(example, root)))
                }
                (Demand::Length(bounds), _, Some(length)) => {
                    Some((bounds, literal::number(&syn::parse_quote!(#length), root)))
                }
                _ => None,
            };
            if let Some((bounds, number)) = measured {
                let tests: Vec<_> =
                    bounds.iter().map(|bound| self.respects(&number, bound, false)).collect();
                self.that(&quote!(true #(&& #tests)*), example, &breaks(key, demand));
            } else if !passes(&value, demand) {
                self.errors.at(example, breaks(key, demand));
            }
        }
    }
}

fn breaks(key: &Ident, demand: &Demand) -> String {
    let advice = match demand {
        Demand::Format(Format::Date) => "a real date, such as \"2030-01-15\"",
        Demand::Format(Format::DateTime) => {
            "a real date and time with its offset, such as \"2030-01-15T09:30:00Z\""
        }
        _ => "one that the rule accepts",
    };
    format!("this example breaks `{key}`; write {advice}")
}

fn passes(value: &Literal<'_>, demand: &Demand) -> bool {
    match (demand, value) {
        (Demand::NonEmpty, Literal::Text(text)) => !is_blank(text),
        (Demand::NonEmpty, Literal::List(items)) => !items.is_empty(),
        (Demand::Format(format), Literal::Text(text)) => format.accepts(text),
        (Demand::Pattern(pattern), Literal::Text(text)) => pattern.is_match(text),
        (Demand::Unique, Literal::List(items)) => {
            items
                .iter()
                .map(|item| item.to_token_stream().to_string())
                .collect::<HashSet<_>>()
                .len()
                == items.len()
        }
        _ => true,
    }
}
