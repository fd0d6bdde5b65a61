//! Checks recorded replies again.

use contract_core::telemetry::{Event, Observer, Statistics};
use contract_core::{Contract, Finish, Guard, Reply, Source, Value};
use serde::Deserialize;
use serde_json::json;

use crate::contracts::{self, Job};
use crate::{json_lines, verdict};

/// Verbatim replies of small models to naive prompts.
pub const REAL_REPLIES: &str = include_str!("../../tests/corpus/real.jsonl");

#[derive(Deserialize)]
struct Case {
    id: Option<Value>,
    contract: String,
    reply: String,
    finish: Option<Finish>,
    source: Option<String>,
}

/// Gives the verdict line for a case, or for a line of a journal, and counts it in `statistics`.
/// A journal's event that cannot be checked again is counted as it was recorded.
///
/// # Errors
/// The line is neither, or names no reference contract.
pub fn replay(line: &str, number: usize, statistics: &Statistics) -> Result<Value, String> {
    let members: serde_json::Map<String, Value> = json_lines::parse(line)?;
    let id = Value::from(number.to_string());
    if members.contains_key("format") && members.contains_key("fingerprint") {
        let event = Event::from_line(line).map_err(|error| error.to_string())?;
        if event.reply().is_none() || !contracts::NAMES.contains(&event.contract()) {
            statistics.observe(&event);
            return Ok(json!({"id": id, "recorded": event}));
        }
    }
    let case: Case = json_lines::parse(line)?;
    contracts::run_for(
        &case.contract,
        Check { id: case.id.as_ref().unwrap_or(&id), case: &case, statistics },
    )
}

struct Check<'a> {
    id: &'a Value,
    case: &'a Case,
    statistics: &'a Statistics,
}

impl Job for Check<'_> {
    type Output = Value;

    fn run<T: Contract>(self) -> Value {
        let guard = Guard::<T>::new().observer(self.statistics.clone());
        let reply = Reply::new(&self.case.reply).finish(self.case.finish.unwrap_or_default());
        let outcome = match &self.case.source {
            Some(source) => guard.check_against(reply, &Source::new(source)),
            None => guard.check(reply),
        };
        match outcome {
            Ok(accepted) => verdict::accepted(self.id, &accepted),
            Err(rejection) => verdict::rejected(self.id, &rejection),
        }
    }
}
