//! The verdict on a reply that no guard reads as a whole, such as a transcript or a turn's words.

use crate::outcome::{Finish, Grounds, Rejection, Reply};
use crate::read::{Unread, declined, truncated};
use crate::text::Language;

/// The rejection of a reply that was refused or cut off.
pub(crate) fn unfinished(reply: &Reply<'_>, language: Language) -> Option<Rejection> {
    let Unread { kind, violations, .. } = *match reply.finish_reason() {
        Finish::Refusal => declined(),
        Finish::Length => truncated(reply.text().len(), None),
        Finish::Stop | Finish::Unknown => return None,
    };
    let raw = reply.text().to_owned();
    Some(Grounds { kind, violations, raw, repairs: Vec::new(), partial: None, language }.into())
}
