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
    /// The extraction fails, since asking another model would only hide the problem.
    Final,
    /// The program held the call back, for example because a budget was spent. The extraction
    /// fails. Observers get no event, since no provider is to blame.
    Withheld,
    /// The prompt and the reply do not fit the model's context. A [chunk](crate::Extractor::chunks)
    /// is then split. For any other source, the error counts as an outage.
    ContextOverflow,
}

impl Setback {
    /// Whether the next model of the lineup takes over, because another model may well answer.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::Outage | Self::ContextOverflow)
    }
}

/// The models that one [`Model`](crate::Model) can call, in the order in which to ask them.
///
/// The next model takes over when a model has an outage, uses up its corrections, repeats a
/// rejected reply, is cut off at the highest limit on output, or answers with a doubt that the
/// guard rejects. The next model starts afresh. [`Request::fallback`](crate::Request::fallback)
/// says which model a request is for.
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
    /// Creates a lineup with one model for each dialect.
    ///
    /// For a model whose dialect is `None`, the extractor's guard is used as it is.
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

    /// Adds a model that is asked for a [second opinion](crate::Extractor::second_opinion) on each
    /// answer.
    ///
    /// Requests for this model have the [`purpose`](crate::Request::purpose)
    /// [`Purpose::SecondOpinion`](crate::Purpose::SecondOpinion).
    #[must_use]
    pub fn second_opinion(self, dialect: Option<Dialect>) -> Self {
        Self { second: Some(Seat { dialect }), ..self }
    }

    /// Adds a stronger model, to which [doubts are escalated](crate::Extractor::escalate).
    ///
    /// Requests for this model have the [`purpose`](crate::Request::purpose)
    /// [`Purpose::Escalation`](crate::Purpose::Escalation).
    #[must_use]
    pub fn escalate(self, dialect: Option<Dialect>) -> Self {
        Self { stronger: Some(Seat { dialect }), ..self }
    }

    /// Adds a model that writes the transcript of each [picture](crate::SourcePage::from_picture).
    ///
    /// The other models then get the transcript instead of the picture. Requests for this model
    /// have the [`purpose`](crate::Request::purpose)
    /// [`Purpose::Transcript`](crate::Purpose::Transcript).
    #[must_use]
    pub fn transcriber(self) -> Self {
        Self { has_transcriber: true, ..self }
    }

    /// Sets how many calls an async extraction makes at once for the chunks or the pictures of one
    /// source.
    ///
    /// The default is four.
    #[must_use]
    pub fn concurrency(self, calls: usize) -> Self {
        Self { concurrency: calls.max(1), ..self }
    }

    /// Sets the function that decides what a call's error means for the extraction.
    ///
    /// By default, every error is an outage.
    #[must_use]
    pub fn setbacks(self, triage: fn(&(dyn Error + 'static)) -> Setback) -> Self {
        Self { triage, ..self }
    }

    /// Sets the date to use in place of the system's date, so that a recorded extraction replays
    /// the same on any later day.
    ///
    /// A guard's own [`today`](crate::Guard::today) takes precedence.
    #[must_use]
    pub fn today(self, today: Date) -> Self {
        Self { today: Some(today), ..self }
    }
}

/// A lineup of one model, for which the guard is used as it is.
impl Default for Lineup {
    fn default() -> Self {
        Self::new([])
    }
}

/// A lineup of one model, which uses this dialect.
impl From<Dialect> for Lineup {
    fn from(dialect: Dialect) -> Self {
        Self::new([Some(dialect)])
    }
}
