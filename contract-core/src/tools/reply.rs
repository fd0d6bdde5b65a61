//! What a model does in one reply: it says something, or it calls tools.

use std::cell::LazyCell;

use super::catalog::Catalog;
use super::copied::Quotable;
use crate::extract::{Entry, Response};
use crate::outcome::Finish;
use crate::read::{Arguments, CallReader, Limits, Written, WrittenCall, without_reasoning};

/// A reply with more is a model that has fallen into a loop.
pub(super) const MOST_CALLS: usize = 64;

pub(super) struct Move {
    pub(super) words: String,
    /// Each with its id, which may be empty.
    pub(super) calls: Vec<(String, WrittenCall)>,
    /// Whether the words hold a call that may be made or only shown.
    pub(super) is_unclear: bool,
}

pub(super) fn read(response: &Response, catalog: &Catalog, history: &[Entry]) -> Move {
    let (finish, text) = (response.reply.finish_reason(), without_reasoning(response.reply.text()));
    let mut calls: Vec<_> = (response.calls.iter())
        .map(|call| {
            let arguments = Arguments::Json(call.arguments.clone());
            (call.id.clone(), WrittenCall { name: call.name.clone(), arguments })
        })
        .collect();
    // Servers close the brackets of a call that they cut off, so it may look whole.
    if let Some((_, last)) = calls.last_mut().filter(|_| finish == Finish::Length) {
        last.arguments = Arguments::CutOff;
    }
    if !calls.is_empty() || catalog.forms.is_empty() {
        return Move { words: text.to_owned(), calls, is_unclear: false };
    }
    let quotable = LazyCell::new(|| Quotable::new(history));
    let reader = CallReader {
        is_tool: &|name| catalog.find(name).is_some(),
        is_copied: &|call| quotable.has(call),
        finish,
        limits: Limits::default(),
        most_calls: MOST_CALLS,
    };
    match reader.read(text) {
        Written::Calls { words, calls } => {
            let calls = calls.into_iter().map(|call| (String::new(), call)).collect();
            Move { words, calls, is_unclear: false }
        }
        other => Move { words: text.to_owned(), calls, is_unclear: other == Written::Unclear },
    }
}
