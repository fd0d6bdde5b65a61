//! The changes to two schemas that refuse no answer: descriptions, examples and order.

use std::collections::{HashMap, HashSet, VecDeque};

use contract_core::Value;

use super::change::{Change, Effect, Shown};
use crate::pointer;
use crate::subschemas::Subschemas;

/// Past these, a change is still found in the prompt, and only its place is not.
const MOST_STEPS: usize = 5_000_000;
const LONGEST_PATH: usize = 4096;

pub(super) fn changes(old: &Value, new: &Value) -> Vec<Change> {
    let (mut changes, mut entered, mut steps) = (Vec::new(), HashSet::new(), 0);
    let root = (String::new(), Subschemas::of_root(old), Subschemas::of_root(new));
    let mut waiting = VecDeque::from([root]);
    while let Some((path, old, new)) = waiting.pop_front() {
        let addresses = |schemas: &Subschemas<'_>| -> Vec<_> {
            schemas.all().iter().copied().map(std::ptr::from_ref).collect()
        };
        let is_in_both = !old.all().is_empty() && !new.all().is_empty();
        if !is_in_both || !entered.insert((addresses(&old), addresses(&new))) {
            continue;
        }
        let change =
            |(what, shown)| Change { shown, ..Change::new(path.clone(), Effect::Passes, what) };
        changes.extend(differences(&old, &new).into_iter().map(change));

        let (mut olds, mut news): (HashMap<_, _>, HashMap<_, _>) =
            (old.fields().collect(), new.fields().collect());
        let fields = field_names(&new).into_iter().filter_map(|name| {
            let (from, to) = olds.remove(name.as_str()).zip(news.remove(name.as_str()))?;
            Some((name, from, to))
        });
        let leading = values(&new, "prefixItems").filter_map(Value::as_array).map(Vec::len).max();
        let indices = (0..leading.unwrap_or(0)).map(|index| index.to_string());
        let others = indices.chain(["*".to_owned()]).map(|step| {
            let (from, to) = (old.child(&step), new.child(&step));
            (step, from, to)
        });
        for (step, from, to) in fields.chain(others) {
            steps += 1 + from.all().len() + to.all().len();
            if steps > MOST_STEPS {
                return changes;
            }
            if path.len() < LONGEST_PATH {
                waiting.push_back((pointer::child(&path, &step), from, to));
            }
        }
    }
    changes
}

fn differences(old: &Subschemas<'_>, new: &Subschemas<'_>) -> Vec<(String, Shown)> {
    let mut found = Vec::new();
    for (keywords, noun, shown) in [
        (&["description"][..], "description", Shown::Within),
        (&["examples", "example"], "example", Shown::InExamples),
    ] {
        let said = |schemas| -> Vec<_> {
            keywords.iter().flat_map(|keyword| values(schemas, keyword)).collect()
        };
        let (from, to) = (said(old), said(new));
        if from != to {
            let what = match (from.is_empty(), to.is_empty()) {
                (true, _) => format!("the {noun} was added"),
                (_, true) => format!("the {noun} was removed"),
                _ => format!("the {noun} changed"),
            };
            found.push((what, shown));
        }
    }
    if is_reordered(&field_names(old), &field_names(new)) {
        found.push(("the order of its fields changed".to_owned(), Shown::Within));
    }
    if is_reordered(&choices(old), &choices(new)) {
        found.push(("the order of its values changed".to_owned(), Shown::Within));
    }
    found
}

fn values<'s>(schemas: &Subschemas<'s>, keyword: &str) -> impl Iterator<Item = &'s Value> {
    schemas.all().iter().filter_map(move |schema| schema.get(keyword))
}

fn field_names(schemas: &Subschemas<'_>) -> Vec<String> {
    let objects = values(schemas, "properties").filter_map(Value::as_object);
    distinct(objects.flat_map(|fields| fields.keys().cloned()))
}

fn choices(schemas: &Subschemas<'_>) -> Vec<String> {
    let listed = values(schemas, "enum").filter_map(Value::as_array).flatten();
    distinct(listed.chain(values(schemas, "const")).map(Value::to_string))
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

/// Whether the names that both have stand in another order.
fn is_reordered(old: &[String], new: &[String]) -> bool {
    let (olds, news): (HashSet<_>, HashSet<_>) = (old.iter().collect(), new.iter().collect());
    old.iter().filter(|name| news.contains(name)).ne(new.iter().filter(|name| olds.contains(name)))
}
