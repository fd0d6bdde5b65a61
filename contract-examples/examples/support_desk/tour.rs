//! Starts the service, asks for a refund, kills the service, starts it again and approves.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use contract_core::{Value, json};

use crate::Trouble;

struct Service {
    process: Child,
    url: String,
}

impl Service {
    fn start(folder: &Path) -> Result<Self, Trouble> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["serve", "--port", "0", "--folder"]).arg(folder).stdout(Stdio::piped());
        let mut service = Self { process: command.spawn()?, url: String::new() };
        let output = service.process.stdout.take().ok_or("the service has no output")?;
        let line = BufReader::new(output).lines().next().ok_or("the service did not start")??;
        line.trim_start_matches("listening on ").clone_into(&mut service.url);
        println!("Process {} is {line}", service.process.id());
        Ok(service)
    }

    /// A `GET`, unless it has a body.
    async fn ask(&self, path: &str, body: Option<Value>) -> Result<Value, Trouble> {
        let (client, url) =
            (reqwest::Client::builder().no_proxy().build()?, format!("{}{path}", self.url));
        let request = if let Some(body) = body {
            println!("\nPOST {path} {body}");
            client.post(url).header("content-type", "application/json").body(body.to_string())
        } else {
            println!("\nGET {path}");
            client.get(url)
        };
        let answer: Value = request.send().await?.error_for_status()?.text().await?.parse()?;
        println!("  {answer}");
        Ok(answer)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub async fn run() -> Result<(), Trouble> {
    let folder = tempfile::tempdir()?;
    let service = Service::start(folder.path())?;
    for text in ["I want a refund, my order came broken.", "Please refund order A-17."] {
        service.ask("/conversations/ticket-1", Some(json!({"text": text}))).await?;
    }
    drop(service);
    println!("\nThe service is killed while the refund waits.");

    let service = Service::start(folder.path())?;
    let refund = &service.ask("/approvals", None).await?[0];
    let path = format!("/approvals/{}", refund["id"].as_str().ok_or("no refund waits")?);
    let verdict = json!({"person": "team-lead", "digest": refund["digest"], "approve": true});
    service.ask(&path, Some(verdict)).await?;
    service.ask("/orders/A-17", None).await.map(drop)
}
