//! Looks the words of a vocabulary up in what a model or a user wrote.

use super::vocabulary::Phrases;
use crate::text::character::whole_matches;

/// A text in lower case, without the words that only look like those of a vocabulary: set phrases,
/// and addresses such as `ann@example.com`.
pub(crate) struct Wording(String);

impl Wording {
    pub(crate) fn new(text: &str) -> Self {
        let is_address = |word: &&str| {
            word.is_ascii() && (word.contains("://") || word.contains('@') || word.contains(".com"))
        };
        let lower = text.to_lowercase().replace('’', "'");
        let words =
            lower.split_inclusive(|it: char| it.is_whitespace()).filter(|word| !is_address(word));
        let phrases = super::vocabularies().flat_map(|words| words.set_phrases);
        Self(phrases.fold(words.collect(), |text: String, phrase| text.replace(phrase, " ")))
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// Whether it has a phrase that any language lists under `topic`.
    pub(crate) fn has(&self, topic: Phrases) -> bool {
        self.end_of_last(topic).is_some()
    }

    pub(crate) fn end_of_last(&self, topic: Phrases) -> Option<usize> {
        let phrases = super::vocabularies().flat_map(topic);
        phrases
            .filter_map(|phrase| Some(whole_matches(&self.0, phrase).last()? + phrase.len()))
            .max()
    }

    pub(crate) fn starts_with(&self, topic: Phrases) -> bool {
        let mut phrases = super::vocabularies().flat_map(topic);
        phrases.any(|phrase| whole_matches(self.0.trim_start(), phrase).next() == Some(0))
    }

    pub(crate) fn up_to(&self, bytes: usize) -> Self {
        Self(self.0[..self.0.floor_char_boundary(bytes)].to_owned())
    }

    pub(crate) fn clauses(&self) -> impl Iterator<Item = Self> {
        let parts = self.0.lines().flat_map(sentences).flat_map(|it| it.split(", "));
        parts.flat_map(|it| it.split([';', '，', '；'])).map(|clause| Self(clause.to_owned()))
    }
}

/// The sentences of a line, each with its mark. The point of `12.50` ends none.
pub(crate) fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let mut ends = rest.match_indices(['.', '!', '?', '。', '！', '？']);
        let end = ends.find(|(at, mark)| !mark.is_ascii() || rest[at + 1..].starts_with(' '));
        let sentence;
        (sentence, rest) = rest.split_at(end.map_or(rest.len(), |(at, mark)| at + mark.len()));
        (!sentence.is_empty()).then(|| sentence.trim())
    })
}
