//! How a reply presents a candidate: as an example, in passing, or as its answer.

use std::ops::Range;

use super::marker::{self, Marker, Name};
use crate::text::{Phrases, is_invisible, is_word, vocabularies};

/// How far back the words that introduce a candidate are looked for.
const LEAD_IN: usize = 160;

/// From the weakest claim to be the answer to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// In a sentence with words such as "for example", or after a label such as "Example:".
    Example,
    /// In a sentence, or after words such as "the format".
    InPassing,
    /// On lines of its own, or at the end of a line after a colon.
    Apart,
    /// After words such as "the answer".
    Announced,
}

/// A candidate's place in the text.
#[derive(Debug, Clone)]
pub(super) struct Position {
    /// The end of the candidate before it.
    pub(super) since: usize,
    pub(super) span: Range<usize>,
}

impl Position {
    fn lead_in<'t>(&self, text: &'t str) -> &'t str {
        let from = text.ceil_char_boundary(self.since.max(self.span.start.saturating_sub(LEAD_IN)));
        text.get(from..self.span.start).unwrap_or_default()
    }

    /// The same as asking for its standing, and quicker where the answer is no.
    pub(super) fn is_example(&self, text: &str) -> bool {
        let lead_in = self.lead_in(text);
        let may_be = if self.is_in_sentence(text) {
            find_phrases(lead_in, |known| known.example_phrases).next().is_some()
        } else {
            opens_with_example(last_sentence(lead_in))
        };
        may_be && self.standing(text) == Standing::Example
    }

    pub(super) fn standing(&self, text: &str) -> Standing {
        let words = last_sentence(self.lead_in(text));
        // What stands in parentheses that have closed is about something else.
        let outside = words.rfind([')', '）']).map_or(words, |closer| &words[closer..]);
        let last_of =
            |phrases: Phrases| find_phrases(outside, phrases).last().map(|span| span.start);
        let example = last_of(|known| known.example_phrases);
        let format = last_of(|known| known.format_phrases);
        let answer = last_of(|known| known.answer_phrases);
        if example > answer && (self.is_in_sentence(text) || opens_with_example(words)) {
            Standing::Example
        } else if example.max(format) > answer {
            Standing::InPassing
        } else if answer.is_some() {
            Standing::Announced
        } else if self.is_set_apart(text) {
            Standing::Apart
        } else {
            Standing::InPassing
        }
    }

    /// Whether prose leads up to it on its line, unless that is a label and the reply ends with it.
    pub(super) fn is_in_sentence(&self, text: &str) -> bool {
        let is_last = || self.is_introduced(text) && ends_reply(&text[self.span.end..]);
        !self.starts_line(text) && !is_last()
    }

    pub(super) fn fills_line(&self, text: &str) -> bool {
        self.starts_line(text) && self.ends_line(text)
    }

    pub(super) fn is_set_apart(&self, text: &str) -> bool {
        (self.starts_line(text) || self.is_introduced(text)) && self.ends_line(text)
    }

    /// Whether it is assigned, passed or returned.
    pub(super) fn is_in_code(&self, text: &str) -> bool {
        let before = text[..self.span.start].trim_end();
        let is_argument = before.strip_suffix('(').is_some_and(|callee| callee.ends_with(is_word));
        before.ends_with('=') || before.ends_with("return") || is_argument
    }

    fn is_introduced(&self, text: &str) -> bool {
        text[..self.span.start].trim_end_matches([' ', '\t', '*', '`']).ends_with([':', '：', '='])
    }

    /// A marker before it counts as the start of a line.
    fn starts_line(&self, text: &str) -> bool {
        let before = text[..self.span.start]
            .trim_end_matches(|last| matches!(last, ' ' | '\t') || is_invisible(last));
        before.is_empty()
            || before.ends_with(['\n', '>', '▷'])
            || before.strip_suffix("json").unwrap_or(before).ends_with("```")
    }

    fn ends_line(&self, text: &str) -> bool {
        let rest = text[self.span.end..].trim_start_matches([' ', '\t', '\r']);
        let mut after_stop = rest.trim_start_matches(['.', ';', '。', '*', '`', ' ', '\r']).chars();
        after_stop.next().is_none_or(|next| next == '\n') || marker::recognize(rest).is_some()
    }

    /// Whether a block of no known purpose ends after it, and the reply goes on. Reasoning in tags
    /// that say nothing looks so. Unless such a block `has_opened`, only a closing tag ends one.
    pub(super) fn is_in_aside(&self, text: &str, has_opened: bool) -> bool {
        const MARKUP: [&str; 6] = ["</code>", "</pre>", "</p>", "</b>", "</div>", "<br>"];
        let after = &text[self.span.end..];
        let Some(marker) = marker::find(after, |marker, _| marker != Marker::Fence) else {
            return false;
        };
        let written = &after[marker.clone()];
        (has_opened || written.starts_with("</"))
            && !MARKUP.contains(&written)
            && !Name(written).says_answer()
            && !ends_reply(&after[marker.end..])
    }

    /// Where the text after it announces an answer, as "the answer is" does.
    pub(super) fn later_announcement(&self, text: &str) -> Option<Range<usize>> {
        let after = &text[self.span.end..];
        let label = find_phrases(after, |known| known.answer_labels).next()?;
        if find_phrases(last_sentence(&after[..label.start]), |known| known.conditions)
            .next()
            .is_some()
        {
            return None;
        }
        Some(self.span.end + label.start..self.span.end + label.end)
    }
}

/// Whether `rest` is nothing but markers and final punctuation.
fn ends_reply(mut rest: &str) -> bool {
    loop {
        rest =
            rest.trim_start_matches(|next: char| next.is_whitespace() || ".;。*`".contains(next));
        match marker::recognize(rest) {
            Some((_, length)) => rest = &rest[length..],
            None => return rest.is_empty(),
        }
    }
}

fn opens_with_example(sentence: &str) -> bool {
    let words = sentence.trim_start_matches(|first: char| !first.is_alphabetic());
    phrase_at(words.as_bytes(), |known| known.example_phrases).is_some()
}

/// The spans in `text` of the `phrases` that begin a word there, in any letter case.
/// `Wording` does not serve here. It searches a cleaned copy, and this needs spans in the reply itself,
/// with no copy made for each candidate.
fn find_phrases(text: &str, phrases: Phrases) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let begins_word = move |start: &usize| match bytes[*start] {
        b'a'..=b'z' | b'A'..=b'Z' => !bytes[..*start].last().is_some_and(u8::is_ascii_alphabetic),
        first => first >= 0xe0,
    };
    let starts = (0..bytes.len()).filter(begins_word);
    starts.filter_map(move |start| Some(start..start + phrase_at(&bytes[start..], phrases)?.len()))
}

fn phrase_at(rest: &[u8], phrases: Phrases) -> Option<&'static str> {
    let first = rest.first()?.to_ascii_lowercase();
    let begins_rest = |phrase: &[u8]| {
        phrase.first() == Some(&first)
            && rest.get(..phrase.len()).is_some_and(|head| head.eq_ignore_ascii_case(phrase))
    };
    vocabularies().find_map(|known| {
        phrases(known).iter().copied().find(|phrase| begins_rest(phrase.as_bytes()))
    })
}

/// The sentence that leads to a candidate, past any fence that opens it.
fn last_sentence(before: &str) -> &str {
    let mut before = before.trim_ascii_end();
    let language = before.trim_end_matches(|last: char| last.is_ascii_alphanumeric());
    if language.ends_with("```") || language.ends_with("~~~") {
        before = language.trim_end_matches(['`', '~']).trim_ascii_end();
    }
    let starts_sentence = |start: &usize| match &before.as_bytes()[..*start] {
        [.., b'\n'] => true,
        head @ [.., b'.' | b'!' | b'?', b' '] => !head.ends_with(b"e.g. "),
        head @ [.., 0x80..=0xbf] => {
            ["。", "！", "？"].iter().any(|mark| head.ends_with(mark.as_bytes()))
        }
        _ => false,
    };
    &before[(1..before.len()).rfind(starts_sentence).unwrap_or(0)..]
}
