//! Finds a text in the source, on whole tokens, whatever its spacing and punctuation.

use std::ops::Range;
use std::sync::OnceLock;

use suffix::SuffixTable;

use super::evidence::Match;
use super::token::{Class, Gap, Tokens};

/// What PDFs and scanners add, drop or confuse. Symbols such as `+`, `$` and `%` are not here,
/// because they change what a text says.
const PUNCTUATION: &str = ".,;:'\"()[]{}-—!?#*/。、《》〈〉【】·・‧";

/// What ends a clause in a script without spaces, where nothing else keeps words apart.
const CLAUSE_MARKS: [&str; 6] = [",", "。", "、", ";", "!", "?"];

/// A text to look for.
pub(super) struct SearchText<'a> {
    written: &'a str,
    tokens: Tokens,
}

/// What a search looks for. Texts that differ only in what a match ignores have the same.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Needle {
    skeleton: String,
    keeps_punctuation: bool,
}

impl<'a> SearchText<'a> {
    pub(super) fn new(written: &'a str) -> Self {
        Self { written, tokens: Tokens::new(written) }
    }

    pub(super) fn needle(&self) -> Needle {
        let keeps_punctuation = self.needs_punctuation();
        Needle { skeleton: Skeleton::new(&self.tokens, keeps_punctuation).text, keeps_punctuation }
    }

    /// Whether its punctuation is part of what it says, as in an address on the web, in `A-` or in `C#`.
    fn needs_punctuation(&self) -> bool {
        let (tokens, written) = (&self.tokens, self.written);
        let is_address =
            (written.contains('@') || written.contains("://")) && !written.trim().contains(' ');
        let ends = [0, tokens.len().wrapping_sub(1)].map(|at| tokens.text(at));
        is_address
            || ends.contains(&"-")
            || matches!(ends[1], "#" | "*")
            || tokens.texts().all(is_punctuation)
    }

    /// How the source's tokens at `place`, which are an occurrence, differ from it.
    pub(super) fn matched(&self, text: &str, source: &Tokens, place: &Range<usize>) -> Match {
        if text[source.written(place)] == *self.written {
            return Match::Exact;
        }
        // A line end can break a token in three. More than that is punctuation, of any length.
        if place.len() > 3 * self.tokens.len() {
            return Match::Loose;
        }
        let own = folded(&self.tokens, 0..self.tokens.len(), "-");
        let is_folded =
            ["", "-"].into_iter().any(|hyphen| folded(source, place.clone(), hyphen) == own);
        if is_folded { Match::Folded } else { Match::Loose }
    }

    /// Widens an occurrence by the punctuation at the phrase's ends that the source has too.
    pub(super) fn with_outer_marks(&self, source: &Tokens, place: Range<usize>) -> Range<usize> {
        const MOST_MARKS: usize = 8;
        if self.needs_punctuation() {
            return place;
        }
        let own = &self.tokens;
        let leading = (0..MOST_MARKS).take_while(|at| is_ignored(own, *at)).count();
        let from_end = (0..own.len()).rev().take(MOST_MARKS);
        let trailing = from_end.take_while(|at| is_ignored(own, *at)).count();
        let before = (1..=leading.min(place.start))
            .take_while(|step| source.text(place.start - step) == own.text(leading - step));
        let after = (0..trailing).take_while(|step| {
            source.text(place.end + step) == own.text(own.len() - trailing + step)
        });
        place.start - before.count()..place.end + after.count()
    }
}

/// Whether two texts differ at most in what a search ignores: case, spacing and punctuation.
pub(crate) fn is_same_text(one: &str, other: &str) -> bool {
    one == other || SearchText::new(one).needle() == SearchText::new(other).needle()
}

fn is_punctuation(token: &str) -> bool {
    token.starts_with(|mark| PUNCTUATION.contains(mark))
}

fn is_ignored(tokens: &Tokens, at: usize) -> bool {
    is_punctuation(tokens.text(at)) && !tokens.is_leading_point(at)
}

/// Tokens with one space for each gap, and with `hyphen` where a word is broken over two lines.
fn folded(tokens: &Tokens, place: Range<usize>, hyphen: &str) -> String {
    // Scripts without spaces gain and lose them in line breaks and beside Latin text.
    let is_unspaced = |at: usize| tokens.text(at).starts_with(crate::text::is_unspaced);
    let mut text = String::new();
    for at in place.clone() {
        let is_spaced =
            at > place.start && !tokens.is_glued(at) && !is_unspaced(at) && !is_unspaced(at - 1);
        if is_spaced && !tokens.is_line_end_hyphen(at - 1) {
            text.push(' ');
        }
        text.push_str(if tokens.is_line_end_hyphen(at) { hyphen } else { tokens.text(at) });
    }
    text
}

/// The tokens of a text run together, and where each of them starts.
struct Skeleton {
    text: String,
    /// Pairs of a byte in `text` and a token.
    starts: Vec<(usize, usize)>,
}

impl Skeleton {
    fn new(tokens: &Tokens, keeps_punctuation: bool) -> Self {
        let mut skeleton = Self { text: String::new(), starts: Vec::new() };
        let is_kept = |at: &usize| keeps_punctuation || !is_ignored(tokens, *at);
        for at in (0..tokens.len()).filter(is_kept) {
            if let Some((_, last)) = skeleton.starts.last() {
                skeleton.text.push_str(joint(tokens, *last, at));
            }
            skeleton.starts.push((skeleton.text.len(), at));
            skeleton.text.push_str(tokens.text(at));
        }
        skeleton
    }
}

/// What must stay between two tokens: `1.5` is not `15` or `1-5`, and 北京，大学 is not 北京大学.
fn joint(tokens: &Tokens, last: usize, next: usize) -> &str {
    let mut between = (last + 1..next).map(|at| tokens.text(at));
    match (tokens.class(last), tokens.class(next)) {
        (Some(Class::Digits), Some(Class::Digits)) => {
            between.find(|mark| matches!(*mark, "." | ":" | "-" | "/" | "*")).unwrap_or(" ")
        }
        (Some(Class::Character), Some(Class::Character))
            if between.any(|mark| CLAUSE_MARKS.contains(&mark)) =>
        {
            ","
        }
        _ => "",
    }
}

struct Haystack {
    suffixes: SuffixTable<'static, 'static>,
    starts: Vec<(usize, usize)>,
}

/// The source's suffixes in order, so that no search reads it again. The one with punctuation is
/// seldom needed.
#[derive(Default)]
pub(super) struct Concordance([OnceLock<Haystack>; 2]);

impl Concordance {
    /// Each run of the source's tokens that spells `needle`, in order.
    pub(super) fn places(&self, source: &Tokens, needle: &Needle) -> Vec<Range<usize>> {
        let (needle, keeps_punctuation) = (&needle.skeleton, needle.keeps_punctuation);
        let Haystack { suffixes, starts } =
            self.0[usize::from(keeps_punctuation)].get_or_init(|| {
                let Skeleton { text, starts } = Skeleton::new(source, keeps_punctuation);
                Haystack { suffixes: SuffixTable::new(text), starts }
            });
        let place = |position: &u32| {
            let start = usize::try_from(*position).ok()?;
            let first = starts.binary_search_by_key(&start, |(byte, _)| *byte).ok()?;
            let end = start + needle.len();
            let (last_start, last) = starts[starts.partition_point(|(byte, _)| *byte < end) - 1];
            let is_whole = last_start + source.text(last).len() == end;
            is_whole.then(|| starts[first].1..last + 1)
        };
        let mut places: Vec<_> = suffixes.positions(needle).iter().filter_map(place).collect();
        places.sort_unstable_by_key(|place| place.start);
        places
    }
}

fn is_wordlike(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.class(at), Some(Class::Word | Class::Digits))
}

/// Whether letters and digits meet before this token with nothing between them, as in `RM4`.
pub(super) fn is_change_of_class(tokens: &Tokens, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    tokens.is_glued(at)
        && is_wordlike(tokens, before)
        && is_wordlike(tokens, at)
        && tokens.class(before) != tokens.class(at)
}

/// Whether a text that starts or ends before this token would cut a word or an identifier of `text`.
pub(super) fn cuts_word(text: &str, tokens: &Tokens, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    (tokens.is_glued(at) && is_wordlike(tokens, before) && is_wordlike(tokens, at))
        || joins(text, tokens, at)
        || joins(text, tokens, before)
        || is_sign_of_letter(tokens, at)
}

/// As in `C++`, `C#` and `A+`, which are not C and A.
fn is_sign_of_letter(tokens: &Tokens, mark: usize) -> bool {
    let letter = mark.wrapping_sub(1);
    matches!(tokens.text(mark), "+" | "#")
        && tokens.is_glued(mark)
        && tokens.class(letter) == Some(Class::Word)
        && tokens.text(letter).len() == 1
}

/// Whether this mark makes one word of the tokens on both sides.
fn joins(text: &str, tokens: &Tokens, mark: usize) -> bool {
    let (before, after) = (mark.wrapping_sub(1), mark.wrapping_add(1));
    if tokens.is_line_end_hyphen(mark) {
        return true;
    }
    let is_tight = tokens.gap(mark) == Gap::None && tokens.is_glued(after);
    let [follows_digits, leads_digits] =
        [before, after].map(|at| tokens.class(at) == Some(Class::Digits));
    is_tight
        && is_wordlike(tokens, before)
        && is_wordlike(tokens, after)
        && match tokens.text(mark) {
            "-" | "@" | "+" => true,
            // A space was lost in `Texas.Venue` and `Inc.1`, and none in `example.org` and `1.5`.
            "." if follows_digits => true,
            "." => !leads_digits && !is_capitalised(&text[tokens.written(&(after..after + 1))]),
            "/" => follows_digits || leads_digits,
            ":" => follows_digits && leads_digits,
            "," => follows_digits && leads_digits && tokens.text(after).len() == 3,
            // O'Brien, but not Alice's or d'Alice.
            "'" => tokens.text(before) == "o" && tokens.text(after) != "s",
            _ => false,
        }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}
