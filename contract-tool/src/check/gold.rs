//! Checks a value that a person has approved, but for the parts of it that are unscored.

use std::collections::{HashMap, HashSet};

use contract_core::{
    Accepted, Code, Finish, Guard, Limits, Policy, Rejection, RejectionKind, Reply, Shape, Source,
    Value, Violation,
};

use crate::exact::Json;
use crate::pointer;
use crate::subschemas::Subschemas;

/// Faults of unscored values are dropped afterwards, so they must not crowd the others out.
const MOST_VIOLATIONS: usize = 100_000;

pub(crate) struct Checker {
    guard: Guard<Value>,
    schema: Value,
    /// By the address of their subschema.
    stand_ins: HashMap<*const Value, Option<Json>>,
}

pub(crate) enum Checked {
    Accepted(Accepted<Value>),
    /// Only unscored values are at fault. If nothing could stand in for one of them, grounding was
    /// not reached.
    Excused {
        was_grounded: bool,
    },
    Rejected {
        kind: RejectionKind,
        violations: Vec<Violation>,
        /// `None` if the guard's feedback also names faults of unscored values.
        feedback: Option<String>,
    },
}

impl Checker {
    /// Gold is JSON already, so of the policies only coercion means anything.
    pub(crate) fn new(guard: Guard<Value>, policy: Policy) -> Self {
        let policy = if policy == Policy::Coerce { policy } else { Policy::Strict };
        let guard = guard.policy(policy).limits(Limits::new().violations(MOST_VIOLATIONS));
        Self { schema: guard.shape().schema().to_value(), guard, stand_ins: HashMap::new() }
    }

    pub(crate) fn check(&mut self, gold: &Json, unscored: &[String], source: &Source) -> Checked {
        let mut rejection = match self.check_whole(gold, source) {
            Ok(accepted) => return Checked::Accepted(accepted),
            Err(rejection) => rejection,
        };
        let unscored: HashSet<_> = unscored.iter().map(String::as_str).collect();
        if unscored.contains("") {
            return Checked::Excused { was_grounded: true };
        }
        // A guard stops at the first layer with a fault, so a mask where a number belongs would
        // keep all the other values from being grounded.
        if !unscored.is_empty() && rejection.kind() == RejectionKind::Structure {
            let mut complete = gold.clone();
            let mut mender = Mender {
                unscored: &unscored,
                on_the_way: unscored.iter().flat_map(|path| pointer::lineage(path)).collect(),
                missing: missing_members(&rejection),
                schema: &self.schema,
                stand_ins: &mut self.stand_ins,
            };
            mender.mend(&mut complete, "", &Subschemas::of_root(&self.schema));
            match self.check_whole(&complete, source) {
                Ok(_) => return Checked::Excused { was_grounded: true },
                Err(remaining) => rejection = remaining,
            }
        }
        let counts = |violation: &&Violation| {
            !pointer::lineage(&violation.path().to_string()).any(|path| unscored.contains(path))
        };
        let violations: Vec<_> = rejection.violations().iter().filter(counts).cloned().collect();
        if violations.is_empty() && rejection.violation_count() <= MOST_VIOLATIONS {
            return Checked::Excused {
                was_grounded: rejection.kind() == RejectionKind::Ungrounded,
            };
        }
        let is_whole = violations.len() == rejection.violations().len();
        let feedback = is_whole.then(|| rejection.feedback());
        Checked::Rejected { kind: rejection.kind(), violations, feedback }
    }

    fn check_whole(&self, value: &Json, source: &Source) -> Result<Accepted<Value>, Rejection> {
        self.guard.check_against(Reply::new(value.to_string()).finish(Finish::Stop), source)
    }
}

/// The names of the required members that are absent, by the pointer of their object.
fn missing_members(rejection: &Rejection) -> HashMap<String, Vec<String>> {
    let mut missing: HashMap<_, Vec<_>> = HashMap::new();
    for violation in rejection.violations().iter().filter(|it| it.code() == Code::MissingField) {
        let path = violation.path().to_string();
        if let Some((object, _)) = path.rsplit_once('/') {
            missing.entry(object.to_owned()).or_default().extend(pointer::steps(&path).pop());
        }
    }
    missing
}

/// Puts a valid example in the place of each unscored value.
struct Mender<'a> {
    unscored: &'a HashSet<&'a str>,
    on_the_way: HashSet<&'a str>,
    missing: HashMap<String, Vec<String>>,
    schema: &'a Value,
    stand_ins: &'a mut HashMap<*const Value, Option<Json>>,
}

impl Mender<'_> {
    fn mend(&mut self, value: &mut Json, path: &str, schemas: &Subschemas<'_>) {
        if self.unscored.contains(path) {
            if let Some(stand_in) = schemas.all().first().and_then(|first| self.stand_in(first)) {
                *value = stand_in;
            }
            return;
        }
        if let Json::Object(members) = value {
            let missing = self.missing.remove(path).unwrap_or_default().into_iter();
            let excused = missing.filter(|key| self.unscored.contains(&*pointer::child(path, key)));
            members.extend(excused.map(|key| (key, Json::Null)));
        }
        let schemas = schemas.only(|schema| !has_other_tag(value, schema));
        for (step, child) in value.children_mut() {
            let path = pointer::child(path, &step);
            if self.on_the_way.contains(path.as_str()) {
                self.mend(child, &path, &schemas.child(&step));
            }
        }
    }

    fn stand_in(&mut self, subschema: &Value) -> Option<Json> {
        let make = || {
            let mut alone = subschema.as_object()?.clone();
            alone.extend(self.schema.get("$defs").map(|all| ("$defs".to_owned(), all.clone())));
            let example = Shape::from_schema(&alone.into()).ok()?.try_sparse_example().ok()?;
            serde_json::from_str(&example.to_string()).ok()
        };
        self.stand_ins.entry(subschema).or_insert_with(make).clone()
    }
}

/// Whether `schema` is another variant than the one that `value` names.
fn has_other_tag(value: &Json, schema: &Value) -> bool {
    let Json::Object(members) = value else { return false };
    members.iter().any(|(key, member)| match (member, &schema["properties"][key]["const"]) {
        (Json::Text(own), Value::String(tag)) => own != tag,
        _ => false,
    })
}
