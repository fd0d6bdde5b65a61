//! What the client adds to a request of its own accord, and can do without. No list of models
//! stays true for long, so when a server names one of these, the request goes again without it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nicety {
    Temperature,
    ThinkingOff,
    LogProbabilities,
    CacheMarks,
    StreamUsage,
    /// Without it, the limit goes by the other of `max_tokens` and `max_completion_tokens`.
    UsualLimitName,
    ToolChoice,
    ParallelCalls,
    StrictTools,
    /// The signed thinking of a conversation's earlier replies.
    EarlierThinking,
}

impl Nicety {
    /// Whether a refusal says something about the model, and not only about one request.
    pub(crate) fn is_lesson(self) -> bool {
        !matches!(self, Self::StrictTools | Self::EarlierThinking)
    }

    /// Those that a server's words, in lower case, may object to.
    pub(crate) fn named_in(words: &str) -> impl Iterator<Item = Self> {
        let has = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
        let is_unknown =
            has(&["unsupported", "not supported", "unrecognized", "unknown", "not permitted"]);
        let signs = [
            (Self::Temperature, has(&["temperature"])),
            (
                Self::ToolChoice,
                has(&["tool_choice", "tool choice"]) && !has(&["enable-auto-tool-choice"]),
            ),
            (Self::ParallelCalls, has(&["parallel_tool", "parallel tool"])),
            (
                Self::StrictTools,
                has(&[
                    "strict",
                    "too complex",
                    "grammar is too large",
                    "invalid schema for function",
                ]),
            ),
            (Self::EarlierThinking, has(&["thinking"]) && has(&["signature", "block"])),
            (Self::ThinkingOff, has(&["thinking", "reasoning_effort"])),
            (Self::LogProbabilities, has(&["logprob", "log prob"])),
            (Self::CacheMarks, has(&["cache_control", "prompt_cache"])),
            (Self::StreamUsage, has(&["stream_options"])),
            (Self::UsualLimitName, is_unknown && has(&["max_tokens", "max_completion_tokens"])),
        ];
        signs.into_iter().filter_map(|(nicety, is_named)| is_named.then_some(nicety))
    }
}
