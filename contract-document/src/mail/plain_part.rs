//! Whether the plain text of a mail says more than its HTML.

use std::collections::HashSet;

/// The words and numbers of a text.
pub(super) struct Terms(HashSet<String>);

impl Terms {
    pub(super) fn of(text: &str) -> Self {
        Self(terms(text).into_iter().collect())
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum Says {
    /// It is a copy, or a stub such as "open this mail in a browser".
    NothingMore,
    /// It is nearly a copy, so reading both would give each item twice.
    OtherNumbers,
    /// It is another text, and the HTML may be the stub.
    SomethingElse,
}

pub(super) fn says(plain: &str, Terms(in_html): &Terms) -> Says {
    let in_plain: HashSet<_> = plain.lines().flat_map(own_words).flat_map(terms).collect();
    let missing: Vec<_> = in_plain.difference(in_html).collect();
    let lacks_number = missing.iter().any(|term| term.starts_with(is_digit));
    let is_other_text = missing.len() * 2 > in_plain.len();
    if is_other_text && (lacks_number || missing.len() > in_html.len()) {
        Says::SomethingElse
    } else if lacks_number {
        Says::OtherNumbers
    } else {
        Says::NothingMore
    }
}

/// Without what programs add to plain text: the numbers of lists, addresses, and the names of pictures.
fn own_words(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start();
    let line = line.trim_start_matches(is_digit).strip_prefix(". ").unwrap_or(line);
    let mut parts = line.split(['<', '[']);
    let first = parts.next();
    let outside = parts.map(|part| part.split_once(['>', ']']).map_or(part, |(_, after)| after));
    let words = first.into_iter().chain(outside).flat_map(str::split_whitespace);
    words.filter(|word| !["://", "www.", "@", "&#", "tel:"].iter().any(|sign| word.contains(sign)))
}

/// Runs of digits, runs of letters, and each character of a script that has no spaces.
fn terms(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().flat_map(char::to_lowercase).collect();
    let is_letter = |character: char| character.is_alphabetic() && character.len_utf8() < 3;
    let runs = characters.chunk_by(|&one, &next| {
        (is_digit(one) && is_digit(next)) || (is_letter(one) && is_letter(next))
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}
