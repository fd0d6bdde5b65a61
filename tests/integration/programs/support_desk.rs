//! The support desk of the examples, from end to end.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use contract_core::{Value, json};

use super::run;
use crate::providers::server::{Server, chat};

const PROGRAM: &str = env!("CARGO_BIN_EXE_support-desk-under-test");

struct Service(Child, String);

impl Service {
    fn start(folder: &Path, flags: &[&str]) -> Self {
        let mut command = Command::new(PROGRAM);
        command
            .args(["serve", "--port", "0", "--folder"])
            .arg(folder)
            .args(flags)
            .stdout(Stdio::piped());
        let mut service = Self(command.spawn().unwrap(), String::new());
        let line =
            BufReader::new(service.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        line.strip_prefix("listening on ").unwrap().clone_into(&mut service.1);
        service
    }

    async fn ask(&self, path: &str, body: Option<Value>) -> (u16, Value) {
        let (client, url) =
            (reqwest::Client::builder().no_proxy().build().unwrap(), format!("{}{path}", self.1));
        let request = match body {
            Some(body) => {
                client.post(url).header("content-type", "application/json").body(body.to_string())
            }
            None => client.get(url),
        };
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap().parse().unwrap())
    }

    async fn say(&self, conversation: &str, text: &str) -> Value {
        self.ask(&format!("/conversations/{conversation}"), Some(json!({"text": text}))).await.1
    }

    async fn refunded(&self, order: &str) -> Value {
        self.ask(&format!("/orders/{order}"), None).await.1["refunded"].clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[tokio::test]
async fn a_large_refund_waits_across_a_restart_and_is_paid_once() {
    let folder = tempfile::tempdir().unwrap();
    let service = Service::start(folder.path(), &[]);
    assert_eq!(
        service.say("t1", "Refund my order.").await["reply"],
        "I could not find that order. What is its number?"
    );
    let waiting = service.say("t1", "Refund A-17.").await["waiting"].clone();
    assert_eq!(service.say("t2", "Refund B-22.").await["reply"], "I have refunded $12.5.");
    assert_eq!(
        service.say("t2", "Refund B-22.").await["reply"],
        "I am sorry, I have not made this refund."
    );
    assert_eq!(
        (service.refunded("A-17").await, service.refunded("B-22").await),
        (json!(0.0), json!(12.5))
    );
    drop(service);

    let service = Service::start(folder.path(), &[]);
    assert_eq!(service.ask("/conversations/t1", Some(json!({}))).await.1["waiting"], waiting);
    let record = service.ask("/approvals", None).await.1[0].clone();
    let path = format!("/approvals/{}", waiting[0].as_str().unwrap());
    let verdict =
        |person| Some(json!({"person": person, "digest": record["digest"], "approve": true}));
    assert_eq!(service.ask(&path, verdict("support-bot")).await.0, 403);
    let (_, answer) = service.ask(&path, verdict("team-lead")).await;
    assert_eq!(
        (&answer["state"], &answer["reply"]),
        (&json!("done"), &json!("I have refunded $249.9."))
    );
    service.ask(&path, verdict("team-lead")).await;
    assert_eq!(service.ask("/conversations/t1", Some(json!({}))).await.1["reply"], answer["reply"]);
    assert_eq!(service.refunded("A-17").await, 249.9);
}

#[tokio::test]
async fn it_takes_a_real_client() {
    let call =
        r#"<tool_call>{"name": "refund", "arguments": {"order": "B-22", "amount": 5}}</tool_call>"#;
    let (server, folder) = (Server::new([chat(call), chat("Paid.")]), tempfile::tempdir().unwrap());
    let service = Service::start(folder.path(), &["--model", "vllm/m", "--base-url", &server.url]);
    assert_eq!(service.say("t1", "Refund $5 of B-22.").await["reply"], "Paid.");
    assert_eq!(service.refunded("B-22").await, 5.0);
}

#[test]
fn with_no_arguments_it_shows_the_whole_story() {
    let outcome = run(&mut Command::new(PROGRAM), "");
    assert!(
        outcome.status == 0 && outcome.data.ends_with("\"refunded\":249.9}\n"),
        "{}{}",
        outcome.data,
        outcome.notes
    );
}
