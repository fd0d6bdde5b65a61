//! What each provider documents as supported. What it leaves unconfirmed counts as unsupported.

use contract_formats::{Format, Grammar};

use super::Dialect;
use crate::shape::{Form, Part, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recursion {
    Never,
    /// Only through a field that may be absent or a list that may be empty.
    Avoidable,
    Any,
}

#[expect(clippy::struct_excessive_bools, reason = "a table of independent facts")]
pub(super) struct Subset {
    pub(super) needs_object_root: bool,
    pub(super) requires_all_fields: bool,
    /// Maps, and values of any type.
    pub(super) has_open_values: bool,
    pub(super) has_tuples: bool,
    pub(super) recursion: Recursion,
    /// What the bounds on the lengths of all lists may add up to.
    pub(super) most_items: Option<usize>,
    /// Whether it takes this rule on this part.
    pub(super) keeps: fn(&Rule, &Part) -> bool,
}

impl Dialect {
    /// JSON mode takes no schema, so it has no subset.
    pub(super) fn subset(self) -> Option<Subset> {
        let closed = Subset {
            needs_object_root: true,
            requires_all_fields: false,
            has_open_values: false,
            has_tuples: false,
            recursion: Recursion::Never,
            most_items: None,
            keeps: anthropic,
        };
        let open = Subset { has_open_values: true, has_tuples: true, ..closed };
        let local = Subset { needs_object_root: false, recursion: Recursion::Any, ..open };
        Some(match self {
            Self::OpenAi => Subset {
                requires_all_fields: true,
                recursion: Recursion::Any,
                keeps: openai,
                ..closed
            },
            Self::Anthropic => closed,
            Self::DeepSeek => Subset { requires_all_fields: true, keeps: deepseek, ..closed },
            // It answers 400 where `maxItems` add up to about 960.
            Self::Gemini => Subset {
                recursion: Recursion::Avoidable,
                most_items: Some(900),
                keeps: gemini,
                ..open
            },
            Self::Bailian => Subset { keeps: bailian, ..open },
            // Its grammar puts optional fields last, where a model forgets them.
            Self::LlamaCpp | Self::Ollama => {
                Subset { requires_all_fields: true, has_tuples: false, keeps: llama_cpp, ..local }
            }
            Self::Vllm => Subset { keeps: vllm, ..local },
            Self::JsonMode => return None,
        })
    }
}

fn openai(rule: &Rule, part: &Part) -> bool {
    match rule {
        Rule::NonEmpty | Rule::Length { .. } => part.as_object().is_none(),
        Rule::Format(format) => *format != Format::Uri,
        Rule::Grammar(grammar) => matches!(grammar, Grammar::Duration | Grammar::Hostname),
        Rule::Pattern(pattern) => pattern.is_portable(),
        Rule::Range(..) | Rule::MultipleOf(_) => true,
        Rule::Unique | Rule::Except(_) => false,
    }
}

/// Its patterns are too limited to rely on, and its own SDK moves them into the description too.
fn anthropic(rule: &Rule, part: &Part) -> bool {
    match rule {
        Rule::Format(_) => true,
        Rule::Grammar(grammar) => matches!(grammar, Grammar::Duration | Grammar::Hostname),
        Rule::Length { min: Some(0 | 1), max: None } => matches!(part.form, Form::List(_)),
        Rule::NonEmpty
        | Rule::Length { .. }
        | Rule::Range(..)
        | Rule::MultipleOf(_)
        | Rule::Pattern(_)
        | Rule::Unique
        | Rule::Except(_) => false,
    }
}

fn deepseek(rule: &Rule, _: &Part) -> bool {
    match rule {
        Rule::Format(format) => {
            matches!(format, Format::Email | Format::Ipv4 | Format::Ipv6 | Format::Uuid)
        }
        Rule::Grammar(grammar) => *grammar == Grammar::Hostname,
        Rule::Pattern(pattern) => pattern.is_portable(),
        Rule::Range(..) | Rule::MultipleOf(_) => true,
        Rule::NonEmpty | Rule::Length { .. } | Rule::Unique | Rule::Except(_) => false,
    }
}

fn gemini(rule: &Rule, part: &Part) -> bool {
    match rule {
        Rule::Length { .. } => matches!(part.form, Form::List(_)),
        Rule::Format(format) => matches!(format, Format::Date | Format::DateTime | Format::Time),
        Rule::Range(comparison, _) => !comparison.is_exclusive(),
        Rule::NonEmpty
        | Rule::MultipleOf(_)
        | Rule::Grammar(_)
        | Rule::Pattern(_)
        | Rule::Unique
        | Rule::Except(_) => false,
    }
}

fn bailian(rule: &Rule, _: &Part) -> bool {
    match rule {
        Rule::NonEmpty | Rule::Length { .. } | Rule::Range(..) => true,
        Rule::Format(format) => matches!(format, Format::Date | Format::Email),
        Rule::Pattern(pattern) => pattern.is_portable(),
        Rule::MultipleOf(_) | Rule::Grammar(_) | Rule::Unique | Rule::Except(_) => false,
    }
}

/// A pattern or a long repetition can break its grammar, and it bounds integers only.
fn llama_cpp(rule: &Rule, part: &Part) -> bool {
    const LONGEST_REPETITION: usize = 1000;
    match rule {
        Rule::Length { min, max } => {
            part.as_object().is_none()
                && part.format().is_none()
                && min.max(max).is_none_or(|count| count <= LONGEST_REPETITION)
        }
        Rule::Format(format) => {
            matches!(format, Format::Date | Format::DateTime | Format::Time | Format::Uuid)
        }
        Rule::Range(_, bound) => {
            matches!(part.form, Form::Integer { .. })
                && bound.integer.is_some_and(|bound| i32::try_from(bound).is_ok())
        }
        Rule::NonEmpty
        | Rule::MultipleOf(_)
        | Rule::Grammar(_)
        | Rule::Pattern(_)
        | Rule::Unique
        | Rule::Except(_) => false,
    }
}

/// xgrammar declines a length beside a pattern or format, and matches a pattern as a whole.
fn vllm(rule: &Rule, part: &Part) -> bool {
    match rule {
        Rule::Length { .. } => {
            part.as_object().is_none() && part.format().is_none() && part.patterns().count() == 0
        }
        Rule::Format(_) | Rule::Range(..) => true,
        Rule::Pattern(pattern) => {
            pattern.is_portable()
                && pattern.as_str().starts_with('^')
                && pattern.as_str().ends_with('$')
        }
        Rule::NonEmpty
        | Rule::MultipleOf(_)
        | Rule::Grammar(_)
        | Rule::Unique
        | Rule::Except(_) => false,
    }
}
