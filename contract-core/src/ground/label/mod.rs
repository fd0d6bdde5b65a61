//! Which values stand by a label: on its line, in its column, or just after it.

mod column;
mod page;

use std::ops::Range;

pub(super) use page::Sought;
use page::{Page, is_small_word};

use super::index::Index;
use super::lexicon::Term;
use super::token::{Class, Gap};

/// The most tokens between a label and its value.
const REACH: usize = 48;

/// The most labels that can stand one under the other before their values.
const TALLEST_STACK: usize = 10;

/// The stretches of a source that belong to some labels.
#[derive(Default)]
pub(super) struct Zones {
    /// A value that starts in one of these belongs to them. They are in order and do not overlap.
    starts: Vec<Range<usize>>,
    /// The same for a value's end, where it stands before its label.
    ends: Vec<Range<usize>>,
}

impl Zones {
    pub(super) fn new(index: &Index, labels: &[String], sought: Sought) -> Self {
        let page = Page::new(index, sought);
        let mut zones = Self::default();
        for label in labels {
            let mut places = index.places_of(label);
            places.retain(|place| !is_sub_label(&page, place));
            // "Total tax" counts as "Total" only where there is no other.
            if places.iter().any(|place| !is_qualified(&page, place)) {
                places.retain(|place| !is_qualified(&page, place));
            }
            for (count, place) in places.iter().enumerate() {
                let next =
                    places.get(count + 1).map_or(usize::MAX, |next| page.line_of(next.start));
                zones.add(&page, place, next);
            }
        }
        Self { starts: merged(zones.starts), ends: merged(zones.ends) }
    }

    pub(super) fn holds(&self, tokens: &Range<usize>) -> bool {
        let contains = |zones: &[Range<usize>], at: usize| {
            zones
                .get(zones.partition_point(|zone| zone.end <= at))
                .is_some_and(|zone| zone.start <= at)
        };
        contains(&self.starts, tokens.start) || contains(&self.ends, tokens.end)
    }

    /// `next` is the line of the label's next occurrence.
    fn add(&mut self, page: &Page<'_>, label: &Range<usize>, next: usize) {
        let number = page.line_of(label.end - 1);
        let Some(line) = page.line(number) else { return };
        let (own, has_value) = after(page, label.end..line.end);
        let has_colon = page.tokens.text(label.end) == ":";
        self.starts.push(own);
        let before = before(page, label, line.start, has_value);
        let is_led = before.as_ref().is_some_and(|(_, starts_line)| *starts_line);
        self.ends.extend(before.map(|(zone, _)| zone));
        // Text beside a heading may be the next heading.
        if is_led || (has_value && (page.sought != Sought::Text || has_colon)) {
            return;
        }
        match column::cells_under(page, label, next) {
            Some(cells) => self.starts.extend(cells),
            None if !has_value => self.starts.extend(below(page, number)),
            None => {}
        }
    }
}

fn merged(mut zones: Vec<Range<usize>>) -> Vec<Range<usize>> {
    zones.retain(|zone| !zone.is_empty());
    zones.sort_unstable_by_key(|zone| zone.start);
    zones.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    zones
}

/// As the "total" of "Sub total".
fn is_sub_label(page: &Page<'_>, label: &Range<usize>) -> bool {
    let start = label.start
        - usize::from(matches!(page.tokens.text(label.start.wrapping_sub(1)), "-" | "."));
    page.tokens.gap(label.start) < Gap::Line
        && page.index.phrase_start(start, |term| term == Term::Sub).is_some()
}

/// As in "Total qty", "GST total" and "Total sales (excluding tax)".
fn is_qualified(page: &Page<'_>, label: &Range<usize>) -> bool {
    let tokens = page.tokens;
    let is_qualifier = |term| matches!(term, Term::Qualifier | Term::Excluding);
    let rest = (label.end..label.end + REACH)
        .take_while(|at| tokens.gap(*at) <= Gap::Space && tokens.class(*at) != Some(Class::Digits));
    let mut words = rest.filter(|at| page.past_filler(*at).is_none()).peekable();
    words.peek().is_some_and(|first| page.index.phrase_end(*first, is_qualifier).is_some())
        || words.any(|at| page.means(at, Term::Excluding))
        || (tokens.gap(label.start) <= Gap::Space
            && page.index.phrase_start(label.start, is_qualifier).is_some())
}

/// The part of `rest` that holds a label's values, and whether its main value is among them. It
/// ends where the next label starts, so "Tax" does not own the total in `Tax 8.00 Total 118.00`.
fn after(page: &Page<'_>, rest: Range<usize>) -> (Range<usize>, bool) {
    let (tokens, limit) = (page.tokens, rest.end.min(rest.start + REACH));
    let start = page.past_fillers(rest.start..limit);
    if page.sought == Sought::Text {
        let has_colon = |cell: usize| {
            (cell..limit)
                .take_while(|at| *at == cell || tokens.gap(*at) < Gap::Wide)
                .any(|at| tokens.text(at) == ":")
        };
        let starts_other = |at: &usize| {
            *at > start
                && (tokens.ends_sentence(*at) || (tokens.gap(*at) == Gap::Wide && has_colon(*at)))
        };
        return (rest.start..(start..limit).find(starts_other).unwrap_or(limit), start < limit);
    }
    let is_closed = (rest.start..start).any(|at| tokens.text(at) == ":");
    let (mut at, mut end, mut has_value, mut is_aside) = (rest.start, rest.start, false, false);
    while at < limit {
        if let Some(value) = page.value_at(at) {
            (at, end) = (value.tokens.end, value.tokens.end);
            // The 6% of "Total incl. 6% tax" and the 3 of "Total 3 items" come before the sum.
            let unit =
                page.index.phrase_end(at, |term| matches!(term, Term::Percent | Term::Measure));
            has_value |= unit.is_none() && (!is_aside || value.tokens.start <= start);
            at = unit.filter(|_| tokens.gap(at) <= Gap::Space).unwrap_or(at);
            continue;
        }
        let is_word = page.past_filler(at).is_none()
            && !page.means(at, Term::To)
            && page.index.mentions_in(at..at + 1).is_empty();
        let is_apart = is_closed && at == start || tokens.gap(at) == Gap::Wide;
        let starts_label = is_word
            && (has_value
                || (is_apart && page.means(at, Term::Summary))
                || (is_closed && tokens.text(at + 1) == ":"));
        // What follows the label's sentence is not its value, and neither is the next line.
        let ends_sentence = at > rest.start && tokens.ends_sentence(at) && tokens.text(at) != ";";
        if starts_label || ends_sentence {
            return (rest.start..end, has_value || ends_sentence);
        }
        is_aside = (is_aside || tokens.text(at) == "(") && tokens.text(at) != ")";
        at = page.past_filler(at).unwrap_or(at + 1);
    }
    (rest.start..end, has_value)
}

/// Where a value that stands before its label can end, as in `118.00 Total` and
/// `5 May 2027 (the "Start Date")`. Also says whether a sought value starts the line there.
fn before(
    page: &Page<'_>,
    label: &Range<usize>,
    line_start: usize,
    has_value: bool,
) -> Option<(Range<usize>, bool)> {
    const MOST_BETWEEN: usize = 8;
    let (mut at, mut is_linked, mut is_defined) = (label.start, false, false);
    while at > line_start && label.start - at < MOST_BETWEEN && !page.tokens.ends_sentence(at - 1) {
        let word = page.index.phrase_start(at, is_small_word);
        let currency = page.index.phrase_start(at, |term| matches!(term, Term::Currency(_)));
        let mark = (page.tokens.class(at - 1) == Some(Class::Mark)).then(|| at - 1);
        let Some(earlier) = currency.or(mark).or(word) else { break };
        is_linked |= Some(earlier) == word && mark.is_none();
        is_defined |= matches!(page.tokens.text(earlier), "(" | "\"");
        at = earlier;
    }
    let first = page.value_at(page.past_fillers(line_start..at.min(line_start + MOST_BETWEEN)));
    let starts_line =
        !has_value && first.is_some_and(|first| (at..=label.start).contains(&first.tokens.end));
    (starts_line || is_defined || (is_linked && !has_value))
        .then_some((at..label.start + 1, starts_line))
}

/// The values that follow a label which has none on its own line.
fn below(page: &Page<'_>, label_line: usize) -> Option<Range<usize>> {
    // A scanner puts a colon or a currency on a line of its own.
    let says_something = |line: &Range<usize>| {
        page.past_fillers(line.start..line.end.min(line.start + REACH)) < line.end
    };
    let lines = |numbers: &mut dyn Iterator<Item = usize>| {
        let lines = numbers.take(4 * TALLEST_STACK).map_while(|number| page.line(number));
        lines.filter(says_something).take(2 * TALLEST_STACK).collect::<Vec<_>>()
    };
    let later = lines(&mut (label_line + 1..));
    let next = later.first()?.clone();
    if page.sought == Sought::Text {
        return Some(after(page, next).0);
    }
    let stacked = in_stack(page, &lines(&mut (0..label_line).rev()), &later);
    let line = stacked.unwrap_or(next);
    let mut start = page.past_fillers(line.start..line.end.min(line.start + REACH));
    while page.value_at(start).is_none() && start < line.start + REACH {
        start = page.past_filler(start).or_else(|| page.index.phrase_end(start, is_small_word))?;
    }
    let (zone, _) = after(page, line.clone());
    // In `20.00 Cash` the value has a label of its own.
    (!page.is_summary(zone.end..line.end.min(zone.end + REACH))
        || zone.end >= line.end
        || page.past_fillers(zone.end..line.end.min(zone.end + REACH)) == line.end)
        .then_some(zone)
}

/// A scanner may give a column of labels first, and then the column of their values. `earlier` and
/// `later` are the lines around the label, nearest first.
fn in_stack(
    page: &Page<'_>,
    earlier: &[Range<usize>],
    later: &[Range<usize>],
) -> Option<Range<usize>> {
    let is_value = |line: &&Range<usize>| {
        let value = (line.len() <= REACH)
            .then(|| page.value_at(page.past_fillers((*line).clone())))
            .flatten();
        value.is_some_and(|value| {
            value.tokens.end <= line.end
                && page.past_fillers(value.tokens.end..line.end) == line.end
        })
    };
    let is_label = |line: &&Range<usize>| {
        let is_marked = line.len() <= REACH
            && (page.is_summary((*line).clone()) || page.tokens.text(line.end - 1) == ":");
        is_marked && !after(page, (*line).clone()).1
    };
    let labels_below = later.iter().take_while(is_label).count();
    let values: Vec<_> = later[labels_below..].iter().take_while(is_value).collect();
    let labels_above = values.len().checked_sub(labels_below + 1)?;
    (earlier.iter().take_while(is_label).count() >= labels_above)
        .then(|| values[labels_above].clone())
}
