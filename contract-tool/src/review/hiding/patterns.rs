//! The pointers of `--sensitive`, in which `*` is every item or entry.

use crate::exact::Json;
use crate::pointer;

pub(super) struct Patterns<'p> {
    written: &'p [String],
    steps: Vec<Vec<String>>,
}

/// A text or a number at or under a sensitive pointer.
pub(super) struct Secret<'j> {
    pub(super) path: String,
    pub(super) text: &'j str,
    pub(super) is_number: bool,
}

impl<'p> Patterns<'p> {
    pub(super) fn new(written: &'p [String]) -> Self {
        Self { written, steps: written.iter().map(|pointer| pointer::steps(pointer)).collect() }
    }

    /// Whether the value at `path` is sensitive, or lies in one that is.
    pub(super) fn covers(&self, path: &str) -> bool {
        let steps = pointer::steps(path);
        self.steps.iter().any(|pattern| pattern.len() <= steps.len() && agree(pattern, &steps))
    }

    /// The same, or it holds one that is.
    pub(super) fn touches(&self, path: &str) -> bool {
        let steps = pointer::steps(path);
        self.steps.iter().any(|pattern| agree(pattern, &steps))
    }

    /// Whether the container of the value at `path` holds a sensitive one.
    pub(super) fn is_beside(&self, path: &str) -> bool {
        path.rsplit_once('/').is_some_and(|(container, _)| self.touches(container))
    }

    /// A pointer that leads to nothing in any of the values.
    pub(super) fn first_idle(&self, values: &[&Json]) -> Option<&'p str> {
        let is_idle = |steps: &Vec<String>| !values.iter().any(|value| leads_into(steps, value));
        self.steps.iter().position(is_idle).map(|position| self.written[position].as_str())
    }

    pub(super) fn secrets_in<'j>(&self, value: &'j Json) -> Vec<Secret<'j>> {
        let mut secrets = Vec::new();
        self.collect(value, String::new(), &mut secrets);
        secrets
    }

    fn collect<'j>(&self, value: &'j Json, path: String, secrets: &mut Vec<Secret<'j>>) {
        if !self.touches(&path) {
            return;
        }
        match value {
            Json::Text(text) | Json::Number(text)
                if self.covers(&path) && !text.trim().is_empty() =>
            {
                secrets.push(Secret { path, text, is_number: matches!(value, Json::Number(_)) })
            }
            _ => {
                for (step, child) in value.children() {
                    self.collect(child, pointer::child(&path, &step), secrets);
                }
            }
        }
    }
}

/// As far as both go.
fn agree(pattern: &[String], steps: &[String]) -> bool {
    pattern.iter().zip(steps).all(|(wanted, step)| wanted == "*" || wanted == step)
}

fn leads_into(pattern: &[String], value: &Json) -> bool {
    let Some((wanted, rest)) = pattern.split_first() else { return true };
    let is_way = |(step, child): (String, &Json)| {
        (wanted == "*" || *wanted == step) && leads_into(rest, child)
    };
    value.children().into_iter().any(is_way)
}
