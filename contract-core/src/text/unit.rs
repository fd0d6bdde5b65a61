//! The units in which a field can count time.

use super::names::named_enum;

named_enum! {
    /// The unit of a number that counts time. See [`Guard::unit`](crate::Guard::unit).
    pub enum Unit {
        /// Seconds.
        Seconds = "seconds",
        /// Minutes.
        Minutes = "minutes",
        /// Hours.
        Hours = "hours",
        /// Days of 24 hours.
        Days = "days",
        /// Weeks of 7 days.
        Weeks = "weeks",
        /// Months. They convert to years and to nothing else, because their lengths differ.
        Months = "months",
        /// Years of 12 months.
        Years = "years",
    }
}
