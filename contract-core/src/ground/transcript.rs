//! A conversation as one text to look values up in, and which of its places prove anything.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;

use super::evidence::Evidence;
use super::json_text::JsonText;
use super::lines::Lines;

/// No mention reads across the sign.
const BETWEEN_STATEMENTS: &str = "\n\n‖\n\n";

/// So many bytes before a cut prove nothing, since the 75 there may have been `75 million`.
const NEAR_CUT: usize = 24;

/// A message, or a part of one.
pub(crate) struct Statement {
    pub(crate) voice: Voice,
    /// The place of its message in the conversation.
    pub(crate) message: usize,
    pub(crate) content: String,
    /// The bytes of `content` that are the speaker's own.
    pub(crate) own: Range<usize>,
    pub(crate) day: Option<Date>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    User,
    /// The arguments of a call. They prove nothing, and neither does a tool that repeats them.
    Arguments,
    /// What the call just before it returned.
    Tool {
        is_cut: bool,
    },
}

pub(crate) struct Transcript {
    pub(super) text: Arc<str>,
    /// Where JSON's own numbers stand, which follow no locale.
    pub(super) numbers: Vec<Range<usize>>,
    passages: Vec<Passage>,
}

struct Passage {
    statement: Statement,
    /// In the transcript's text.
    bytes: Range<usize>,
    /// Empty, unless it was laid out from JSON.
    origins: Vec<usize>,
    lines: OnceLock<Lines>,
}

impl Transcript {
    pub(crate) fn new(statements: Vec<Statement>) -> Self {
        let (mut text, mut numbers, mut passages) = (String::new(), Vec::new(), Vec::new());
        for statement in statements {
            let own = statement.content.get(statement.own.clone()).unwrap_or_default();
            let json = (statement.voice != Voice::User).then(|| JsonText::new(own)).flatten();
            let start = text.len();
            text.push_str(json.as_ref().map_or(own, |json| &json.text));
            let JsonText { origins, numbers: own_numbers, .. } = json.unwrap_or_default();
            numbers.extend(own_numbers.iter().map(|it| start + it.start..start + it.end));
            let bytes = start..text.len();
            passages.push(Passage { statement, bytes, origins, lines: OnceLock::new() });
            text.push_str(BETWEEN_STATEMENTS);
        }
        Self { text: text.into(), numbers, passages }
    }

    /// Where each statement starts, with its day if it has one.
    pub(super) fn days(&self) -> Vec<(usize, Option<Date>)> {
        self.passages.iter().map(|passage| (passage.bytes.start, passage.statement.day)).collect()
    }

    /// The stretches that no user wrote, which say nothing about a user's customs.
    pub(super) fn foreign(&self) -> Vec<Range<usize>> {
        let foreign = self.passages.iter().filter(|it| it.statement.voice != Voice::User);
        foreign.map(|passage| passage.bytes.clone()).collect()
    }

    /// The place of the statement that holds all of `bytes`.
    fn place_of(&self, bytes: &Range<usize>) -> Option<usize> {
        let count = self.passages.partition_point(|passage| passage.bytes.start <= bytes.start);
        count.checked_sub(1).filter(|place| bytes.end <= self.passages[*place].bytes.end)
    }

    pub(super) fn is_of_user(&self, bytes: &Range<usize>) -> bool {
        self.place_of(bytes).is_some_and(|it| self.passages[it].statement.voice == Voice::User)
    }

    /// Gives a filter for the occurrences of one value, which it must be shown in their order.
    ///
    /// A text that the model has passed to a tool may come back from any later call, as a note does.
    /// A number or a date is too common for that, and is only void in the result of its own call.
    pub(super) fn proof_filter(&self, is_text: bool) -> impl FnMut(Range<usize>) -> bool {
        let mut passed_at = None;
        move |bytes| {
            let Some(place) = self.place_of(&bytes) else { return false };
            let passage = &self.passages[place];
            match passage.statement.voice {
                Voice::User => true,
                Voice::Arguments => {
                    passed_at = Some(place);
                    false
                }
                Voice::Tool { is_cut } => {
                    let is_echo = passed_at.is_some_and(|passed| is_text || passed + 1 == place);
                    !(is_echo || (is_cut && bytes.end + NEAR_CUT > passage.bytes.end))
                }
            }
        }
    }

    /// Makes evidence in the transcript's text into evidence in one message.
    pub(super) fn name_message(&self, evidence: &mut Evidence) {
        let Some(place) = self.place_of(&evidence.span) else { return };
        let Passage { statement, bytes, origins, lines } = &self.passages[place];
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
        evidence.message = Some(statement.message);
    }
}
