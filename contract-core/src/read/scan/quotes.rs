//! Decides whether a quote ends its string or belongs to the text.
//!
//! A quote ends the string when the structure goes on after it. Any other quote must make sense as
//! text: it opens a quotation, closes one, or is an apostrophe or an inch mark.

use super::family::Family;
use super::gap::{Mark, ends_data, mark, skip_space, starts_comment, starts_member};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    None,
    List,
    Object,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    End,
    OpensQuotation,
    ClosesQuotation,
    /// An apostrophe or an inch mark.
    Lone,
    /// It could be read in two ways, or in none.
    Unclear,
    /// The text ends before its role shows.
    Undecided,
}

/// What stands after a quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sequel {
    /// The next member or item, or the container's closer.
    Structure,
    /// What may follow a value, but may as well be text: a line break, a comment, a stray closer.
    Pause,
    /// A colon, or a quote to spare: some quote is not what it seems.
    Doubt,
    Text,
    Nothing,
}

/// A quote inside a string value, with its surroundings.
pub(super) struct Quote<'a> {
    pub(super) family: Family,
    pub(super) container: Container,
    /// The string's text up to the quote.
    pub(super) before: &'a str,
    pub(super) after: &'a str,
    pub(super) in_quotation: bool,
    pub(super) is_final: bool,
}

impl Quote<'_> {
    pub(super) fn role(&self) -> Role {
        let previous = self.before.chars().next_back();
        let next = self.after.chars().next();
        let follows_space = previous.is_some_and(char::is_whitespace);
        let looks_opening = follows_space && !next.is_some_and(char::is_whitespace);
        match (self.sequel(), self.in_quotation) {
            (Sequel::Nothing, _) if !self.is_final => Role::Undecided,
            (Sequel::Nothing, false) if self.container == Container::None || !looks_opening => {
                Role::End
            }
            (Sequel::Structure, false) => Role::End,
            (Sequel::Pause, false) if !looks_opening => Role::End,
            // Either the string's own closing quote was lost, or the quotation's.
            (Sequel::Structure, true) | (Sequel::Doubt, _) => Role::Unclear,
            _ if self.family.has_apostrophes()
                && previous.is_some_and(char::is_alphanumeric)
                && next.is_some_and(|next| next.is_ascii_alphabetic()) =>
            {
                Role::Lone
            }
            (_, true) => Role::ClosesQuotation,
            (_, false) => self.unpaired_role(previous, next),
        }
    }

    fn unpaired_role(&self, previous: Option<char>, next: Option<char>) -> Role {
        let follows_word = previous.is_some_and(|previous| previous.is_ascii_alphanumeric());
        if skip_space(self.after).starts_with('+') && !previous.is_some_and(char::is_whitespace) {
            // Two strings joined, as in code.
            Role::Unclear
        } else if previous.is_some_and(|previous| previous.is_ascii_digit())
            || (self.family.has_apostrophes() && follows_word)
            || self.closes_curly_quotation()
        {
            Role::Lone
        } else if follows_word || next.is_some_and(char::is_whitespace) {
            Role::Unclear
        } else {
            Role::OpensQuotation
        }
    }

    /// As in `„Wasser"`. Looking back stops at the last quote, so each byte is seen once.
    fn closes_curly_quotation(&self) -> bool {
        let is_quote = |character: &char| {
            matches!(character, '„' | '“' | '”') || self.family.includes(*character)
        };
        matches!(self.before.chars().rev().find(is_quote), Some('„' | '“'))
    }

    fn sequel(&self) -> Sequel {
        let rest = skip_space(self.after);
        let gap = &self.after[..self.after.len() - rest.len()];
        let Some(next) = rest.chars().next() else { return Sequel::Nothing };
        let in_object = self.container == Container::Object;
        match mark(next) {
            Some(Mark::Colon) => return Sequel::Doubt,
            Some(Mark::Comma) => return self.sequel_of_comma(skip_space(&rest[next.len_utf8()..])),
            Some(Mark::Close { is_object }) if is_object == in_object => return Sequel::Structure,
            Some(Mark::Close { .. }) => return Sequel::Pause,
            _ => {}
        }
        let starts_string = Family::opened_by(next).is_some();
        if in_object && (starts_string || gap.contains('\n')) {
            match starts_member(rest) {
                // In `"hi"", "b":` the second quote ends the string, and opens no key.
                Some(true)
                    if !gap.is_empty()
                        || rest.chars().nth(1).is_some_and(char::is_alphanumeric) =>
                {
                    return Sequel::Structure;
                }
                None if !self.is_final => return Sequel::Nothing,
                _ => {}
            }
        } else if !in_object && starts_string && self.family.includes(next) && !gap.is_empty() {
            // A closing quote, or one before a comma or closer, may as well end this string.
            return match skip_space(&rest[next.len_utf8()..]).chars().next().map(mark) {
                Some(Some(Mark::Comma | Mark::Close { .. })) => Sequel::Doubt,
                _ if matches!(next, '”' | '’') => Sequel::Doubt,
                None if !self.is_final => Sequel::Nothing,
                _ => Sequel::Structure,
            };
        }
        // `#2` after an inch mark is text.
        let is_comment = starts_comment(rest)
            && !rest
                .strip_prefix('#')
                .is_some_and(|body| body.starts_with(|first: char| first.is_ascii_alphanumeric()));
        if !self.is_final && rest.len() < 3 {
            Sequel::Nothing
        } else if is_comment && self.has_spare_quote(rest) {
            Sequel::Doubt
        } else if gap.contains('\n') || is_comment || ends_data(rest) {
            Sequel::Pause
        } else {
            Sequel::Text
        }
    }

    /// In `"27" // wide",` the comment may be text, and its last quote the end of the string.
    fn has_spare_quote(&self, comment: &str) -> bool {
        const LOOKAHEAD: usize = 256;
        let head = &comment[..comment.floor_char_boundary(LOOKAHEAD)];
        let end = if head.starts_with("/*") {
            head.find("*/")
        } else {
            head.match_indices('\n')
                .map(|(end, _)| end)
                .find(|end| !starts_comment(head[*end..].trim_start()))
        };
        let line = &head[..end.unwrap_or(head.len())];
        let mut is_quoting = false;
        for (position, quote) in line.match_indices(|character| self.family.includes(character)) {
            let follows_word =
                line[..position].ends_with(|last: char| last.is_ascii_alphanumeric());
            if self.family.has_apostrophes()
                && follows_word
                && line[position + quote.len()..].starts_with(char::is_alphabetic)
            {
                continue;
            }
            if follows_word && !is_quoting {
                return true;
            }
            is_quoting = !is_quoting;
        }
        is_quoting
    }

    fn sequel_of_comma(&self, rest: &str) -> Sequel {
        let Some(next) = rest.chars().next().filter(|_| self.is_final || rest != "/") else {
            return if self.is_final { Sequel::Structure } else { Sequel::Nothing };
        };
        if starts_comment(rest) || ends_data(rest) || matches!(mark(next), Some(Mark::Close { .. }))
        {
            return Sequel::Structure;
        }
        // Valid JSON goes on like this, whatever its next key is.
        if self.family == Family::Double && next == '"' && !self.in_quotation {
            return Sequel::Structure;
        }
        if self.container != Container::Object {
            let is_delimited = Family::opened_by(next).is_some() || mark(next).is_some();
            return if is_delimited || !self.in_quotation {
                Sequel::Structure
            } else {
                Sequel::Text
            };
        }
        match starts_member(rest) {
            Some(true) => Sequel::Structure,
            None if self.is_final => Sequel::Structure,
            None => Sequel::Nothing,
            Some(false) if next.is_alphanumeric() => Sequel::Text,
            Some(false) => Sequel::Pause,
        }
    }
}
