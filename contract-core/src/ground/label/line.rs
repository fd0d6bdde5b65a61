//! The values on a label's own line.

use std::ops::Range;

use super::sheet::{REACH, Sheet, Sought, is_small_word};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

/// The tokens after a label that hold its values.
pub(super) struct After {
    pub(super) zone: Range<usize>,
    /// Whether its main value is among them.
    pub(super) has_value: bool,
}

/// The tokens before a label at which its value can end.
pub(super) struct Before {
    pub(super) zone: Range<usize>,
    /// Whether a sought value starts the line there.
    pub(super) starts_line: bool,
}

/// The zone ends where the next label in `rest` starts, so "Tax" does not own the total in
/// `Tax 8.00 Total 118.00`.
pub(super) fn after(sheet: &Sheet<'_>, rest: Range<usize>) -> After {
    let (tokens, limit) = (sheet.tokens, rest.end.min(rest.start + REACH));
    let start = sheet.past_fillers(rest.start..limit);
    if sheet.sought == Sought::Text {
        let has_colon = |cell: usize| {
            (cell..limit)
                .take_while(|at| *at == cell || tokens.gap(*at) < Gap::Wide)
                .any(|at| tokens.text(at) == ":")
        };
        let starts_other = |at: &usize| {
            *at > start
                && (tokens.ends_sentence(*at) || (tokens.gap(*at) == Gap::Wide && has_colon(*at)))
        };
        let end = (start..limit).find(starts_other).unwrap_or(limit);
        return After { zone: rest.start..end, has_value: start < limit };
    }
    let is_closed = (rest.start..start).any(|at| tokens.text(at) == ":");
    let (mut at, mut end, mut has_value, mut is_aside) = (rest.start, rest.start, false, false);
    while at < limit {
        if let Some(value) = sheet.value_at(at) {
            (at, end) = (value.tokens.end, value.tokens.end);
            // The 6% of "Total incl. 6% tax" and the 3 of "Total 3 items" come before the sum.
            let unit =
                sheet.index.phrase_end(at, |term| matches!(term, Term::Percent | Term::Measure));
            has_value |= unit.is_none() && (!is_aside || value.tokens.start <= start);
            at = unit.filter(|_| tokens.gap(at) <= Gap::Space).unwrap_or(at);
            continue;
        }
        let is_word = sheet.past_filler(at).is_none()
            && !sheet.means(at, Term::To)
            && sheet.index.mentions_in(at..at + 1).is_empty();
        let is_apart = is_closed && at == start || tokens.gap(at) == Gap::Wide;
        let starts_label = is_word
            && (has_value
                || (is_apart && sheet.means(at, Term::Summary))
                || (is_closed && tokens.text(at + 1) == ":"));
        // What follows the label's sentence is not its value, and neither is the next line.
        let ends_sentence = at > rest.start && tokens.ends_sentence(at) && tokens.text(at) != ";";
        if starts_label || ends_sentence {
            return After { zone: rest.start..end, has_value: has_value || ends_sentence };
        }
        is_aside = (is_aside || tokens.text(at) == "(") && tokens.text(at) != ")";
        at = sheet.past_filler(at).unwrap_or(at + 1);
    }
    After { zone: rest.start..end, has_value }
}

/// As in `118.00 Total` and `5 May 2027 (the "Start Date")`.
pub(super) fn before(
    sheet: &Sheet<'_>,
    label: &Range<usize>,
    line_start: usize,
    has_value: bool,
) -> Option<Before> {
    const MOST_BETWEEN: usize = 8;
    let (mut at, mut is_linked, mut is_defined) = (label.start, false, false);
    while at > line_start && label.start - at < MOST_BETWEEN && !sheet.tokens.ends_sentence(at - 1)
    {
        let word = sheet.index.phrase_start(at, is_small_word);
        let currency = sheet.index.phrase_start(at, |term| matches!(term, Term::Currency(_)));
        let mark = (sheet.tokens.class(at - 1) == Some(Class::Mark)).then(|| at - 1);
        let Some(earlier) = currency.or(mark).or(word) else { break };
        is_linked |= Some(earlier) == word && mark.is_none();
        is_defined |= matches!(sheet.tokens.text(earlier), "(" | "\"");
        at = earlier;
    }
    let first = sheet.value_at(sheet.past_fillers(line_start..at.min(line_start + MOST_BETWEEN)));
    let starts_line =
        !has_value && first.is_some_and(|first| (at..=label.start).contains(&first.tokens.end));
    (starts_line || is_defined || (is_linked && !has_value))
        .then_some(Before { zone: at..label.start + 1, starts_line })
}
