//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use contract_client::Mode;
use contract_core::{Dialect, Guard, Language, Shape, Value};

use crate::input;
use crate::output::Stop;

/// Holds a language model's replies to a JSON Schema
#[derive(Parser)]
#[command(
    name = "contract",
    version,
    after_help = "Exit status: 0 accepted, 1 rejected, 2 a wrong call or an unusable schema."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) verb: Verb,
}

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Print a reply's clean JSON, or every fault
    Check(Check),
    /// Print the system message, and with --source the user message
    Prompt {
        #[command(flatten)]
        contract: ContractFile,
        /// Follow a provider's form of the schema
        #[arg(long, value_parser = dialects())]
        dialect: Option<Dialect>,
        /// What to do with the source
        #[arg(long, requires = "source")]
        task: Option<String>,
        /// The text to extract from
        #[arg(long, value_name = "FILE")]
        source: Option<PathBuf>,
    },
    /// Print a valid example
    Example {
        #[command(flatten)]
        contract: ContractFile,
        /// Write null and [] wherever they are allowed
        #[arg(long)]
        sparse: bool,
    },
    /// Print the schema as it is enforced, or as a provider takes it
    Schema {
        #[command(flatten)]
        contract: ContractFile,
        /// The provider
        #[arg(long, value_parser = dialects())]
        dialect: Option<Dialect>,
    },
    /// Run one text, or a batch, through a model
    Extract(Extract),
    /// Sum up a journal: layer hit rates, the worst fields, tokens and advice
    Report {
        /// A journal of attempts, or - for standard input
        journal: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct ContractFile {
    /// The contract, as a JSON Schema
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    /// A value that must occur in the source, such as /total or '/lines/*/price'; may be repeated
    #[arg(long, alias = "ground", value_name = "POINTER", value_delimiter = ',')]
    pub(crate) grounded: Vec<String>,
    /// A value to mask in faults and to keep out of journals; may be repeated
    #[arg(long, value_name = "POINTER", value_delimiter = ',')]
    sensitive: Vec<String>,
    /// The language of prompts, faults and feedback
    #[arg(long, default_value = "en")]
    language: Tongue,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tongue {
    En,
    Zh,
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    pub(crate) contract: ContractFile,
    /// Allow no cleanup or repair
    #[arg(long, conflicts_with = "coerce")]
    pub(crate) strict: bool,
    /// Allow lossless conversions, such as "7" to 7
    #[arg(long)]
    pub(crate) coerce: bool,
    /// The text that grounded values must occur in
    #[arg(long, value_name = "FILE")]
    pub(crate) source: Option<PathBuf>,
    /// Why the model stopped, if you know
    #[arg(long, value_parser = ["stop", "length"])]
    pub(crate) finish: Option<String>,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// The model's reply, or - for standard input
    #[arg(default_value = "-")]
    pub(crate) reply: PathBuf,
}

#[derive(Args)]
pub(crate) struct Extract {
    #[command(flatten)]
    pub(crate) contract: ContractFile,
    /// provider/model; the providers are openai, anthropic, gemini, bailian, deepseek, ollama,
    /// llamacpp, vllm and compatible
    #[arg(long)]
    pub(crate) model: String,
    /// Where the API is, such as <http://localhost:8080/v1>; it gets no key but that of --key-variable
    #[arg(long, value_name = "URL")]
    pub(crate) base_url: Option<String>,
    /// The environment variable that holds the API key, in place of the provider's usual one
    #[arg(long, value_name = "NAME")]
    pub(crate) key_variable: Option<String>,
    /// How the provider is told the format: schema, json or prompt
    #[arg(long)]
    pub(crate) mode: Option<Mode>,
    /// What to do with each text
    #[arg(long)]
    pub(crate) task: Option<String>,
    /// Read JSON Lines of {"source", "id"?}, and print a verdict line for each; a .jsonl file implies it
    #[arg(long)]
    pub(crate) batch: bool,
    /// How many texts are in flight at once
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) concurrency: u16,
    /// How many times feedback may be sent
    #[arg(long, default_value_t = 2)]
    pub(crate) corrections: u32,
    /// The most output tokens that one reply may have
    #[arg(long, value_name = "TOKENS")]
    pub(crate) output_tokens: Option<u32>,
    /// How long to wait for a response
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<u64>,
    /// Append each attempt to this journal
    #[arg(long, value_name = "FILE")]
    pub(crate) journal: Option<PathBuf>,
    /// The text or batch, or - for standard input
    #[arg(default_value = "-")]
    pub(crate) input: PathBuf,
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let names = [
        "openai",
        "anthropic",
        "gemini",
        "bailian",
        "deepseek",
        "llamacpp",
        "ollama",
        "vllm",
        "json",
    ];
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(Value::String(name)))
}

impl ContractFile {
    pub(crate) fn language(&self) -> Language {
        match self.language {
            Tongue::En => Language::English,
            Tongue::Zh => Language::Chinese,
        }
    }

    pub(crate) fn guard(&self) -> Result<Guard<Value>, Stop> {
        let text = input::text(&self.schema)?;
        let schema: Value = serde_json::from_str(&text)
            .map_err(|error| input::about(&self.schema, format!("not JSON: {error}")))?;
        let shape =
            Shape::from_schema(&schema).map_err(|error| input::about(&self.schema, error))?;
        let mut guard = Guard::from_shape(shape).language(self.language());
        for pointer in &self.grounded {
            guard = guard.ground(pointer);
        }
        for pointer in &self.sensitive {
            guard = guard.sensitive(pointer);
        }
        match guard.shape().flaws() {
            [] => Ok(guard),
            flaws => Err(input::about(&self.schema, flaws.join("; "))),
        }
    }
}
