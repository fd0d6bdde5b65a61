//! The flags that say which models are asked, and what a run may spend.

mod model;
mod server;
mod values;

use std::path::{Path, PathBuf};

use clap::error::ContextKind;
use clap::{Args, Parser};
use contract_client::{Budget, Client, Recording};

use crate::output::Stop;
use model::ModelFlags;
use server::{Server, Travel};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct Models {
    /// provider/model; the providers are openai, azure, anthropic, gemini, bailian, deepseek, ollama,
    /// llamacpp, vllm and compatible, and openai-responses, azure-responses and compatible-responses
    #[arg(long, required = true)]
    model: Option<String>,
    #[command(flatten)]
    flags: Flags,
    /// Ask again in another way, or ask MODEL, and doubt each value that differs; MODEL is written
    /// as for --fallback
    #[arg(long, value_name = "MODEL", num_args = 0..=1, default_missing_value = "", help_heading = "Doubts")]
    second_opinion: Option<String>,
    /// Send the fields that are doubted or at fault to this stronger model; it is written as for
    /// --fallback
    #[arg(long, value_name = "MODEL", help_heading = "Doubts")]
    escalate: Option<String>,
    /// A model to ask after an outage, or when the corrections run out; may be repeated. Flags of its
    /// own follow its name in the same argument, as in 'vllm/qwen3 --base-url URL'
    #[arg(long, value_name = "MODEL", help_heading = "Run")]
    fallback: Vec<String>,
    /// Start no call that this many tokens, of input and output together, are unlikely to cover
    #[arg(long, value_name = "TOKENS", help_heading = "Run")]
    budget_tokens: Option<u64>,
    /// Start no call that this much money is unlikely to cover; each model needs --prices
    #[arg(long, value_name = "AMOUNT", value_parser = values::amount, help_heading = "Run")]
    budget_cost: Option<f64>,
    /// Write each call and its reply to this file
    #[arg(long, value_name = "FILE", conflicts_with = "replay", help_heading = "Run")]
    record: Option<PathBuf>,
    /// Answer from a file that --record wrote, with no key and no network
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
        if let Some(words) = self.second_opinion.as_ref().filter(|words| !words.is_empty()) {
            client = client.second_opinion(self.other("--second-opinion", words)?);
        }
        if let Some(words) = &self.escalate {
            client = client.escalate(self.other("--escalate", words)?);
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

    /// In `--second-opinion texts.jsonl`, the flag has taken the name of the input. This gives it back.
    pub(crate) fn release_input(&mut self) -> Option<PathBuf> {
        let words = self.second_opinion.as_mut()?;
        let is_model = words.split_whitespace().next().is_none_or(|name| Client::new(name).is_ok());
        let is_file = words == "-" || Path::new(words).exists();
        (is_file && !is_model).then(|| std::mem::take(words).into())
    }

    pub(crate) fn wants_second_opinion(&self) -> bool {
        self.second_opinion.is_some()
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

    pub(crate) fn consults(&self) -> bool {
        self.second_opinion.is_some() || self.escalate.is_some()
    }

    /// Whether a run can go on after an outage.
    pub(crate) fn has_others(&self) -> bool {
        !self.fallback.is_empty() || self.consults()
    }

    /// Whether a flag shows that the user cares who answered, and at what cost.
    pub(crate) fn wants_account(&self) -> bool {
        self.has_others() || self.budget_tokens.is_some() || self.flags.own.has_prices()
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
