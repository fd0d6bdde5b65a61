//! A conversation as the source that values must occur in.

use super::Conversation;
use super::entry::Entry;
use crate::extract::message::Role;
use crate::extract::message::shown_name;
use crate::ground::{History, Source, Statement, Voice, is_line_break};

/// A model is shown the whole history. A `grounded` value must occur in what the user wrote or a
/// tool returned, and its [`Evidence`](crate::Evidence::message_index) names the message.
impl From<&Conversation> for Source {
    fn from(conversation: &Conversation) -> Self {
        let entries = conversation.lasting();
        let (mut statements, mut day) = (Vec::new(), None);
        let mut reply = 0;
        for (place, entry) in entries.iter().enumerate() {
            if entry.is_from_user() {
                day = entry.own_day();
            }
            if entry.message.role != Role::Tool {
                reply = place;
            }
            let mut add = |voice, content: &str, own| {
                statements.push(Statement {
                    voice,
                    message: place,
                    reply,
                    content: content.into(),
                    own,
                    day,
                });
            };
            let content = &entry.message.content;
            if entry.is_from_user() {
                add(Voice::User, content, 0..content.len());
            }
            for call in &entry.message.calls {
                add(Voice::Arguments, &call.arguments, 0..call.arguments.len());
            }
            if let Some(returned) = entry.returned.clone() {
                add(Voice::Tool { is_cut: returned.end < content.len() }, content, returned);
            }
        }
        let shown: Vec<_> = entries.iter().filter_map(shown).collect();
        let (history, locale) = (History::new(statements), conversation.locale.clone());
        Self::of_conversation(shown.join("\n"), history, locale)
    }
}

/// Further lines are indented, so that no text can pass for another speaker's.
fn shown(entry: &Entry) -> Option<String> {
    let message = &entry.message;
    let speaker = match (&message.answers, message.role) {
        _ if message.content.trim().is_empty() => return None,
        (Some(call), _) => format!("{} {}", Role::Tool, shown_name(&call.name)),
        (None, role) => role.to_string(),
    };
    let lines: Vec<_> =
        message.content.lines().flat_map(|line| line.split(is_line_break)).collect();
    Some(format!("{speaker}: {}", lines.join("\n  ")))
}
