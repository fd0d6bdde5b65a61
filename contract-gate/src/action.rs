//! An action as it is stored, and the hashes that name it. All of this is a stored format.

use contract_core::{Accepted, Draft, Redactor, Shape, Value};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MASK: &str = "***";

/// Each part goes in with its length, so that no two lists give the same bytes.
fn hash(parts: &[&str]) -> String {
    let hasher = parts.iter().fold(Sha256::new(), |hasher, part| {
        hasher.chain_update((part.len() as u64).to_be_bytes()).chain_update(part)
    });
    hex::encode(hasher.finalize())
}

pub(crate) fn random_hex<const BYTES: usize>() -> Result<String, getrandom::Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)?;
    Ok(hex::encode(bytes))
}

pub(crate) fn record_id(actor: &str, key: &str) -> String {
    hash(&[actor, key]).chars().take(32).collect()
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredAction {
    /// Text, so that each number keeps its digits.
    pub(crate) json: String,
    /// Text too: serde_json reads only 128 levels.
    masked: String,
    /// Of the canonical JSON, which a repeat shares however it is spelled.
    identity: String,
    /// Never shown, so that a digest gives no masked value away to someone who tries them all.
    salt: String,
}

impl StoredAction {
    pub(crate) fn new<T>(action: &Accepted<T>) -> Result<Self, getrandom::Error> {
        Ok(Self {
            json: action.json_text(),
            masked: action.masked_json().to_string(),
            identity: hash(&[&action.canonical_json()]),
            salt: random_hex::<16>()?,
        })
    }

    /// The draft of a failed extraction, masked by its own contract and by `shape`. Nobody proposed
    /// it, so no proposal repeats it.
    pub(crate) fn of_draft(draft: &Draft, shape: &Shape) -> Self {
        let masked = shape.mask(&draft.masked_json().to_string()).to_string();
        Self { json: draft.json_text(), masked, identity: String::new(), salt: String::new() }
    }

    pub(crate) fn is<T>(&self, action: &Accepted<T>) -> bool {
        !self.identity.is_empty()
            && (self.identity == hash(&[&action.canonical_json()])
                || self.json == action.json_text())
    }

    /// Whether `answer` has a mask in it that can only have been copied from the masked JSON.
    pub(crate) fn lends_mask_to<T>(&self, answer: &Accepted<T>) -> bool {
        let hides_something = self.masked.contains(MASK) && self.masked != self.json;
        hides_something && has_new_mask(answer.json(), &self.json.parse().unwrap_or_default())
    }

    pub(crate) fn masked(&self) -> Value {
        serde_json::from_str(&self.masked).unwrap_or_else(|_| MASK.into())
    }

    pub(crate) fn digest(&self, actor: &str, key: &str, contract: &str) -> String {
        hash(&[&self.salt, actor, key, contract, &self.json, &self.masked])
    }

    /// For the action's `sensitive` values, as they were marked when it was stored.
    pub(crate) fn redactor(&self, shape: &Shape) -> Redactor {
        shape.redactor(&self.json, &self.masked())
    }
}

/// Whether `answer` has the mask at a place where `original` has not.
fn has_new_mask(answer: &Value, original: &Value) -> bool {
    match answer {
        Value::Array(items) => {
            items.iter().enumerate().any(|(at, item)| has_new_mask(item, &original[at]))
        }
        Value::Object(members) => members.iter().any(|(key, value)| {
            (key == MASK && original.get(key).is_none()) || has_new_mask(value, &original[key])
        }),
        value => value == MASK && original != MASK,
    }
}
