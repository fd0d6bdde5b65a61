//! What a model does in one reply: it says something, or it calls tools.

use std::cell::LazyCell;

use super::catalog::Catalog;
use crate::extract::{Entry, Response, Role};
use crate::outcome::Finish;
use crate::read::{Arguments, CallReader, Limits, Written, WrittenCall, without_reasoning};
use crate::text::is_invisible;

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
    let quotable = LazyCell::new(|| {
        let others =
            history.iter().filter(|it| it.message.role != Role::Assistant && !it.is_correction);
        others.map(|entry| skeleton(&entry.message.content)).collect::<Vec<_>>()
    });
    let reader = CallReader {
        is_tool: &|name| catalog.find(name).is_some(),
        is_copied: &|call| {
            let call = skeleton(call);
            quotable.iter().any(|text| text.contains(&call))
        },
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

/// What is left of a text however it is spaced and quoted, and however often JSON has escaped it.
fn skeleton(text: &str) -> String {
    let (mut skeleton, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        let code = rest
            .strip_prefix('u')
            .and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        match (next, code) {
            ('\\', Some(code)) => {
                skeleton.extend(char::from_u32(code));
                rest = &rest["u4e2d".len()..];
            }
            ('\\', None) => rest = rest.strip_prefix(['n', 'r', 't']).unwrap_or(rest),
            _ => skeleton.push(next),
        }
    }
    skeleton.retain(|it| !(it.is_whitespace() || is_invisible(it) || "\"'".contains(it)));
    skeleton
}
