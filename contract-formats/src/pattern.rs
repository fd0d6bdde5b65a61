//! JSON Schema's `pattern`.

use std::fmt;
use std::sync::Arc;

use regex_syntax::hir::Hir;

use crate::backtracking::Backtracking;
use crate::linear::{Linear, parse};
use crate::sample::{Choices, sample};
use crate::translate::translate;
use crate::words::words;

/// Whether `text` fails the pattern `\S`.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|character| {
        character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
    })
}

/// A regular expression in ECMAScript's syntax. Cloning is cheap.
#[derive(Clone)]
pub struct Pattern(Arc<Compiled>);

struct Compiled {
    source: String,
    /// The pattern without its lookaround, which samples are made from.
    tree: Hir,
    engine: Engine,
    is_foreign: bool,
}

enum Engine {
    Linear(Linear, Vec<Lookahead>),
    Backtracking(Backtracking),
}

/// One right after a leading `^`, as in zod's e-mail pattern. It is a match of its own, so time stays
/// linear.
struct Lookahead {
    regex: Linear,
    must_match: bool,
}

impl Pattern {
    /// Compiles a pattern that means the same everywhere, and is matched in linear time.
    ///
    /// # Errors
    /// Says why it is no pattern, or no such one.
    pub fn new(source: &str) -> Result<Self, String> {
        let translation = translate(source)?;
        match translation.needs_backtracking.map(str::to_owned).or(translation.foreign) {
            Some(reason) => Err(reason),
            None => Self::imported(source),
        }
    }

    /// As [`new`](Self::new), and takes lookaheads right after a leading `^`. Only programs that were
    /// written against the first release call it.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_leading_lookahead(source: &str) -> Result<Self, String> {
        let translation = translate(source)?;
        let Some(engine) = leading_lookaheads(source).filter(|_| translation.foreign.is_none())
        else {
            return Self::new(source);
        };
        let (source, tree) = (source.to_owned(), parse(&translation.linear)?);
        Ok(Self(Arc::new(Compiled { source, tree, engine, is_foreign: false })))
    }

    /// Compiles the pattern of someone else's schema. It may have lookaround and backreferences, and
    /// the flags, anchors and classes that Python, Go and Java add to the syntax.
    ///
    /// # Errors
    /// Says why it is no pattern, is too large, or needs the feature `backtracking`.
    pub fn imported(source: &str) -> Result<Self, String> {
        let translation = translate(source)?;
        let tree = parse(&translation.linear)?;
        let engine = if translation.needs_backtracking.is_none() {
            Engine::Linear(Linear::new(&tree)?, Vec::new())
        } else if let Some(engine) = leading_lookaheads(source) {
            engine
        } else {
            Engine::Backtracking(Backtracking::new(&translation.whole)?)
        };
        let is_foreign = translation.foreign.is_some();
        Ok(Self(Arc::new(Compiled { source: source.to_owned(), tree, engine, is_foreign })))
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// Whether [`new`](Self::new) takes it. No provider can decode by another.
    pub fn is_portable(&self) -> bool {
        !self.0.is_foreign && !self.looks_ahead()
    }

    /// Whether it has lookaround or a backreference.
    pub fn looks_ahead(&self) -> bool {
        !matches!(&self.0.engine, Engine::Linear(_, lookaheads) if lookaheads.is_empty())
    }

    /// Whether it is known to match anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.try_match(text) == Some(true)
    }

    /// Whether it matches anywhere in `text`. `None` if the match was given up after
    /// [`MOST_BACKTRACKS`](crate::MOST_BACKTRACKS).
    pub fn try_match(&self, text: &str) -> Option<bool> {
        match &self.0.engine {
            Engine::Linear(regex, lookaheads) => Some(
                regex.is_match(text)
                    && lookaheads.iter().all(|it| it.regex.is_match(text) == it.must_match),
            ),
            Engine::Backtracking(regex) => regex.try_match(text),
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        /// What `\p{L}` takes, which that engine compiles anew for each repeat.
        const OF_BACKTRACKING: usize = 64 << 10;
        match &self.0.engine {
            Engine::Linear(regex, lookaheads) => {
                regex.bytes() + lookaheads.iter().map(|it| it.regex.bytes()).sum::<usize>()
            }
            Engine::Backtracking(_) if self.as_str().contains("\\p{") => {
                let counts =
                    self.as_str().split(['{', ',', '}']).filter_map(|count| count.parse().ok());
                counts.max().unwrap_or(1_usize).clamp(1, 64) * OF_BACKTRACKING
            }
            Engine::Backtracking(_) => OF_BACKTRACKING,
        }
    }

    /// The few texts that it spells out, in lower case. `^(low|high|\d+)$` has "high" and "low".
    pub fn words(&self) -> Vec<String> {
        words(&self.0.tree)
    }

    /// Text that is likely to match, near `length` characters where the pattern lets it grow.
    /// Another `variation` gives other text, where there is any.
    pub fn sample(&self, length: usize, variation: usize) -> Option<String> {
        sample(&self.0.tree, length, Choices::Counted(variation))
    }

    /// As [`sample`](Self::sample), with letters, digits and signs mixed by chance. Lookaround and
    /// other patterns on the same text often ask for that.
    pub fn mixed_sample(&self, length: usize, seed: usize) -> Option<String> {
        sample(&self.0.tree, length, Choices::Mixed(seed as u64))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pattern").field(&self.as_str()).finish()
    }
}

/// None if the pattern has any other lookaround, or a backreference.
fn leading_lookaheads(source: &str) -> Option<Engine> {
    let linear = |source: String| {
        let translation = translate(&source).ok()?;
        let tree = parse(&translation.linear).ok();
        Linear::new(&tree.filter(|_| translation.needs_backtracking.is_none())?).ok()
    };
    let mut lookaheads = Vec::new();
    let mut rest = source.strip_prefix('^')?;
    while rest.starts_with("(?=") || rest.starts_with("(?!") {
        let end = outermost(&rest[1..], ')')?;
        let regex = linear(format!("^(?:{})", &rest[3..=end]))?;
        lookaheads.push(Lookahead { regex, must_match: rest.starts_with("(?=") });
        rest = &rest[end + 2..];
    }
    if rest.starts_with(['*', '+', '?', '{']) || outermost(rest, '|').is_some() {
        return None;
    }
    Some(Engine::Linear(linear(format!("^{rest}"))?, lookaheads))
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
    use super::{Pattern, leading_lookaheads};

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
            (r"^[\1-\037]\0\0123$", "\u{1b}\0\n3", true),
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
    fn the_words_of_a_pattern_are_the_few_texts_that_it_spells_out() {
        for (source, words) in [
            ("^none$", &["none"][..]),
            (r"^(low|High|\d+)$", &["high", "low"]),
            ("(?i)^unavailable$", &["unavailable"]),
            (r"^colou?r-[12]\s*$", &["color-1", "color-2", "colour-1", "colour-2"]),
            (r"^INV-\d+$", &[]),
            (r"^[a-z]x$", &[]),
            (r"^\d\d\d$", &[]),
        ] {
            assert_eq!(Pattern::imported(source).unwrap().words(), words, "{source}");
        }
    }

    #[test]
    fn leading_lookaheads_are_conditions() {
        let pattern = Pattern::imported(r"^(?!\.)(?=.*\d)[a-z.\d]+$").unwrap();
        assert_eq!(["a1", ".a1", "ab"].map(|text| pattern.is_match(text)), [true, false, false]);
        assert!(leading_lookaheads("^(?!a)b|c").is_none());
    }

    #[test]
    fn an_imported_pattern_may_have_the_syntax_of_other_languages() {
        for (source, text, matches) in [
            (r"(?i)^straße\d$", "STRAßE1", true),
            (r"^a(?i:b)c$", "aBC", false),
            (r"^(?s:.).$", "\n\n", false),
            (r"(?s)^..$", "\n\n", true),
            (r"\A(?P<year>\d+)\Z", "2027", true),
            (r"^[^\ud800-\udfff]+$", "a🍵", true),
            (r"^[ -\ud900]$", "中", true),
            (r"^\pL\p{XDigit}[^\P{Print}]\x{41}$", "中f A", true),
            (r"^\p{Graph}$", "é", false),
            (r"^[\p{Print}&&[^|:]]+$", "a b", true),
            (r"^[\p{Print}&&[^|:]]+$", "a:b", false),
        ] {
            assert_eq!(Pattern::imported(source).unwrap().is_match(text), matches, "{source}");
        }
    }

    #[test]
    fn a_large_class_may_be_repeated_often() {
        let pattern = Pattern::new(r"^é?\p{L}{1,1000}\b[^\p{L}中]?$").unwrap();
        assert!(pattern.bytes() < 1 << 20);
        let texts = ["é中文a", "中a😀", "中", "a1b", "😀a"];
        assert_eq!(texts.map(|text| pattern.is_match(text)), [true, true, false, false, false]);
        let lengths = [999, 1000].map(|count| pattern.is_match(&("ß".repeat(count) + "a")));
        assert_eq!(lengths, [true, false]);
    }

    #[test]
    fn a_count_at_the_end_may_be_of_any_size() {
        let texts = [1, 2, 300_000, 300_001].map(|count| "é".repeat(count));
        let verdicts = |source| {
            let pattern = Pattern::new(source).unwrap();
            texts.each_ref().map(|text| pattern.is_match(text))
        };
        assert_eq!(verdicts("^.{2,300000}$"), [false, true, true, false]);
        assert_eq!(verdicts("^.{2,300000}"), [false, true, true, true]);
        assert!(Pattern::new("^a.{2,3000000}b$").is_err());
    }

    #[test]
    #[cfg(feature = "backtracking")]
    fn lookaround_and_backreferences_are_matched_within_a_limit() {
        for (source, text, matches) in [
            ("^(?!a)b|c", "ac", Some(true)),
            (r"^(/(?!\.)+\w+)+$", "/a/b", Some(true)),
            (r"(?<!\d)px\b", "1px é", Some(false)),
            (r"(?<!\d)px\b", "pxé", Some(true)),
            (r#"^(?<quote>['"])?\w+\k<quote>$"#, "bare", Some(true)),
            (r#"^(['"])?\w+\1$"#, "'mixed\"", Some(false)),
            (r"^(a|aa)+\1$", &("a".repeat(80) + "b"), None),
        ] {
            assert_eq!(Pattern::imported(source).unwrap().try_match(text), matches, "{source}");
        }
    }

    #[test]
    #[cfg(not(feature = "backtracking"))]
    fn without_the_feature_the_error_names_it() {
        assert!(Pattern::imported("a(?=b)").unwrap_err().contains("`backtracking`"));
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

    #[test]
    fn a_leading_lookahead_is_taken_on_request() {
        let pattern = Pattern::with_leading_lookahead("^(?!x)[a-z]+$").unwrap();
        assert!(pattern.looks_ahead() && pattern.is_match("ab") && !pattern.is_match("xb"));
    }
}
