//! Cleanup and repair for people who have no contract.

use serde_json::Value;

use super::{Accepted, Guard};
use crate::outcome::{Rejection, Repair, Reply};
use crate::shape::Shape;

/// Finds the one JSON value in a reply and repairs it, by the same rules as a check.
///
/// ```
/// let repaired = contract_core::repair("Here you go: {name: 'Ana', tags: ['a',]}")?;
/// assert_eq!(repaired.json_text(), r#"{"name":"Ana","tags":["a"]}"#);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
///
/// # Errors
/// The reply has no JSON, has more than one value, has more than one possible meaning, or is cut
/// off.
pub fn repair<'a>(reply: impl Into<Reply<'a>>) -> Result<Repaired, Rejection> {
    Guard::from_shape(Shape::of_any_json()).check(reply).map(Repaired)
}

/// JSON that was found in a reply and repaired, but not validated against a contract.
#[derive(Debug, Clone)]
pub struct Repaired(Accepted<Value>);

impl Repaired {
    /// The JSON value.
    ///
    /// A number with more digits than a float has is rounded here.
    pub fn json(&self) -> &Value {
        &self.0
    }

    /// The value as compact text, in which each number keeps all its digits.
    pub fn json_text(&self) -> String {
        self.0.json_text()
    }

    /// Each cleanup and repair, in the order of the text.
    pub fn repairs(&self) -> &[Repair] {
        self.0.repairs()
    }
}
