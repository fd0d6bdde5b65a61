//! Pairs each time of day with the date that it belongs to.

use jiff::SignedDuration;
use jiff::civil::Date;

use super::cursor::Cursor;
use super::reading::{Lack, Mention, Reading, Topic, Value};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

/// With more tokens between them, a date and a time are not in one statement.
const REACH: usize = 16;

/// The mentions of a date with a time. `origin` is any cursor in their source.
pub(super) fn moments(mentions: &[Mention], origin: Cursor<'_>) -> Vec<Mention> {
    let dates: Vec<_> =
        mentions.iter().filter(|mention| mention.dates().next().is_some()).collect();
    let names_no_date =
        dates.is_empty() && mentions.iter().all(|mention| mention.topic != Topic::Date);
    let times: Vec<_> =
        mentions.iter().filter(|mention| mention.times().next().is_some()).collect();
    let mut moments = Vec::new();
    for (count, time) in times.iter().enumerate() {
        if names_no_date {
            // "Call me at 3pm" means today, or tomorrow if that hour has passed.
            let today = Cursor::new(origin.source, origin.today, time.tokens.start).today;
            let days = [Some(today), today.tomorrow().ok()].into_iter().flatten();
            let days =
                Mention::new(Topic::Date, time.tokens.clone()).meaning(days.map(Value::Date));
            moments.push(moment(&days, time).lacking(Lack::Everything));
            continue;
        }
        let own = dates_of(time, &dates, times.get(count + 1).copied(), origin);
        moments.extend(own.iter().map(|date| moment(date, time).doubted_if(own.len() > 1)));
    }
    moments
}

/// The date that a time belongs to, or two if it may belong to either.
fn dates_of<'a>(
    time: &Mention,
    dates: &[&'a Mention],
    next_time: Option<&Mention>,
    origin: Cursor<'_>,
) -> Vec<&'a Mention> {
    let count_before = dates.partition_point(|date| date.tokens.start < time.tokens.start);
    // A date holds until the next one, as the heading of an agenda does.
    let earlier = count_before.checked_sub(1).map(|earlier| dates[earlier]);
    let earlier =
        earlier.map(|date| (date, tie_across(date.tokens.end..time.tokens.start, origin)));
    let later = dates.get(count_before).and_then(|date| {
        let between = time.tokens.end..date.tokens.start;
        let link = (between.len() <= REACH).then(|| tie_across(between, origin))?;
        let heads_next_time = next_time.is_some_and(|next| next.tokens.start > date.tokens.start);
        (link < Tie::Apart || earlier.is_none() || !heads_next_time).then_some((*date, link))
    });
    let sides = [earlier, later].into_iter().flatten();
    let least = sides.clone().map(|(_, link)| link).min();
    // In "5 March 10:00, 6 March 11:00" and in a log, a time follows its date.
    let most = if least == Some(Tie::Linked) { 1 } else { 2 };
    sides.filter(|(_, link)| Some(*link) == least).map(|(date, _)| date).take(most).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// Only small words, marks and other times stand between them.
    Linked,
    InSentence,
    Apart,
}

fn tie_across(between: std::ops::Range<usize>, origin: Cursor<'_>) -> Tie {
    let tokens = origin.tokens();
    let has_break = between.len() > REACH
        || (between.start..=between.end).any(|at| tokens.gap(at) >= Gap::Line);
    if has_break || between.clone().any(|at| tokens.ends_sentence(at)) {
        return Tie::Apart;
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
    if between.into_iter().all(is_link) { Tie::Linked } else { Tie::InSentence }
}

fn moment(date: &Mention, time: &Mention) -> Mention {
    let tokens = date.tokens.start.min(time.tokens.start)..date.tokens.end.max(time.tokens.end);
    let is_far = tokens.len() > date.tokens.len() + REACH + time.tokens.len();
    let mut moment = Mention::new(Topic::Time, if is_far { time.tokens.clone() } else { tokens });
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
