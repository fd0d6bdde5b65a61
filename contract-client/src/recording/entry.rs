//! The lines of a recording, a stored format: a header, and then one line for each call.

use std::fmt::Write;
use std::ops::Not;

use contract_core::{Date, Finish, Message, Request, Token, ToolCall, ToolChoice, Usage};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::error::{Error, ErrorKind};
use crate::provider::Mode;
use crate::secrets::{MASK, Secrets};
use crate::settings::Settings;
use crate::wire::Answer;

pub(super) const FORMAT: u32 = 1;
pub(super) const KIND: &str = "contract recording";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) kind: String,
    pub(super) format: u32,
    /// A later format need not have it.
    pub(super) today: Option<Date>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(super) request: Asked,
    /// Whether the contract has a `sensitive` value, so that no error may quote the request.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) sensitive: bool,
    /// Whether `***` in the request stands for a key.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) masked: bool,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
}

/// All that must be the same for a recorded reply to count. It has no address and no header.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Asked {
    pub(super) model: String,
    pub(super) mode: String,
    pub(super) max_output_tokens: u32,
    /// Whether the caller asked for them. The default is left out, since it may change.
    pub(super) log_probabilities: bool,
    pub(super) messages: Vec<Said>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Said {
    pub(super) role: String,
    pub(super) content: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCall {
    id: String,
    name: String,
    arguments: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Reply {
        text: String,
        finish: Finish,
        usage: Usage,
        /// The start, the end and the log-probability of each.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tokens: Vec<(usize, usize, f64)>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        refusal: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        calls: Vec<StoredCall>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reasoning: Option<String>,
    },
    /// Its message is not kept, since it names the server.
    Error { kind: ErrorKind, status: Option<u16> },
}

impl Header {
    pub(super) fn new(today: Date) -> Self {
        Self { kind: KIND.to_owned(), format: FORMAT, today: Some(today) }
    }
}

impl Entry {
    pub(crate) fn new(
        settings: &Settings,
        request: &Request,
        outcome: &Result<Answer, Error>,
        secrets: &Secrets,
    ) -> Self {
        let mut asked = Asked::new(settings, request);
        Self {
            sensitive: request.shape().has_sensitive_values(),
            masked: asked.mask(secrets),
            request: asked,
            outcome: Outcome::new(outcome, secrets),
        }
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}

impl Asked {
    pub(super) fn new(settings: &Settings, request: &Request) -> Self {
        // As text, calls and tools are masked and compared like the rest. A picture is its digest.
        let turn = |message: &Message| {
            let calls =
                message.calls().iter().map(|it| format!("\n{}({})", it.name(), it.arguments()));
            let pictures = (message.pictures().iter())
                .map(|it| format!("\n[{} {}]", it.media_type(), hex(&Sha256::digest(it.bytes()))));
            let content = message.content().to_owned() + &calls.chain(pictures).collect::<String>();
            Said { role: message.role().to_string(), content }
        };
        let tools = (!request.tools().is_empty()).then(|| {
            let choice = match request.tool_choice() {
                ToolChoice::Required => "required".to_owned(),
                ToolChoice::Named(tool) => format!("the tool {tool}"),
                ToolChoice::None => "none".to_owned(),
                _ => "auto".to_owned(),
            };
            let are_parallel = request.allows_parallel_calls();
            let content =
                format!("{}\nchoice: {choice}, parallel: {are_parallel}", json!(request.tools()));
            Said { role: "tools".to_owned(), content }
        });
        let turns = request.messages().iter().map(turn).chain(tools);
        let mode = match settings.mode {
            Mode::Schema => "schema",
            Mode::Json => "json",
            Mode::Prompt => "prompt",
        };
        Self {
            model: settings.name.to_string(),
            mode: mode.to_owned(),
            max_output_tokens: request.max_output_tokens(),
            log_probabilities: settings.log_probabilities == Some(true),
            messages: turns.collect(),
        }
    }

    /// Puts `***` in place of each key, and says whether there was one.
    pub(super) fn mask(&mut self, secrets: &Secrets) -> bool {
        let mut has_changed = false;
        for turn in &mut self.messages {
            let masked = secrets.without_keys(&turn.content);
            has_changed |= masked != turn.content;
            turn.content = masked;
        }
        has_changed
    }

    /// All but the text of the messages, each with its name for a person.
    pub(super) fn settings(&self) -> [(&'static str, String); 5] {
        let Self { model, mode, max_output_tokens, log_probabilities, messages } = self;
        [
            ("the model", format!("{model:?}")),
            ("the mode", format!("{mode:?}")),
            ("the limit on output tokens", max_output_tokens.to_string()),
            ("the setting for log-probabilities", log_probabilities.to_string()),
            ("the number of messages", messages.len().to_string()),
        ]
    }

    /// Whether `request` is this one before it was masked. A replay does not know the key.
    pub(super) fn is_masked_form_of(&self, request: &Self) -> bool {
        self.settings() == request.settings()
            && self
                .messages
                .iter()
                .zip(&request.messages)
                .all(|(old, new)| fills_masks(&old.content, &new.content))
    }

    /// The message with the source, which tells one text of a batch from another.
    pub(super) fn source(&self) -> &str {
        self.messages.get(1).or(self.messages.first()).map_or("", |turn| &turn.content)
    }
}

/// Whether `text` is `masked` with one word in place of each mask.
fn fills_masks(masked: &str, text: &str) -> bool {
    let is_word = |word: &str| !word.contains(char::is_whitespace);
    let pieces: Vec<_> = masked.split(MASK).collect();
    let [first, middle @ .., last] = &pieces[..] else { return masked == text };
    let Some(mut rest) = text.strip_prefix(first) else { return false };
    for piece in middle {
        match rest.split_once(piece) {
            Some((word, after)) if is_word(word) => rest = after,
            _ => return false,
        }
    }
    rest.strip_suffix(last).is_some_and(is_word)
}

impl Outcome {
    pub(super) fn new(outcome: &Result<Answer, Error>, secrets: &Secrets) -> Self {
        let answer = match outcome {
            Ok(answer) => answer,
            Err(error) => return Self::Error { kind: error.kind(), status: error.status() },
        };
        let Answer { usage, finish, .. } = *answer;
        let text = secrets.without_keys(&answer.text);
        let tokens = answer.tokens.iter().filter(|_| text == answer.text);
        Self::Reply {
            tokens: tokens
                .map(|it| (it.span().start, it.span().end, it.log_probability()))
                .collect(),
            text,
            finish,
            // Without its cost, which a replay takes from its own prices.
            usage: Usage::new(usage.input_tokens(), usage.output_tokens())
                .with_cache(usage.cached_tokens(), usage.cache_write_tokens())
                .with_reasoning_tokens(usage.reasoning_tokens()),
            refusal: answer.refusal.clone(),
            calls: (answer.calls.iter())
                .map(|it| StoredCall {
                    id: it.id().to_owned(),
                    name: it.name().to_owned(),
                    arguments: secrets.without_keys(it.arguments()),
                })
                .collect(),
            reasoning: answer.echo.as_ref().map(|echo| secrets.without_keys(echo)),
        }
    }

    pub(super) fn replay(&self) -> Result<Answer, Error> {
        match self {
            Self::Reply { text, finish, usage, tokens, refusal, calls, reasoning } => Ok(Answer {
                text: text.clone(),
                finish: *finish,
                usage: *usage,
                tokens: tokens
                    .iter()
                    .map(|(start, end, it)| Token::new(*start..*end, *it))
                    .collect(),
                refusal: refusal.clone(),
                calls: calls
                    .iter()
                    .map(|StoredCall { id, name, arguments }| ToolCall::new(id, name, arguments))
                    .collect(),
                echo: reasoning.clone(),
            }),
            Self::Error { kind, status } => {
                let mut error =
                    Error::new(*kind, format!("this call failed when it was recorded ({kind:?})"));
                error.status = *status;
                Err(error)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use contract_core::ToolCall;

    use super::Entry;

    #[test]
    fn format_1_keeps_tool_calls_and_reasoning() {
        let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/recording-1.jsonl");
        let lines = std::fs::read_to_string(fixture).unwrap();
        let entry: Entry = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        let answer = entry.outcome.replay().unwrap();
        assert_eq!(answer.calls, [ToolCall::new("call1", "look_up", r#"{"order":"A-17"}"#)]);
        assert_eq!(answer.echo.as_deref(), Some("signed"));
    }
}
