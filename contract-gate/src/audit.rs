//! Who changed a record, when, and why. Its serialized form is a stored format.

use contract_core::{Attempt, Shape, Value, Violation, json};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::State;

/// One change of a record.
///
/// The entry is written in the same transaction as the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    pub(crate) time: Timestamp,
    pub(crate) state: State,
    pub(crate) by: Option<String>,
    pub(crate) reason: String,
    pub(crate) version: u32,
    pub(crate) fingerprint: String,
    pub(crate) waives_grounding: bool,
    pub(crate) attempts: Vec<Value>,
}

fn without_values(violation: &Violation) -> Value {
    json!({"path": violation.path().pattern(), "code": violation.code()})
}

impl AuditEntry {
    pub(crate) fn new(
        state: State,
        by: Option<&str>,
        reason: impl Into<String>,
        version: u32,
        fingerprint: &str,
    ) -> Self {
        Self {
            time: Timestamp::now(),
            state,
            by: by.map(str::to_owned),
            reason: reason.into(),
            version,
            fingerprint: fingerprint.to_owned(),
            waives_grounding: false,
            attempts: Vec::new(),
        }
    }

    /// The attempts may have passed a guard that masks less than the gate's, so where `shape` has
    /// `sensitive` values they quote nothing.
    pub(crate) fn after(self, attempts: &[Attempt], shape: &Shape) -> Self {
        let written = |attempt: &Attempt| {
            let mut written = json!(attempt);
            if shape.has_sensitive_values() {
                written["violations"] = attempt.violations().iter().map(without_values).collect();
            }
            written
        };
        Self { attempts: attempts.iter().map(written).collect(), ..self }
    }

    /// When the record changed.
    pub fn time(&self) -> Timestamp {
        self.time
    }

    /// The state after the change.
    pub fn state(&self) -> State {
        self.state
    }

    /// The actor or person who made the change, or `None` if the gate acted by itself.
    pub fn by(&self) -> Option<&str> {
        self.by.as_deref()
    }

    /// Why the record changed.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The version of the contract that was in force.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The fingerprint of the contract that was in force.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Whether the value was checked without its source, which happens at approval and when a
    /// person supplies the value.
    pub fn waives_grounding(&self) -> bool {
        self.waives_grounding
    }

    /// The model's attempts that led to this change, each as a serialized `Attempt` without its raw
    /// reply.
    pub fn attempts(&self) -> &[Value] {
        &self.attempts
    }
}
