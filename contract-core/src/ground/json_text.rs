//! Lays a tool's JSON out as the text that it stands for, so that the grammar can read it.

use std::ops::Range;

use serde::de::IgnoredAny;

/// A tool of an MCP server returns JSON inside a string. Each level is one more pass.
const DEEPEST: usize = 3;

#[derive(Default)]
pub(super) struct JsonText {
    /// With escapes decoded, and each value on its own line, so that `[1,200]` is two numbers.
    pub(super) text: String,
    /// For each byte of `text`, where its character starts in the JSON.
    pub(super) origins: Vec<usize>,
    /// Where JSON's own numbers stand in `text`.
    pub(super) numbers: Vec<Range<usize>>,
    /// Where the numbers and texts stand that are somewhere inside a list.
    pub(super) listed: Vec<Range<usize>>,
}

impl JsonText {
    /// `None` unless `json` is objects or lists, of which the last may be cut off.
    pub(super) fn new(json: &str) -> Option<Self> {
        Self::within(json, DEEPEST)
    }

    fn within(json: &str, levels: usize) -> Option<Self> {
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<IgnoredAny>();
        let is_json = levels > 0
            && json.trim_start().starts_with(['{', '['])
            && values.all(|value| value.map_or_else(|error| error.is_eof(), |_| true));
        if !is_json {
            return None;
        }
        let (mut laid, mut at) = (Self::default(), 0);
        let mut open_lists = 0_usize;
        while let Some(next) = json[at..].chars().next() {
            let (start, laid_start, listed) = (at, laid.text.len(), laid.listed.len());
            at += next.len_utf8();
            open_lists =
                (open_lists + usize::from(next == '[')).saturating_sub(usize::from(next == ']'));
            match next {
                '"' => {
                    let (string, end) = decode(json, at);
                    laid.push(" ", start);
                    laid.append(&string, levels);
                    laid.push(" ", end);
                    at = json.len().min(end + 1);
                }
                '-' | '0'..='9' => {
                    let is_in_number = |it: char| it.is_ascii_digit() || "+-.eE".contains(it);
                    at = json.len() - json[at..].trim_start_matches(is_in_number).len();
                    laid.numbers.push(laid.text.len()..laid.text.len() + at - start);
                    laid.text.push_str(&json[start..at]);
                    laid.origins.extend(start..at);
                }
                // It says that there is no value, so it must not prove the text "null".
                'n' if json[start..].starts_with("null") => at = start + "null".len(),
                ':' => laid.push(": ", start),
                ',' | '{' | '}' | '[' | ']' => laid.push(" ;\n", start),
                _ if next.is_whitespace() => laid.push(" ", start),
                _ => laid.push(&json[start..at], start),
            }
            // A string that holds lists of its own has listed their values.
            if open_lists > 0
                && matches!(next, '"' | '-' | '0'..='9')
                && listed == laid.listed.len()
            {
                laid.listed.push(laid_start..laid.text.len());
            }
        }
        Some(laid)
    }

    fn push(&mut self, text: &str, origin: usize) {
        self.text.push_str(text);
        self.origins.resize(self.text.len(), origin);
    }

    fn append(&mut self, string: &Self, levels: usize) {
        let Some(inner) = Self::within(&string.text, levels - 1) else {
            self.text.push_str(&string.text);
            return self.origins.extend(&string.origins);
        };
        let shift = self.text.len();
        self.numbers.extend(inner.numbers.iter().map(|it| it.start + shift..it.end + shift));
        self.listed.extend(inner.listed.iter().map(|it| it.start + shift..it.end + shift));
        self.text.push_str(&inner.text);
        let last = string.origins.len() - 1;
        self.origins.extend(inner.origins.iter().map(|at| string.origins[last.min(*at)]));
    }
}

/// The string whose content starts at `at`, and where that ends.
fn decode(json: &str, mut at: usize) -> (JsonText, usize) {
    const ESCAPE_LENGTHS: [usize; 3] = [r"\n".len(), r"\u4e2d".len(), r"\ud83d\ude00".len()];
    let mut string = JsonText::default();
    while let Some(next) = json[at..].chars().next().filter(|next| *next != '"') {
        let unescaped = |length: usize| {
            let text = serde_json::from_str(&format!("\"{}\"", json.get(at..at + length)?)).ok()?;
            Some((text, length))
        };
        let escape = (next == '\\').then(|| ESCAPE_LENGTHS.into_iter().find_map(unescaped));
        let (text, length): (String, _) =
            escape.flatten().unwrap_or_else(|| (next.into(), next.len_utf8()));
        string.push(&text, at);
        at += length;
    }
    (string, at)
}
