//! Words without quotes that may be something other than text. Such a word is a value only where
//! the contract lists it, as an enum does.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::json::{Kind, Node};
use crate::outcome::{Repair, RepairKind};
use crate::shape::{Form, Shape};
use crate::validate::{Visit, visit};

const TYPES: [&str; 16] = [
    "string", "str", "text", "number", "int", "integer", "float", "boolean", "bool", "any",
    "object", "array", "list", "dict", "date", "unknown",
];

/// The span of the first such word in a valid answer. With `is_code`, each may name a variable.
pub(super) fn first_with_second_reading(
    shape: &Shape,
    reply: &str,
    root: Node<'_>,
    repairs: &[Repair],
    is_code: bool,
) -> Option<Range<usize>> {
    let words = repairs.iter().filter(|repair| repair.kind() == RepairKind::UnquotedValue);
    let mut unsettled: BTreeMap<_, _> = words
        .map(Repair::span)
        .filter(|span| has_other_reading(reply, span, is_code))
        .map(|span| (span.start, span))
        .collect();
    if unsettled.is_empty() {
        return None;
    }
    visit(shape, shape.root(), root, &mut |visit: &Visit<'_>| {
        let is_listed = matches!(visit.part.form, Form::Choice(_)) || visit.part.format().is_some();
        if is_listed && visit.node.kind() == Kind::Text {
            unsettled.remove(&visit.node.span().start);
        }
    });
    unsettled.into_values().next()
}

fn has_other_reading(reply: &str, span: &Range<usize>, is_code: bool) -> bool {
    let word = &reply[span.clone()];
    if word.starts_with(char::is_numeric) {
        // Only a date or a UUID is read so, and either is whole.
        return false;
    }
    // `Apt # 4` may be `Apt` and a comment.
    let is_before_comment =
        reply[span.end..].trim_start_matches([' ', '\t']).starts_with(['#', '/']);
    let key = reply[..span.start].trim_end().strip_suffix([':', '：']).and_then(|before| {
        before.rsplit(|last: char| !last.is_alphanumeric()).find(|piece| !piece.is_empty())
    });
    // As in `"title": page.title`.
    let repeats_key = !word.contains(' ')
        && key
            .zip(word.rsplit(['.', '_']).next())
            .is_some_and(|(key, last)| key.eq_ignore_ascii_case(last));
    let is_type = key.is_some() && TYPES.iter().any(|name| name.eq_ignore_ascii_case(word));
    is_code || is_name(word) || is_before_comment || repeats_key || is_type
}

/// Whether `word` is written as programs name things: `user_input` and `self.name`, but not
/// `acct_7731` or `example.com`.
fn is_name(word: &str) -> bool {
    let has_member = word.rsplit_once('.').is_some_and(|(_, member)| member.len() > "com".len());
    (word.contains('_') || has_member)
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'_' | b'.'))
}
