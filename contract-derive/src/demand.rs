//! What an attribute asks of a value.

use contract_formats::{Format, Pattern};
use syn::{Expr, Ident};

pub(crate) struct Rule {
    /// The attribute's name, which errors underline.
    pub(crate) key: Ident,
    pub(crate) demand: Demand,
}

pub(crate) enum Demand {
    NonEmpty,
    Length(Vec<Bound>),
    Range(Vec<Bound>),
    Format(Format),
    Pattern(Pattern),
    Unique,
    Inner(Vec<Rule>),
    Example(Expr),
    Check(Expr),
    Grounded,
    NotPast,
    Sensitive,
}

pub(crate) struct Bound {
    pub(crate) key: Ident,
    pub(crate) is_upper: bool,
    pub(crate) is_exclusive: bool,
    pub(crate) value: Expr,
}

pub(crate) fn example(rules: &[Rule]) -> Option<&Expr> {
    rules.iter().find_map(|rule| {
        if let Demand::Example(example) = &rule.demand { Some(example) } else { None }
    })
}

/// Whether the rules make text a date, and if so whether it has a time.
pub(crate) fn date_has_time(rules: &[Rule]) -> Option<bool> {
    rules.iter().find_map(|rule| match rule.demand {
        Demand::Format(Format::Date) => Some(false),
        Demand::Format(Format::DateTime) => Some(true),
        _ => None,
    })
}
