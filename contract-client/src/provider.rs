//! What differs between providers.

use std::str::FromStr;

use contract_core::Dialect;

use crate::Error;

/// How a provider is told the format. In each mode the prompt describes it, and the guard enforces it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The provider gets the schema, and constrains the reply to it.
    Schema,
    /// The provider constrains the reply to be a JSON object.
    Json,
    /// By the prompt alone. It works with every model and contract.
    Prompt,
}

/// From `schema`, `json` or `prompt`.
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

/// The format of requests and responses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Chat,
    Anthropic,
    Gemini,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Bailian,
    DeepSeek,
    Ollama,
    LlamaCpp,
    Vllm,
    Compatible,
}

const NAMES: [(&str, Provider); 9] = [
    ("openai", Provider::OpenAi),
    ("anthropic", Provider::Anthropic),
    ("gemini", Provider::Gemini),
    ("bailian", Provider::Bailian),
    ("deepseek", Provider::DeepSeek),
    ("ollama", Provider::Ollama),
    ("llamacpp", Provider::LlamaCpp),
    ("vllm", Provider::Vllm),
    ("compatible", Provider::Compatible),
];

impl Provider {
    /// Splits `provider/model`. The model's own name may hold slashes.
    pub(crate) fn split(name: &str) -> Result<(Self, &str), Error> {
        let known = name.trim().split_once('/').filter(|(_, model)| !model.is_empty()).and_then(
            |(prefix, model)| {
                NAMES
                    .iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(prefix))
                    .map(|(_, provider)| (*provider, model))
            },
        );
        known.ok_or_else(|| {
            Error::setup(format!(
                "name the model as provider/model, where the provider is one of {}",
                NAMES.map(|(name, _)| name).join(", ")
            ))
        })
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, provider)| *provider == self).map_or("", |(name, _)| name)
    }

    pub(crate) fn protocol(self) -> Protocol {
        match self {
            Self::Anthropic => Protocol::Anthropic,
            Self::Gemini => Protocol::Gemini,
            _ => Protocol::Chat,
        }
    }

    pub(crate) fn base_url(self) -> Option<&'static str> {
        Some(match self {
            Self::OpenAi => "https://api.openai.com/v1",
            Self::Anthropic => "https://api.anthropic.com/v1",
            Self::Gemini => "https://generativelanguage.googleapis.com/v1beta",
            Self::Bailian => "https://dashscope.aliyuncs.com/compatible-mode/v1",
            Self::DeepSeek => "https://api.deepseek.com",
            Self::Ollama => "http://localhost:11434/v1",
            Self::LlamaCpp => "http://localhost:9931/v1",
            Self::Vllm => "http://localhost:8000/v1",
            Self::Compatible => return None,
        })
    }

    /// Local servers have none.
    pub(crate) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::Bailian => &["DASHSCOPE_API_KEY"],
            Self::DeepSeek => &["DEEPSEEK_API_KEY"],
            _ => &[],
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
            (Mode::Schema, Self::OpenAi | Self::Compatible) => Dialect::OpenAi,
            (Mode::Schema, Self::Anthropic) => Dialect::Anthropic,
            (Mode::Schema, Self::Gemini) => Dialect::Gemini,
            (Mode::Schema, Self::Bailian) => Dialect::Bailian,
            // Ollama is reached through `/v1`, since genai's native adapter drops the schema.
            (Mode::Schema, Self::Ollama | Self::LlamaCpp) => Dialect::LlamaCpp,
            (Mode::Schema, Self::Vllm) => Dialect::Vllm,
        }))
    }

    /// Hosted models are listed by those known to take it, since newer ones refuse it.
    pub(crate) fn takes_temperature(self, model: &str) -> bool {
        let is_one_of = |families: &[&str]| {
            families.iter().any(|family| {
                model
                    .trim_start_matches("ft:")
                    .strip_prefix(family)
                    .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
            })
        };
        let has_any = |words: &[&str]| words.iter().any(|word| model.contains(word));
        match self {
            Self::OpenAi => {
                is_one_of(&["gpt-3.5", "gpt-4", "gpt-5.1", "gpt-5.2", "gpt-5.3", "gpt-5.4"])
                    && !has_any(&["-pro", "-codex", "-chat", "-search"])
            }
            Self::Anthropic => false,
            Self::Gemini => {
                is_one_of(&[
                    "gemini-2",
                    "gemini-3-flash",
                    "gemini-3-pro",
                    "gemini-3.1",
                    "gemini-3.5",
                    "gemma",
                ]) && !has_any(&["3.5-flash-lite"])
            }
            _ => true,
        }
    }
}
