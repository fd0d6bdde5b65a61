//! Pairs each time of day with the date that it belongs to.

use jiff::SignedDuration;
use jiff::civil::Date;

use super::cursor::Cursor;
use super::reading::{Mention, Reading, Topic, Value};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

/// How many tokens can stand between a date and its time.
const REACH: usize = 16;

/// The mentions of a date with a time. `origin` is any cursor in their source.
pub(super) fn moments(mentions: &[Mention], origin: Cursor<'_>) -> Vec<Mention> {
    let dates: Vec<_> =
        mentions.iter().filter(|mention| mention.dates().next().is_some()).collect();
    let names_no_date = mentions.iter().all(|mention| mention.topic != Topic::Date);
    let mut moments = Vec::new();
    for time in mentions.iter().filter(|mention| mention.times().next().is_some()) {
        if names_no_date {
            // "Call me at 3pm" means today, or tomorrow if that hour has passed.
            let days = [Some(origin.today), origin.today.tomorrow().ok()].into_iter().flatten();
            let days =
                Mention::new(Topic::Date, time.tokens.clone()).meaning(days.map(Value::Date));
            moments.push(moment(&days, time));
            continue;
        }
        let later = dates.partition_point(|date| date.tokens.start < time.tokens.start);
        let earlier = later.checked_sub(1).map(|earlier| dates[earlier]);
        let sides = [
            earlier.map(|date| (date, date.tokens.end..time.tokens.start)),
            dates.get(later).map(|date| (*date, time.tokens.end..date.tokens.start)),
        ];
        let near = sides.into_iter().flatten().filter(|(_, between)| between.len() <= REACH);
        let near: Vec<_> = near.map(|(date, between)| (date, distance(between, origin))).collect();
        let least = near.iter().map(|(_, distance)| *distance).min();
        let nearest = near.iter().filter(|(_, distance)| Some(*distance) == least);
        // In "5 March 10:00, 6 March 11:00" and in a log, a time follows its date.
        let count = if least == Some(Distance::Linked) { 1 } else { 2 };
        moments.extend(nearest.take(count).map(|(date, _)| moment(date, time)));
    }
    moments
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    /// Only small words, marks and other times stand between them.
    Linked,
    InSentence,
    Apart,
}

fn distance(between: std::ops::Range<usize>, origin: Cursor<'_>) -> Distance {
    let tokens = origin.tokens();
    let has_break = (between.start..=between.end).any(|at| tokens.gap(at) >= Gap::Line);
    if has_break || between.clone().any(|at| tokens.ends_sentence(at)) {
        return Distance::Apart;
    }
    let is_link = |at: usize| {
        use Term::{At, Clock, DayPart, In, Meridiem, Of, On, The, To};
        let word = Cursor::new(origin.source, origin.today, at);
        matches!(word.class(), Some(Class::Mark | Class::Digits))
            || word.text() == "t"
            || word.sees_that(|term| {
                matches!(term, At | On | To | In | Of | The | Clock | DayPart(_) | Meridiem(_))
            })
    };
    if between.into_iter().all(is_link) { Distance::Linked } else { Distance::InSentence }
}

fn moment(date: &Mention, time: &Mention) -> Mention {
    let tokens = date.tokens.start.min(time.tokens.start)..date.tokens.end.max(time.tokens.end);
    let mut moment = Mention::new(Topic::Time, tokens);
    for (day, clock) in
        date.readings.iter().flat_map(|day| time.readings.iter().map(move |clock| (day, clock)))
    {
        let (Value::Date(stated), Value::Time(hour)) = (&day.value, &clock.value) else { continue };
        // "Friday at midnight" is the start of Saturday, though people also write Friday's date.
        let next: Option<Date> = stated.tomorrow().ok().filter(|_| time.ending.is_after_midnight);
        let is_ambiguous = day.is_ambiguous || clock.is_ambiguous || next.is_some();
        for local in next.into_iter().chain([*stated]).map(|date| date.to_datetime(*hour)) {
            let utc = time.ending.offset.and_then(|offset| {
                local.checked_sub(SignedDuration::from_secs(offset.into())).ok()
            });
            let values =
                [Some(Value::Moment(local)), utc.map(Value::Instant)].into_iter().flatten();
            moment.readings.extend(values.map(|value| Reading { value, is_ambiguous }));
        }
    }
    moment.readings.shrink_to_fit();
    moment
}
