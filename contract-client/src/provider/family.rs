//! What a model's name says about it. A wrong guess costs one refused request, after which the
//! client leaves out what the server named.

use super::{ModelName, Provider};

impl ModelName {
    /// Without a gateway's prefix, as in `openai/gpt-5.4`, or that of a fine-tuned model.
    fn bare(&self) -> String {
        let last = self.model.rsplit('/').next().unwrap_or_default();
        last.trim_start_matches("ft:").to_ascii_lowercase()
    }

    pub(crate) fn has_any(&self, words: &[&str]) -> bool {
        let name = self.bare();
        words.iter().any(|word| name.contains(word))
    }

    /// `(5, 4)` for `gpt-5.4-mini` with the prefix `gpt-`.
    fn version(&self, prefix: &str) -> Option<(u32, u32)> {
        let name = self.bare();
        let rest = name.strip_prefix(prefix)?;
        let number = rest.split(|next: char| !next.is_ascii_digit() && next != '.').next()?;
        let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
        // Azure writes GPT-3.5 without its point.
        let (major, minor) = if major == "35" { ("3", "5") } else { (major, minor) };
        Some((major.parse().ok()?, minor.parse().ok()?))
    }

    /// Whether it is one of OpenAI's reasoning models, wherever it is served.
    pub(crate) fn reasons_as_openai(&self) -> bool {
        self.version("o").is_some() || self.version("gpt-").is_some_and(|version| version >= (5, 0))
    }

    pub(crate) fn needs_responses_api(&self) -> bool {
        let is_openai = matches!(self.provider, Provider::OpenAi | Provider::Azure);
        let name = self.bare();
        // A fine-tuned model's own suffix follows a colon.
        let mut words = name.split(':').next().unwrap_or_default().split('-');
        is_openai
            && (self.reasons_as_openai() || name.starts_with("codex"))
            && words.any(|word| matches!(word, "pro" | "codex" | "research"))
    }

    fn is_at_openai_since(&self, least: (u32, u32)) -> bool {
        matches!(self.provider, Provider::OpenAi | Provider::Azure)
            && self.version("gpt-").is_some_and(|version| version >= least)
    }

    /// From GPT-5.4 on, the chat API takes no tools while the model reasons.
    pub(crate) fn cannot_reason_with_chat_tools(&self) -> bool {
        self.is_at_openai_since((5, 4))
    }

    pub(crate) fn reasons_unasked_at_openai(&self) -> bool {
        self.is_at_openai_since((5, 6))
    }

    /// Such a model refuses the effort `none`.
    pub(crate) fn always_reasons_at_openai(&self) -> bool {
        self.is_at_openai_since((6, 2))
            || (self.is_at_openai_since((6, 0)) && self.has_any(&["astra"]))
            || (self.is_at_openai_since((6, 1)) && self.has_any(&["-sol"]))
    }

    /// `(5, 5)` for `claude-opus-5-5`, and `(3, 7)` for `claude-3-7-sonnet-20250219`.
    fn claude_version(&self) -> Option<(u32, u32)> {
        let name = self.bare();
        let words = name.split_once("claude")?.1.split(['-', '.']);
        let mut numbers = words.filter(|word| word.len() <= 2).filter_map(|word| word.parse().ok());
        Some((numbers.next()?, numbers.next().unwrap_or(0)))
    }

    pub(crate) fn refuses_forced_tool(&self) -> bool {
        self.claude_version().is_some_and(|version| version >= (5, 1)) && !self.has_any(&["haiku"])
    }

    /// Whether its thinking may be signed together with all that came before it.
    pub(crate) fn binds_thinking(&self) -> bool {
        self.claude_version().is_none_or(|version| version >= (5, 0))
    }

    pub(crate) fn wants_max_completion_tokens(&self) -> bool {
        match self.provider {
            Provider::OpenAi | Provider::Azure => true,
            Provider::Compatible => self.reasons_as_openai(),
            _ => false,
        }
    }

    /// Hosted models are listed by those known to take it, since newer ones refuse it.
    pub(crate) fn takes_temperature(&self) -> bool {
        let takes_it_at_openai = || {
            self.version("gpt-")
                .is_some_and(|version| version < (5, 0) || ((5, 1)..=(5, 4)).contains(&version))
                && !self.has_any(&["-pro", "-codex", "-chat", "-search"])
        };
        // Google advises against it from Gemini 3 on, where it can make the model loop.
        let is_new_gemini = self.version("gemini-").is_some_and(|version| version >= (3, 0));
        match self.provider {
            Provider::OpenAi | Provider::Azure => takes_it_at_openai(),
            Provider::Compatible if self.reasons_as_openai() => takes_it_at_openai(),
            Provider::Anthropic => false,
            Provider::Gemini => {
                !is_new_gemini && (self.version("gemini-").is_some() || self.has_any(&["gemma"]))
            }
            _ => !is_new_gemini && !self.is_claude(),
        }
    }

    /// Such a model refuses to have its thinking turned off.
    pub(crate) fn only_thinks(&self) -> bool {
        self.has_any(&["thinking", "qwq", "qvq", "-r1"])
            || self.version("glm-").is_some_and(|version| version >= (5, 3))
    }

    /// From GPT-5.6 on, OpenAI reads a prefix from its cache only where a breakpoint ends it.
    pub(crate) fn has_cache_breakpoints(&self) -> bool {
        self.version("gpt-").is_some_and(|version| version >= (5, 6))
    }

    pub(crate) fn is_claude(&self) -> bool {
        self.has_any(&["claude"])
    }
}
