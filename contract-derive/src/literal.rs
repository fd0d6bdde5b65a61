//! The values that the macro can read by itself: literals, and lists of them.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, ExprLit, ExprUnary, Lit, Path, UnOp};

pub(crate) enum Literal<'a> {
    Text(String),
    /// Decimal digits, with their sign.
    Number(String),
    Boolean,
    List(Vec<&'a Expr>),
}

pub(crate) fn read(expression: &Expr) -> Option<Literal<'_>> {
    match expression {
        Expr::Lit(ExprLit { lit, .. }) => match lit {
            Lit::Str(text) => Some(Literal::Text(text.value())),
            Lit::Char(character) => Some(Literal::Text(character.value().to_string())),
            Lit::Int(number) => Some(Literal::Number(number.base10_digits().to_owned())),
            Lit::Float(number) => {
                Some(Literal::Number(number.base10_digits().trim_end_matches('.').to_owned()))
            }
            Lit::Bool(_) => Some(Literal::Boolean),
            _ => None,
        },
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => match read(expr)? {
            Literal::Number(digits) if !digits.starts_with('-') => {
                Some(Literal::Number(format!("-{digits}")))
            }
            _ => None,
        },
        Expr::Array(list) => Some(Literal::List(list.elems.iter().collect())),
        Expr::Group(group) => read(&group.expr),
        _ => None,
    }
}

/// Whole literals get the widest type, since Rust would take them for `i32`.
pub(crate) fn widened(expression: &Expr) -> TokenStream {
    match read(expression) {
        Some(Literal::Number(digits)) => match (digits.parse(), digits.parse()) {
            (Ok(signed), _) => Token::i128_suffixed(signed).into_token_stream(),
            (_, Ok(unsigned)) => Token::u128_suffixed(unsigned).into_token_stream(),
            _ => expression.to_token_stream(),
        },
        Some(Literal::List(items)) if items.is_empty() => quote!([(); 0]),
        Some(Literal::List(items)) => {
            let items = items.into_iter().map(widened);
            quote!([#(#items),*])
        }
        _ => expression.to_token_stream(),
    }
}

/// A constant of any number type, in a form that `const fn`s can compare.
pub(crate) fn number(expression: &Expr, root: &Path) -> TokenStream {
    let value = widened(expression);
    quote!(#root::__private::Number {
        float: (#value) as ::core::primitive::f64,
        signed: (#value) as ::core::primitive::i128,
        unsigned: (#value) as ::core::primitive::u128,
    })
}
