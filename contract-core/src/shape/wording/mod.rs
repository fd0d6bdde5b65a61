//! Says in words what a part allows and what a reply holds, for feedback and the prompt alike.

mod allowed;
mod likely;

pub(crate) use allowed::{allowed, constraints};
pub(crate) use likely::{is_misspelling, is_restyled, likely_name, same_but_for_case};

use contract_formats::Format;

use crate::json::{Kind, Node};
use crate::outcome::Code;
use crate::shape::{Object, Part, Shape, Union};
use crate::text::{
    Expected, Found, Guide, Language, MASK, Noun, Phrase, Unit, excerpt, literal, quote,
};

/// Only feedback shows a sample. In the prompt's guide, a small model would copy it.
pub(crate) fn expected(shape: &Shape, part: &Part) -> Phrase {
    let sample = sample(shape, part).map(literal);
    Phrase::from_fn(|language| {
        let noun = allowed(shape, part, language);
        match &sample {
            Some(sample) => language.say(Noun::Sampled { noun: &noun, sample }),
            None => noun,
        }
    })
}

pub(crate) fn in_unit(noun: &str, unit: Unit, language: Language) -> String {
    language.say(Guide::InUnit { noun, unit })
}

pub(crate) fn by_labels(noun: &str, labels: &[String], language: Language) -> String {
    let labels: Vec<_> = labels.iter().map(|label| literal(label)).collect();
    language.say(Guide::ByLabels { noun, labels: &labels })
}

fn sample<'a>(shape: &'a Shape, part: &'a Part) -> Option<&'a str> {
    let value = shape.resolve(part);
    if let Some(notation) = value.notation() {
        return Some(notation.sample());
    }
    // A model reads a pattern badly, so it gets the example that the contract has for it.
    let example = [part, value].into_iter().find_map(|part| part.example.as_ref()?.as_str());
    let matches = |example: &&str| {
        value.patterns().count() > 0 && value.patterns().all(|pattern| pattern.is_match(example))
    };
    example.filter(matches).or_else(|| format_sample(value.format()?))
}

fn format_sample(format: Format) -> Option<&'static str> {
    match format {
        Format::Date => Some("2030-01-15"),
        Format::DateTime => Some("2030-01-15T09:30:00+08:00"),
        Format::Time => Some("09:30:00+08:00"),
        Format::Email | Format::Uri | Format::Uuid | Format::Ipv4 | Format::Ipv6 => None,
    }
}

pub(crate) fn tags(union: &Union) -> Phrase {
    Phrase::from_fn(|language| one_of(union.names().map(literal), language))
}

pub(crate) fn known_fields(object: &Object) -> Phrase {
    let fields: Vec<_> = object.fields.iter().map(|field| literal(&field.name)).collect();
    if fields.is_empty() { Expected::NoFields.into() } else { Expected::OnlyFields(&fields).into() }
}

/// A list or object is never quoted: it is long, and may hold `sensitive` values.
pub(crate) fn found(node: Node<'_>, code: Code) -> Phrase {
    const LONGEST_NUMBER: usize = 40;
    match node.kind() {
        Kind::List => Found::List { items: node.len() }.into(),
        Kind::Object if code == Code::Length => Found::CountedObject { keys: node.len() }.into(),
        Kind::Object => Found::Object.into(),
        Kind::Null => Phrase::verbatim("null"),
        _ if node.is_secret() => Phrase::verbatim(MASK),
        Kind::True => Phrase::verbatim("true"),
        Kind::False => Phrase::verbatim("false"),
        Kind::Number => Phrase::verbatim(excerpt(node.text(), LONGEST_NUMBER)),
        Kind::Text if code == Code::Length => {
            let characters = node.text().chars().count();
            Found::CountedText { text: &quote(node.text()), characters }.into()
        }
        Kind::Text => Phrase::verbatim(quote(node.text())),
    }
}

fn one_of(values: impl Iterator<Item = String>, language: Language) -> String {
    match values.collect::<Vec<_>>().as_slice() {
        [] => language.say(Noun::Nothing),
        [only] => only.clone(),
        values => language.say(Noun::OneOf(values)),
    }
}
