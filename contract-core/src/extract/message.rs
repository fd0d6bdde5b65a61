//! One message to or from a model, and the calls that it may hold.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Value, json};

use crate::ground::Picture;
use crate::text::{LONGEST_NAME, excerpt, named_enum};

/// Stands for a message without text, which some providers refuse.
pub(crate) const EMPTY: &str = "(empty)";

/// A tool's name as a message may quote it, since a model can write a name of any length.
pub(crate) fn shown_name(tool: &str) -> String {
    excerpt(tool, LONGEST_NAME)
}

named_enum! {
    /// Who a [`Message`] is from.
    ///
    /// The roles have the same names as in chat APIs.
    pub enum Role {
        /// The rules of the format, or a conversation's instructions.
        System = "system",
        /// The task and source, what a user wrote, or feedback.
        User = "user",
        /// An earlier reply.
        Assistant = "assistant",
        /// The result of a tool call. Only a model that [takes tools](crate::Model::tool_lineup)
        /// gets messages with this role.
        Tool = "tool",
    }
}

/// One message to or from a model.
///
/// A message serializes in the form of OpenAI's chat API: `{"role": .., "content": ..}`, plus
/// `tool_calls` or `tool_call_id` where they apply. If the message has pictures, its content is a
/// list of parts. `Debug` leaves the text out.
#[derive(Clone, PartialEq, Eq)]
pub struct Message {
    pub(crate) role: Role,
    pub(crate) content: String,
    pub(crate) pictures: Vec<Picture>,
    pub(crate) calls: Vec<ToolCall>,
    pub(crate) reasoning: Option<String>,
    pub(crate) answers: Option<ToolCall>,
    pub(crate) is_error: bool,
}

impl Message {
    pub(crate) fn new(role: Role, content: impl Into<String>) -> Self {
        let (content, calls) = (content.into(), Vec::new());
        Self {
            role,
            content,
            pictures: Vec::new(),
            calls,
            reasoning: None,
            answers: None,
            is_error: false,
        }
    }

    /// Who the message is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The message's text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The pictures that go before the message's text.
    ///
    /// Only a model that [takes pictures](crate::Model::check_picture) gets any.
    pub fn pictures(&self) -> &[Picture] {
        &self.pictures
    }

    /// The tool calls that the model made in this message.
    ///
    /// The arguments of each call are a valid JSON object. The results are among the next messages,
    /// in the same order as the calls.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// The data that the provider wants back with this message, as set by
    /// [`Response::reasoning`](crate::Response::reasoning).
    pub fn reasoning(&self) -> Option<&str> {
        self.reasoning.as_deref()
    }

    /// The tool call whose result this message holds.
    pub fn result_of(&self) -> Option<&ToolCall> {
        self.answers.as_ref()
    }

    /// Whether this message is the result of a tool call that failed or was not run.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let count = 2 + usize::from(!self.calls.is_empty()) + usize::from(self.answers.is_some());
        let mut fields = serializer.serialize_struct("Message", count)?;
        fields.serialize_field("role", &self.role)?;
        if self.pictures.is_empty() {
            fields.serialize_field("content", &self.content)?;
        } else {
            let text = json!({"type": "text", "text": self.content});
            let parts: Vec<_> = self.pictures.iter().map(part).chain([text]).collect();
            fields.serialize_field("content", &parts)?;
        }
        if !self.calls.is_empty() {
            fields.serialize_field("tool_calls", &self.calls)?;
        }
        if let Some(call) = &self.answers {
            fields.serialize_field("tool_call_id", &call.id)?;
        }
        fields.end()
    }
}

fn part(picture: &Picture) -> Value {
    if picture.is_pdf() {
        json!({"type": "file", "file": {"filename": "source.pdf", "file_data": picture.data_url()}})
    } else {
        json!({"type": "image_url", "image_url": {"url": picture.data_url()}})
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Message");
        fields.field("role", &self.role).field("bytes", &self.content.len());
        if !self.calls.is_empty() {
            fields.field("calls", &self.calls);
        }
        fields.finish_non_exhaustive()
    }
}

/// A model's request to run a tool.
///
/// A call serializes in the form of OpenAI's chat API. `Debug` leaves the arguments out.
#[derive(Clone, PartialEq, Eq)]
pub struct ToolCall {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) arguments: String,
}

impl ToolCall {
    /// Creates a call with its arguments as the model wrote them.
    ///
    /// The id may be empty.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.into() }
    }

    /// The id that pairs the call with its result.
    ///
    /// The id changes when a turn is retried, so do not use it as an idempotency key.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as JSON text.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

impl Serialize for ToolCall {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let function = json!({"name": self.name, "arguments": self.arguments});
        json!({"id": self.id, "type": "function", "function": function}).serialize(serializer)
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = shown_name(&self.name);
        formatter.debug_struct("ToolCall").field("name", &name).finish_non_exhaustive()
    }
}
