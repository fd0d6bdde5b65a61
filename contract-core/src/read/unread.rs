//! The rejections that are about a reply as a whole.

use std::ops::Range;

use super::scan::Fault;
use super::{Answer, Unread};
use crate::outcome::{Code, RejectionKind, Repair, Violation};
use crate::read::Limits;
use crate::text::{MASK, Phrase, excerpt};

fn unread(kind: RejectionKind, violation: Violation) -> Box<Unread> {
    Box::new(Unread { kind, violations: violation.into(), answer: None })
}

pub(super) fn declined() -> Box<Unread> {
    let violation = Violation::of(Code::Refused, Phrase::new("an answer", "答案"));
    unread(RejectionKind::Refused, violation.with_found(Phrase::new("a refusal", "拒绝回答")))
}

pub(crate) fn too_long(length: usize, limits: Limits) -> Box<Unread> {
    let limit = limits.reply_bytes;
    let violation = Violation::of(
        Code::Limit,
        Phrase::new(format!("at most {limit} bytes"), format!("不超过 {limit} 字节的回复")),
    );
    unread(
        RejectionKind::Limit,
        violation.with_found(Phrase::new(format!("{length} bytes"), format!("{length} 字节"))),
    )
}

pub(crate) fn too_deep(position: usize, limits: Limits) -> Box<Unread> {
    let limit = limits.depth;
    let violation = Violation::of(
        Code::Limit,
        Phrase::new(
            format!("at most {limit} levels of nesting"),
            format!("嵌套不超过 {limit} 层的 JSON"),
        ),
    );
    unread(
        RejectionKind::Limit,
        violation
            .with_found(Phrase::new("deeper nesting", "更深的嵌套"))
            .with_span(position..position),
    )
}

pub(super) fn no_json(expected: Phrase) -> Box<Unread> {
    unread(
        RejectionKind::NoJson,
        Violation::of(Code::NoJson, expected)
            .with_found(Phrase::new("no JSON", "不含 JSON 的回复")),
    )
}

pub(super) fn ambiguous(second: Range<usize>) -> Box<Unread> {
    let violation = Violation::of(Code::Ambiguous, Phrase::new("exactly one answer", "唯一的答案"));
    unread(
        RejectionKind::Ambiguous,
        violation
            .with_found(Phrase::new("a second answer that differs", "多个不同的答案"))
            .with_span(second),
    )
}

pub(crate) fn truncated(end: usize, partial: Option<Answer>) -> Box<Unread> {
    let violation = Violation::of(
        Code::Truncated,
        Phrase::new(
            "complete JSON, with every string, list and object closed",
            "完整的 JSON，字符串、列表和对象全部闭合",
        ),
    );
    let violation = violation
        .with_found(Phrase::new("a reply that stops before its JSON ends", "中途停止的回复"))
        .with_span(end..end);
    Box::new(Unread {
        kind: RejectionKind::Truncated,
        violations: violation.into(),
        answer: partial,
    })
}

/// Broken text has no paths, so with any `sensitive` field in the contract none of it is quoted.
pub(crate) fn syntax(fault: Fault, text: &str, span: Range<usize>, is_masked: bool) -> Box<Unread> {
    const CONTEXT: usize = 24;
    let around = text.floor_char_boundary(span.start.saturating_sub(CONTEXT))
        ..text.ceil_char_boundary(span.end);
    let shown = text[around].split_whitespace().take(CONTEXT).collect::<Vec<_>>().join(" ");
    let found = if is_masked {
        MASK.to_owned()
    } else {
        format!("`{}`", excerpt(&shown, 4 * CONTEXT).replace('`', "'"))
    };
    unread(
        RejectionKind::Syntax,
        Violation::of(Code::Syntax, fault.expected())
            .with_found(Phrase::verbatim(found))
            .with_span(span),
    )
}

pub(super) fn not_strict(repair: &Repair) -> Box<Unread> {
    let name = repair.kind().as_str().replace('_', " ");
    let violation = Violation::of(
        Code::Syntax,
        Phrase::new("strict JSON and nothing else", "严格的 JSON，不含其他内容"),
    );
    let found = Phrase::new(
        format!("text that needs repair ({name})"),
        format!("需要修复的文本（{name}）"),
    );
    unread(RejectionKind::Syntax, violation.with_found(found).with_span(repair.span()))
}
