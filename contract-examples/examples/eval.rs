//! Runs extraction tasks against a model, and counts the results that are valid and right.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use contract_client::{Client, Mode, block_on};
use contract_core::telemetry::Statistics;
use contract_core::{Contract, Date, Extractor, Guard, Language, Value, json};
use contract_examples::contracts::{self, Job};
use contract_examples::{json_lines, verdict};
use indicatif::ProgressBar;

/// Free text, which two right answers may word differently.
const UNSCORED: [&str; 4] = ["title", "body", "text", "description"];

/// The prompt names the day, so a fixed one makes runs comparable.
const TODAY: Date = Date::constant(2026, 12, 26);

/// Runs extraction tasks against a model, and counts the results that are valid and right.
#[derive(Parser)]
struct Arguments {
    /// Where the server's API is, such as `http://localhost:8080/v1`
    #[arg(long)]
    base_url: Option<String>,
    /// provider/model, or the name of a model on a llama.cpp server
    #[arg(long)]
    model: String,
    /// schema, json or prompt
    #[arg(long, default_value = "schema")]
    mode: Mode,
    /// Require dates, names, identifiers, addresses and amounts to occur in the source
    #[arg(long)]
    grounded: bool,
    /// Print a verdict line for each task
    #[arg(long)]
    json: bool,
    /// JSON Lines of {"id", "contract", "instruction", "source", "gold"}
    tasks: String,
}

#[derive(serde::Deserialize)]
struct Task {
    #[serde(default)]
    id: Value,
    contract: String,
    instruction: String,
    source: String,
    gold: Option<Value>,
}

/// The dates, names, identifiers, addresses and amounts. `payment` is grounded by itself.
fn grounded_paths(contract: &str) -> &'static [&'static str] {
    match contract {
        "ticket" => &["/due_date"],
        "study_task" => &["/duration"],
        "people" => &["/*/name", "/*/age"],
        "note" => &["/author"],
        "invoice" => &[
            "/number",
            "/issued",
            "/due",
            "/total",
            "/customer",
            "/lines/*/quantity",
            "/lines/*/unit_price",
        ],
        "action" => &["/to", "/account_id"],
        _ => &[],
    }
}

struct Run<'a> {
    client: &'a Client,
    task: &'a Task,
    is_grounded: bool,
    statistics: &'a Statistics,
}

impl Job for Run<'_> {
    type Output = Result<Value, contract_client::Error>;

    fn run<T: Contract + Send + Sync>(self) -> Self::Output {
        let Task { id, contract, instruction, source, .. } = self.task;
        let is_chinese = instruction.contains(|character| ('一'..='鿿').contains(&character));
        let mut guard = Guard::<T>::new()
            .language(if is_chinese { Language::Chinese } else { Language::English })
            .observer(self.statistics.clone())
            .today(TODAY);
        if self.is_grounded {
            for path in grounded_paths(contract) {
                guard = guard.ground(path);
            }
        }
        // These answers are short, and a small model that loops would use any budget up.
        let extractor = Extractor::new(guard).task(instruction).output_tokens(600, 600);
        let (mut line, calls, usage) = match block_on(self.client.extract(&extractor, source)) {
            Ok(accepted) => {
                (verdict::accepted(id, &accepted), accepted.attempts().len(), accepted.usage())
            }
            Err(failure) => {
                if let Some(error) = contract_client::Error::of(&failure)
                    .filter(|_| self.statistics.report().usage().input_tokens() == 0)
                {
                    return Err(error.clone());
                }
                let mut line = failure.rejection().map_or_else(
                    || json!({"id": id, "rejected": failure.kind(), "paths": []}),
                    |rejection| verdict::rejected(id, rejection),
                );
                line["failure"] = failure.to_string().into();
                (line, failure.attempts().len(), failure.usage())
            }
        };
        line["calls"] = calls.into();
        line["prompt_tokens"] = usage.input_tokens().into();
        line["completion_tokens"] = usage.output_tokens().into();
        Ok(line)
    }
}

/// An absent field is `null`, and `7.0` is 7.
fn agrees(value: &Value, gold: &Value) -> bool {
    match (value, gold) {
        (Value::Object(left), Value::Object(right)) => left
            .keys()
            .chain(right.keys())
            .all(|key| UNSCORED.contains(&key.as_str()) || agrees(&value[key], &gold[key])),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| agrees(left, right))
        }
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        _ => value == gold,
    }
}

fn evaluate(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let client = Client::new(&arguments.model).or_else(|error| match arguments.base_url {
        Some(_) => Client::new(&format!("llamacpp/{}", arguments.model)),
        None => Err(error),
    })?;
    let mut client = client.mode(arguments.mode);
    if let Some(url) = &arguments.base_url {
        client = client.base_url(url);
    }
    let mut tasks = Vec::new();
    for line in json_lines::open(&arguments.tasks)
        .map_err(|error| format!("{}: {error}", arguments.tasks))?
    {
        let json_lines::Line { number, text } = line?;
        let task = text
            .map_err(|error| error.to_string())
            .and_then(|text| json_lines::parse::<Task>(&text));
        tasks.push(task.map_err(|error| format!("line {number}: {error}"))?);
    }
    let (statistics, progress) = (Statistics::new(), ProgressBar::new(tasks.len() as u64));
    let (mut valid, mut right) = (0, 0);
    for task in progress.wrap_iter(tasks.iter()) {
        let line = contracts::run_for(
            &task.contract,
            Run { client: &client, task, is_grounded: arguments.grounded, statistics: &statistics },
        )??;
        if let Some(value) = line.get("accepted") {
            valid += 1;
            right += usize::from(task.gold.as_ref().is_some_and(|gold| agrees(value, gold)));
        }
        if arguments.json {
            progress.suspend(|| writeln!(io::stdout(), "{line}"))?;
        }
    }
    progress.finish_and_clear();
    let report = statistics.report();
    let summary = format!(
        "{} tasks: {valid} valid, {right} right, {} wrong; {} calls\n{report}",
        tasks.len(),
        valid - right,
        report.attempts()
    );
    Ok(if arguments.json {
        writeln!(io::stderr(), "{summary}")
    } else {
        writeln!(io::stdout(), "{summary}")
    }?)
}

fn main() -> ExitCode {
    evaluate(&Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
