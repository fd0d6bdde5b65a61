//! Says in words what a part allows and what a reply holds, for feedback and the prompt alike.

mod allowed;
mod likely;

pub(crate) use allowed::{allowed, constraints};
pub(crate) use likely::{likely_name, same_but_for_case};

use contract_formats::Format;

use crate::json::{Kind, Node};
use crate::outcome::Code;
use crate::shape::{Object, Part, Shape, Union};
use crate::text::{Language, MASK, Phrase, excerpt, literal, quote};

/// Only feedback shows a sample. In the prompt's guide, a small model would copy it.
pub(crate) fn expected(shape: &Shape, part: &Part) -> Phrase {
    let sample = match shape.resolve(part).format() {
        Some(Format::Date) => "2030-01-15",
        Some(Format::DateTime) => "2030-01-15T09:30:00+08:00",
        Some(Format::Time) => "09:30:00+08:00",
        _ => return Phrase::from_fn(|language| allowed(shape, part, language)),
    };
    Phrase::from_fn(|language| {
        allowed(shape, part, language)
            + &language.pick(format!(" (such as \"{sample}\")"), format!("（如 \"{sample}\"）"))
    })
}

pub(crate) fn tags(union: &Union) -> Phrase {
    let names = || {
        union
            .variants
            .iter()
            .filter(|variant| !variant.is_fallback)
            .map(|variant| literal(&variant.name))
    };
    Phrase::from_fn(|language| one_of(names(), language))
}

pub(crate) fn known_fields(object: &Object) -> Phrase {
    let names = || object.fields.iter().map(|field| literal(&field.name));
    if object.fields.is_empty() {
        return Phrase::new("no fields here", "没有字段的对象");
    }
    Phrase::new(
        format!("only {}", list(names(), Language::English)),
        format!("以下字段之一：{}", list(names(), Language::Chinese)),
    )
}

/// A list or object is never quoted: it is long, and may hold `sensitive` values.
pub(crate) fn found(node: Node<'_>, code: Code, is_masked: bool) -> Phrase {
    const LONGEST_NUMBER: usize = 40;
    match node.kind() {
        Kind::List => {
            let count = node.len();
            Phrase::new(
                format!("a list of {}", counted(count, "item")),
                format!("含 {count} 项的列表"),
            )
        }
        Kind::Object if code == Code::Length => {
            let count = node.len();
            Phrase::new(
                format!("an object with {}", counted(count, "key")),
                format!("含 {count} 个键的对象"),
            )
        }
        Kind::Object => Phrase::new("an object", "对象"),
        Kind::Null => Phrase::verbatim("null"),
        _ if is_masked => Phrase::verbatim(MASK),
        Kind::True => Phrase::verbatim("true"),
        Kind::False => Phrase::verbatim("false"),
        Kind::Number => Phrase::verbatim(excerpt(node.text(), LONGEST_NUMBER)),
        Kind::Text if code == Code::Length => {
            let (text, count) = (quote(node.text()), node.text().chars().count());
            Phrase::new(
                format!("{text} ({})", counted(count, "character")),
                format!("{text}（{count} 个字符）"),
            )
        }
        Kind::Text => Phrase::verbatim(quote(node.text())),
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn list(words: impl Iterator<Item = String>, language: Language) -> String {
    words.collect::<Vec<_>>().join(language.pick(", ", "、"))
}

fn one_of(words: impl Iterator<Item = String>, language: Language) -> String {
    let words: Vec<_> = words.collect();
    match (words.len(), list(words.into_iter(), language)) {
        (0, _) => language.pick("no value", "不存在的值").to_owned(),
        (1, word) => word,
        (_, words) => language.pick(format!("one of {words}"), format!("{words} 之一")),
    }
}
