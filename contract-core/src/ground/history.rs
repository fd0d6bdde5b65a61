//! A conversation as one text to look values up in, and which of its places prove anything.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;

use super::evidence::Evidence;
use super::json_text::JsonText;
use super::lines::Lines;
use super::quotation::Quotation;

/// No mention reads across the sign.
const BETWEEN_STATEMENTS: &str = "\n\n‖\n\n";

/// So many bytes before a cut prove nothing, since the 75 there may have been `75 million`.
const NEAR_CUT: usize = 24;

/// A message, or a part of one.
pub(crate) struct Statement {
    pub(crate) voice: Voice,
    /// The place of its message in the conversation.
    pub(crate) message: usize,
    /// The place of the last message that is no result, which the calls of one reply share.
    pub(crate) reply: usize,
    pub(crate) content: Arc<str>,
    /// The bytes of `content` that are the speaker's own.
    pub(crate) own: Range<usize>,
    pub(crate) day: Option<Date>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    User,
    /// The arguments of a call. They prove nothing, and neither does a tool that repeats them.
    Arguments,
    /// What a call returned. The arguments of all calls of its reply come before it.
    Tool {
        is_cut: bool,
    },
}

/// What kind of value is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Text,
    Number,
    /// A date or a time of day.
    Moment,
}

pub(crate) struct History {
    pub(super) text: Arc<str>,
    /// Where JSON's own numbers stand, which follow no locale.
    pub(super) numbers: Vec<Range<usize>>,
    listed: Vec<Range<usize>>,
    parts: Vec<LaidOut>,
    /// The runs of digits that the model brought into the conversation.
    invented: OnceLock<HashSet<String>>,
}

/// A statement at its place in the history's text.
struct LaidOut {
    statement: Statement,
    /// In the history's text.
    bytes: Range<usize>,
    /// Empty, unless it was laid out from JSON.
    origins: Vec<usize>,
    lines: OnceLock<Lines>,
}

impl History {
    pub(crate) fn new(statements: Vec<Statement>) -> Self {
        let (mut text, mut numbers, mut parts) = (String::new(), Vec::new(), Vec::new());
        let mut listed = Vec::new();
        for statement in statements {
            let own = statement.content.get(statement.own.clone()).unwrap_or_default();
            let json = (statement.voice != Voice::User).then(|| JsonText::new(own)).flatten();
            let start = text.len();
            text.push_str(json.as_ref().map_or(own, |json| &json.text));
            let json = json.unwrap_or_default();
            let shifted = |it: &Range<usize>| start + it.start..start + it.end;
            numbers.extend(json.numbers.iter().map(shifted));
            listed.extend(json.listed.iter().map(shifted));
            let origins = json.origins;
            let bytes = start..text.len();
            parts.push(LaidOut { statement, bytes, origins, lines: OnceLock::new() });
            text.push_str(BETWEEN_STATEMENTS);
        }
        Self { text: text.into(), numbers, listed, parts, invented: OnceLock::new() }
    }

    /// Where each statement starts, with its day if it has one.
    pub(super) fn days(&self) -> Vec<(usize, Option<Date>)> {
        self.parts.iter().map(|part| (part.bytes.start, part.statement.day)).collect()
    }

    /// The stretches that no user wrote, which say nothing about a user's customs.
    pub(super) fn foreign(&self) -> Vec<Range<usize>> {
        let foreign = self.parts.iter().filter(|it| it.statement.voice != Voice::User);
        foreign.map(|part| part.bytes.clone()).collect()
    }

    /// The place of the statement that holds all of `bytes`.
    fn place_of(&self, bytes: &Range<usize>) -> Option<usize> {
        let count = self.parts.partition_point(|part| part.bytes.start <= bytes.start);
        count.checked_sub(1).filter(|place| bytes.end <= self.parts[*place].bytes.end)
    }

    pub(super) fn is_of_user(&self, bytes: &Range<usize>) -> bool {
        self.place_of(bytes).is_some_and(|it| self.parts[it].statement.voice == Voice::User)
    }

    /// Gives a filter for the occurrences of one value, which it must be shown in their order. A result
    /// that repeats what the model passed to a tool is no proof of it.
    pub(super) fn proof_filter(&self, sort: Sort) -> impl FnMut(Range<usize>) -> bool {
        // The last reply that passed the value, and the last that passed it as more than a bound.
        let (mut passed, mut asserted) = (None, None);
        move |bytes| {
            let Some(place) = self.place_of(&bytes) else { return false };
            let LaidOut { statement, bytes: whole, .. } = &self.parts[place];
            let reply = Some(statement.reply);
            match statement.voice {
                Voice::User => true,
                Voice::Arguments => {
                    passed = reply;
                    let is_bound =
                        sort == Sort::Moment || (sort == Sort::Number && self.is_paging(&bytes));
                    asserted = if is_bound { asserted } else { reply };
                    false
                }
                Voice::Tool { is_cut } => {
                    let is_echo = match sort {
                        // It may come back from any later call, as a note does.
                        Sort::Text => passed.is_some(),
                        // The list that `page: 1` or `from: DATE` gave may well have that value itself.
                        _ => asserted == reply || (passed == reply && !self.is_listed(&bytes)),
                    };
                    let is_invented = sort != Sort::Moment && self.is_invented(&bytes);
                    !(is_echo || is_invented || (is_cut && bytes.end + NEAR_CUT > whole.end))
                }
            }
        }
    }

    /// Whether it is a value of its own inside a list, and no part of a sentence there.
    fn is_listed(&self, bytes: &Range<usize>) -> bool {
        const REST_OF_VALUE: usize = r#""T10:00:00+08:00""#.len();
        let count = self.listed.partition_point(|value| value.end <= bytes.start);
        let is_it = |value: &Range<usize>| {
            value.start <= bytes.start
                && bytes.start - value.start <= 1
                && value.len() <= bytes.len() + REST_OF_VALUE
        };
        self.listed.get(count).is_some_and(is_it)
    }

    /// Whether an argument's name says that it only bounds a list.
    fn is_paging(&self, bytes: &Range<usize>) -> bool {
        const WORDS: [&str; 9] =
            ["page", "pagesize", "limit", "offset", "skip", "max", "maxresults", "top", "topk"];
        const LONGEST_NAME: usize = 40;
        let start = self.text.ceil_char_boundary(bytes.start.saturating_sub(LONGEST_NAME));
        let name =
            self.text[start..bytes.start].rsplit('\n').next().unwrap_or_default().to_lowercase();
        let mut words = name.split(|it: char| !it.is_alphabetic());
        name.trim_end().ends_with(':')
            && words.any(|word| WORDS.contains(&word))
            && !name.contains("_id")
    }

    /// Whether all of its digits were first written by the model, as when the 48213 that it made up
    /// comes back as `ORD-48213`. Short runs are too common to tell.
    fn is_invented(&self, bytes: &Range<usize>) -> bool {
        const FEWEST_DIGITS: usize = 4;
        let invented = self.invented.get_or_init(|| self.invented_digits());
        let runs = || digit_runs(&self.text[bytes.clone()]).map(|(_, run)| run);
        runs().any(|run| run.len() >= FEWEST_DIGITS) && runs().all(|run| invented.contains(run))
    }

    fn invented_digits(&self) -> HashSet<String> {
        let (mut known, mut invented) = (HashSet::new(), HashSet::new());
        for LaidOut { statement, bytes, .. } in &self.parts {
            for (at, run) in digit_runs(&self.text[bytes.clone()]) {
                let at = bytes.start + at;
                match statement.voice {
                    Voice::Arguments if known.contains(run) || self.is_paging(&(at..at)) => {}
                    Voice::Arguments => _ = invented.insert(run.to_owned()),
                    Voice::Tool { .. } => _ = known.insert(run),
                    Voice::User => _ = (known.insert(run), invented.remove(run)),
                }
            }
        }
        invented
    }

    /// Makes evidence in the history's text into evidence in one message.
    pub(super) fn name_message(&self, evidence: &mut Evidence) {
        let Some(place) = self.place_of(&evidence.span) else { return };
        let LaidOut { statement, bytes, origins, lines } = &self.parts[place];
        let in_message = |byte: usize| {
            let (byte, own) = (byte - bytes.start, &statement.own);
            let laid_out = || origins.get(byte).copied().unwrap_or(own.len());
            own.start + if origins.is_empty() { byte } else { laid_out() }
        };
        let (start, end) = (in_message(evidence.span.start), in_message(evidence.span.end));
        let lines = lines.get_or_init(|| Lines::new(&statement.content));
        let characters = |byte| lines.characters_before(&statement.content, byte);
        (evidence.span, evidence.chars) = (start..end, characters(start)..characters(end));
        (evidence.line, evidence.page) = (lines.line(start), lines.page(start));
        evidence.quote = Quotation::new(&statement.content, start..end);
        evidence.message = Some(statement.message);
    }
}

/// Each with its place, and without its leading zeros.
fn digit_runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|it: char| !it.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| (run.as_ptr().addr() - text.as_ptr().addr(), run.trim_start_matches('0')))
}
