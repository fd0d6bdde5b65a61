//! `Contract` for the types of other crates.

#[cfg(any(feature = "chrono", feature = "time"))]
mod calendar;
mod collection;
mod formatted;
mod number;
mod record;
mod scalar;
