//! Whether a model makes a call or only shows one, by the words around it. Words that are not known
//! to be harmless leave it unclear.

use crate::text::{Wording, sentences};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Made,
    Unclear,
    Shown,
}

const STOPS: [char; 5] = ['.', '!', '…', '。', '！'];
const QUESTION_MARKS: [char; 2] = ['?', '？'];
const QUOTES: [char; 5] = ['"', '“', '”', '「', '」'];

/// `before` and `after` are the prose on each side, up to the next call. `earlier` is all prose
/// before it, in which a fence may have opened.
pub(super) fn of(earlier: &str, before: &str, after: &str) -> Stance {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_fenced = ["```", "~~~"].iter().any(|fence| earlier.matches(fence).count() % 2 == 1);
    let is_quoted = line.trim_start().starts_with('>')
        || (!is_fenced && line.matches('`').count() % 2 == 1)
        || (line.matches(QUOTES).count() % 2 == 1
            && (line.ends_with(QUOTES) || after.contains(QUOTES)))
        || line.ends_with(['\'', '‘'])
        || line.contains("<!--");
    // The calls of a list share the words that lead to the first.
    let before = if last_sentence(before).is_empty() { earlier } else { before };
    let (lead, is_announced) = (last_sentence(before), announces_call(before));
    let names_example =
        [before, after].iter().any(|it| Wording::new(it).has(|words| words.example_nouns))
            || (!lead.ends_with(STOPS) && Wording::new(lead).has(|words| words.example_phrases));
    if is_quoted || (names_example && !is_announced) {
        Stance::Shown
    } else if is_fenced {
        // Some models put each call in a fence.
        let has_words = prose_sentences(earlier).chain(prose_sentences(after)).next().is_some();
        if has_words && !is_announced { Stance::Shown } else { Stance::Unclear }
    } else {
        let is_courtesy =
            Wording::new(lead).has(|words| words.courtesies) && !has_reservation(before);
        let leads_to_call =
            lead.is_empty() || is_announced || (lead.ends_with(STOPS) && is_courtesy);
        let is_made = leads_to_call && !names_example && !asks_user(before) && follows_call(after);
        if is_made { Stance::Made } else { Stance::Unclear }
    }
}

/// Without fences and the numbers of a list.
fn prose_sentences(prose: &str) -> impl Iterator<Item = &str> {
    let lines = prose
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("```") && !line.starts_with("~~~"));
    lines.flat_map(sentences).filter(|sentence| sentence.contains(char::is_alphabetic))
}

fn last_sentence(prose: &str) -> &str {
    prose_sentences(prose).last().unwrap_or_default()
}

fn asks_user(prose: &str) -> bool {
    prose.contains(QUESTION_MARKS) || Wording::new(prose).has(|words| words.consents)
}

fn has_reservation(prose: &str) -> bool {
    let wording = Wording::new(prose);
    asks_user(prose)
        || wording.has(|words| words.negations)
        || wording.has(|words| words.reservations)
        || wording.has(|words| words.other_aims)
}

pub(super) fn announces_call(before: &str) -> bool {
    /// Room for the "not" of "I will not".
    const AFTER_INTENTION: usize = 6;
    let wording = Wording::new(last_sentence(before));
    let Some(end) = wording.end_of_last(|words| words.intentions) else { return false };
    // What follows is the purpose, as in "Let me check if it has shipped".
    let head = wording.up_to(end + AFTER_INTENTION);
    let is_negated =
        head.clauses().last().is_some_and(|clause| clause.has(|words| words.negations));
    !(is_negated || head.has(|words| words.reservations) || wording.has(|words| words.other_aims))
}

fn follows_call(after: &str) -> bool {
    let goes_on = |first: char| first.is_lowercase() || ",;，、".contains(first);
    let is_harmless = |sentence: &str| {
        let wording = Wording::new(sentence);
        wording.has(|words| words.offers_of_help)
            || (wording.has(|words| words.sign_offs) && !asks_user(sentence))
            || (wording.has(|words| words.intentions) && !has_reservation(sentence))
    };
    !after.trim_start().starts_with(goes_on) && prose_sentences(after).all(is_harmless)
}
