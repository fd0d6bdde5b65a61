//! Bounds the work that a schema can ask for.

use std::collections::HashMap;

use contract_formats::Pattern;
use serde_json::{Map, Value};

use super::error::SchemaError;
use crate::text::{LONGEST_PATH, excerpt};

/// The most values in a schema.
pub(super) const MOST_VALUES: usize = 1_000_000;
pub(super) const DEEPEST: usize = 64;
const MOST_PATTERN_MEBIBYTES: usize = 128;

/// How many more values may be read or copied.
pub(super) struct Budget(pub(super) usize);

impl Budget {
    pub(super) fn spend(&mut self, value: &Value, at: &str) -> Result<(), SchemaError> {
        let mut waiting = vec![(value, 0)];
        while let Some((value, depth)) = waiting.pop() {
            let keys = value.as_object().into_iter().flat_map(Map::keys).map(|key| key.len() / 256);
            let cost = 1 + value.as_str().map_or(0, |text| text.len() / 64) + keys.sum::<usize>();
            self.0 = self.0.checked_sub(cost).ok_or_else(|| too_large(at))?;
            if depth > 4 * DEEPEST {
                return Err(too_deep(at));
            }
            let children = value.as_array().into_iter().flatten();
            let children = children.chain(value.as_object().into_iter().flat_map(Map::values));
            waiting.extend(children.map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}

fn too_large(at: &str) -> SchemaError {
    SchemaError::of_size(at, format!("the schema has over {MOST_VALUES} values; split it"))
}

pub(super) fn too_deep(at: &str) -> SchemaError {
    SchemaError::of_size(at, format!("the schema nests over {DEEPEST} levels deep"))
}

/// Compiles each pattern once, however often it is reached.
#[derive(Default)]
pub(super) struct Patterns {
    compiled: HashMap<String, Pattern>,
    bytes: usize,
}

impl Patterns {
    pub(super) fn get(&mut self, source: &str, at: &str) -> Result<Pattern, SchemaError> {
        if let Some(pattern) = self.compiled.get(source) {
            return Ok(pattern.clone());
        }
        let refuse = |reason: &str| {
            let reason = excerpt(reason, LONGEST_PATH);
            SchemaError::new(at, format!("the pattern cannot be enforced: {reason}"))
        };
        let pattern = Pattern::imported(source).map_err(|reason| refuse(&reason))?;
        self.bytes += pattern.bytes();
        if self.bytes > MOST_PATTERN_MEBIBYTES << 20 {
            return Err(refuse(&format!(
                "the schema's patterns take over {MOST_PATTERN_MEBIBYTES} MiB"
            )));
        }
        self.compiled.insert(source.to_owned(), pattern.clone());
        Ok(pattern)
    }
}
