//! The standard library's structs and enums, as serde writes them.

use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo};
use std::time::{Duration, SystemTime};

use crate::define::describe::function::{build, builds};
use crate::define::describe::variant::{Case, Tagging, tagged};
use crate::define::describe::{Contract, Kind, Types};
use crate::shape::{self, Comparison, Field, Part, Rest, Rule};

macro_rules! ranges {
    ($($type:ident: $($end:literal)*, $description:literal;)*) => {$(
        impl<T: Contract> Contract for $type<T> {
            const KIND: Kind = Kind::STRUCT;

            fn describe(types: &mut Types) -> Part {
                let ends = vec![$(Field::required($end, T::describe(types))),*];
                Part::object(ends, Rest::Refused).description($description)
            }
        }
    )*};
}

ranges! {
    Range: "start" "end", "From `start` up to, and not including, `end`.";
    RangeInclusive: "start" "end", "From `start` to `end`, both included.";
    RangeFrom: "start", "From `start` on.";
    RangeTo: "end", "Up to, and not including, `end`.";
}

macro_rules! times {
    ($($type:ty: $seconds:literal, $nanoseconds:literal;)*) => {$(
        impl Contract for $type {
            const KIND: Kind = Kind::STRUCT;

            fn describe(types: &mut Types) -> Part {
                let fraction = nanoseconds(types);
let fields = vec![
                    Field::required($seconds, u64::describe(types).description("Whole seconds.")),
                    Field::required($nanoseconds, fraction),
                ];
                Part::object(fields, Rest::Refused).with_check(builds(build::<Self>))
            }
        }
    )*};
}

fn nanoseconds(types: &mut Types) -> Part {
    let mut part = u32::describe(types);
    let one_second = shape::Bound::parse("1000000000");
    part.rules.extend(one_second.map(|second| Rule::Range(Comparison::Below, second)));
    part.description("The rest, in nanoseconds.").example(0)
}

times! {
    Duration: "secs", "nanos";
    SystemTime: "secs_since_epoch", "nanos_since_epoch";
}

fn case(name: &'static str, content: Option<Part>) -> Case {
    Case { name, aliases: &[], description: None, is_other: false, content }
}

impl<T: Contract> Contract for Bound<T> {
    const KIND: Kind = Kind::BUFFERED;

    fn describe(types: &mut Types) -> Part {
        let cases = vec![
            case("Included", Some(T::describe(types))),
            case("Excluded", Some(T::describe(types))),
            case("Unbounded", None),
        ];
        tagged(types, Tagging::External, false, cases)
    }
}

impl<T: Contract, E: Contract> Contract for Result<T, E> {
    const KIND: Kind = Kind::BUFFERED;

    fn describe(types: &mut Types) -> Part {
        let cases =
            vec![case("Ok", Some(T::describe(types))), case("Err", Some(E::describe(types)))];
        tagged(types, Tagging::External, false, cases)
    }
}
