//! A gated call, as far as it can be compared with another.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::guard::{Guard, Reading};
use crate::outcome::{Finish, Reply};
use crate::shape::Form;
use crate::text::pointer_token;
use crate::validate::{Visit, visit};

pub(super) struct Action {
    pub(super) canonical: String,
    /// Its values by pointer. Free text is left out, which a model words anew each time. In a contract
    /// with no grounded value, no text is known to be free.
    gist: BTreeMap<String, Value>,
}

impl Action {
    pub(super) fn new(reading: &Reading) -> Self {
        let (shape, mut free) = (&reading.shape, HashSet::new());
        reading.with_answer(|answer| {
            visit(
                shape,
                shape.answer(),
                answer,
                &mut |Visit { part, marks, trail, is_key, .. }: &Visit<'_>| {
                    let is_prose = matches!(part.form, Form::Text)
                        && part.format().is_none()
                        && part.patterns().count() == 0;
                    if is_prose && !is_key && !marks.grounded && shape.marks().grounded {
                        free.insert(trail.path().to_string());
                    }
                },
            );
        });
        let mut gist = BTreeMap::new();
        add_leaves(reading.json(), "", &mut gist);
        gist.retain(|pointer, _| !free.contains(pointer));
        Self { canonical: reading.canonical_json(), gist }
    }

    /// JSON that today's contract does not pass is like nothing but itself.
    pub(super) fn of_json(guard: &Guard<Value>, json: &str) -> Self {
        let opaque =
            || Self { canonical: json.to_owned(), gist: [(String::new(), json.into())].into() };
        let accepted =
            guard.clone().waive_grounding().examine(&Reply::new(json).finish(Finish::Stop), None);
        accepted.map_or_else(|_| opaque(), |accepted| Self::new(&accepted.reading))
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        self.canonical == other.canonical
    }

    /// Whether the two differ at most in wording.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Value, &Value)| match (one.as_str(), other.as_str()) {
            (Some(one), Some(other)) => folded(one) == folded(other),
            _ => one == other,
        };
        self.gist.keys().eq(other.gist.keys())
            && self.gist.values().zip(other.gist.values()).all(is_same)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = String> {
        self.gist.values().filter_map(Value::as_str).map(str::to_owned)
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = String> {
        self.gist.values().filter(|value| value.is_number()).map(Value::to_string)
    }
}

/// Grounding proves `#a17` and `Ａ－１７` from the same words as `A-17`. A decimal point stays.
fn folded(text: &str) -> String {
    let has_digits = text.contains(char::is_numeric);
    text.nfkc().filter(|it| it.is_alphanumeric() || (has_digits && *it == '.')).collect()
}

fn add_leaves(value: &Value, pointer: &str, leaves: &mut BTreeMap<String, Value>) {
    let mut add = |name: &str, value| {
        add_leaves(value, &format!("{pointer}/{}", pointer_token(name)), leaves);
    };
    let leaf = match value {
        Value::Null => return,
        Value::Array(items) => {
            return items.iter().zip(0..).for_each(|(item, at)| add(&format!("{at}"), item));
        }
        Value::Object(members) => return members.iter().for_each(|(name, value)| add(name, value)),
        Value::String(text) => text.trim().to_lowercase().into(),
        // `5.0` is 5.
        Value::Number(number) => {
            number.to_string().trim_end_matches(".0").parse().unwrap_or_default()
        }
        Value::Bool(_) => value.clone(),
    };
    leaves.insert(pointer.to_owned(), leaf);
}
