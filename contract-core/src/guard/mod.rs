//! The settings and rules that replies are checked under.

mod accepted;
mod business;
mod check;
mod deferred;
mod doubt;
mod draft;
mod examples;
mod finite;
mod items;
mod marks;
mod parsed;
mod reading;
mod repaired;
mod stream;

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use accepted::Accepted;
use business::Rules;
use doubt::Rejects;
pub use draft::Draft;
use examples::Gallery;
pub use items::Items;
pub(crate) use parsed::Digits;
pub(crate) use reading::Reading;
pub use repaired::{Repaired, repair};
pub use stream::{Preview, PreviewKind, Stream};

use crate::outcome::Rejection;
use crate::read::{Limits, Policy};
use crate::shape::Shape;
use crate::telemetry::{Observer, Observers};
use crate::tell::{Dialect, DialectError, Prompt};
use crate::text::Language;

pub(crate) type Checked<T> = Result<Accepted<T>, Rejection>;

/// Checks a model's replies against a contract.
///
/// Set up a guard once, with its settings and business rules, and reuse it. It is cheap to clone,
/// and it is `Send` and `Sync`.
///
/// ```
/// use contract_core::{Guard, Policy, RejectionKind, Violation};
///
/// let guard = Guard::<Vec<u8>>::new().policy(Policy::Coerce).rule(|seats| {
///     if seats.contains(&13) { Err(Violation::new("seat 13 is taken")) } else { Ok(()) }
/// });
/// assert_eq!(*guard.check(r#"["7"]"#)?, [7]);
/// assert_eq!(guard.check("[13]").unwrap_err().kind(), RejectionKind::Business);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
pub struct Guard<T> {
    /// The contract, with what was added at run time.
    plain: Shape,
    /// With the same contract in its form, which is the form of the replies.
    dialect: Option<(Dialect, Shape)>,
    pub(crate) settings: Settings,
    rules: Rules<T>,
    rejects: Option<Rejects>,
    gallery: Gallery,
    pub(crate) observers: Observers,
    bind: deferred::Bind<T>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Settings {
    pub(crate) policy: Policy,
    pub(crate) limits: Limits,
    pub(crate) language: Language,
    pub(crate) today: Option<Date>,
    least_probability: Option<f64>,
    waives_grounding: bool,
    /// Whether the text is JSON that a program wrote, so that all of it is meant as written.
    pub(crate) is_from_program: bool,
}

impl Guard<Value> {
    /// Creates a guard for a contract that is only known at run time; see [`Shape::from_schema`].
    pub fn from_shape(shape: Shape) -> Self {
        Self::of(shape)
    }
}

impl<T> Guard<T> {
    pub(crate) fn of(shape: Shape) -> Self
    where
        T: DeserializeOwned + 'static,
    {
        Self {
            plain: shape,
            dialect: None,
            settings: Settings::default(),
            rules: Rules::default(),
            rejects: None,
            gallery: Gallery::default(),
            observers: Observers::default(),
            bind: deferred::bind,
        }
    }

    /// Sets how much the guard may change a reply in order to read it.
    #[must_use]
    pub fn policy(mut self, policy: Policy) -> Self {
        self.settings.policy = policy;
        self
    }

    /// Sets the limits on the work that one reply can cause.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Sets the language of prompts and feedback.
    #[must_use]
    pub fn language(mut self, language: Language) -> Self {
        self.settings.language = language;
        self
    }

    /// Sets the date that the guard takes as today, in place of the system's date.
    ///
    /// `not_past` compares dates with this date. A [`Source`](crate::Source) that has no date of
    /// its own counts as written on this date.
    #[must_use]
    pub fn today(mut self, today: Date) -> Self {
        self.settings.today = Some(today);
        self
    }

    /// Accepts `grounded` fields without looking for them in a source.
    ///
    /// Use this for a value that was grounded before, or that a person supplied.
    #[must_use]
    pub fn waive_grounding(mut self) -> Self {
        self.settings.waives_grounding = true;
        self
    }

    /// Adapts the guard to the subset of JSON Schema that a provider accepts.
    ///
    /// A provider may need the answer to be wrapped in an object, or every field to be present. The
    /// prompt, the reading of replies and the paths in feedback then follow that form. The accepted
    /// value is the same as without a dialect.
    ///
    /// # Errors
    /// The provider cannot express the contract.
    pub fn dialect(mut self, dialect: Dialect) -> Result<Self, DialectError> {
        self.dialect = Some((dialect, dialect.reading_shape(&self.plain)));
        self.gallery.forget_shown();
        dialect.schema(self.shape()).map(|_| self)
    }

    /// Reports each check, and each attempt of an extraction, to `observer`.
    #[must_use]
    pub fn observer(mut self, observer: impl Observer + 'static) -> Self {
        self.observers.list.push(Arc::new(observer));
        self
    }

    /// Puts the raw reply and the source into the observers' events, unless the contract has
    /// `sensitive` values.
    #[must_use]
    pub fn capture_raw(mut self) -> Self {
        self.observers.captures_raw = true;
        self
    }

    /// The contract that replies must fit, in the dialect's form and with everything that was added
    /// at run time.
    pub fn shape(&self) -> &Shape {
        self.dialect.as_ref().map_or(&self.plain, |(_, shape)| shape)
    }

    /// Returns the prompt that asks a model for an answer that this guard accepts.
    pub fn prompt(&self) -> Prompt {
        Prompt::new(
            self.shape().clone(),
            self.settings.language,
            self.settings.today,
            self.examples(),
        )
    }

    /// With another contract, in the same dialect.
    fn reshaped(mut self, shape: Shape) -> Self {
        self.dialect = self.dialect.map(|(dialect, _)| (dialect, dialect.reading_shape(&shape)));
        self.gallery.forget_shown();
        Self { plain: shape, ..self }
    }

    /// A guard for another way to ask, whose replies are only compared or merged. So it builds no
    /// `T`, and asks no business rule.
    pub(crate) fn asking_for(&self, shape: Shape) -> Guard<Value> {
        let (settings, gallery) = (self.settings, self.gallery.clone());
        Guard { settings, gallery, dialect: self.dialect.clone(), ..Guard::of(shape.clone()) }
            .reshaped(shape)
    }

    /// For JSON that was put together from several replies, each of which has kept the limits.
    pub(crate) fn for_merged_answer(&self) -> Self {
        let mut guard = self.clone().without_dialect().policy(Policy::Strict);
        guard.settings.is_from_program = true;
        guard.settings.limits = guard.settings.limits.reply_bytes(usize::MAX);
        guard
    }

    pub(crate) fn proves_values(&self) -> bool {
        self.plain.marks().grounded && !self.settings.waives_grounding
    }

    /// For replies in `shape`, which is this contract in the form of `dialect`.
    pub(crate) fn in_form(self, dialect: Dialect, shape: Shape) -> Self {
        Self { dialect: Some((dialect, shape)), ..self }
    }

    pub(crate) fn plain_shape(&self) -> &Shape {
        &self.plain
    }
}

impl<T> Clone for Guard<T> {
    fn clone(&self) -> Self {
        Self {
            plain: self.plain.clone(),
            dialect: self.dialect.clone(),
            rules: self.rules.clone(),
            rejects: self.rejects.clone(),
            gallery: self.gallery.clone(),
            observers: self.observers.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Guard<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Guard")
            .field("contract", &self.plain.name())
            .field("dialect", &self.dialect.as_ref().map(|(dialect, _)| dialect))
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
