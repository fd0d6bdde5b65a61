//! Whether a model makes a call or only shows one, by the words around it.

use crate::text::has_phrase;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Made,
    Unclear,
    Shown,
}

const SENTENCE_ENDS: [char; 7] = ['.', '!', '…', '。', '！', '?', '？'];

/// `before` and `after` are the prose on each side, up to the next call. `earlier` is all prose
/// before it, in which a fence may have opened.
pub(super) fn of(earlier: &str, before: &str, after: &str) -> Stance {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_fenced = ["```", "~~~"].iter().any(|fence| earlier.matches(fence).count() % 2 == 1);
    let has_words = [earlier, after].iter().flat_map(|it| it.lines()).any(|line| {
        !line.trim_start().starts_with(['`', '~']) && line.contains(char::is_alphanumeric)
    });
    let is_quoted = line.trim_start().starts_with('>')
        || (!is_fenced && line.matches('`').count() % 2 == 1)
        || line.matches(['"', '“', '”', '「', '」']).count() % 2 == 1
        || line.ends_with(['\'', '‘']);
    let names_example = |prose: &str| {
        has_phrase(prose, |words| words.example_phrases)
            || has_phrase(prose, |_| &["example", "examples"])
    };
    if is_quoted || names_example(before) || names_example(after) {
        Stance::Shown
    } else if is_fenced {
        // Some models put each call in a fence.
        if has_words && !announces_call(before) { Stance::Shown } else { Stance::Unclear }
    } else if leads_to_call(before) && follows_call(after) {
        Stance::Made
    } else {
        Stance::Unclear
    }
}

fn last_sentence(prose: &str) -> &str {
    let mut lines = prose.lines().map(str::trim).filter(|line| !line.starts_with(['`', '~']));
    let line = lines.rfind(|line| !line.is_empty()).unwrap_or_default();
    let inner = line.trim_end_matches(SENTENCE_ENDS);
    let ends = inner.rmatch_indices(SENTENCE_ENDS).map(|(at, mark)| (at + mark.len(), mark));
    // The point of `12.50` ends nothing.
    let mut ends = ends.filter(|(end, mark)| !mark.is_ascii() || inner[*end..].starts_with(' '));
    &line[ends.next().map_or(0, |(end, _)| end)..]
}

fn has_reservation(prose: &str) -> bool {
    prose.contains(['?', '？']) || has_phrase(prose, |words| words.reservations)
}

pub(super) fn announces_call(before: &str) -> bool {
    let sentence = last_sentence(before);
    has_phrase(sentence, |words| words.intentions) && !has_reservation(sentence)
}

fn leads_to_call(before: &str) -> bool {
    let sentence = last_sentence(before);
    let is_whole = sentence.is_empty() || sentence.ends_with(SENTENCE_ENDS);
    announces_call(before) || (is_whole && !has_reservation(sentence))
}

fn follows_call(after: &str) -> bool {
    let goes_on = |first: char| first.is_lowercase() || ",;，、".contains(first);
    !after.trim_start().starts_with(goes_on) && !has_reservation(after)
}
