//! The messages that ask a model for its next move.

use serde_json::{Value, json};

use super::catalog::Catalog;
use super::toolbox::Kit;
use crate::extract::{Author, Conversation, EMPTY, Entry, Message, Role, ToolCall, ToolChoice};
use crate::text::{Cue, Guide, Passage, inert};

/// Each request of a turn only adds to the one before it, since providers cache that and sign it.
pub(super) fn messages(
    chat: &Conversation,
    kit: &Kit<'_>,
    catalog: &Catalog,
    is_native: bool,
) -> Vec<Message> {
    let system = system(&chat.instructions, kit, catalog, is_native);
    let mut messages =
        Vec::from_iter((!system.is_empty()).then(|| Message::new(Role::System, system)));
    let (language, tells_day) = (kit.language(), catalog.has_dates || kit.today().is_some());
    let mut told = None;
    for (place, entry) in chat.entries.iter().enumerate() {
        let mut message = as_sent(entry, catalog);
        // In the system message, a new day would change all that came before.
        if let Some(day) = entry.day.filter(|day| tells_day && told.replace(*day) != Some(*day)) {
            let line =
                language.passage(Passage::Today).replace("{date}", &language.say(Guide::Day(day)));
            message.content = format!("{line}\n\n{}", message.content);
        }
        // A model cannot be asked to go on from words of its own side.
        let needs_prompt = entry.author == Author::Interim
            && chat.entries.get(place + 1).is_none_or(|next| {
                next.message.role != Role::User && next.author != Author::Interim
            });
        let prompt = needs_prompt.then(|| Message::new(Role::User, language.say(Cue::Decided)));
        for message in [message].into_iter().chain(prompt) {
            if is_native {
                messages.push(message);
            } else {
                add_as_text(message, &mut messages);
            }
        }
    }
    messages
}

fn system(instructions: &str, kit: &Kit<'_>, catalog: &Catalog, is_native: bool) -> String {
    let name = |name: &str| catalog.quoted_name(name);
    let described = (!is_native && !kit.tools.is_empty()).then(|| {
        let lines = catalog.definitions.iter().map(|tool| {
            json!({"name": tool.name(), "description": tool.description(), "parameters": tool.parameters()})
        });
        inert(&lines.map(|line| line.to_string()).collect::<Vec<_>>().join("\n"))
    });
    let chosen = if let ToolChoice::Named(tool) = &kit.choice { Some(name(tool)) } else { None };
    let answer = kit.answer_tool().filter(|_| kit.requires_answer).map(|tool| name(&tool.name));
    let has_handlers = kit.has_handlers();
    let cues = [
        described.as_deref().map(|tools| Cue::HowToCall { tools }),
        has_handlers.then_some(Cue::CareWithTools),
        (has_handlers && !kit.allows_parallel_calls).then_some(Cue::OneCall),
        // Several providers cannot be made to choose.
        match kit.choice {
            ToolChoice::Auto => None,
            ToolChoice::None => {
                (has_handlers && kit.answer_tool().is_none()).then_some(Cue::NoCalls)
            }
            ToolChoice::Required | ToolChoice::Named(_) => {
                Some(Cue::MustCall { tool: chosen.as_deref() })
            }
        },
        answer.as_deref().map(|tool| Cue::MustAnswer { tool }),
    ];
    let cues = cues.into_iter().flatten().map(|cue| kit.language().say(cue));
    let sections = [instructions.trim().to_owned()].into_iter().chain(cues);
    sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn as_sent(entry: &Entry, catalog: &Catalog) -> Message {
    let mut message = entry.message.clone();
    if message.role != Role::Assistant {
        message.content = inert(&message.content);
    }
    // Some providers refuse an empty message.
    if message.content.trim().is_empty() && message.calls.is_empty() {
        EMPTY.clone_into(&mut message.content);
    }
    for call in message.calls.iter_mut().chain(&mut message.answers) {
        call.name = catalog.offered_name(&call.name);
    }
    message
}

/// Some chat templates refuse two messages in a row from one side, so those are joined.
fn add_as_text(message: Message, messages: &mut Vec<Message>) {
    let written = |ToolCall { name, arguments, .. }: &ToolCall| {
        let name = Value::from(name.as_str());
        format!("<tool_call>\n{{\"name\": {name}, \"arguments\": {arguments}}}\n</tool_call>")
    };
    let (role, text) = if message.role == Role::Tool {
        (Role::User, format!("<tool_response>\n{}\n</tool_response>", message.content))
    } else {
        let words = Some(message.content).filter(|words| !words.is_empty());
        let lines: Vec<_> = words.into_iter().chain(message.calls.iter().map(written)).collect();
        (message.role, lines.join("\n"))
    };
    match messages.last_mut().filter(|last| last.role == role) {
        Some(last) => last.content.extend(["\n\n", &text]),
        None => messages.push(Message::new(role, text)),
    }
}
