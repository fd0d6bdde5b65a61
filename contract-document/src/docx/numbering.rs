//! The numbers of lists and clauses, which Word counts and does not store.

use std::collections::HashMap;

use super::xml::{self, Step};
use crate::cause::Cause;

const LEVELS: usize = 9;

/// A longer pattern is cut, since each item of its list repeats it.
const LONGEST_PATTERN: usize = 40;

#[derive(Default)]
pub(super) struct Numbering {
    schemes: HashMap<usize, [Level; LEVELS]>,
    lists: HashMap<usize, List>,
}

#[derive(Default)]
struct Level {
    start: usize,
    format: String,
    /// Such as `%1.%2`, where `%1` is the number at the first level.
    pattern: String,
    /// The number of the latest item. Lists of one scheme go on from one another.
    current: Option<usize>,
}

#[derive(Default)]
struct List {
    scheme: usize,
    /// The levels that start again at this list's first item.
    restarts: [Option<usize>; LEVELS],
}

impl Numbering {
    pub(super) fn read(xml: &str) -> Result<Self, Cause> {
        let mut numbering = Self::default();
        let (mut scheme, mut list, mut depth) = (None, 0, 0);
        xml::walk(xml, |step| {
            let Step::Open(name, attributes) = step else { return };
            let id = |name| attributes.get(name).and_then(|id| id.parse::<usize>().ok());
            match name {
                "abstractNum" => scheme = id("abstractNumId"),
                "num" => (scheme, list) = (None, id("numId").unwrap_or(0)),
                "lvl" | "lvlOverride" => depth = id("ilvl").unwrap_or(0).min(LEVELS - 1),
                "abstractNumId" => {
                    numbering.lists.entry(list).or_default().scheme =
                        attributes.number().unwrap_or(0)
                }
                "startOverride" => {
                    numbering.lists.entry(list).or_default().restarts[depth] = attributes.number()
                }
                "start" | "numFmt" | "lvlText" => {
                    let Some(scheme) = scheme else { return };
                    let level = &mut numbering.schemes.entry(scheme).or_default()[depth];
                    match name {
                        "start" => level.start = attributes.number().unwrap_or(1),
                        "numFmt" => level.format = attributes.value(),
                        _ => {
                            level.pattern =
                                attributes.value().chars().take(LONGEST_PATTERN).collect()
                        }
                    }
                }
                _ => {}
            }
        })?;
        Ok(numbering)
    }

    /// Counts one more item, and gives what stands before it.
    pub(super) fn next(&mut self, list: usize, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(&list)?;
        let levels = self.schemes.get_mut(&list.scheme)?;
        let (level, deeper) = levels.get_mut(depth..)?.split_first_mut()?;
        let following = level.current.map_or(level.start, |number| number.saturating_add(1));
        level.current = list.restarts[depth].take().or(Some(following));
        for level in deeper {
            level.current = None;
        }
        let mut label =
            if level.format == "bullet" { "•".to_owned() } else { level.pattern.clone() };
        for (level, place) in levels.iter().zip(1..) {
            label = label.replace(
                &format!("%{place}"),
                &spelled(level.current.unwrap_or(level.start), &level.format),
            );
        }
        Some(label).filter(|label| !label.is_empty())
    }
}

fn spelled(number: usize, format: &str) -> String {
    match format {
        "none" => String::new(),
        _ if !(1..100).contains(&number) => number.to_string(),
        "decimalZero" => format!("{number:02}"),
        "lowerLetter" => letters(number),
        "upperLetter" => letters(number).to_uppercase(),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).to_uppercase(),
        "chineseCounting"
        | "chineseCountingThousand"
        | "japaneseCounting"
        | "taiwaneseCountingThousand" => chinese(number),
        _ => number.to_string(),
    }
}

/// After "z" come "aa" and "bb".
fn letters(number: usize) -> String {
    ('a'..='z').cycle().nth(number - 1).unwrap_or('a').to_string().repeat(number.div_ceil(26))
}

fn roman(number: usize) -> String {
    const TENS: [&str; 10] = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    [TENS[number / 10], ONES[number % 10]].concat()
}

fn chinese(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    match (number / 10, DIGITS[number % 10]) {
        (0, ones) => ones.to_owned(),
        (1, ones) => format!("十{ones}"),
        (tens, ones) => format!("{}十{ones}", DIGITS[tens]),
    }
}

#[cfg(test)]
mod tests {
    use super::spelled;

    #[test]
    fn numbers_are_spelled_as_word_shows_them() {
        for (number, format, shown) in [
            (28, "lowerLetter", "bb"),
            (49, "upperRoman", "XLIX"),
            (10, "chineseCounting", "十"),
            (21, "chineseCounting", "二十一"),
            (7, "decimalZero", "07"),
            (0, "lowerLetter", "0"),
        ] {
            assert_eq!(spelled(number, format), shown);
        }
    }
}
