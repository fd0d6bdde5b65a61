//! The rejections that are about a reply as a whole.

use std::ops::Range;

use super::settings::Limits;
use super::{Answer, Unread};
use crate::outcome::{Code, RejectionKind, Repair, Violation};
use crate::shape::Shape;
use crate::text::{Expected, Found, MASK, Phrase, SyntaxFault, excerpt};

pub(crate) fn unread(kind: RejectionKind, violation: Violation) -> Box<Unread> {
    Box::new(Unread { kind, violations: violation.into(), answer: None })
}

pub(crate) fn declined() -> Box<Unread> {
    let violation = Violation::of(Code::Refused, Expected::AnAnswer).with_found(Found::Refusal);
    unread(RejectionKind::Refused, violation)
}

pub(crate) fn too_long(length: usize, limits: Limits) -> Box<Unread> {
    let violation = Violation::of(Code::Limit, Expected::AtMostBytes(limits.reply_bytes));
    unread(RejectionKind::Limit, violation.with_found(Found::Bytes(length)))
}

pub(crate) fn too_deep(position: usize, limits: Limits) -> Box<Unread> {
    let violation = Violation::of(Code::Limit, Expected::AtMostLevels(limits.depth))
        .with_found(Found::DeeperNesting)
        .with_span(position..position);
    unread(RejectionKind::Limit, violation)
}

pub(super) fn no_json(expected: Phrase) -> Box<Unread> {
    unread(RejectionKind::NoJson, Violation::of(Code::NoJson, expected).with_found(Found::NoJson))
}

pub(super) fn ambiguous(second: Range<usize>) -> Box<Unread> {
    let violation = Violation::of(Code::Ambiguous, Expected::OneAnswer)
        .with_found(Found::SecondAnswer)
        .with_span(second);
    unread(RejectionKind::Ambiguous, violation)
}

pub(crate) fn truncated(end: usize, partial: Option<Answer>) -> Box<Unread> {
    let violation = Violation::of(Code::Truncated, Expected::CompleteJson)
        .with_found(Found::CutOff)
        .with_span(end..end);
    let mut cut = unread(RejectionKind::Truncated, violation);
    cut.answer = partial;
    cut
}

/// Broken text has no paths, so with any `sensitive` field in the contract none of it is quoted.
pub(crate) fn syntax(
    shape: &Shape,
    fault: SyntaxFault,
    text: &str,
    span: Range<usize>,
) -> Box<Unread> {
    let found = if shape.has_sensitive_values() { MASK.to_owned() } else { context(text, &span) };
    let violation =
        Violation::of(Code::Syntax, fault).with_found(Phrase::verbatim(found)).with_span(span);
    unread(RejectionKind::Syntax, violation)
}

/// The text at `span` and a little before it, on one line.
fn context(text: &str, span: &Range<usize>) -> String {
    const BYTES_BEFORE: usize = 24;
    const MOST_WORDS: usize = 24;
    const MOST_CHARACTERS: usize = 96;
    let start = text.floor_char_boundary(span.start.saturating_sub(BYTES_BEFORE));
    let end = text.ceil_char_boundary(span.end);
    let words: Vec<_> = text[start..end].split_whitespace().take(MOST_WORDS).collect();
    format!("`{}`", excerpt(&words.join(" "), MOST_CHARACTERS).replace('`', "'"))
}

pub(super) fn not_strict(repair: &Repair) -> Box<Unread> {
    let name = repair.kind().as_str().replace('_', " ");
    let violation = Violation::of(Code::Syntax, Expected::StrictJson)
        .with_found(Found::NeedsRepair { name: &name })
        .with_span(repair.span());
    unread(RejectionKind::Syntax, violation)
}
