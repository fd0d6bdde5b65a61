//! The flags that hold for one model alone.

use clap::Args;
use clap::builder::BoolishValueParser;
use contract_client::{Client, Prices};
use contract_core::Value;

use crate::values;

#[derive(Args)]
pub(super) struct ModelFlags {
    /// What a million tokens cost, such as input=2.5,output=10,cached=0.25,cache-write=3.125
    #[arg(long, value_name = "PRICES", value_parser = values::prices)]
    prices: Option<Prices>,
    /// Spread requests evenly, at this many a minute
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    requests_per_minute: Option<u32>,
    /// Spread input and output tokens evenly, at this many a minute
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    tokens_per_minute: Option<u32>,
    /// The size of Ollama's context [default: as large as the text needs]
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1..))]
    context_tokens: Option<u32>,
    /// Mark the system message for the provider's cache [default: on where the provider needs the
    /// mark]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    prompt_caching: Option<bool>,
    /// Ask for the probability of each token, to doubt improbable values [default: on where the
    /// provider is known to support it]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    log_probabilities: Option<bool>,
    /// JSON members to merge into each request, such as '{"seed": 1}'; null removes a member
    #[arg(long, value_name = "JSON", value_parser = values::object)]
    extra_body: Option<Value>,
}

impl ModelFlags {
    pub(super) fn has_prices(&self) -> bool {
        self.prices.is_some()
    }

    pub(super) fn apply(&self, mut client: Client) -> Client {
        if let Some(prices) = self.prices {
            client = client.prices(prices);
        }
        if let Some(requests) = self.requests_per_minute {
            client = client.requests_per_minute(requests);
        }
        if let Some(tokens) = self.tokens_per_minute {
            client = client.tokens_per_minute(tokens);
        }
        if let Some(tokens) = self.context_tokens {
            client = client.context_tokens(tokens);
        }
        if let Some(is_on) = self.prompt_caching {
            client = client.prompt_caching(is_on);
        }
        if let Some(is_on) = self.log_probabilities {
            client = client.log_probabilities(is_on);
        }
        if let Some(members) = &self.extra_body {
            client = client.extra_body(members.clone());
        }
        client
    }
}
