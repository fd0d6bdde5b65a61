//! Weekdays and months. Each is written as its type serializes it.

use crate::define::describe::{Contract, Kind, Types};
use crate::shape::{Choice, Form, Part};

#[rustfmt::skip]
const WEEKDAYS: &[&str] =
    &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];

macro_rules! named {
    ($($(#[$feature:meta])* $type:ty: $names:expr, $choice:expr;)*) => {$(
        $(#[$feature])*
        impl Contract for $type {
            // A literal example may be either name, which only running can tell.
            const KIND: Kind = Kind::UNKNOWN;

            fn describe(_: &mut Types) -> Part {
                Part::new(Form::Choice($names.iter().copied().map($choice).collect()))
            }
        }
    )*};
}

named! {
    #[cfg(feature = "chrono")] chrono::Weekday: WEEKDAYS, |name| also(&name[..3], name);
    #[cfg(feature = "chrono")] chrono::Month: MONTHS, |name| also(name, &name[..3]);
    #[cfg(feature = "time")] time::Weekday: WEEKDAYS, Choice::new;
    #[cfg(feature = "time")] time::Month: MONTHS, Choice::new;
}

/// chrono reads the long and the short name.
#[cfg(feature = "chrono")]
fn also(name: &str, alias: &str) -> Choice {
    let aliases = (alias != name).then(|| alias.to_owned()).into_iter().collect();
    Choice { aliases, ..Choice::new(name) }
}
