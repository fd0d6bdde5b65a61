//! The units in which a field can count time.

use super::names::named_enum;

named_enum! {
    /// The unit of a number that counts time. See [`Guard::unit`](crate::Guard::unit).
    ///
    /// ```
    /// use contract_core::{Guard, Source, Unit};
    ///
    /// let guard = Guard::<Vec<u32>>::new().ground("/*").unit("/*", Unit::Minutes);
    /// assert!(guard.check_against("[120]", &Source::new("It takes 2 hours.")).is_ok());
    /// assert!(guard.check_against("[2]", &Source::new("It takes 2 hours.")).is_err());
    /// ```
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
