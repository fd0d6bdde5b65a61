//! The lines of a task file and of a run.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use contract_core::{Usage, Value, json};
use serde::Deserialize;

use crate::exact::Json;
use crate::input;
use crate::output::Stop;

#[derive(Deserialize)]
pub(super) struct Task {
    #[serde(skip)]
    pub(super) line: usize,
    #[serde(default)]
    pub(super) id: Value,
    #[serde(alias = "text")]
    pub(super) source: String,
    pub(super) gold: Json,
    /// Pointers into the gold, for what `review` hid or nobody confirmed.
    #[serde(default)]
    pub(super) unscored: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Verdict {
    #[serde(default)]
    id: Value,
    #[serde(default, deserialize_with = "Json::present")]
    pub(super) accepted: Option<Json>,
    rejected: Option<String>,
    #[serde(default, deserialize_with = "Json::present")]
    pub(super) draft: Option<Json>,
    #[serde(default)]
    pub(super) doubts: Vec<Doubt>,
    #[serde(default)]
    pub(super) usage: Usage,
    #[serde(default)]
    pub(super) calls: u32,
    pub(super) error: Option<String>,
    pub(super) message: Option<String>,
    /// The run's first outage of any model, on the line that was written next.
    pub(super) outage: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Doubt {
    pub(super) path: String,
    pub(super) reason: String,
}

impl Task {
    /// A verdict line with all that it takes to score or review it.
    pub(super) fn added_to(&self, verdict: &str, outage: Option<String>) -> String {
        let members = verdict.strip_suffix('}').unwrap_or(verdict);
        let unscored = Some(&self.unscored).filter(|unscored| !unscored.is_empty());
        let unscored =
            unscored.map(|it| format!(",\"unscored\":{}", json!(it))).unwrap_or_default();
        let outage = outage.map(|it| format!(",\"outage\":{}", json!(it))).unwrap_or_default();
        format!(
            "{members}{outage},\"source\":{},\"gold\":{}{unscored}}}",
            json!(self.source),
            self.gold
        )
    }
}

pub(super) fn tasks(path: &Path, troubles: &mut Vec<Stop>) -> Result<Vec<Task>, Stop> {
    let lines = input::objects::<Task>(path, r#"a "source" text, its "gold", and maybe an "id""#)?;
    if lines.read.is_empty() {
        return Err(lines.loss.unwrap_or_else(|| input::about(path, "there is no task in it")));
    }
    troubles.extend(lines.loss);
    let numbered = |(line, task): (usize, Task)| Task {
        line,
        id: if task.id.is_null() { line.into() } else { task.id },
        ..task
    };
    Ok(lines.read.into_iter().map(numbered).collect())
}

/// The verdict for each task. Lines that share an id are taken in order.
pub(super) fn verdicts(
    path: &Path,
    tasks: &[Task],
    troubles: &mut Vec<Stop>,
) -> Result<Vec<Option<Verdict>>, Stop> {
    let lines = input::objects::<Verdict>(path, "the members of a verdict")?;
    troubles.extend(lines.loss);
    let mut by_id: HashMap<String, VecDeque<Verdict>> = HashMap::new();
    for (line, verdict) in lines.read {
        if verdict.accepted.is_none() && verdict.rejected.is_none() {
            let trouble = r#"has neither "accepted" nor "rejected", so this is no run"#;
            return Err(input::about(path, format!("line {line} {trouble}")));
        }
        let id = if verdict.id.is_null() { line.to_string() } else { verdict.id.to_string() };
        by_id.entry(id).or_default().push_back(verdict);
    }
    let find = |task: &Task| by_id.get_mut(&task.id.to_string())?.pop_front();
    let verdicts: Vec<_> = tasks.iter().map(find).collect();
    let mut lacking = tasks.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_none());
    if let Some((first, _)) = lacking.next() {
        let (count, all) = (1 + lacking.count(), tasks.len());
        let trouble =
            format!("{count} of {all} tasks have no verdict, such as that of line {}", first.line);
        troubles.push(input::about(path, trouble));
    }
    Ok(verdicts)
}
