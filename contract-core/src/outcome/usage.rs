//! What calls used, in tokens and in money.

use std::fmt;
use std::iter::Sum;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The tokens that a provider counted, and their cost if prices are known.
///
/// A count that the provider did not report is zero.
///
/// Two usages are equal when their input and output tokens are equal, since the other numbers only
/// describe those tokens. A binary serde format also stores only these two counts.
///
/// ```
/// use contract_core::Usage;
///
/// let call = Usage::new(1200, 300).with_cache(1000, 0).with_reasoning_tokens(250).with_cost(0.1);
/// let all: Usage = [call; 3].into_iter().sum();
/// assert_eq!((all.input_tokens(), all.cached_tokens(), all.cost()), (3600, 3000, Some(0.3)));
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    cached_tokens: u64,
    cache_write_tokens: u64,
    reasoning_tokens: u64,
    cost: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Usage", rename = "Usage")]
struct Detailed {
    input_tokens: u64,
    output_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    cached_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    cache_write_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    reasoning_tokens: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
}

/// A binary format may have no names for its fields, so it cannot gain any and still read what was stored.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Usage")]
struct Totals {
    input_tokens: u64,
    output_tokens: u64,
}

impl Serialize for Usage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Detailed::serialize(self, serializer);
        }
        let Self { input_tokens, output_tokens, .. } = *self;
        Totals { input_tokens, output_tokens }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Usage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Detailed::deserialize(deserializer);
        }
        Totals::deserialize(deserializer).map(|it| Self::new(it.input_tokens, it.output_tokens))
    }
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(tokens: &u64) -> bool {
    *tokens == 0
}

impl Usage {
    /// Creates a usage from the counts of input and output tokens.
    ///
    /// The input includes cached tokens, and the output includes reasoning.
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }

    /// Sets how many of the input tokens were read from the provider's cache, and how many were
    /// written to the cache.
    #[must_use]
    pub fn with_cache(self, read: u64, written: u64) -> Self {
        Self { cached_tokens: read, cache_write_tokens: written, ..self }
    }

    /// Sets how many of the output tokens were spent on reasoning.
    #[must_use]
    pub fn with_reasoning_tokens(self, tokens: u64) -> Self {
        Self { reasoning_tokens: tokens, ..self }
    }

    /// Sets what the tokens cost, in any currency.
    ///
    /// The cost is rounded to twelve decimal places.
    #[must_use]
    pub fn with_cost(self, cost: f64) -> Self {
        Self { cost: Some((cost * 1e12).round() / 1e12), ..self }
    }

    /// The tokens of the prompt.
    pub fn input_tokens(self) -> u64 {
        self.input_tokens
    }

    /// The tokens of the reply.
    pub fn output_tokens(self) -> u64 {
        self.output_tokens
    }

    /// The input tokens that were read from the provider's cache.
    pub fn cached_tokens(self) -> u64 {
        self.cached_tokens
    }

    /// The input tokens that were written to the provider's cache.
    pub fn cache_write_tokens(self) -> u64 {
        self.cache_write_tokens
    }

    /// The output tokens that were spent on reasoning.
    pub fn reasoning_tokens(self) -> u64 {
        self.reasoning_tokens
    }

    /// What the tokens cost.
    ///
    /// A sum of usages has a cost only if all of its tokens have a price.
    pub fn cost(self) -> Option<f64> {
        self.cost
    }

    fn plus(self, other: Self) -> Self {
        let add = |count: fn(Self) -> u64| count(self).saturating_add(count(other));
        let sum = Self::new(add(Self::input_tokens), add(Self::output_tokens))
            .with_cache(add(Self::cached_tokens), add(Self::cache_write_tokens))
            .with_reasoning_tokens(add(Self::reasoning_tokens));
        match (self.cost, other.cost) {
            (Some(own), Some(others)) => sum.with_cost(own + others),
            (Some(cost), None) if other == Self::default() => sum.with_cost(cost),
            (None, Some(cost)) if self == Self::default() => sum.with_cost(cost),
            _ => sum,
        }
    }
}

/// Writes a line such as
/// `1200 input and 300 output tokens (1000 cached, 250 of reasoning), cost 0.1`.
impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} input and {} output tokens", self.input_tokens, self.output_tokens)?;
        let parts = [
            (self.cached_tokens, "cached"),
            (self.cache_write_tokens, "written to the cache"),
            (self.reasoning_tokens, "of reasoning"),
        ];
        let reported = parts.iter().filter(|(tokens, _)| *tokens > 0);
        let parts: Vec<_> = reported.map(|(tokens, what)| format!("{tokens} {what}")).collect();
        if !parts.is_empty() {
            write!(formatter, " ({})", parts.join(", "))?;
        }
        self.cost.map_or(Ok(()), |cost| write!(formatter, ", cost {cost}"))
    }
}

impl PartialEq for Usage {
    fn eq(&self, other: &Self) -> bool {
        (self.input_tokens, self.output_tokens) == (other.input_tokens, other.output_tokens)
    }
}

impl Eq for Usage {}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Self::plus)
    }
}
