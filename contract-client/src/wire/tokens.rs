//! Places the tokens that a provider lists in the text of its reply.

use contract_core::Token;
use serde_json::Value;

use super::items;

/// A token as it was listed.
pub(super) struct Listed {
    bytes: Vec<u8>,
    log_probability: f64,
}

/// Stands for any one byte that is not ASCII.
const ANY_BYTE: char = '\u{1a}';

impl Listed {
    /// Reads `{"token", "bytes"?}`, with the log-probability under the name `score`.
    pub(super) fn new(entry: &Value, score: &str) -> Self {
        let bytes = items(&entry["bytes"]).filter_map(|byte| byte.as_u64()?.try_into().ok());
        let mut bytes: Vec<u8> = bytes.collect();
        if bytes.is_empty() {
            bytes = entry["token"].as_str().unwrap_or_default().into();
        }
        // Gemini leaves out a zero. A `null` is a probability too small for JSON to write.
        let log_probability = entry.get(score).map_or(0.0, |it| it.as_f64().unwrap_or(f64::MIN));
        Self { bytes, log_probability }
    }

    fn as_listed(&self) -> String {
        outline(&self.bytes)
    }

    /// Ollama writes U+FFFD for each byte of a character that is split between tokens.
    fn with_replaced_bytes(&self) -> String {
        let Ok(text) = str::from_utf8(&self.bytes) else { return self.as_listed() };
        outline(text.replace(char::REPLACEMENT_CHARACTER, &ANY_BYTE.to_string()).as_bytes())
    }
}

/// As long as `bytes`, and the same whichever bytes a character has.
fn outline(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { ANY_BYTE }).collect()
}

/// The list may also hold reasoning before the text and an end token after it. If it does not spell
/// the text at all, there are no tokens, since a misplaced one would blame the wrong value.
pub(super) fn place(listed: &[Listed], text: &str) -> Vec<Token> {
    if listed.is_empty() || text.is_empty() {
        return Vec::new();
    }
    let wanted = outline(text.as_bytes());
    let placed = [Listed::as_listed, Listed::with_replaced_bytes].into_iter().find_map(|spell| {
        let spellings: Vec<String> = listed.iter().map(spell).collect();
        let text_start = spellings.concat().rfind(&wanted)?;
        let in_text = |position: usize| position.saturating_sub(text_start).min(text.len());
        let mut end = 0;
        let tokens = listed.iter().zip(&spellings).map(|(token, spelling)| {
            let start = end;
            end += spelling.len();
            Token::new(in_text(start)..in_text(end), token.log_probability)
        });
        Some(tokens.filter(|token| !token.span().is_empty()).collect())
    });
    placed.unwrap_or_default()
}
