//! The flags that say which models are asked, and what a run may spend.

mod model;
mod server;

use std::path::{Path, PathBuf};

use clap::error::ContextKind;
use clap::{Args, Parser};
use contract_client::{Budget, Client, Recording};

use crate::output::Stop;
use crate::values;
use model::ModelFlags;
use server::{Server, Travel};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct Models {
    /// The model, as provider/model; the providers are openai, azure, anthropic, gemini, bailian,
    /// deepseek, ollama, llamacpp, vllm, compatible, openai-responses, azure-responses and
    /// compatible-responses
    #[arg(long, required = true)]
    model: Option<String>,
    #[command(flatten)]
    flags: Flags,
    /// A model to ask when the first is down or has used up its corrections; may be repeated. Put
    /// the model's own flags after its name, in the same argument: 'vllm/qwen3 --base-url URL'
    #[arg(long, value_name = "MODEL", help_heading = "Run")]
    fallback: Vec<String>,
    /// Stop before the run is likely to use more than this many input and output tokens
    #[arg(long, value_name = "TOKENS", help_heading = "Run")]
    budget_tokens: Option<u64>,
    /// Stop before the run is likely to cost more than this; each model needs --prices
    #[arg(long, value_name = "AMOUNT", value_parser = values::amount, help_heading = "Run")]
    budget_cost: Option<f64>,
    /// Write each call and its reply to this file
    #[arg(long, value_name = "FILE", conflicts_with = "replay", help_heading = "Run")]
    record: Option<PathBuf>,
    /// Take the replies from a file that --record wrote, with no API key and no network
    #[arg(long, value_name = "FILE", help_heading = "Run")]
    replay: Option<PathBuf>,
}

/// All that can be said of one model.
#[derive(Args)]
struct Flags {
    #[command(flatten)]
    own: ModelFlags,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    travel: Travel,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Other {
    model: String,
    #[command(flatten)]
    flags: Flags,
}

impl Models {
    pub(crate) fn client(&self) -> Result<Client, Stop> {
        let mut client = self.one(self.name(), &self.flags, None)?;
        for words in &self.fallback {
            client = client.fallback(self.other("--fallback", words)?);
        }
        if let Some(tokens) = self.budget_tokens {
            client = client.budget(Budget::tokens(tokens));
        }
        if let Some(amount) = self.budget_cost {
            client = client.budget(Budget::cost(amount));
        }
        if let Some(path) = &self.record {
            client = client.recording(Recording::record(path)?);
        }
        if let Some(path) = &self.replay {
            client = client.recording(Recording::replay(path)?);
        }
        Ok(client)
    }

    fn name(&self) -> &str {
        self.model.as_deref().unwrap_or_default()
    }

    pub(crate) fn recording(&self) -> Option<&Path> {
        self.record.as_deref().or(self.replay.as_deref())
    }

    pub(crate) fn other(&self, flag: &str, words: &str) -> Result<Client, Stop> {
        let client = parse_other(words)
            .and_then(|Other { model, flags }| self.one(&model, &flags, Some(&self.flags)));
        client.map_err(|Stop(trouble)| Stop(format!("in {flag}: {trouble}")))
    }

    /// Another model travels as the `first` model does. With the same provider and no address of its
    /// own it is on the same server too, so that a private text does not go to a public one.
    fn one(&self, model: &str, flags: &Flags, first: Option<&Flags>) -> Result<Client, Stop> {
        let provider = |model: &str| {
            let prefix = model.trim().split(['/', '-']).next();
            prefix.map(str::to_ascii_lowercase)
        };
        let reads_secrets = self.replay.is_none();
        let mut client = Client::new(model)?;
        if let Some(first) = first {
            client = first.travel.apply(client)?;
            if provider(model) == provider(self.name()) && !flags.server.has_address() {
                if first.server.names_deployment() {
                    let advice =
                        "give this model a --base-url of its own, or use the bare endpoint";
                    return Err(Stop(format!("--base-url names one deployment; {advice}")));
                }
                client = first.server.apply(client, reads_secrets)?;
            }
        }
        client = flags.travel.apply(client)?;
        client = flags.server.apply(client, reads_secrets)?;
        Ok(flags.own.apply(client))
    }

    pub(crate) fn has_fallback(&self) -> bool {
        !self.fallback.is_empty()
    }

    /// Whether a flag shows that the user cares who answered, and at what cost.
    pub(crate) fn wants_account(&self) -> bool {
        self.has_fallback() || self.budget_tokens.is_some() || self.flags.own.has_prices()
    }
}

fn parse_other(text: &str) -> Result<Other, Stop> {
    let words = shlex::split(text).ok_or_else(|| Stop("a quote is not closed".to_owned()))?;
    Other::try_parse_from(words).map_err(|error| {
        // A stray word may be the second half of a header, which is a secret.
        let stray = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        if stray.is_some_and(|word| !word.starts_with('-')) {
            return Stop("a word belongs to no flag; put a value with spaces in quotes".to_owned());
        }
        let message = error.to_string();
        let first_paragraph = message.split("\n\n").next().unwrap_or_default();
        Stop(first_paragraph.trim_start_matches("error: ").to_owned())
    })
}
