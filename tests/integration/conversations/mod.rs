//! Conversations and their tools, with a scripted model.

mod answers;
mod calls;
mod definitions;
#[cfg(feature = "gate")]
mod gated;
mod grounding;
mod history;
mod limits;
#[cfg(feature = "gate")]
mod repeats;
mod written;

use std::sync::{Arc, Mutex};

use contract_core::testing::ScriptedModel;
use contract_core::{
    Accepted, Contract, Conversation, Finish, Guard, Reply, Response, Role, Tool, ToolCall,
    Toolbox, Value, json,
};
use serde::Deserialize;

/// Finds an order.
#[derive(Deserialize, Contract)]
#[contract(name = "look_up")]
pub struct LookUp {
    #[contract(grounded)]
    pub order: String,
}

/// Pays money back.
#[derive(Deserialize, Contract)]
#[contract(name = "refund")]
pub struct Refund {
    #[contract(grounded)]
    pub order: String,
    #[contract(grounded, range(min = 1))]
    pub amount: f64,
    pub reason: Option<String>,
}

/// The arguments that handlers have received.
#[derive(Clone, Default)]
pub struct Reached(Arc<Mutex<Vec<String>>>);

impl Reached {
    pub fn note(&self, arguments: impl Into<String>) {
        self.0.lock().unwrap().push(arguments.into());
    }

    pub fn all(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    pub fn tool<T: Contract + Send>(&self, guard: Guard<T>, result: Value) -> Tool<'static> {
        let reached = self.clone();
        Tool::new(guard, move |arguments: Accepted<T>| {
            reached.note(arguments.json_text());
            std::future::ready(Ok::<_, String>(result.clone()))
        })
    }
}

pub fn shop() -> (Toolbox<'static>, Reached) {
    let reached = Reached::default();
    let tools = Toolbox::new()
        .with(reached.tool(Guard::<LookUp>::new(), json!({"total": 45.5})))
        .with(reached.tool(Guard::<Refund>::new(), json!("paid")));
    (tools, reached)
}

pub fn asking(text: &str) -> Conversation {
    let mut chat = Conversation::new("You are a shop's desk.");
    chat.user(text);
    chat
}

pub fn says(text: &str) -> Response {
    Response::new(Reply::new(text).finish(Finish::Stop))
}

pub fn calls<const N: usize>(calls: [(&str, &str); N]) -> Response {
    says("").calls(calls.map(|(name, arguments)| ToolCall::new("", name, arguments)))
}

pub fn call(name: &str, arguments: &str) -> Response {
    calls([(name, arguments)])
}

/// A model with these replies, and then `Done.`
pub fn script<const N: usize>(replies: [Response; N]) -> ScriptedModel {
    ScriptedModel::new(replies).then(says("Done."))
}

/// The results in the request of this number, from 0.
pub fn results(model: &ScriptedModel, request: usize) -> Vec<String> {
    let messages = model.requests()[request].messages().to_vec();
    messages.iter().filter(|it| it.role() == Role::Tool).map(|it| it.content().to_owned()).collect()
}

pub fn roles(chat: &Conversation) -> String {
    chat.messages().iter().map(|message| message.role().as_str()).collect::<Vec<_>>().join(" ")
}

/// As another process would have it.
pub fn stored(chat: &Conversation) -> Conversation {
    serde_json::from_str(&serde_json::to_string(chat).unwrap()).unwrap()
}

pub const A17: &str = r#"{"order":"A-17"}"#;
pub const B22: &str = r#"{"order":"B-22"}"#;
