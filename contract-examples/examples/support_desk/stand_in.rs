//! A few rules in place of a model, so that the desk runs with no key. Like a small model, they make
//! an order number up when the customer gives none.

use std::future::{Ready, ready};

use contract_core::{
    Dialect, Finish, Lineup, Message, Model, Reply, Request, Response, Role, ToolCall, Value, json,
};

use crate::Trouble;

pub struct StandIn;

impl Model for StandIn {
    type Output = Ready<Response>;

    fn complete(&mut self, request: Request) -> Ready<Response> {
        ready(respond(request.messages()))
    }

    fn tool_lineup(&self) -> Result<Option<Lineup>, Trouble> {
        Ok(Some(Dialect::JsonMode.into()))
    }
}

fn say(words: &str) -> Response {
    Response::new(Reply::new(words).finish(Finish::Stop))
}

fn call(tool: &str, arguments: &Value) -> Response {
    say("").calls([ToolCall::new("", tool, arguments.to_string())])
}

fn respond(messages: &[Message]) -> Response {
    let of_customer =
        || messages.iter().rev().filter(|it| it.role() == Role::User).map(Message::content);
    let request = of_customer().next().unwrap_or_default().to_lowercase();
    let wants_refund = request.contains("refund")
        && !["n't ", "not ", "no "].iter().any(|it| request.contains(it));
    let Some((last, tool)) = messages.last().and_then(|it| Some((it, it.result_of()?.name())))
    else {
        let mut words = of_customer()
            .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '-'));
        let is_order =
            |word: &&str| word.contains('-') && word.ends_with(|it: char| it.is_ascii_digit());
        return call("look_up", &json!({"order": words.find(is_order).unwrap_or("A-17")}));
    };
    let result: Value = last.content().parse().unwrap_or_default();
    match tool {
        "look_up" if last.is_error() => say("I could not find that order. What is its number?"),
        "look_up" if wants_refund => {
            call("refund", &json!({"order": result["number"], "amount": result["total"]}))
        }
        "look_up" => {
            say(&format!("That order is for one {}.", result["item"].as_str().unwrap_or("item")))
        }
        _ if result["paid"].is_number() => say(&format!("I have refunded ${}.", result["paid"])),
        _ => say("I am sorry, I have not made this refund."),
    }
}
