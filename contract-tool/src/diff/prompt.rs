//! Compares the prompts that two guards give, and finds which changes show in them.
//!
//! It reads the English of the core's field guide: its heading, and the labels of its lines. That
//! wording may change in any release, and the tests of `diff` then fail until this file follows it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use contract_core::{Date, Guard, Language, Source, Value};
use serde::Serialize;

use super::change::{Change, Effect, Shown};
use crate::output::Stop;
use crate::pointer;

const GUIDE_HEADING: &str = "\nFormat:\n";

const NO_GUIDE: &str = "the prompts cannot be compared, since this program does not find their list \
    of fields; build contract-tool with the same version of contract-core";

pub(super) struct Prompts {
    old: Prompt,
    new: Prompt,
}

#[derive(Serialize)]
pub(super) struct Difference {
    #[serde(skip)]
    pub(super) is_changed: bool,
    pub(super) removed: Vec<String>,
    pub(super) added: Vec<String>,
}

struct Prompt {
    /// Both messages, in the guard's language.
    text: String,
    /// What the field guide says of each path.
    guide: HashMap<String, Said>,
    /// All that follows the guide.
    examples: String,
}

#[derive(Default)]
struct Said {
    at_value: DefaultHasher,
    within: DefaultHasher,
}

impl Prompts {
    pub(super) fn of(old: &Guard<Value>, new: &Guard<Value>) -> Result<Self, Stop> {
        Ok(Self { old: Prompt::of(old)?, new: Prompt::of(new)? })
    }

    /// Says of each change whether it shows, and adds one if the prompts differ for no known reason.
    pub(super) fn judge(&self, changes: &mut Vec<Change>) {
        let is_changed = self.old.text != self.new.text;
        for change in changes.iter_mut() {
            change.changes_prompt = Some(is_changed && self.shows(change));
        }
        if is_changed && !changes.iter().any(|change| change.changes_prompt == Some(true)) {
            let change = Change::at_root(Effect::Passes, "the prompt is worded differently");
            changes.push(Change { changes_prompt: Some(true), ..change });
        }
    }

    fn shows(&self, change: &Change) -> bool {
        // The guide spells a shared definition out once, and says a condition in one line.
        let paths: Vec<_> = pointer::lineage(&change.path).collect();
        let said = |path: &str| (self.old.guide.get(path), self.new.guide.get(path));
        let nearest = paths.into_iter().rev().find(|path| !matches!(said(path), (None, None)));
        let nearest = nearest.unwrap_or_default();
        match (change.shown, said(nearest)) {
            (Shown::Nowhere, _) => false,
            (Shown::InExamples, _) => self.old.examples != self.new.examples,
            (Shown::AtValue, (Some(old), Some(new))) if nearest == change.path => {
                old.at_value.finish() != new.at_value.finish()
            }
            (_, (Some(old), Some(new))) => old.within.finish() != new.within.finish(),
            _ => true,
        }
    }

    pub(super) fn difference(&self) -> Difference {
        let (old, new) = (&self.old.text, &self.new.text);
        Difference { is_changed: old != new, removed: only_in(old, new), added: only_in(new, old) }
    }
}

fn only_in(text: &str, other: &str) -> Vec<String> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    other.lines().for_each(|line| *counts.entry(line).or_default() += 1);
    let is_extra = |line: &&str| match counts.get_mut(*line) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    text.lines().filter(is_extra).map(str::to_owned).collect()
}

impl Prompt {
    fn of(guard: &Guard<Value>) -> Result<Self, Stop> {
        // Any one day will do, so that midnight cannot fall between two prompts.
        let prompt = guard.clone().today(Date::constant(2030, 1, 1)).prompt();
        let text = format!("{}\n\n{}", prompt.system(), prompt.user_for(&Source::new("")));
        let english = guard.clone().language(Language::English).prompt();
        let Some((_, rest)) = english.system().split_once(GUIDE_HEADING) else {
            return Err(Stop(NO_GUIDE.to_owned()));
        };
        let (guide, examples) = rest.split_once("\n\n").unwrap_or((rest, ""));
        Ok(Self { text, guide: by_path(guide), examples: examples.to_owned() })
    }
}

/// The guide has a line for the root, and then an indented list.
fn by_path(guide: &str) -> HashMap<String, Said> {
    let mut said: HashMap<String, Said> = HashMap::new();
    let mut open = vec![String::new()];
    for line in guide.lines() {
        let entry = line.trim_start_matches(' ');
        open.truncate(1 + (line.len() - entry.len()) / 2);
        let mut path = open.last().cloned().unwrap_or_default();
        if let Some(label) = entry.strip_prefix("- ") {
            path = step_of(label).map(|step| pointer::child(&path, &step)).unwrap_or(path);
            open.push(path.clone());
        }
        for outer in pointer::lineage(&path) {
            entry.hash(&mut said.entry(outer.to_owned()).or_default().within);
        }
        entry.hash(&mut said.entry(path).or_default().at_value);
    }
    said
}

/// A case or a condition is about the same value as the line above it, and so has no step.
fn step_of(label: &str) -> Option<String> {
    if label.starts_with('"') {
        return serde_json::Deserializer::from_str(label).into_iter().next()?.ok();
    }
    if label.starts_with("each ") && !label.starts_with("each value under") {
        return Some("*".to_owned());
    }
    let number: usize = label.strip_prefix("item ")?.split(':').next()?.parse().ok()?;
    Some(number.checked_sub(1)?.to_string())
}
