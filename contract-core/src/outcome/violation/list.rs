//! Violations in number.

use super::Violation;

/// Stores violations up to a cap, and counts them all.
#[derive(Debug, Clone)]
pub(crate) struct Violations {
    pub(crate) stored: Vec<Violation>,
    pub(crate) count: usize,
    cap: usize,
}

impl Violations {
    /// With a cap of zero it only counts.
    pub(crate) fn new(cap: usize) -> Self {
        Self { stored: Vec::new(), count: 0, cap }
    }

    /// Takes a function so that a violation past the cap costs nothing.
    pub(crate) fn add(&mut self, violation: impl FnOnce() -> Violation) {
        self.count += 1;
        if self.has_room() {
            self.stored.push(violation());
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.stored.len() < self.cap
    }

    pub(crate) fn lead_with(&mut self, violation: Violation) {
        self.count += 1;
        self.stored.insert(0, violation);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl From<Violation> for Violations {
    fn from(violation: Violation) -> Self {
        Self { stored: vec![violation], count: 1, cap: 1 }
    }
}

/// What a `check` function or business rule may return.
///
/// | Type | Use |
/// |---|---|
/// | `Result<(), String>`, `Result<(), &str>` | one message, about the whole value |
/// | `Result<(), Violation>` | one message, with the path to blame |
/// | `Vec<Violation>`, `Result<(), Vec<Violation>>` | any number |
#[diagnostic::on_unimplemented(
    message = "a check or rule cannot return `{Self}`",
    note = "return `Result<(), String>`, `Result<(), Violation>` or `Vec<Violation>`"
)]
pub trait IntoViolations {
    /// Returns the faults, or an empty list if the value is fine.
    fn into_violations(self) -> Vec<Violation>;
}

impl IntoViolations for Vec<Violation> {
    fn into_violations(self) -> Self {
        self
    }
}

impl IntoViolations for Violation {
    fn into_violations(self) -> Vec<Violation> {
        vec![self]
    }
}

impl IntoViolations for String {
    fn into_violations(self) -> Vec<Violation> {
        vec![Violation::new(self)]
    }
}

impl IntoViolations for &str {
    fn into_violations(self) -> Vec<Violation> {
        vec![Violation::new(self)]
    }
}

impl<E: IntoViolations> IntoViolations for Result<(), E> {
    fn into_violations(self) -> Vec<Violation> {
        self.err().map(E::into_violations).unwrap_or_default()
    }
}
