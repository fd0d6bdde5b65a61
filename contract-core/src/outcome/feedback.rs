//! Tells a model what to correct.

use crate::outcome::{Code, Violation, Violations};
use crate::text::{Language, excerpt};

const MOST_FAULTS: usize = 10;
const LONGEST_PATH: usize = 120;

pub(crate) fn line(violation: &Violation, language: Language) -> String {
    let message = violation.message(language);
    if violation.path().is_root() {
        return message;
    }
    format!(
        "{}{}{message}",
        excerpt(&violation.path().to_string(), LONGEST_PATH),
        language.pick(": ", "：")
    )
}

/// A model that hears that its date is past makes up another, and the rest are not its doing.
fn can_be_corrected(violation: &Violation) -> bool {
    !matches!(
        violation.code(),
        Code::Past | Code::NoSource | Code::AsyncRule | Code::InvalidContract
    )
}

/// Whether the easy way to obey would be to make a value up.
fn tempts_invention(violation: &Violation) -> bool {
    use Code::{CopiedExample, Format, MissingField, NonEmpty, Null, Pattern, Range, Ungrounded};
    matches!(
        violation.code(),
        Null | MissingField | NonEmpty | Format | Pattern | Range | Ungrounded | CopiedExample
    )
}

pub(crate) fn write(violations: &Violations, language: Language) -> String {
    let correctable: Vec<_> =
        violations.stored.iter().filter(|violation| can_be_corrected(violation)).collect();
    if correctable.is_empty() {
        return String::new();
    }
    let shown = &correctable[..correctable.len().min(MOST_FAULTS)];
    let mut lines =
        vec![language.pick("Your reply was not accepted:", "你的回复未通过校验：").to_owned()];
    lines.extend(shown.iter().map(|violation| format!("- {}", line(violation, language))));
    let more = violations.count - violations.stored.len() + correctable.len() - shown.len();
    if more > 0 {
        lines.push(language.pick(format!("- and {more} more"), format!("- 另有 {more} 处错误")));
    }
    if shown.iter().copied().any(tempts_invention) {
        lines.push(
            language
                .pick(
                    "If the source does not give a value, write null. Never invent one.",
                    "原文没有给出的值请写 null，不要编造。",
                )
                .to_owned(),
        );
    }
    lines.push(
        language.pick("Reply with the corrected JSON only.", "请只回复修正后的 JSON。").to_owned(),
    );
    lines.join("\n")
}
