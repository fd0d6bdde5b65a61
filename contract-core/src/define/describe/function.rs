//! Turns a user's typed functions into checks that the validator can run on nodes.

use std::ops::Deref;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::json::{BuildError, Builder};
use crate::outcome::{IntoViolations, Violation};
use crate::shape::Check;

pub type Build<T> = for<'a> fn(Builder<'a>) -> Result<T, BuildError>;

pub fn build<T: DeserializeOwned>(builder: Builder<'_>) -> Result<T, BuildError> {
    T::deserialize(builder)
}

pub(super) fn judge(
    judge: impl Fn(Builder<'_>) -> Result<Vec<Violation>, BuildError> + Send + Sync + 'static,
) -> Check {
    Check { judge: Arc::new(judge), hidden: Vec::new(), is_listed: true }
}

/// Objects only where the value cannot be built.
pub fn builds<T: 'static>(build: Build<T>) -> Check {
    judge(move |builder| build(builder).map(|_| Vec::new()))
}

pub fn check<T, A, Way, R>(
    build: Build<T>,
    function: impl Fn(&A) -> R + Send + Sync + 'static,
) -> Check
where
    T: Offer<A, Way> + 'static,
    A: ?Sized,
    R: IntoViolations,
{
    judge(move |builder| {
        Ok(build(builder)?
            .offer()
            .map(|value| function(value).into_violations())
            .unwrap_or_default())
    })
}

/// The ways in which a value can be handed to a function that takes `&A`.
#[diagnostic::on_unimplemented(
    message = "this `check` function takes `&{A}`, but the value is a `{Self}`",
    note = "take a reference to the value, to what its `Option` holds, or to what either derefs to"
)]
pub trait Offer<A: ?Sized, Way> {
    fn offer(&self) -> Option<&A>;
}

pub struct Itself;
pub struct Target;
pub struct Held;
pub struct HeldTarget;

impl<T> Offer<T, Itself> for T {
    fn offer(&self) -> Option<&T> {
        Some(self)
    }
}

impl<T: Deref> Offer<T::Target, Target> for T {
    fn offer(&self) -> Option<&T::Target> {
        Some(self)
    }
}

impl<T> Offer<T, Held> for Option<T> {
    fn offer(&self) -> Option<&T> {
        self.as_ref()
    }
}

impl<T: Deref> Offer<T::Target, HeldTarget> for Option<T> {
    fn offer(&self) -> Option<&T::Target> {
        self.as_deref()
    }
}

/// What `inner(check = ..)` hands to its function.
#[diagnostic::on_unimplemented(
    message = "`inner(check = ..)` cannot tell the items of `{Self}`",
    note = "put it on a list, set or map, or put `check` on the item's own type"
)]
pub trait Collection {
    type Item: DeserializeOwned + 'static;
}
