//! One message to or from a model, and the calls that it may hold.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Value, json};

use crate::ground::Picture;
use crate::text::{excerpt, named_enum};

/// Stands for a message without text, which some providers refuse.
pub(crate) const EMPTY: &str = "(empty)";

/// A tool's name as a message may quote it, since a model can write a name of any length.
pub(crate) fn shown_name(tool: &str) -> String {
    const LONGEST: usize = 128;
    excerpt(tool, LONGEST)
}

named_enum! {
    /// Who a [`Message`] is from. The names are those of chat APIs.
    pub enum Role {
        /// The rules of the format, or a conversation's instructions.
        System = "system",
        /// The task and source, what a user wrote, or feedback.
        User = "user",
        /// An earlier reply.
        Assistant = "assistant",
        /// The result of a call. Only a model that [takes tools](crate::Model::tool_lineup) gets one.
        Tool = "tool",
    }
}

/// One message. It serializes as OpenAI's chat API has it: `{"role": .., "content": ..}`, with
/// `tool_calls` or a `tool_call_id` where it has them, and with a list of parts as its content where
/// it has pictures. Its `Debug` leaves the text out.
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

    /// Who it is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The pictures that go before its text. Only a model that
    /// [takes them](crate::Model::check_picture) gets any.
    pub fn pictures(&self) -> &[Picture] {
        &self.pictures
    }

    /// The calls that the model made in it. The arguments of each are a valid JSON object, and its
    /// result is among the next messages, in the same order.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// What the model's [`Response`](crate::Response::reasoning) left to be given back with it.
    pub fn reasoning(&self) -> Option<&str> {
        self.reasoning.as_deref()
    }

    /// The call that it is the result of.
    pub fn result_of(&self) -> Option<&ToolCall> {
        self.answers.as_ref()
    }

    /// Whether it is the result of a call that was not run, or that failed.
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

/// A model's request to run a tool. It serializes as OpenAI's chat API has it, and its `Debug`
/// leaves the arguments out.
#[derive(Clone, PartialEq, Eq)]
pub struct ToolCall {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) arguments: String,
}

impl ToolCall {
    /// A call with its arguments as the model wrote them. The id may be empty.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.into() }
    }

    /// What pairs it with its result. It changes when a turn is retried, so it is no key.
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
