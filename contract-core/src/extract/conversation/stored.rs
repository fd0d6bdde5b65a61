//! A conversation as it is serialized. All of this is a stored format.
//!
//! No member is left out when it is empty, since binary formats of serde could not read that back.

use std::ops::Range;

use jiff::civil::Date;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Conversation;
use super::entry::{Author, Deed, Entry, Status};
use crate::extract::message::{Message, Role, ToolCall};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Conversation")]
struct Stored {
    /// It comes first, so that a newer format is named before its other members fail.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    id: String,
    instructions: String,
    locale: Option<String>,
    messages: Vec<StoredMessage>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMessage {
    User {
        content: String,
        day: Option<Date>,
        is_day_fixed: bool,
        is_correction: bool,
    },
    Assistant {
        content: String,
        author: Author,
        reasoning: Option<String>,
        is_correction: bool,
        calls: Vec<StoredCall>,
    },
}

/// With its result, so that neither can be stored without the other.
#[derive(Serialize, Deserialize)]
struct StoredCall {
    id: String,
    name: String,
    arguments: String,
    result: String,
    status: Status,
    is_error: bool,
    is_correction: bool,
    returned: Option<Range<usize>>,
    action: Option<Deed>,
    held: Option<String>,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(D::Error::custom(format!(
            "the conversation has format {other}, and this program reads up to {FORMAT}; upgrade it"
        ))),
    }
}

impl Serialize for Conversation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut messages = Vec::new();
        for entry in self.kept() {
            store(entry, &mut messages);
        }
        let (id, instructions) = (self.id.clone(), self.instructions.clone());
        let locale = self.locale.as_ref().map(ToString::to_string);
        Stored { format: FORMAT, id, instructions, locale, messages }.serialize(serializer)
    }
}

fn store(entry: Entry, messages: &mut Vec<StoredMessage>) {
    let Entry { message, day, is_day_fixed, is_correction, author, status, returned, deed, held } =
        entry;
    let Message { role, content, reasoning, answers, is_error, .. } = message;
    match (answers, messages.last_mut()) {
        (Some(ToolCall { id, name, arguments }), Some(StoredMessage::Assistant { calls, .. })) => {
            let (result, action) = (content, deed);
            calls.push(StoredCall {
                id,
                name,
                arguments,
                result,
                status,
                is_error,
                is_correction,
                returned,
                action,
                held,
            });
        }
        _ if role == Role::User => {
            messages.push(StoredMessage::User { content, day, is_day_fixed, is_correction });
        }
        _ => messages.push(StoredMessage::Assistant {
            content,
            author,
            reasoning,
            is_correction,
            calls: Vec::new(),
        }),
    }
}

impl<'de> Deserialize<'de> for Conversation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { id, instructions, locale, messages, .. } = Stored::deserialize(deserializer)?;
        let locale = locale.map(|tag| tag.parse()).transpose().map_err(D::Error::custom)?;
        let entries: Vec<_> = messages.into_iter().flat_map(restore).collect();
        if let Some(trouble) = entries.iter().find_map(damage) {
            return Err(D::Error::custom(format!("the conversation is damaged: {trouble}")));
        }
        Ok(Self { id, instructions, locale, entries })
    }
}

fn restore(stored: StoredMessage) -> Vec<Entry> {
    match stored {
        StoredMessage::User { content, day, is_day_fixed, is_correction } => {
            let entry = Entry::new(Message::new(Role::User, content));
            vec![Entry { day, is_day_fixed, is_correction, ..entry }]
        }
        StoredMessage::Assistant { content, author, reasoning, is_correction, calls } => {
            let results: Vec<_> = calls.into_iter().map(restore_result).collect();
            let calls = results.iter().filter_map(|it| it.message.answers.clone()).collect();
            let reply = Message { calls, reasoning, ..Message::new(Role::Assistant, content) };
            let is_correction = is_correction && results.iter().all(|it| it.is_correction);
            [Entry { is_correction, author, ..Entry::new(reply) }]
                .into_iter()
                .chain(results)
                .collect()
        }
    }
}

fn restore_result(stored: StoredCall) -> Entry {
    let StoredCall {
        id,
        name,
        arguments,
        result,
        status,
        is_error,
        is_correction,
        returned,
        action,
        held,
    } = stored;
    let answers = Some(ToolCall { id, name, arguments });
    let message = Message { answers, is_error, ..Message::new(Role::Tool, result) };
    Entry { is_correction, status, returned, deed: action, held, ..Entry::new(message) }
}

fn damage(entry: &Entry) -> Option<&'static str> {
    if entry.status == Status::Waiting && entry.deed.is_none() {
        return Some("a call waits, and has no action to wait for");
    }
    let lies_outside = |bytes: Range<usize>| entry.message.content.get(bytes).is_none();
    entry.returned.clone().is_some_and(lies_outside).then_some("a result has been changed")
}
