//! From a raw reply to one valid answer, or the reason that there is none.
#![expect(
    clippy::unnecessary_box_returns,
    reason = "an `Unread` is large, and always becomes an `Err`"
)]

mod backslash;
mod calls;
mod choose;
mod cleanup;
mod coerce;
mod contender;
mod echo;
mod extent;
mod fit;
mod heading;
mod judge;
mod leftover;
mod locate;
mod marker;
mod masked;
mod merged;
mod scan;
mod settings;
mod standing;
mod unquoted;
mod unread;

use jiff::civil::Date;

pub(crate) use calls::{Arguments, CallReader, Written, WrittenCall, without_reasoning};
pub(crate) use locate::{Locator, Step};
pub(crate) use scan::{Input, Stop, decode_loosely};
pub use settings::{Limits, Policy};

use crate::json::Tree;
use crate::outcome::{Finish, RejectionKind, Repair, Reply, Violations};
use crate::shape::Shape;

pub(crate) use unread::{declined, syntax, too_deep, too_long, truncated, unread};

/// What a reply is read against, and how.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) policy: Policy,
    pub(crate) limits: Limits,
    /// Whether valid JSON may be rejected as not meant, as `"\frac"` is. A program means what it writes.
    pub(crate) questions_valid_json: bool,
    /// Whether the provider may change the letter case of an enum's value, as Anthropic documents.
    pub(crate) recases_enums: bool,
    /// The one date that a text spells. Spellings belong to grounding, which comes later.
    pub(crate) read_date: fn(&str) -> Option<Date>,
}

/// A parsed answer, with the validator's notes on it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answer {
    pub(crate) tree: Tree,
    pub(crate) repairs: Vec<Repair>,
}

#[derive(Debug)]
pub(crate) struct Unread {
    pub(crate) kind: RejectionKind,
    pub(crate) violations: Violations,
    /// What was read: all of an answer whose structure is at fault, part of one that was cut off.
    pub(crate) answer: Option<Answer>,
}

impl Unread {
    /// An answer that was read whole, and does not fit the contract.
    pub(crate) fn faulty_answer(&self) -> Option<&Answer> {
        self.answer.as_ref().filter(|_| self.kind == RejectionKind::Structure)
    }
}

impl Reader<'_> {
    #[inline]
    pub(crate) fn read(self, reply: &Reply<'_>) -> Result<Answer, Box<Unread>> {
        if reply.finish_reason() == Finish::Refusal {
            return Err(unread::declined());
        }
        if reply.text().len() > self.limits.reply_bytes {
            return Err(unread::too_long(reply.text().len(), self.limits));
        }
        if self.policy != Policy::Strict {
            return choose::choose(self, reply.text(), reply.finish_reason());
        }
        let outcome = choose::choose(self, reply.text(), reply.finish_reason());
        let answer = outcome.as_ref().map_or_else(|unread| unread.answer.as_ref(), Some);
        match answer.and_then(|answer| answer.repairs.first()) {
            Some(repair) => Err(unread::not_strict(repair)),
            None => outcome,
        }
    }
}
