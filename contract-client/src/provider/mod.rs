//! What differs between providers.

pub(crate) mod bailian;
pub(crate) mod family;

use std::str::FromStr;

use contract_core::Dialect;

use crate::error::Error;

/// How the client tells a provider the format of the answer.
///
/// In every mode, the prompt describes the format and the guard enforces it. A conversation's tools
/// are sent through the provider's tool API, unless the mode is `Prompt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The provider gets the schema, and constrains the reply to it.
    Schema,
    /// The provider constrains the reply to be a JSON object.
    Json,
    /// Only the prompt describes the format. This works with every model and contract.
    Prompt,
}

/// Parses `schema`, `json` or `prompt`.
impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "schema" => Ok(Self::Schema),
            "json" => Ok(Self::Json),
            "prompt" => Ok(Self::Prompt),
            _ => Err(Error::setup("the mode is one of schema, json and prompt")),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    Bailian,
    DeepSeek,
    Ollama,
    LlamaCpp,
    Vllm,
    Compatible,
}

const NAMES: [(&str, Provider); 10] = [
    ("openai", Provider::OpenAi),
    ("azure", Provider::Azure),
    ("anthropic", Provider::Anthropic),
    ("gemini", Provider::Gemini),
    ("bailian", Provider::Bailian),
    ("deepseek", Provider::DeepSeek),
    ("ollama", Provider::Ollama),
    ("llamacpp", Provider::LlamaCpp),
    ("vllm", Provider::Vllm),
    ("compatible", Provider::Compatible),
];

/// After the name of a provider, it chooses OpenAI's Responses API.
const RESPONSES: &str = "-responses";

/// `provider/model`, taken apart.
#[derive(Clone)]
pub(crate) struct ModelName {
    pub(crate) provider: Provider,
    pub(crate) asks_for_responses: bool,
    /// It may hold slashes of its own.
    pub(crate) model: String,
}

impl FromStr for ModelName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = name.trim().split_once('/').and_then(|(prefix, model)| {
            let prefix = prefix.to_ascii_lowercase();
            let plain = prefix.strip_suffix(RESPONSES);
            let (_, provider) = NAMES.iter().find(|(name, _)| *name == plain.unwrap_or(&prefix))?;
            let is_known = !model.is_empty() && (plain.is_none() || provider.has_responses_api());
            let (provider, asks_for_responses) = (*provider, plain.is_some());
            is_known.then(|| Self { provider, asks_for_responses, model: model.to_owned() })
        });
        known.ok_or_else(|| {
            let with_responses = NAMES.iter().filter(|(_, provider)| provider.has_responses_api());
            let mut prefixes = Vec::from(NAMES.map(|(name, _)| name.to_owned()));
            prefixes.extend(with_responses.map(|(name, _)| format!("{name}{RESPONSES}")));
            Error::setup(format!(
                "name the model as provider/model, where the provider is one of {}",
                prefixes.join(", ")
            ))
        })
    }
}

impl std::fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let api = if self.asks_for_responses { RESPONSES } else { "" };
        write!(formatter, "{}{api}/{}", self.provider.name(), self.model)
    }
}

impl Provider {
    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, provider)| *provider == self).map_or("", |(name, _)| name)
    }

    pub(crate) fn has_responses_api(self) -> bool {
        matches!(self, Self::OpenAi | Self::Azure | Self::Compatible)
    }

    /// Its host, where that is the same for every account.
    pub(crate) fn origin(self) -> Option<&'static str> {
        Some(match self {
            Self::OpenAi => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::DeepSeek => "https://api.deepseek.com",
            Self::Ollama => "http://localhost:11434",
            Self::LlamaCpp => "http://localhost:9931",
            Self::Vllm => "http://localhost:8000",
            Self::Azure | Self::Bailian | Self::Compatible => return None,
        })
    }

    /// What a bare host gets.
    pub(crate) fn usual_path(self) -> &'static str {
        match self {
            Self::Azure => "/openai/v1",
            Self::Gemini => "/v1beta",
            Self::Bailian => "/compatible-mode/v1",
            Self::DeepSeek => "/",
            Self::Ollama => "/api",
            Self::OpenAi | Self::Anthropic | Self::LlamaCpp | Self::Vllm | Self::Compatible => {
                "/v1"
            }
        }
    }

    /// In the order in which the provider's own SDK reads them. Local servers have none.
    pub(crate) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Azure => &["AZURE_OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
            Self::Bailian => &["DASHSCOPE_API_KEY"],
            Self::DeepSeek => &["DEEPSEEK_API_KEY"],
            Self::Ollama | Self::LlamaCpp | Self::Vllm | Self::Compatible => &[],
        }
    }

    /// The header that takes the key, and what stands before the key in it.
    pub(crate) fn key_header(self) -> (&'static str, &'static str) {
        match self {
            Self::Azure => ("api-key", ""),
            Self::Anthropic => ("x-api-key", ""),
            Self::Gemini => ("x-goog-api-key", ""),
            _ => ("authorization", "Bearer "),
        }
    }

    pub(crate) fn default_mode(self) -> Mode {
        match self {
            // Only some of Bailian's models take a schema.
            Self::Bailian | Self::DeepSeek => Mode::Json,
            Self::Compatible => Mode::Prompt,
            _ => Mode::Schema,
        }
    }

    /// That of its tools, unless they go into the prompt. In the JSON mode, no tool is strict where
    /// that is a choice.
    pub(crate) fn tool_dialect(self, mode: Mode) -> Option<Dialect> {
        Some(match (mode, self) {
            (Mode::Prompt, _) => return None,
            (_, Self::Gemini) => Dialect::Gemini,
            (_, Self::Bailian) => Dialect::Bailian,
            (_, Self::Ollama) => Dialect::Ollama,
            (_, Self::LlamaCpp) => Dialect::LlamaCpp,
            (Mode::Json, _) => Dialect::JsonMode,
            (Mode::Schema, Self::OpenAi | Self::Azure | Self::Compatible) => Dialect::OpenAi,
            (Mode::Schema, Self::Anthropic) => Dialect::Anthropic,
            (Mode::Schema, Self::DeepSeek) => Dialect::DeepSeek,
            (Mode::Schema, Self::Vllm) => Dialect::Vllm,
        })
    }

    pub(crate) fn dialect(self, mode: Mode) -> Result<Option<Dialect>, Error> {
        Ok(Some(match (mode, self) {
            (Mode::Prompt, _) => return Ok(None),
            (Mode::Json, Self::Anthropic) => {
                return Err(Error::setup(
                    "anthropic has no JSON mode; use the schema or the prompt mode",
                ));
            }
            (Mode::Schema, Self::DeepSeek) => {
                return Err(Error::setup(
                    "deepseek takes no schema; use the JSON or the prompt mode",
                ));
            }
            (Mode::Json, _) => Dialect::JsonMode,
            (Mode::Schema, Self::OpenAi | Self::Azure | Self::Compatible) => Dialect::OpenAi,
            (Mode::Schema, Self::Anthropic) => Dialect::Anthropic,
            (Mode::Schema, Self::Gemini) => Dialect::Gemini,
            (Mode::Schema, Self::Bailian) => Dialect::Bailian,
            // Both of Ollama's APIs hand the schema to llama.cpp.
            (Mode::Schema, Self::Ollama | Self::LlamaCpp) => Dialect::LlamaCpp,
            (Mode::Schema, Self::Vllm) => Dialect::Vllm,
        }))
    }
}
