//! The settings and rules that replies are checked under.

mod accepted;
mod business;
mod check;
mod finite;
mod items;
mod repaired;
mod stream;

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;
use serde_json::Value;

pub use accepted::Accepted;
use accepted::Reading;
use business::Rules;
pub use items::Items;
pub use repaired::{Repaired, repair};
pub use stream::{Preview, PreviewKind, Stream};

use crate::read::{Limits, Policy};
use crate::shape::{Choice, Form, Part, Shape};
use crate::telemetry::{Observer, Observers};
use crate::tell::{Dialect, DialectError, Prompt};
use crate::text::Language;
use crate::validate::fits;

/// Checks replies against a contract, under settings and rules that are made once and reused.
/// It is cheap to clone, and `Send` and `Sync`.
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
    pub(crate) observers: Observers,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Settings {
    pub(crate) policy: Policy,
    pub(crate) limits: Limits,
    pub(crate) language: Language,
    today: Option<Date>,
    waives_grounding: bool,
}

impl Guard<Value> {
    /// A guard for a contract that is only known at run time; see [`Shape::from_schema`].
    pub fn from_shape(shape: Shape) -> Self {
        Self::of(shape)
    }
}

impl<T> Guard<T> {
    pub(crate) fn of(shape: Shape) -> Self {
        Self {
            plain: shape,
            dialect: None,
            settings: Settings::default(),
            rules: Rules::default(),
            observers: Observers::default(),
        }
    }

    /// How much is done to a reply to read it.
    #[must_use]
    pub fn policy(mut self, policy: Policy) -> Self {
        self.settings.policy = policy;
        self
    }

    /// Bounds on the work that one reply can cause.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// The language of prompts and feedback.
    #[must_use]
    pub fn language(mut self, language: Language) -> Self {
        self.settings.language = language;
        self
    }

    /// The date that `not_past` and the prompt take as today. It is the system's by default.
    #[must_use]
    pub fn today(mut self, today: Date) -> Self {
        self.settings.today = Some(today);
        self
    }

    /// Marks the values at a JSON Pointer as `grounded`; `*` stands for every item or entry.
    /// A pointer that leads nowhere is a [flaw](Shape::flaws).
    #[must_use]
    pub fn ground(self, pointer: &str) -> Self {
        self.edit(pointer, &|part| {
            part.marks.grounded = true;
            if matches!(part.form, Form::Boolean | Form::Null) {
                Err("is no text, number or date, so it cannot be grounded")
            } else {
                Ok(())
            }
        })
    }

    /// Marks the values at a JSON Pointer as `sensitive`, with pointers as in [`ground`](Self::ground).
    #[must_use]
    pub fn sensitive(self, pointer: &str) -> Self {
        self.edit(pointer, &|part| {
            part.marks.sensitive = true;
            Ok(())
        })
    }

    /// Passes grounded fields without evidence, for a value that was proved before or that a
    /// person supplied.
    #[must_use]
    pub fn waive_grounding(mut self) -> Self {
        self.settings.waives_grounding = true;
        self
    }

    /// Narrows the text, number or enum at a JSON Pointer to values that are only known at run
    /// time, in prompt, schema and validator alike. Pointers are as in [`ground`](Self::ground).
    #[must_use]
    pub fn allow(self, pointer: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let mut seen = std::collections::HashSet::new();
        let values: Vec<Value> = values
            .into_iter()
            .map(Into::into)
            .filter(|value| seen.insert(value.to_string()))
            .collect();
        let shape = self.plain.clone();
        self.edit(pointer, &|part| {
            if !matches!(part.form, Form::Text | Form::Integer { .. } | Form::Choice(_)) {
                return Err("is no text, integer or unit enum, so it cannot have allowed values");
            }
            if !values.iter().all(|value| fits(&shape, part, value)) {
                return Err("has an allowed value that its own type or rules refuse");
            }
            let known = if let Form::Choice(known) = &part.form { known.as_slice() } else { &[] };
            let choice = |value: &Value| {
                known
                    .iter()
                    .find(|choice| choice.value == *value)
                    .cloned()
                    .unwrap_or_else(|| Choice::new(value.clone()))
            };
            part.form = Form::Choice(values.iter().map(choice).collect());
            part.rules.clear();
            Ok(())
        })
    }

    fn edit(
        mut self,
        pointer: &str,
        change: &dyn Fn(&mut Part) -> Result<(), &'static str>,
    ) -> Self {
        self.plain = self.plain.edited(pointer, change);
        self.dialect =
            self.dialect.map(|(dialect, _)| (dialect, dialect.reading_shape(&self.plain)));
        self
    }

    /// Follows a provider's form of the schema: where it needs the answer wrapped in an object, or
    /// every field present, the prompt, the reading of replies and the paths in feedback do too.
    /// The accepted value is the same as without.
    ///
    /// # Errors
    /// The provider cannot express the contract.
    pub fn dialect(mut self, dialect: Dialect) -> Result<Self, DialectError> {
        self.dialect = Some((dialect, dialect.reading_shape(&self.plain)));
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

    /// What replies must be, with all that was added at run time, in the dialect's form.
    pub fn shape(&self) -> &Shape {
        self.dialect.as_ref().map_or(&self.plain, |(_, shape)| shape)
    }

    /// The messages that ask a model for what this guard accepts.
    pub fn prompt(&self) -> Prompt {
        Prompt::new(self.shape().clone(), self.settings.language, self.settings.today)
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
