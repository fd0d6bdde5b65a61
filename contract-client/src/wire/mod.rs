//! The formats of requests and responses, one in each file.

mod anthropic;
mod calls;
mod chat;
mod choice;
mod echo;
mod gemini;
mod nicety;
mod ollama;
mod question;
mod reading;
mod responses;
mod tokens;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use nicety::Nicety;
pub(crate) use ollama::context_for;
pub(crate) use question::{Delivery, Question, asks_for_json};
pub(crate) use reading::{Answer, Reading};

use crate::error::Error;
use calls::Raw;
use echo::Echo;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Wire {
    /// OpenAI's Chat Completions, which most other servers speak too.
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

impl Wire {
    /// The segments that follow the base URL.
    pub(crate) fn path(self, model: &str, delivery: Delivery) -> Vec<String> {
        match self {
            Self::Chat => vec!["chat".into(), "completions".into()],
            Self::Responses => vec!["responses".into()],
            Self::Anthropic => vec!["messages".into()],
            Self::Gemini => gemini::path(model, delivery),
            Self::Ollama => vec!["chat".into()],
        }
    }

    pub(crate) fn headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Anthropic => &[("anthropic-version", anthropic::VERSION)],
            Self::Chat | Self::Responses | Self::Gemini | Self::Ollama => &[],
        }
    }

    /// The whole request body, with the caller's own members merged in.
    pub(crate) fn body(self, question: &Question<'_>) -> Result<Value, Error> {
        let mut body = match self {
            Self::Chat => chat::body(question),
            Self::Responses => responses::body(question),
            Self::Anthropic => anthropic::body(question),
            Self::Gemini => gemini::body(question),
            Self::Ollama => ollama::body(question),
        }?;
        match self {
            Self::Ollama => overlay(&mut body, &ollama::native_extra(&question.settings.extra)),
            Self::Responses => {
                overlay(&mut body, &responses::native_extra(&question.settings.extra))
            }
            _ => overlay(&mut body, &question.settings.extra),
        }
        Ok(body)
    }

    /// What the reply to `question` must go back with in a later request.
    pub(crate) fn echo(self, question: &Question<'_>, reading: &Reading) -> Option<String> {
        let prefix = (self == Self::Anthropic).then(|| anthropic::history(question).digest);
        Echo::write(&question.settings.name, self, prefix, &reading.items)
    }

    /// The error that a body holds under status 200, or that a frame of a stream holds.
    pub(crate) fn error_in(self, frame: &Value) -> Option<&Value> {
        let own = match self {
            Self::Chat => chat::error_in(frame),
            Self::Responses => responses::error_in(frame),
            Self::Anthropic | Self::Gemini | Self::Ollama => None,
        };
        own.or((!frame["error"].is_null()).then_some(frame))
    }

    /// Takes a whole body, or the next frame of a stream, which was parsed from `text`. `sent` is the
    /// request's body.
    pub(crate) fn read(self, frame: &Value, text: &str, sent: &Value, reading: &mut Reading) {
        let raw = Raw(text);
        match self {
            Self::Chat => chat::read(frame, raw, sent, reading),
            Self::Responses => responses::read(frame, sent, reading),
            Self::Anthropic => anthropic::read(frame, raw, reading),
            Self::Gemini => gemini::read(frame, raw, reading),
            Self::Ollama => ollama::read(frame, raw, sent, reading),
        }
    }
}

/// A setting in a request body of any format, under one of `names`.
fn setting<'a>(body: &'a Value, names: &[&str]) -> Option<&'a Value> {
    let places = [body, &body["generationConfig"], &body["options"]];
    places.iter().find_map(|place| names.iter().find_map(|name| place.get(name)))
}

/// The limit on output that a body holds, after the caller's own members.
pub(crate) fn output_limit(body: &Value) -> Option<u64> {
    let names = [
        "max_completion_tokens",
        "max_tokens",
        "max_output_tokens",
        "maxOutputTokens",
        "num_predict",
    ];
    setting(body, &names)?.as_u64()
}

pub(crate) fn temperature(body: &Value) -> Option<f64> {
    setting(body, &["temperature"])?.as_f64()
}

/// Objects merge member by member, and a `null` removes one.
fn overlay(target: &mut Value, addition: &Value) {
    let Value::Object(members) = addition else { return *target = addition.clone() };
    if !target.is_object() {
        *target = Value::Object(serde_json::Map::new());
    }
    let Value::Object(target) = target else { return };
    for (name, value) in members {
        if value.is_null() {
            target.shift_remove(name);
        } else {
            overlay(target.entry(name).or_insert(Value::Null), value);
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A count of tokens, which a provider may leave out.
fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or(0)
}
