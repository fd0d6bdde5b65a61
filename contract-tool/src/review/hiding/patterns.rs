//! The pointers of `--sensitive`, in which `*` is every item or entry.

use std::collections::HashSet;

use contract_core::Value;

use crate::exact::Json;
use crate::pointer;
use crate::subschemas::field_names;

pub(super) struct Patterns<'p> {
    written: &'p [String],
    steps: Vec<Vec<String>>,
    /// Of every object in the schema, if there is one.
    field_names: Option<HashSet<&'p str>>,
}

/// A text, a number or a map's key at or under a sensitive pointer.
pub(super) struct Secret<'j> {
    pub(super) path: String,
    pub(super) text: &'j str,
    pub(super) is_number: bool,
}

impl<'p> Patterns<'p> {
    pub(super) fn new(written: &'p [String], schema: Option<&'p Value>) -> Self {
        let steps = written.iter().map(|pointer| pointer::steps(pointer)).collect();
        Self { written, steps, field_names: schema.map(field_names) }
    }

    /// The key of a map is data, and the name of a field is the program's own word. With no schema
    /// to tell them apart, a name is taken to be one word.
    pub(super) fn is_data(&self, key: &str) -> bool {
        match &self.field_names {
            Some(names) => !names.contains(key),
            None => !key.chars().all(|character| character.is_alphabetic() || character == '_'),
        }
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
                if let Json::Object(members) = value
                    && self.covers(&path)
                {
                    let keys = members.iter().map(|(key, _)| key).filter(|key| self.is_data(key));
                    secrets.extend(keys.map(|text| Secret {
                        path: path.clone(),
                        text,
                        is_number: false,
                    }));
                }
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
