//! What a model's tokens cost.

use contract_core::Usage;

use crate::error::Error;

/// The prices of one model for a million tokens, in any one currency.
///
/// The library has no built-in prices, since prices change.
///
/// ```
/// use contract_client::Prices;
/// use contract_core::Usage;
///
/// let prices = Prices::per_million(3.0, 15.0).cached(0.3);
/// assert_eq!(prices.cost(Usage::new(2000, 100).with_cache(1000, 0)), 0.0048);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prices {
    input: f64,
    output: f64,
    cached: f64,
    cache_write: f64,
}

impl Prices {
    /// Creates prices from the cost of a million input tokens and of a million output tokens.
    ///
    /// Reasoning is billed as output. Cached tokens cost as much as other input, unless you set
    /// [`cached`](Self::cached) or [`cache_write`](Self::cache_write).
    pub fn per_million(input: f64, output: f64) -> Self {
        Self { input, output, cached: input, cache_write: input }
    }

    /// Sets the price of input that is read from the provider's cache.
    #[must_use]
    pub fn cached(self, price: f64) -> Self {
        Self { cached: price, ..self }
    }

    /// Sets the full price of input that is written to the provider's cache.
    #[must_use]
    pub fn cache_write(self, price: f64) -> Self {
        Self { cache_write: price, ..self }
    }

    /// What `usage` costs at these prices.
    #[expect(clippy::cast_precision_loss, reason = "no bill has 2^53 tokens")]
    pub fn cost(&self, usage: Usage) -> f64 {
        let (cached, written) = (usage.cached_tokens(), usage.cache_write_tokens());
        let items = [
            (usage.input_tokens().saturating_sub(cached).saturating_sub(written), self.input),
            (cached, self.cached),
            (written, self.cache_write),
            (usage.output_tokens(), self.output),
        ];
        items.iter().map(|(tokens, price)| *tokens as f64 * price).sum::<f64>() / 1e6
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let prices = [self.input, self.output, self.cached, self.cache_write];
        if prices.iter().all(|price| price.is_finite() && *price >= 0.0) {
            return Ok(());
        }
        Err(Error::setup("each price must be a number, zero or more"))
    }
}
