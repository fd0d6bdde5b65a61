//! What a model is told about a value that is not in the source.

use super::claim::Claim;
use super::finder::Finder;
use super::index::{Index, Wanted};
use super::label::Sought;
use super::lexicon::Term;
use super::mention::{Length, Mention, Topic, Value};
use super::token::Class;
use crate::json::Node;
use crate::outcome::{Advice, Code, Violation};
use crate::shape::{Shape, wording};
use crate::text::{Expected, Gloss, Phrase, Sentence, quote};

/// More mentions than this are a list to guess from, and no help.
const MOST_NAMED: usize = 5;

pub(super) fn unproved(shape: &Shape, finder: &Finder, claim: &Claim, node: Node<'_>) -> Violation {
    let (code, expected) = match meaning(&claim.wanted) {
        _ if claim.is_copied => (Code::CopiedExample, Expected::NotFromExample),
        Some(Value::Number(_)) => (Code::Ungrounded, Expected::StatedNumber),
        Some(Value::Length(_)) => (Code::Ungrounded, Expected::StatedDuration),
        Some(Value::Date(_) | Value::Moment(_) | Value::Instant(_)) => {
            (Code::Ungrounded, Expected::StatedDate)
        }
        Some(Value::Time(_)) => (Code::Ungrounded, Expected::StatedTime),
        None => (Code::Ungrounded, Expected::CopiedText),
    };
    let expected = Phrase::from_fn(|language| {
        let mut noun = language.say(expected);
        if let Wanted::Amount(_, unit) = claim.wanted {
            noun = wording::in_unit(&noun, unit, language);
        }
        claim
            .labels
            .as_ref()
            .map_or(noun.clone(), |labels| wording::by_labels(&noun, labels, language))
    });
    let mut violation =
        Violation::of(code, expected).with_found(wording::found(node, code)).with_span(node.span());
    violation.0.advice = advice(shape, finder, claim);
    violation
}

fn meaning(wanted: &Wanted) -> Option<Value> {
    match wanted {
        Wanted::Text(_, meaning) => meaning.clone(),
        Wanted::Value(value) => Some(value.clone()),
        Wanted::Instant { local, .. } => Some(Value::Moment(*local)),
        Wanted::Amount(_, unit) => Some(Length::of(*unit).into()),
    }
}

fn advice(shape: &Shape, finder: &Finder, claim: &Claim) -> Advice {
    let index = &finder.index;
    // Any words of the source may be the text that is asked for.
    let Some(kind) = meaning(&claim.wanted) else { return Advice::LookAgain };
    if !may_hold(index, &kind) {
        return Advice::Usual;
    }
    // Another mention of the same kind may be one of the secrets.
    if shape.has_sensitive_values() {
        return Advice::LookAgain;
    }
    let zones = claim.labels.as_ref().map(|labels| finder.zones(labels, Sought::of(&claim.wanted)));
    let mentions = index
        .mentions
        .iter()
        .filter(|mention| zones.as_ref().is_none_or(|zones| zones.holds(&mention.tokens)));
    let glosses = glosses(index, mentions, |value| shown(value, &kind, &claim.wanted));
    if glosses.is_empty() {
        return Advice::LookAgain;
    }
    Advice::Choose(Sentence::SourceHas(&glosses).into())
}

/// Whether the source has anything that could be a value of this kind, understood or not.
fn may_hold(index: &Index, kind: &Value) -> bool {
    let is_related = |mention: &Mention| match kind {
        Value::Number(_) | Value::Length(_) => {
            matches!(mention.topic, Topic::Number | Topic::Duration)
        }
        Value::Date(_) => mention.topic == Topic::Date,
        Value::Time(_) => mention.topic == Topic::Time,
        Value::Moment(_) | Value::Instant(_) => matches!(mention.topic, Topic::Date | Topic::Time),
    };
    let is_same = |value: &Value| std::mem::discriminant(value) == std::mem::discriminant(kind);
    index.mentions.iter().any(|mention| is_related(mention) || mention.values().any(is_same))
        || may_be_unread(index, kind)
}

/// The grammar misses what is in a language that it knows in part, digits in a code, and words
/// such as "next week" that name no single day.
fn may_be_unread(index: &Index, kind: &Value) -> bool {
    let is_sign = |token: usize| match kind {
        Value::Number(_) => index.tokens().class(token) == Some(Class::Digits),
        _ => index.phrase_end(token, speaks_of_time).is_some(),
    };
    !index.document.lexed.glossary.is_read_in_full || (0..index.tokens().len()).any(is_sign)
}

fn speaks_of_time(term: Term) -> bool {
    matches!(term, Term::Month(_) | Term::Period(..) | Term::Length(..) | Term::DayPart(_))
}

/// A reading as the field would hold it, if it is of the field's kind.
fn shown(value: &Value, kind: &Value, wanted: &Wanted) -> Option<String> {
    match (value, kind, wanted) {
        (Value::Length(length), Value::Length(unit), Wanted::Amount(..)) => {
            length.counted_in(unit).map(|count| count.to_string())
        }
        (Value::Number(number), Value::Number(_), _) => Some(number.to_string()),
        (Value::Date(date), Value::Date(_), _) => Some(date.to_string()),
        (Value::Time(time), Value::Time(_), _) => Some(time.to_string()),
        (Value::Instant(instant), Value::Moment(_), Wanted::Instant { .. }) => {
            Some(format!("{instant}Z"))
        }
        (Value::Moment(moment), Value::Moment(_), _) => Some(moment.to_string()),
        _ => None,
    }
}

/// The mentions that have a reading to show, in the source's words. It is empty if they are many.
pub(super) fn glosses<'a>(
    index: &Index,
    mentions: impl Iterator<Item = &'a Mention>,
    show: impl Fn(&Value) -> Option<String>,
) -> Vec<Gloss> {
    let mut glosses: Vec<Gloss> = Vec::new();
    for mention in mentions {
        let mut values: Vec<_> = mention.values().filter_map(&show).collect();
        values.dedup();
        if values.is_empty() || glosses.iter().any(|known| known.values == values) {
            continue;
        }
        if glosses.len() == MOST_NAMED {
            return Vec::new();
        }
        let words = quote(&index.text()[index.tokens().written(&mention.tokens)]);
        glosses.push(Gloss {
            words,
            values,
            is_choice: mention.readings.iter().any(|reading| reading.is_ambiguous),
        });
    }
    glosses
}
