//! All that the gate knows of one key.

use std::fmt;
use std::time::Duration;

use contract_core::{Contract, Doubt, Shape, Value};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::action::{StoredAction, record_id};
use crate::owner::Owner;
use crate::{AuditEntry, State};

/// One proposed action and what became of it.
///
/// A record does not depend on the action's Rust type, so it stays readable when the contract
/// changes. `Debug` and `Serialize` mask `sensitive` values, and leave out the result and the
/// source.
#[derive(Clone)]
pub struct Record {
    /// The row's own number, or zero until it is stored. A purged key comes back with the same id,
    /// and never with the same number.
    pub(crate) number: i64,
    pub(crate) id: String,
    pub(crate) state: State,
    /// Counts the changes, so that of two racing ones only the first is made. Zero until stored.
    pub(crate) revision: i64,
    /// When a pending action expires, or a claim lapses.
    pub(crate) deadline: Option<Timestamp>,
    pub(crate) changed: Timestamp,
    /// Boxed, since the gate's futures hold many records.
    pub(crate) body: Box<Body>,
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
    /// Format 1 has none of the members from here on.
    pub(crate) owner: Option<Owner>,
    /// `None` if its gate does not separate duties.
    pub(crate) settlers: Option<Vec<String>>,
    #[serde(default)]
    pub(crate) allows_self_approval: bool,
    /// Whose approval waits to be carried out.
    pub(crate) approved_by: Option<String>,
    /// What the model gave, where a person is to mend it or has done so.
    pub(crate) draft: Option<StoredAction>,
    #[serde(default, with = "crate::doubts")]
    pub(crate) doubts: Vec<Doubt>,
    /// Random, since a hand-over may have nothing to hash.
    #[serde(default)]
    pub(crate) digest_of_hand_over: String,
    /// Marks the turn of a conversation that proposed it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) turn: String,
}

impl Body {
    pub(crate) fn digest(&self) -> String {
        match &self.action {
            Some(action) => action.digest(&self.actor, &self.key, &self.contract),
            None => self.digest_of_hand_over.clone(),
        }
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
            owner: None,
            settlers: None,
            allows_self_approval: false,
            approved_by: None,
            draft: None,
            doubts: Vec::new(),
            digest_of_hand_over: String::new(),
            turn: String::new(),
        };
        Self {
            number: 0,
            id: record_id(actor, key),
            state: State::HandedOver,
            revision: 0,
            deadline: None,
            changed: now,
            body: Box::new(body),
            digest: String::new(),
            is_repeat: false,
        }
    }

    /// An entry for a change that the gate makes by itself.
    pub(crate) fn entry(&self, state: State, reason: impl Into<String>) -> AuditEntry {
        AuditEntry::new(state, None, reason, self.version(), self.fingerprint())
    }

    /// The record as the entry leaves it.
    pub(crate) fn changed_by(mut self, entry: &AuditEntry, deadline: Option<Timestamp>) -> Self {
        self.body.reason.clone_from(&entry.reason);
        let (revision, digest) = (self.revision + 1, self.body.digest());
        Self { state: entry.state, changed: entry.time, deadline, revision, digest, ..self }
    }

    /// The change that its deadline makes, if that has passed by `now`.
    pub(crate) fn lapse(&self, now: Timestamp) -> Option<AuditEntry> {
        let deadline = self.deadline.filter(|deadline| *deadline <= now)?;
        let reason = match self.state {
            State::Running => {
                "the process that claimed it went silent before it recorded an outcome"
            }
            State::Approved => "it was approved, and no gate carried it out in time",
            _ => "nobody decided in time",
        };
        // A stored deadline has lost its nanoseconds, and must not come before the entry that set it.
        let time = deadline.checked_add(Duration::from_micros(1)).unwrap_or(deadline);
        Some(AuditEntry { time, ..self.entry(self.state.lapsed(), reason) })
    }

    /// Masks the record's `sensitive` values in the words of a policy, an executor or a person.
    /// Every such text comes through here before it is stored or returned.
    pub(crate) fn redact(&self, words: &str, shape: Option<&Shape>) -> String {
        self.redactor(shape)(words)
    }

    pub(crate) fn redactor(&self, shape: Option<&Shape>) -> impl Fn(&str) -> String + use<> {
        let shape = shape.cloned().unwrap_or_else(Value::shape);
        let stored = self.body.action.iter().chain(&self.body.draft);
        let redactors: Vec<_> = stored.map(|stored| stored.redactor(&shape)).collect();
        move |words| redactors.iter().fold(words.to_owned(), |words, it| it.redact(&words))
    }

    /// The record's id, which is a hash of the actor and the key.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The action's state.
    pub fn state(&self) -> State {
        self.state
    }

    /// Why the action is in its current state.
    pub fn reason(&self) -> &str {
        &self.body.reason
    }

    /// The actor on whose behalf the action was proposed.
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

    /// The action, with `"***"` for each `sensitive` value.
    ///
    /// A [hand-over](crate::Gate::hand_over) has no action yet.
    pub fn masked_json(&self) -> Option<Value> {
        self.body.action.as_ref().map(StoredAction::masked)
    }

    /// The action as JSON text, unmasked, for the person who must judge it.
    pub fn json_text(&self) -> Option<&str> {
        self.body.action.as_ref().map(|action| action.json.as_str())
    }

    /// The model's answer that a person must correct or has corrected, with `"***"` for each value
    /// that may be `sensitive`.
    ///
    /// A hand-over has this draft if any reply held an answer. An action that was
    /// [corrected](crate::Gate::correct) keeps the model's original value here.
    pub fn masked_draft(&self) -> Option<Value> {
        self.body.draft.as_ref().map(StoredAction::masked)
    }

    /// The model's [draft](Self::masked_draft) as JSON text, unmasked, for the person who must
    /// correct it.
    pub fn draft_text(&self) -> Option<&str> {
        self.body.draft.as_ref().map(|draft| draft.json.as_str())
    }

    /// The doubts about the action, or about the draft while there is no action.
    ///
    /// A draft's faults are among the doubts, with the reason
    /// [`Fault`](contract_core::DoubtReason::Fault).
    pub fn doubts(&self) -> &[Doubt] {
        &self.body.doubts
    }

    /// The person who supplied or corrected the value, if it did not come from a model.
    pub fn supplier(&self) -> Option<&str> {
        self.body.supplier.as_deref()
    }

    /// The person whose approval waits to be carried out.
    pub fn approved_by(&self) -> Option<&str> {
        self.body.approved_by.as_deref().filter(|_| self.state == State::Approved)
    }

    /// The name of the record's gate, if the gate [is named](crate::Gate::named).
    pub fn gate(&self) -> Option<&str> {
        self.body.owner.as_ref()?.name.as_deref()
    }

    /// Who may settle the action, if its gate [separates duties](crate::Gate::separate_duties).
    pub fn settlers(&self) -> Option<&[String]> {
        self.body.settlers.as_deref()
    }

    /// A string that identifies this exact action or hand-over.
    ///
    /// Show the digest with the record, and pass it back with the person's decision. The decision
    /// then applies only to what the person saw.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Who may approve the action, according to the policy's latest decision.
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

    /// The id of the conversation that proposed the action, if the action came from a
    /// [tool](crate::Gate::as_tool).
    pub fn conversation(&self) -> Option<&str> {
        // The key of a tool's call is `CONVERSATION/TOOL/SLOT`, and only such a call has a turn.
        self.key().rsplitn(3, '/').nth(2).filter(|_| !self.body.turn.is_empty())
    }

    /// When a pending action expires.
    pub fn expires(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| self.state.is_waiting())
    }

    /// Whether the call that returned this record did nothing, because the key was already in use.
    pub fn is_repeat(&self) -> bool {
        self.is_repeat
    }

    fn listed(&self) -> Value {
        let mut listed = serde_json::json!({
            "id": self.id, "state": self.state, "reason": self.reason(), "actor": self.actor(), "key": self.key(),
            "contract": self.contract(), "version": self.version(), "action": self.masked_json(), "digest": self.digest,
            "approvers": self.approvers(), "created": self.created(), "changed": self.changed, "expires": self.expires(),
        });
        let optional = [
            ("gate", self.gate().map(Value::from)),
            ("supplier", self.supplier().map(Value::from)),
            ("approved_by", self.approved_by().map(Value::from)),
            ("settlers", self.settlers().map(Value::from)),
            ("draft", self.masked_draft()),
            ("doubts", (!self.doubts().is_empty()).then(|| serde_json::json!(self.doubts()))),
        ];
        for (name, value) in optional {
            if let Some(value) = value {
                listed[name] = value;
            }
        }
        listed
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
