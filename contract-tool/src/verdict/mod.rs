//! The line of JSON that says what came of one text.

mod line;
mod stored;

pub(crate) use line::{Line, Outcome, Unread, advice_on_pictures};
pub(crate) use stored::{Doubt, Evidence, Verdict};
