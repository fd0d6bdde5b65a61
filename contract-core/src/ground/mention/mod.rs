//! Reads a source's tokens by a grammar, into mentions of numbers, durations, dates and times.
//!
//! At each token every rule is tried, and the one that reads furthest wins. So a mention is proved
//! whole or not at all. Rules that read equally far give one mention with the readings of both.

mod calendar;
mod cheque;
mod count;
mod cursor;
mod customs;
mod date;
mod date_parts;
mod duration;
mod edges;
mod face;
mod figure;
mod fraction;
mod marked_date;
mod moment;
mod moved_date;
mod named_date;
mod numeric_date;
mod quantity;
mod range;
mod reading;
mod relative_date;
mod sign;
mod spelled;
mod survey;
mod time;

use std::ops::Range;

use jiff::civil::Date;

pub(super) use cursor::Lexed;
pub(super) use reading::{Length, Mention, Topic, Value};

use super::lexicon::Term;
use super::token::Class;
use cursor::Cursor;
use reading::Lack;

type Rule = fn(Cursor<'_>) -> Option<Mention>;

const RULES: [Rule; 6] = [
    quantity::quantity,
    quantity::ordinal,
    duration::duration_mention,
    duration::stopwatch,
    time::time,
    date::date,
];

/// The mentions of a source that was written on `today`, in the order of their starts.
pub(super) fn mentions(source: &Lexed, today: Date) -> Vec<Mention> {
    let mut reader = Reader { source, today, mentions: Vec::new() };
    reader.read(0..source.tokens.len(), None);
    let mut mentions = reader.mentions;
    let mut last_date = None;
    for later in 1..mentions.len() {
        let (before, after) = mentions.split_at_mut(later);
        let (first, second) = (&mut before[later - 1], &mut after[0]);
        let link = Cursor::new(source, today, first.tokens.end);
        range::share(first, second, link);
        last_date = first.dates().next().map(|_| later - 1).or(last_date);
        if let Some(earlier) = last_date.filter(|_| second.ending.lack.is_some()) {
            range::follow(&before[earlier], second, link);
        }
    }
    let moments = moment::moments(&mentions, Cursor { today, ..Cursor::new(source, today, 0) });
    mentions.extend(moments);
    mentions.sort_by_key(|mention| mention.tokens.start);
    mentions.shrink_to_fit();
    mentions
}

/// The date that all of `text` spells, if it has its whole year and one reading.
pub(crate) fn only_date(text: &str) -> Option<Date> {
    const LONGEST: usize = 200;
    let source = (text.len() <= LONGEST).then(|| Lexed::new(text.into(), None))?;
    let mention = date::date(Cursor::new(&source, Date::ZERO, 0))?;
    let is_whole =
        mention.tokens.end == source.tokens.len() && mention.ending.lack == Some(Lack::Nothing);
    match &mention.readings[..] {
        [only] if is_whole && !only.is_ambiguous && !mention.has_rival_parts => {
            mention.dates().next()
        }
        _ => None,
    }
}

struct Reader<'a> {
    source: &'a Lexed,
    today: Date,
    mentions: Vec<Mention>,
}

impl Reader<'_> {
    /// `whole` is the mention that these tokens are a part of, which is not read again.
    fn read(&mut self, tokens: Range<usize>, whole: Option<&Mention>) {
        let mut floor =
            whole.filter(|whole| whole.tokens.start < tokens.start).map(|_| tokens.start);
        let mut at = tokens.start;
        while at < tokens.end {
            let cursor = Cursor::new(self.source, self.today, at);
            let cursor = Cursor { end: cursor.end.min(tokens.end), floor, ..cursor };
            let Some(mut mention) = longest(cursor, whole) else {
                at = past_other_text(cursor);
                continue;
            };
            at = mention.tokens.end;
            floor = Some(at);
            if mention.has_rival_parts || whole.is_some_and(|whole| whole.has_rival_parts) {
                mention.doubt();
            }
            let parts = std::mem::take(&mut mention.parts);
            let outer = (!parts.is_empty()).then(|| mention.clone());
            self.mentions.push(mention);
            for part in parts {
                self.read(part.start..part.end.min(at), outer.as_ref());
            }
        }
    }
}

fn longest(cursor: Cursor<'_>, whole: Option<&Mention>) -> Option<Mention> {
    let may_start = cursor.class() == Some(Class::Digits)
        || cursor.text() == "."
        || cursor.sees_that(may_start_mention);
    let is_new = |mention: &Mention| {
        whole.is_none_or(|whole| whole.tokens != mention.tokens || mention.parts.is_empty())
    };
    let read = RULES.iter().filter(|_| may_start).filter_map(|rule| rule(cursor)).filter(is_new);
    let best = read.reduce(|best, other| match other.tokens.end.cmp(&best.tokens.end) {
        std::cmp::Ordering::Less => best,
        std::cmp::Ordering::Equal => best.merged(other),
        std::cmp::Ordering::Greater => other,
    })?;
    let idiom = end_of_idiom(cursor).filter(|end| *end > cursor.at + 1);
    idiom.is_none_or(|end| end < best.tokens.end).then_some(best)
}

/// No rule starts with the commonest words, so none is tried there.
fn may_start_mention(term: Term) -> bool {
    use Term::{And, At, Currency, For, Of, On, Or, Past, Per, Plain, Summary, The, To};
    !matches!(
        term,
        Plain | The | Of | And | Or | To | On | For | At | Per | Past | Currency(_) | Summary
    )
}

fn end_of_idiom(mut cursor: Cursor<'_>) -> Option<usize> {
    cursor.eat(Term::Plain).then_some(cursor.at)
}

/// Where to go on after a token that starts no mention: past its identifier or its idiom.
fn past_other_text(cursor: Cursor<'_>) -> usize {
    if cursor.class() == Some(Class::Digits) {
        return edges::end_of_code(cursor);
    }
    end_of_idiom(cursor).unwrap_or(cursor.at + 1)
}
