//! All that the gate knows of one key.

use std::fmt;
use std::time::Duration;

use contract_core::{Shape, Value};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::action::{StoredAction, record_id};
use crate::{AuditEntry, State};

/// One proposed action and what became of it. It needs no type, so it stays readable when the
/// contract changes. `Debug` and `Serialize` mask `sensitive` values, and leave out result and source.
#[derive(Clone)]
pub struct Record {
    pub(crate) id: String,
    pub(crate) state: State,
    /// Counts the changes, so that of two racing ones only the first is made. Zero until stored.
    pub(crate) revision: i64,
    /// When a draft expires, or a claim lapses.
    pub(crate) deadline: Option<Timestamp>,
    pub(crate) changed: Timestamp,
    pub(crate) body: Body,
    pub(crate) digest: String,
    pub(crate) is_repeat: bool,
}

/// A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) actor: String,
    pub(crate) key: String,
    pub(crate) contract: String,
    pub(crate) version: u32,
    pub(crate) fingerprint: String,
    pub(crate) created: Timestamp,
    pub(crate) action: Option<StoredAction>,
    pub(crate) supplier: Option<String>,
    pub(crate) approvers: Vec<String>,
    pub(crate) reason: String,
    /// JSON text.
    pub(crate) result: Option<String>,
    pub(crate) source: Option<String>,
}

impl Body {
    pub(crate) fn digest(&self) -> String {
        self.action
            .as_ref()
            .map(|action| action.digest(&self.actor, &self.key, &self.contract))
            .unwrap_or_default()
    }
}

pub(crate) fn after(duration: Duration) -> Timestamp {
    Timestamp::now().checked_add(duration).unwrap_or(Timestamp::MAX)
}

impl Record {
    /// A record that is not stored yet.
    pub(crate) fn new(actor: &str, key: &str, shape: &Shape) -> Self {
        let now = Timestamp::now();
        let body = Body {
            actor: actor.to_owned(),
            key: key.to_owned(),
            contract: shape.name().to_owned(),
            version: shape.version(),
            fingerprint: shape.fingerprint().to_owned(),
            created: now,
            action: None,
            supplier: None,
            approvers: Vec::new(),
            reason: String::new(),
            result: None,
            source: None,
        };
        Self {
            id: record_id(actor, key),
            state: State::HandedOver,
            revision: 0,
            deadline: None,
            changed: now,
            body,
            digest: String::new(),
            is_repeat: false,
        }
    }

    /// An entry for a change that the gate makes by itself.
    pub(crate) fn entry(&self, state: State, reason: impl Into<String>) -> AuditEntry {
        AuditEntry::new(state, None, reason, self.version(), self.fingerprint())
    }

    /// Names the record: a hash of actor and key.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Where it stands.
    pub fn state(&self) -> State {
        self.state
    }

    /// Why it stands there.
    pub fn reason(&self) -> &str {
        &self.body.reason
    }

    /// On whose behalf it was proposed.
    pub fn actor(&self) -> &str {
        &self.body.actor
    }

    /// The idempotency key.
    pub fn key(&self) -> &str {
        &self.body.key
    }

    /// The contract's name.
    pub fn contract(&self) -> &str {
        &self.body.contract
    }

    /// The contract's version when the action was stored.
    pub fn version(&self) -> u32 {
        self.body.version
    }

    /// The contract's fingerprint when the action was stored.
    pub fn fingerprint(&self) -> &str {
        &self.body.fingerprint
    }

    /// The action, with `"***"` for each `sensitive` value. A hand-over has none yet.
    pub fn masked_json(&self) -> Option<Value> {
        self.body.action.as_ref().map(StoredAction::masked)
    }

    /// The action as JSON text, unmasked, for the person who must judge it.
    pub fn json_text(&self) -> Option<&str> {
        self.body.action.as_ref().map(|action| action.json.as_str())
    }

    /// Stands for this exact action. Show it with the action, and give it back to approve.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Who may approve it, as the policy last said.
    pub fn approvers(&self) -> &[String] {
        &self.body.approvers
    }

    /// What the executor returned, unmasked.
    pub fn result(&self) -> Option<Value> {
        serde_json::from_str(self.body.result.as_ref()?).ok()
    }

    /// The source text, if the gate [keeps it](crate::Gate::keep_sources).
    pub fn source(&self) -> Option<&str> {
        self.body.source.as_deref()
    }

    /// When the key was first used.
    pub fn created(&self) -> Timestamp {
        self.body.created
    }

    /// When a pending draft expires.
    pub fn expires(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| self.state == State::Pending)
    }

    /// Whether the call that returned it found the key in use, and so did nothing.
    pub fn is_repeat(&self) -> bool {
        self.is_repeat
    }

    fn listed(&self) -> Value {
        serde_json::json!({
            "id": self.id, "state": self.state, "reason": self.reason(), "actor": self.actor(), "key": self.key(),
            "contract": self.contract(), "version": self.version(), "action": self.masked_json(), "digest": self.digest,
            "approvers": self.approvers(), "created": self.created(), "changed": self.changed, "expires": self.expires(),
        })
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.listed().serialize(serializer)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Record {}", self.listed())
    }
}
