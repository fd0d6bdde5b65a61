//! JSON Schema's `pattern`, matched in linear time.

use regex_automata::meta::Regex;

use crate::sample::sample;
use crate::translate::translate;

const COMPILED_SIZE_LIMIT: usize = 4 << 20;

/// Whether `text` fails the pattern `\S`.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|character| {
        character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
    })
}

/// A regular expression in ECMAScript's syntax, without lookaround and backreferences.
#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    /// The text of `regex`, in its own syntax.
    translated: String,
    regex: Regex,
    /// Lookaheads from the start of the text, each with whether it must match.
    conditions: Vec<(Regex, bool)>,
}

impl Pattern {
    /// Compiles `source`.
    ///
    /// # Errors
    /// Says why it is no pattern, or one that cannot be matched in linear time.
    pub fn new(source: &str) -> Result<Self, String> {
        let translated = translate(source)?;
        Ok(Self {
            source: source.to_owned(),
            regex: compile(&translated)?,
            translated,
            conditions: Vec::new(),
        })
    }

    /// As [`new`](Self::new), and takes lookaheads right after a leading `^`, as in zod's e-mail
    /// pattern. Each is a match of its own, so time stays linear.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_leading_lookahead(source: &str) -> Result<Self, String> {
        let mut conditions = Vec::new();
        let mut rest = source.strip_prefix('^').unwrap_or_default();
        while rest.starts_with("(?=") || rest.starts_with("(?!") {
            let Some(end) = outermost(&rest[1..], ')') else { break };
            conditions.push((
                Self::new(&format!("^(?:{})", &rest[3..=end]))?.regex,
                rest.starts_with("(?="),
            ));
            rest = &rest[end + 2..];
        }
        if conditions.is_empty()
            || rest.starts_with(['*', '+', '?', '{'])
            || outermost(rest, '|').is_some()
        {
            return Self::new(source);
        }
        Ok(Self { source: source.to_owned(), conditions, ..Self::new(&format!("^{rest}"))? })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether it looks ahead, which no provider can decode by.
    pub fn looks_ahead(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// Whether it matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
            && self.conditions.iter().all(|(regex, wanted)| regex.is_match(text) == *wanted)
    }

    /// Text that is likely to match, near `length` characters where the pattern lets it grow.
    /// Another `variation` gives other text, where there is any.
    pub fn sample(&self, length: usize, variation: usize) -> Option<String> {
        sample(&self.translated, length, variation)
    }
}

fn compile(translated: &str) -> Result<Regex, String> {
    let limited = Regex::config().nfa_size_limit(Some(COMPILED_SIZE_LIMIT));
    Regex::builder().configure(limited).build(translated).map_err(|error| {
        // The lines before the last draw the translated pattern, which its author never wrote.
        let message = error
            .syntax_error()
            .map_or_else(|| "the pattern is too large".to_owned(), ToString::to_string);
        message.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
    })
}

/// The first `wanted` that is not escaped and in no group or class.
fn outermost(source: &str, wanted: char) -> Option<usize> {
    let (mut depth, mut in_class) = (0_usize, false);
    let mut characters = source.char_indices();
    while let Some((position, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '[' | ']' => in_class = character == '[',
            _ if in_class => {}
            _ if depth == 0 && character == wanted => return Some(position),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn classes_mean_what_they_mean_in_ecmascript() {
        for (source, text, matches) in [
            (r"^\d$", "٣", false),
            (r"^\w$", "é", false),
            (r"^[\W]$", "é", true),
            (r"^\s$", "\u{feff}", true),
            (r"^\s$", "\u{85}", false),
            (r"^.$", "\r", false),
            (r"^[^]$", "\n", true),
            (r"^[a&&b[]+$", "a&[", true),
            (r"^[\w-.]+$", "a-.", true),
            (r"^[+--]$", ",", true),
            (r"^\ud83c\udf75\<$", "🍵<", true),
            (r"^a{,2}$", "a{,2}", true),
            (r"^\p{Letter}{2}$", "中文", true),
            (r"^a$", "a\n", false),
        ] {
            assert_eq!(Pattern::new(source).unwrap().is_match(text), matches, "{source}");
        }
    }

    #[test]
    fn what_cannot_be_matched_alike_everywhere_is_refused() {
        for source in [r"(a)\1", "a(?=b)", "(?<!a)b", "(?i)a", r"\Aa", "(", "[a", "a\\"] {
            assert!(Pattern::new(source).is_err(), "{source}");
        }
    }

    #[test]
    fn leading_lookaheads_are_conditions() {
        let pattern = Pattern::with_leading_lookahead(r"^(?!\.)(?=.*\d)[a-z.\d]+$").unwrap();
        assert_eq!(["a1", ".a1", "ab"].map(|text| pattern.is_match(text)), [true, false, false]);
        assert!(Pattern::with_leading_lookahead("^(?!a)b|c").is_err());
    }

    #[test]
    fn samples_match_and_vary() {
        let pattern = Pattern::new(r"^(INV|PO)-\d{3,}[^\s]?$").unwrap();
        let samples = [0, 1].map(|variation| pattern.sample(9, variation).unwrap());
        assert!(
            samples.iter().all(|sample| pattern.is_match(sample) && sample.len() == 9),
            "{samples:?}"
        );
        assert_ne!(samples[0], samples[1]);
    }
}
