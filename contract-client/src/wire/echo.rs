//! What a reply leaves in its conversation, so that it can go back to its provider as it came.
//! Conversations keep it, so it is a stored format.

use contract_core::{Message, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Wire;
use super::calls::Items;
use crate::provider::ModelName;

#[derive(Serialize, Deserialize)]
pub(super) struct Echo {
    /// A signature is void at any other.
    model: String,
    wire: Wire,
    /// Stands for all that came before the reply, where a signature covers that.
    pub(super) prefix: Option<String>,
    pub(super) members: Value,
    items: Vec<EchoedItem>,
}

#[derive(Serialize, Deserialize)]
struct EchoedItem {
    is_call: bool,
    json: Value,
}

impl Echo {
    /// `None` if the message says all that there is to give back.
    pub(super) fn write(
        name: &ModelName,
        wire: Wire,
        prefix: Option<String>,
        items: &Items,
    ) -> Option<String> {
        let has_more = |json: &Value| match wire {
            Wire::Anthropic => json["type"] != "text" && json["type"] != "tool_use",
            Wire::Gemini => {
                json.get("thoughtSignature").is_some() || json["functionCall"]["id"].is_string()
            }
            Wire::Responses => json["type"] == "reasoning" || json["phase"].is_string(),
            Wire::Chat | Wire::Ollama => !json.is_null(),
        };
        if items.members.is_null() && !items.list.iter().any(|item| has_more(&item.json)) {
            return None;
        }
        let echoed = items
            .list
            .iter()
            .map(|it| EchoedItem { is_call: it.call.is_some(), json: it.json.clone() });
        let members = items.members.clone();
        serde_json::to_string(&Self {
            model: name.to_string(),
            wire,
            prefix,
            members,
            items: echoed.collect(),
        })
        .ok()
    }

    /// What `message` holds for this model.
    pub(super) fn of(message: &Message, name: &ModelName, wire: Wire) -> Option<Self> {
        let echo: Self = serde_json::from_str(message.reasoning()?).ok()?;
        (echo.wire == wire && echo.model == name.to_string()).then_some(echo)
    }

    /// Each item, with its call as the history has it. `None` if the message has lost or gained calls,
    /// as when a faulty one was left out, or one was read from its text.
    pub(super) fn items<'m>(
        &self,
        message: &'m Message,
    ) -> Option<Vec<(Value, Option<&'m ToolCall>)>> {
        let mut calls = message.calls().iter();
        let is_whole = self.items.iter().filter(|item| item.is_call).count() == calls.len();
        let paired =
            |item: &EchoedItem| (item.json.clone(), item.is_call.then(|| calls.next()).flatten());
        is_whole.then(|| self.items.iter().map(paired).collect())
    }
}
