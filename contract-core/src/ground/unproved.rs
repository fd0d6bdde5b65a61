//! What a model is told about a value that is not in the source.

use std::collections::HashMap;

use contract_formats::Format;
use jiff::civil::{Date, DateTime, Time};

use super::claim::{Claim, claims};
use super::finder::Finder;
use super::index::{Index, Wanted};
use super::label::Sought;
use super::lexicon::Term;
use super::mention::{Mention, Topic, Value};
use super::source::Source;
use super::token::Class;
use crate::json::{Document, Node};
use crate::outcome::{Advice, Code, Violation, Violations};
use crate::shape::{Shape, wording};
use crate::text::{Expected, Gloss, Phrase, Sentence, quote};

/// More mentions than this are a list to guess from, and no help.
const MOST_NAMED: usize = 5;
const LONGEST_READING: usize = 40;

pub(super) fn unproved(shape: &Shape, finder: &Finder, claim: &Claim, node: Node<'_>) -> Violation {
    let kind = claim.wanted.meaning();
    let (code, expected) = match &kind {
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
    // Any words of the source may be the text that is asked for.
    violation.0.advice = kind.map_or(Advice::LookAgain, |kind| advice(shape, finder, claim, &kind));
    violation
}

/// A model that writes "tomorrow" for a date has found it in the source, so it is told what that
/// means, and is not offered `null`.
pub(crate) fn advise_on_formats(
    shape: &Shape,
    reply: &Document<'_>,
    source: &Source,
    today: Option<Date>,
    violations: &mut Violations,
) {
    let faults = violations.stored.iter_mut().filter(|violation| violation.code() == Code::Format);
    let mut faults: HashMap<_, _> = faults.map(|violation| (violation.span(), violation)).collect();
    if faults.is_empty() || !shape.marks().grounded {
        return;
    }
    let root = reply.root();
    for claim in claims(shape, shape.answer_node(root)) {
        let kind = match claim.format {
            Some(Format::Date) => Value::Date(Date::ZERO),
            Some(Format::DateTime) => Value::Moment(DateTime::ZERO),
            Some(Format::Time) => Value::Time(Time::MIN),
            _ => continue,
        };
        if let Some(violation) = faults.remove(&Some(root.at(claim.node).span()))
            && let Some(finder) = source.finder(today)
        {
            violation.0.advice = advice(shape, &finder, &claim, &kind);
        }
    }
}

/// `kind` is any value of the kind that the field holds.
fn advice(shape: &Shape, finder: &Finder, claim: &Claim, kind: &Value) -> Advice {
    let index = &finder.index;
    if !finder.is_quotable {
        return Advice::LookAgain;
    }
    if !may_hold(finder, kind) {
        return Advice::Usual;
    }
    // Another mention of the same kind may be one of the secrets.
    if shape.has_sensitive_values() {
        return Advice::LookAgain;
    }
    // A model that lacks an order's number would take the 2 of "2 kettles".
    if index.prepared.history.is_some() && matches!(kind, Value::Number(_)) {
        return Advice::LookAgain;
    }
    let zones = claim.labels.as_ref().map(|labels| finder.zones(labels, Sought::of_value(kind)));
    let mentions = finder
        .mentions_of_user()
        .filter(|mention| zones.as_ref().is_none_or(|zones| zones.holds(&mention.tokens)));
    let glosses = glosses(index, mentions, |value| shown(value, kind, &claim.wanted));
    if glosses.is_empty() {
        return Advice::LookAgain;
    }
    Advice::Choose(Sentence::SourceHas(&glosses).into())
}

/// Whether the source has anything that could be a value of this kind, understood or not.
fn may_hold(finder: &Finder, kind: &Value) -> bool {
    let is_related = |mention: &Mention| match kind {
        Value::Number(_) | Value::Length(_) => {
            matches!(mention.topic, Topic::Number | Topic::Duration)
        }
        Value::Time(_) => mention.topic == Topic::Time,
        Value::Date(_) | Value::Moment(_) | Value::Instant(_) => {
            matches!(mention.topic, Topic::Date | Topic::Time)
        }
    };
    let is_same = |value: &Value| std::mem::discriminant(value) == std::mem::discriminant(kind);
    finder.mentions().iter().any(|mention| is_related(mention) || mention.values().any(is_same))
        || may_be_unread(finder, kind)
}

/// The grammar misses what is in a language that it knows in part, digits in a code, and words
/// such as "next week" that name no single day.
fn may_be_unread(finder: &Finder, kind: &Value) -> bool {
    let index = &finder.index;
    let is_sign = |token: usize| match kind {
        Value::Number(_) => {
            index.tokens().class(token) == Some(Class::Digits)
                || index.phrase_end(token, speaks_of_count).is_some()
        }
        _ => index.phrase_end(token, speaks_of_time).is_some() || announces_name(index, token),
    };
    !index.prepared.lexed.glossary.is_read_in_full || finder.tokens.clone().any(is_sign)
}

fn speaks_of_count(term: Term) -> bool {
    matches!(term, Term::Several | Term::ImpliedCount | Term::Dozen | Term::Part(_))
}

fn speaks_of_time(term: Term) -> bool {
    use Term::{DayPart, End, Length, Lunar, Month, Period, Start};
    matches!(term, Month(_) | Period(..) | Length(..) | DayPart(_) | Start | End | Lunar)
}

/// As "by EOD" and "for Diwali".
fn announces_name(index: &Index, token: usize) -> bool {
    let name =
        index.phrase_end(token, |term| term == Term::On).and_then(|end| index.tokens().get(end));
    name.is_some_and(|name| index.text()[name.written.clone()].starts_with(char::is_uppercase))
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
        values.retain(|value| value.len() <= LONGEST_READING);
        values.dedup();
        if values.is_empty() || glosses.iter().any(|known| known.values == values) {
            continue;
        }
        if glosses.len() == MOST_NAMED {
            return Vec::new();
        }
        let words = quote(index.words(mention));
        glosses.push(Gloss {
            words,
            values,
            is_choice: mention.readings.iter().any(|reading| reading.is_ambiguous),
        });
    }
    glosses
}
