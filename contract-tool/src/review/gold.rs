//! Holds a record's value against the label that it has already.

use std::collections::{HashMap, HashSet};

use super::record::{Note, Record};
use crate::equality::TextMatch;
use crate::exact::Json;
use crate::output::MASK;
use crate::pointer;

/// The unscored pointers at which an earlier page has left a mask.
pub(super) fn masked(gold: &Json, unscored: &[String]) -> Vec<String> {
    fn collect(value: &Json, path: String, found: &mut Vec<String>) {
        for (step, child) in value.children() {
            collect(child, pointer::child(&path, &step), found);
        }
        if matches!(value, Json::Text(text) if text.contains(MASK)) {
            found.push(path);
        }
    }
    let mut found = Vec::new();
    if !unscored.is_empty() {
        collect(gold, String::new(), &mut found);
    }
    let unscored: HashSet<_> = unscored.iter().map(String::as_str).collect();
    found.retain(|path| pointer::lineage(path).any(|outer| unscored.contains(outer)));
    found
}

pub(super) fn note_differences(record: &mut Record) {
    let (Some(value), Some(gold)) = (&record.value, &record.gold) else { return };
    let skipped = record.hidden.iter().chain(&record.unscored).map(String::as_str).collect();
    compare(value, gold, String::new(), &skipped, &mut record.notes);
}

/// Values are equal as `eval` has it by default.
fn compare(
    value: &Json,
    gold: &Json,
    path: String,
    skipped: &HashSet<&str>,
    notes: &mut Vec<Note>,
) {
    if skipped.contains(path.as_str()) {
        return;
    }
    let has_same_outline = match (value, gold) {
        (Json::Object(_), Json::Object(_)) => true,
        (Json::List(items), Json::List(labels)) if sorted(items) == sorted(labels) => return,
        (Json::List(items), Json::List(labels)) => items.len() == labels.len(),
        _ => TextMatch::Folded.key(value) == TextMatch::Folded.key(gold),
    };
    if !has_same_outline {
        let reason = "differs_from_gold".to_owned();
        return notes.push(Note { path, reason, message: None, gold: Some(gold.to_string()) });
    }
    let mut labels: HashMap<_, _> = gold.children().into_iter().collect();
    for (step, child) in value.children() {
        let label = labels.remove(&step).unwrap_or(&Json::Null);
        compare(child, label, pointer::child(&path, &step), skipped, notes);
    }
    for (step, label) in gold.children().iter().filter(|(step, _)| labels.contains_key(step)) {
        compare(&Json::Null, label, pointer::child(&path, step), skipped, notes);
    }
}

fn sorted(items: &[Json]) -> Vec<String> {
    let mut keys: Vec<_> = items.iter().map(|item| TextMatch::Folded.key(item)).collect();
    keys.sort_unstable();
    keys
}
