//! Which values of an answer need evidence, and what each must be found as.

use contract_formats::Format;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::index::Wanted;
use super::mention::{Length, Value};
use super::phrase::SearchText;
use crate::json::{Kind, Node};
use crate::shape::{Form, Labels, Part, Shape};
use crate::text::{Decimal, Path, Segment, Trail, Unit};
use crate::validate::{Visit, visit};

pub(super) struct Claim {
    pub(super) node: usize,
    pub(super) path: Path,
    pub(super) wanted: Wanted,
    /// As the answer writes it, if it is text.
    pub(super) text: Option<String>,
    pub(super) format: Option<Format>,
    pub(super) labels: Option<Labels>,
    pub(super) is_grounded: bool,
    /// Whether the example has the same text.
    pub(super) is_copied: bool,
}

impl Claim {
    /// The field's name as a source would write it. A name inside a list says nothing, because it
    /// stands once for many values.
    pub(super) fn name_as_label(&self) -> Option<Labels> {
        let segments = self.path.segments();
        let is_listed = segments.iter().any(|segment| matches!(segment, Segment::Index(_)));
        let name = segments.last().filter(|_| !is_listed)?.name().replace('_', " ");
        Some([name].into())
    }
}

/// Which values are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claimed {
    /// Those that are grounded, or that seem to be copied from the example.
    Needed,
    All,
}

pub(super) fn claims(shape: &Shape, answer: Node<'_>) -> Vec<Claim> {
    claims_of(shape, answer, Claimed::Needed)
}

pub(super) fn claims_of(shape: &Shape, answer: Node<'_>, claimed: Claimed) -> Vec<Claim> {
    let invented = shape.invented_text();
    let (mut claims, mut claimed_until) = (Vec::new(), 0);
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        let Visit { node, part, .. } = *visit;
        // An enum is the program's word, and needs evidence only where it is marked itself.
        let is_choice = matches!(part.form, Form::Choice(_));
        let marks = if is_choice { visit.own_marks } else { visit.marks };
        let is_value = !visit.is_key && node.index() >= claimed_until;
        let is_grounded = marks.grounded && is_value;
        let is_located = claimed == Claimed::All && is_value && !is_choice;
        let is_copied = node.kind() == Kind::Text
            && !is_choice
            && (invented.contains(node.text()) || is_placeholder(node.text(), visit.trail));
        if (is_grounded || is_copied || is_located)
            && let Some(wanted) = wanted(node, part, visit.marks.unit)
        {
            claimed_until = node.end();
            claims.push(Claim {
                node: node.index(),
                path: visit.trail.path(),
                wanted,
                text: (node.kind() == Kind::Text).then(|| node.text().to_owned()),
                format: part.format(),
                labels: visit.marks.labels.clone().filter(|_| is_grounded),
                is_grounded,
                is_copied,
            });
        }
    });
    claims
}

/// As `<company name>` for the field `company`: a model rewords the example's placeholders too.
fn is_placeholder(text: &str, trail: &Trail<'_>) -> bool {
    const LONGEST: usize = 100;
    let inner = text.trim().strip_prefix('<').and_then(|text| text.strip_suffix('>'));
    let is_words = |inner: &&str| {
        let is_plain = |character: char| character.is_alphanumeric() || " _-'".contains(character);
        inner.len() <= LONGEST && inner.chars().all(is_plain)
    };
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    inner.filter(is_words).zip(trail.field()).is_some_and(|(inner, field)| {
        let field = letters(field);
        let words = words(inner);
        let mut runs = (1..=words.len()).flat_map(|length| words.windows(length));
        !field.is_empty() && runs.any(|run| letters(&run.concat()) == field)
    })
}

/// A capital after a small letter starts a word, and each Chinese character counts as one.
fn words(text: &str) -> Vec<&str> {
    let goes_on = |left: char, right: char| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && (left.is_ascii_uppercase() || right.is_ascii_lowercase())
    };
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let starts = pairs.filter(|(left, (_, right))| !goes_on(*left, *right)).map(|(_, (at, _))| at);
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

pub(super) fn wanted(node: Node<'_>, part: &Part, unit: Option<Unit>) -> Option<Wanted> {
    Some(match (node.kind(), unit) {
        (Kind::Number, Some(unit)) => Wanted::Amount(node.decimal(), unit),
        (Kind::Number, None) => Wanted::Value(Value::Number(node.decimal())),
        (Kind::Text, _) => wanted_text(node.text(), part.format()),
        (Kind::Object, _) => Wanted::Amount(seconds_of_duration(node, part)?, Unit::Seconds),
        (Kind::Null | Kind::False | Kind::True | Kind::List, _) => return None,
    })
}

fn wanted_text(text: &str, format: Option<Format>) -> Wanted {
    let needle = || SearchText::new(text).needle();
    match meaning(text) {
        Some(date) if format == Some(Format::Date) => Wanted::Value(date),
        Some(Value::Moment(local)) if let Some(utc) = in_utc(text) => {
            Wanted::Instant { text: needle(), local, utc }
        }
        Some(Value::Time(time)) if let Some(offset) = offset(text, time) => {
            Wanted::ZonedTime(time, offset)
        }
        meaning => Wanted::Text(needle(), meaning),
    }
}

/// Serde writes a `std::time::Duration` as seconds and nanoseconds, which are one value.
fn seconds_of_duration(node: Node<'_>, part: &Part) -> Option<Decimal> {
    let number =
        |name| node.member(name).filter(|member| member.kind() == Kind::Number).map(Node::decimal);
    let is_duration = part.fields().iter().map(|field| field.name.as_str()).eq(["secs", "nanos"]);
    is_duration
        .then(|| number("secs")?.plus(&number("nanos")?.times(&Decimal::power_of_ten(-9))?))?
}

/// The date, time or duration that a text spells in ISO 8601. Parts of a second are left out, because
/// a source seldom states them.
fn meaning(text: &str) -> Option<Value> {
    const DATE: usize = "2030-01-15".len();
    if text.trim_start_matches('-').starts_with('P') {
        return length(text.parse().ok()?).map(Value::from);
    }
    let Some(date) = text.get(..DATE).filter(|date| Format::Date.accepts(date)) else {
        return time(text).map(Value::Time);
    };
    let date: Date = date.parse().ok()?;
    if text.len() == DATE {
        return Some(Value::Date(date));
    }
    Some(Value::Moment(date.to_datetime(time(text[DATE..].strip_prefix(['T', 't', ' '])?)?)))
}

/// `None` if the text has no offset.
fn in_utc(text: &str) -> Option<DateTime> {
    // The `time` crate writes a space before the offset.
    let instant: Timestamp = text.replace(" +", "+").replace(" -", "-").parse().ok()?;
    TimeZone::UTC.to_datetime(instant).with().subsec_nanosecond(0).build().ok()
}

/// By how many seconds the `time` that `text` spells is ahead of UTC, if it says so.
fn offset(text: &str, time: Time) -> Option<i32> {
    const ANY_DAY: Date = Date::constant(2030, 1, 15);
    let utc = in_utc(&format!("{ANY_DAY}T{text}"))?;
    ANY_DAY.to_datetime(time).duration_since(utc).as_secs().try_into().ok()
}

fn time(text: &str) -> Option<Time> {
    let end = text
        .find(|character: char| !character.is_ascii_digit() && character != ':')
        .unwrap_or(text.len());
    let (clock, rest) = text.split_at(end);
    let offset = rest.split('[').next().unwrap_or_default();
    let is_offset =
        offset.chars().all(|character| character.is_ascii_digit() || ".:+- Zz".contains(character));
    let has_seconds = clock.len() == "09:30:00".len();
    (clock.contains(':') && is_offset && (has_seconds || matches!(rest, "" | "Z")))
        .then(|| clock.parse().ok())?
}

fn length(span: Span) -> Option<Length> {
    let counts = [
        (Unit::Years, span.get_years().into(), 0),
        (Unit::Months, span.get_months().into(), 0),
        (Unit::Weeks, span.get_weeks().into(), 0),
        (Unit::Days, span.get_days().into(), 0),
        (Unit::Hours, span.get_hours().into(), 0),
        (Unit::Minutes, span.get_minutes(), 0),
        (Unit::Seconds, span.get_seconds(), 0),
        (Unit::Seconds, span.get_milliseconds(), -3),
        (Unit::Seconds, span.get_microseconds(), -6),
        (Unit::Seconds, span.get_nanoseconds(), -9),
    ];
    counts.into_iter().try_fold(Length::default(), |total, (unit, count, power)| {
        total.plus(
            &Length::of(unit).times(&Decimal::from(count).times(&Decimal::power_of_ten(power))?)?,
        )
    })
}
