//! The texts that a pattern spells out, as `^(low|high)$` does.

use regex_syntax::hir::{Class, Hir, HirKind};

/// A class with more characters than this, such as `[0-9]`, spells out nothing.
const WIDEST_CLASS: usize = 9;
const MOST_WORDS: usize = 256;
const LONGEST_WORD: usize = 100;

/// In lower case, and each once. Anchors are ignored, and what may repeat is left out.
pub(crate) fn words(tree: &Hir) -> Vec<String> {
    let mut words = match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).to_lowercase()],
        HirKind::Class(Class::Bytes(_)) => Vec::new(),
        HirKind::Class(Class::Unicode(class)) => {
            let all = class.ranges().iter().flat_map(|range| range.start()..=range.end());
            let is_narrow = all.clone().nth(WIDEST_CLASS).is_none();
            all.take_while(|_| is_narrow).map(|one| one.to_lowercase().collect()).collect()
        }
        HirKind::Capture(capture) => words(&capture.sub),
        HirKind::Alternation(trees) => trees.iter().flat_map(words).collect(),
        HirKind::Concat(parts) => {
            parts.iter().fold(vec![String::new()], |heads, part| joined(&heads, &words(part)))
        }
        HirKind::Repetition(repetition) => {
            let mut words =
                if repetition.max == Some(1) { words(&repetition.sub) } else { Vec::new() };
            words.extend((repetition.min == 0).then(String::new));
            words
        }
    };
    words.retain(|word| word.len() <= LONGEST_WORD);
    words.sort_unstable();
    words.dedup();
    words
}

/// Each head with each tail, or nothing if those are too many.
fn joined(heads: &[String], tails: &[String]) -> Vec<String> {
    if heads.len().saturating_mul(tails.len()) > MOST_WORDS {
        return Vec::new();
    }
    let all = heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")));
    all.filter(|word| word.len() <= LONGEST_WORD).collect()
}
