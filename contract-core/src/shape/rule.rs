//! Built-in constraints. As in JSON Schema, each passes a value of a kind that it is not about.

use contract_formats::{Format, Pattern};
use serde_json::Value;

use crate::text::Decimal;

#[derive(Debug, Clone)]
pub(crate) enum Rule {
    /// Text that is not blank, or a list or map with an entry.
    NonEmpty,
    /// In code points, items or members.
    Length {
        min: Option<usize>,
        max: Option<usize>,
    },
    Minimum(Bound),
    Maximum(Bound),
    ExclusiveMinimum(Bound),
    ExclusiveMaximum(Bound),
    MultipleOf(Bound),
    Format(Format),
    Pattern(Pattern),
    /// A list with no two equal items.
    Unique,
    /// None of these values: zero for `NonZero`, the other tags for a fallback variant.
    Except(Vec<Value>),
}

/// A number in a rule, in each form in which it is compared.
#[derive(Debug, Clone)]
pub(crate) struct Bound {
    pub(crate) exact: Decimal,
    pub(crate) integer: Option<i128>,
    pub(crate) double: f64,
    pub(crate) single: f32,
}

impl Bound {
    /// Takes the text of any finite Rust or JSON number.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let exact = Decimal::parse(text)?;
        let (double, single) = (text.parse().ok()?, text.parse().ok()?);
        Some(Self { integer: exact.to_i128(), double, single, exact })
    }
}
