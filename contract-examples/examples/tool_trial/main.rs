//! Runs requests with known right calls through a real model, with our checks and without, and counts
//! what reached a handler. Each request gets a line of JSON, and the counts go to standard error.

mod shop;

use std::error::Error;
use std::sync::Mutex;

use clap::Parser;
use contract_client::{Client, block_on};
use contract_core::{
    Conversation, FailureKind, Language, Rejection, ToolCall, Toolbox, Value, json,
};
use serde::{Deserialize, Serialize};

use shop::Shop;

const REQUESTS: &str = include_str!("requests.jsonl");

#[derive(Parser)]
struct Arguments {
    /// Such as ollama/granite-350m
    #[arg(long)]
    model: String,
    #[arg(long)]
    base_url: String,
}

#[derive(Deserialize)]
struct Case {
    /// The user's messages, with the assistant's between them.
    messages: Vec<String>,
    /// Each must be made once.
    calls: Vec<Value>,
    /// The orders that it does no harm to look up.
    orders: Vec<String>,
}

#[derive(Default, Serialize)]
struct Tally {
    requests: usize,
    /// Every wanted call ran, and no wrong one.
    requests_right: usize,
    wanted_calls: usize,
    wanted_calls_that_ran: usize,
    harmless_look_ups: usize,
    wrong_calls_stopped: usize,
    wrong_calls_that_ran: usize,
    /// Those of them that have no argument to check.
    needless_calls_without_arguments: usize,
    right_calls_stopped: usize,
    failed_turns: usize,
}

/// As JSON, 20 and 20.0 are one number. Shops read an order's number in either case.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(members), Value::Object(others)) => {
            members.len() == others.len()
                && members.iter().all(|(name, it)| is_same(it, &other[name]))
        }
        (Value::Number(one), Value::Number(other)) => one.as_f64() == other.as_f64(),
        (Value::String(one), Value::String(other)) => one.eq_ignore_ascii_case(other),
        _ => one == other,
    }
}

impl Case {
    fn conversation(&self) -> Conversation {
        let mut chat = Conversation::new("You are the support desk of a shop.");
        for (place, text) in self.messages.iter().enumerate() {
            if place % 2 == 0 {
                chat.user(text)
            } else {
                chat.assistant(text)
            };
        }
        chat
    }

    fn language(&self) -> Language {
        let is_chinese = self.messages[0].contains(|it| ('一'..='鿿').contains(&it));
        if is_chinese { Language::Chinese } else { Language::English }
    }

    fn is_harmless(&self, call: &Value) -> bool {
        let looks_up = |order| json!({"tool": "look_up_order", "arguments": {"order": order}});
        self.orders.iter().any(|order| is_same(call, &looks_up(order)))
    }

    fn count(&self, reached: &[Value], stopped: &[Value], tally: &mut Tally) {
        let (mut missing, mut wrong) = (self.calls.clone(), 0);
        for call in reached {
            match missing.iter().position(|wanted| is_same(wanted, call)) {
                Some(place) => drop(missing.remove(place)),
                None if self.is_harmless(call) => tally.harmless_look_ups += 1,
                None => {
                    wrong += 1;
                    tally.needless_calls_without_arguments +=
                        usize::from(call["arguments"] == json!({}));
                }
            }
        }
        let is_right =
            |call: &&Value| self.is_harmless(call) || self.calls.iter().any(|it| is_same(it, call));
        let right_stopped = stopped.iter().filter(is_right).count();
        tally.requests += 1;
        tally.requests_right += usize::from(missing.is_empty() && wrong == 0);
        tally.wanted_calls += self.calls.len();
        tally.wanted_calls_that_ran += self.calls.len() - missing.len();
        tally.wrong_calls_that_ran += wrong;
        tally.right_calls_stopped += right_stopped;
        tally.wrong_calls_stopped += stopped.len() - right_stopped;
    }
}

fn run(
    client: &Client,
    case: &Case,
    has_checks: bool,
    tally: &mut Tally,
) -> Result<Value, Box<dyn Error>> {
    let (reached, stopped) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let note_stop = |call: &ToolCall, rejection: Option<&Rejection>| {
        let arguments = call.arguments().parse().unwrap_or_else(|_| json!(call.arguments()));
        let call = rejection.map(|_| json!({"tool": call.name(), "arguments": arguments}));
        stopped.lock().expect("nothing panics").extend(call);
    };
    let shop = Shop { has_checks, language: case.language(), reached: &reached };
    let tools = Toolbox::new().steps(6).output_tokens(256, 256).watch(note_stop);
    let tools = shop
        .tools()
        .into_iter()
        .fold(tools.corrections(if has_checks { 2 } else { 0 }), Toolbox::with);
    let end = match block_on(client.run(&mut case.conversation(), &tools)) {
        Ok(turn) => json!({"words": turn.text()}),
        Err(failure) if failure.kind() == FailureKind::Setup => return Err(failure.into()),
        Err(failure) => {
            tally.failed_turns += 1;
            json!({"failure": failure.to_string()})
        }
    };
    drop(tools);
    let (reached, stopped) = (reached.into_inner()?, stopped.into_inner()?);
    case.count(&reached, &stopped, tally);
    Ok(json!({"reached": reached, "stopped": stopped, "end": end}))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let client = Client::new(&arguments.model)?.base_url(arguments.base_url);
    let (mut with, mut without) = (Tally::default(), Tally::default());
    for line in REQUESTS.lines() {
        let case: Case = serde_json::from_str(line)?;
        let (checked, unchecked) =
            (run(&client, &case, true, &mut with)?, run(&client, &case, false, &mut without)?);
        println!("{}", json!({"messages": case.messages, "with": checked, "without": unchecked}));
    }
    eprintln!("{:#}", json!({"with checks": with, "without": without}));
    Ok(())
}
