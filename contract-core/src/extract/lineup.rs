//! What a model tells the loop about itself.

use std::error::Error;

use jiff::civil::Date;

use crate::tell::Dialect;

pub(crate) type Triage = fn(&(dyn Error + 'static)) -> Setback;

/// What the error of a call means for its extraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setback {
    /// The next model of the [`Lineup`] takes over, if there is one.
    Outage,
    /// The extraction fails, since another model would only hide the trouble.
    Final,
    /// The program held the call back, as at a budget. The extraction fails, and observers hear
    /// nothing, since no provider is to blame.
    Withheld,
    /// The prompt and the reply do not fit the model's context. A [chunk](crate::Extractor::chunks) is
    /// then split. For any other source it counts as an outage.
    ContextOverflow,
}

impl Setback {
    /// Whether another model may well answer, so that the next one of the lineup takes over.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::Outage | Self::ContextOverflow)
    }
}

/// The models that stand behind a [`Model`](crate::Model), in the order in which to ask them.
///
/// The next one starts afresh when one has had an outage, has used up its corrections, repeats a
/// rejected reply, is cut off at the highest output budget, or has a doubt that the guard rejects.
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
    pub(crate) dialects: Vec<Option<Dialect>>,
    pub(super) second: Option<Seat>,
    pub(super) stronger: Option<Seat>,
    pub(super) has_transcriber: bool,
    pub(super) concurrency: usize,
    pub(crate) triage: Triage,
    pub(crate) today: Option<Date>,
}

/// A model beside the first and its fallbacks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub(super) dialect: Option<Dialect>,
}

impl Lineup {
    /// One model for each dialect. `None` leaves the extractor's guard as it is.
    pub fn new(dialects: impl IntoIterator<Item = Option<Dialect>>) -> Self {
        let mut dialects = Vec::from_iter(dialects);
        if dialects.is_empty() {
            dialects.push(None);
        }
        Self {
            dialects,
            second: None,
            stronger: None,
            has_transcriber: false,
            concurrency: 4,
            triage: |_| Setback::Outage,
            today: None,
        }
    }

    /// Adds another model that gives a [second opinion](crate::Extractor::second_opinion) on each
    /// answer. Its requests have that [`purpose`](crate::Request::purpose).
    #[must_use]
    pub fn second_opinion(self, dialect: Option<Dialect>) -> Self {
        Self { second: Some(Seat { dialect }), ..self }
    }

    /// Adds a stronger model, to which [doubts are escalated](crate::Extractor::escalate).
    /// Its requests have that [`purpose`](crate::Request::purpose).
    #[must_use]
    pub fn escalate(self, dialect: Option<Dialect>) -> Self {
        Self { stronger: Some(Seat { dialect }), ..self }
    }

    /// Adds a model that gives the transcript of each [picture](crate::SourcePage::from_picture). The others
    /// then get its text, and not the picture. Its requests have that
    /// [`purpose`](crate::Request::purpose).
    #[must_use]
    pub fn transcriber(self) -> Self {
        Self { has_transcriber: true, ..self }
    }

    /// How many calls about the chunks or the pictures of one source an async extraction has in
    /// flight at once: four by default.
    #[must_use]
    pub fn concurrency(self, calls: usize) -> Self {
        Self { concurrency: calls.max(1), ..self }
    }

    /// Says what each error of a call means. By default each is an outage.
    #[must_use]
    pub fn setbacks(self, triage: fn(&(dyn Error + 'static)) -> Setback) -> Self {
        Self { triage, ..self }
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

/// One model, in this dialect.
impl From<Dialect> for Lineup {
    fn from(dialect: Dialect) -> Self {
        Self::new([Some(dialect)])
    }
}
