//! What a model tells the loop about itself.

use std::error::Error;

use jiff::civil::Date;

use crate::tell::Dialect;

pub(super) type OutageTest = fn(&(dyn Error + 'static)) -> bool;

/// The models that stand behind a [`Model`](crate::Model), in the order in which to ask them.
///
/// The next one starts afresh when one has had an outage, has used up its corrections, repeats a
/// rejected reply, or is cut off at the highest output budget.
/// [`Request::fallback`](crate::Request::fallback) says which of them a request is for.
///
/// ```
/// use contract_core::{Dialect, Extractor, Lineup, Model, Request, Shape};
///
/// struct Pair;
///
/// impl Model for Pair {
///     type Output = &'static str;
///
///     fn complete(&mut self, request: Request) -> &'static str {
///         ["No idea.", r#"{"items": [4]}"#][request.fallback()]
///     }
///
///     fn lineup(&self, _: &Shape) -> Result<Lineup, Box<dyn std::error::Error + Send + Sync>> {
///         Ok(Lineup::new([None, Some(Dialect::OpenAi)]))
///     }
/// }
///
/// assert_eq!(*Extractor::<Vec<u8>>::default().extract(Pair, "Seat 4")?, [4]);
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Debug, Clone)]
pub struct Lineup {
    /// Never empty.
    pub(super) dialects: Vec<Option<Dialect>>,
    pub(super) is_outage: OutageTest,
    pub(super) today: Option<Date>,
}

impl Lineup {
    /// One model for each dialect. `None` leaves the extractor's guard as it is.
    pub fn new(dialects: impl IntoIterator<Item = Option<Dialect>>) -> Self {
        let mut dialects = Vec::from_iter(dialects);
        if dialects.is_empty() {
            dialects.push(None);
        }
        Self { dialects, is_outage: |_| true, today: None }
    }

    /// Says which errors of a call are an outage. By default all are.
    #[must_use]
    pub fn outages(self, is_outage: fn(&(dyn Error + 'static)) -> bool) -> Self {
        Self { is_outage, ..self }
    }

    /// Stands in for the system's date, so that a recorded extraction is the same on any later day.
    #[must_use]
    pub fn today(self, today: Date) -> Self {
        Self { today: Some(today), ..self }
    }
}

/// One model, which takes the guard as it is.
impl Default for Lineup {
    fn default() -> Self {
        Self::new([])
    }
}
