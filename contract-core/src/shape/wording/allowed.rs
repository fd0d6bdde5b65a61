//! What a part allows, as a noun phrase.

use super::{one_of, tags};
use crate::shape::{
    Comparison, Form, Interval, Object, Part, Rest, Rule, Selector, Shape, Subject, Union,
};
use crate::text::{Detail, Language, Notation, Noun, excerpt, literal};

pub(crate) fn allowed(shape: &Shape, part: &Part, language: Language) -> String {
    let noun = match &part.form {
        Form::Nullable(inner) => {
            return language.say(Noun::OrNull(&allowed(shape, inner, language)));
        }
        Form::Reference(index) => allowed(shape, shape.definition(*index), language),
        Form::Any => language.say(Noun::Any),
        Form::Null => "null".to_owned(),
        Form::Boolean => language.say(Noun::Boolean),
        Form::Integer { .. } => language.say(Noun::Integer),
        Form::Number(_) => language.say(Noun::Number),
        Form::Text => language.say(text_noun(part)),
        Form::Choice(choices) => {
            let values =
                choices.iter().map(|choice| excerpt(&choice.value.to_string(), usize::MAX));
            one_of(values, language)
        }
        Form::List(_) => language.say(Noun::List),
        Form::Tuple(items) => language.say(Noun::Tuple { length: items.len() }),
        Form::Object(object) => object_noun(object, language),
        Form::Union(union) => union_noun(shape, union, language),
    };
    let mut details = bounds(part, language);
    // The noun has said a notation's pattern in words.
    let is_said = |rule: &&Rule| part.format().is_none() && notation(rule).is_some();
    details.extend(
        part.rules.iter().filter(|rule| !is_said(rule)).filter_map(|rule| rule.detail(language)),
    );
    if details.is_empty() {
        return noun;
    }
    language.say(Noun::Detailed { noun: &noun, details: &details })
}

/// The rules of `part` as one sentence, for a description in a schema, which is always English.
pub(crate) fn constraints(part: &Part) -> Option<String> {
    let language = Language::English;
    let mut details = bounds(part, language);
    for rule in &part.rules {
        // Here no noun stands before the details, so they say what it would have said.
        if let Rule::Format(format) = rule {
            details.push(format!("that is {}", language.say(Noun::Format(*format))));
        } else if let Some(notation) = notation(rule) {
            details.push(format!("that is {}", language.say(Noun::Notation(notation))));
        } else if matches!(rule, Rule::NonEmpty) && part.subject() == Subject::Text {
            details.push("that is not blank".to_owned());
        }
        details.extend(rule.detail(language));
    }
    (!details.is_empty()).then(|| format!("Must be a value {}.", details.join(", ")))
}

fn notation(rule: &Rule) -> Option<Notation> {
    if let Rule::Pattern(pattern) = rule { Notation::of_pattern(pattern.as_str()) } else { None }
}

fn is_non_empty_text(part: &Part) -> bool {
    part.subject() == Subject::Text && part.rules.iter().any(|rule| matches!(rule, Rule::NonEmpty))
}

fn text_noun(part: &Part) -> Noun<'static> {
    match (part.format(), part.notation()) {
        (Some(format), _) => Noun::Format(format),
        (None, Some(notation)) => Noun::Notation(notation),
        (None, None) if is_non_empty_text(part) => Noun::NonEmptyText,
        (None, None) => Noun::Text,
    }
}

fn object_noun(object: &Object, language: Language) -> String {
    if object.fields.is_empty() || matches!(object.rest, Rest::Entries { .. }) {
        return language.say(Noun::Object);
    }
    let fields: Vec<_> = object.fields.iter().map(|field| literal(&field.name)).collect();
    language.say(Noun::ObjectWith { fields: &fields })
}

fn union_noun(shape: &Shape, union: &Union, language: Language) -> String {
    if let Selector::Tag(tag) = &union.selector {
        return language.say(Noun::Tagged { tag: &literal(tag), names: tags(union).get(language) });
    }
    let nouns: Vec<_> =
        union.variants.iter().map(|variant| allowed(shape, &variant.part, language)).collect();
    language.say(Noun::Either(&nouns))
}

fn bounds(part: &Part, language: Language) -> Vec<String> {
    let range = range(&Interval::worth_saying(part), language);
    let length = length(part).map(|length| language.say(length));
    range.into_iter().chain(length).collect()
}

fn range(interval: &Interval, language: Language) -> Option<String> {
    let say = |(comparison, end)| {
        language.say(match comparison {
            Comparison::AtLeast => Detail::NotBelow(end),
            Comparison::Above => Detail::Above(end),
            Comparison::AtMost => Detail::NotAbove(end),
            Comparison::Below => Detail::Below(end),
        })
    };
    let mut ends = interval.ends();
    let first = ends.next()?;
    let Some(second) = ends.next() else { return Some(say(first)) };
    if let ((Comparison::AtLeast, low), (Comparison::AtMost, high)) = (first, second) {
        return Some(language.say(Detail::Between { low, high }));
    }
    Some(language.say(Detail::BothEnds { low: &say(first), high: &say(second) }))
}

fn length(part: &Part) -> Option<Detail<'static>> {
    let unit = part.length_unit();
    let (mut min, max) = part.length_bounds();
    // "Non-empty" has said it.
    if min == 1 && is_non_empty_text(part) {
        min = 0;
    }
    Some(match (min, max) {
        (0, None) => return None,
        (0, Some(max)) => Detail::AtMost(max, unit),
        (min, None) => Detail::AtLeast(min, unit),
        (min, Some(max)) if min == max => Detail::Exactly(max, unit),
        (min, Some(max)) => Detail::LengthBetween(min, max, unit),
    })
}
