//! A verdict as one line of JSON.

use contract_core::{Accepted, Rejection, Value};
use serde_json::json;

/// `{"id", "accepted", "repairs"}`.
pub fn accepted<T>(id: &Value, accepted: &Accepted<T>) -> Value {
    let repairs: Vec<_> = accepted.repairs().iter().map(contract_core::Repair::kind).collect();
    json!({"id": id, "accepted": accepted, "repairs": repairs})
}

/// `{"id", "rejected", "paths", "feedback"}`.
pub fn rejected(id: &Value, rejection: &Rejection) -> Value {
    let mut paths: Vec<_> =
        rejection.violations().iter().map(|violation| violation.path().to_string()).collect();
    paths.dedup();
    json!({"id": id, "rejected": rejection.kind(), "paths": paths, "feedback": rejection.feedback()})
}
