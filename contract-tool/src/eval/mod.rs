//! `contract eval`: how many values of a run are right, and whether the doubts point at the others.

mod comparison;
mod interval;
mod lines;
mod marking;
mod pairing;
mod report;
mod score;
mod threshold;

use std::fs::File;
use std::io::{LineWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use contract_core::{Guard, Policy, Value};

use crate::batch::{self, Order};
use crate::feed::{Entry, Feed, Text};
use crate::input;
use crate::job::Job;
use crate::output::{self, Stop};
use comparison::Comparison;
use lines::{Task, Verdict};
use marking::Scheme;
use score::Score;
use threshold::Threshold;

#[derive(Args)]
#[command(
    mut_arg("model", |model| model.required(false).required_unless_present("run")),
    after_help = "Exit status: 0 if the run was scored, 1 if it is under a threshold, 2 if a line or \
        a call failed, or the run could not go on."
)]
pub(crate) struct Eval {
    /// JSON Lines of {"id", "source", "gold"}, or - for standard input [default: the lines of --run,
    /// or else -]
    tasks: Option<PathBuf>,
    #[command(flatten)]
    job: Job,
    /// Write the verdict lines to this file, each with its source and gold
    #[arg(long, value_name = "FILE", help_heading = "Scoring")]
    out: Option<PathBuf>,
    /// Score these verdict lines of extract or of --out, and call no model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "out"], help_heading = "Scoring")]
    run: Option<PathBuf>,
    /// Compare with these verdict lines of an earlier run
    #[arg(long, alias = "compare", value_name = "FILE", help_heading = "Scoring")]
    baseline: Option<PathBuf>,
    /// End with status 1 if the share of right values is lower, as in 0.8; or another share, as in
    /// precision=0.9, coverage=0.5 or /total=0.95; may be repeated
    #[arg(long, value_name = "[WHAT=]SHARE", help_heading = "Scoring")]
    fail_under: Vec<Threshold>,
    #[command(flatten)]
    scheme: Scheme,
    /// Print the report as one line of JSON
    #[arg(long, help_heading = "Scoring")]
    json: bool,
}

pub(crate) fn run(mut eval: Eval) -> Result<bool, Stop> {
    let path = eval.tasks.take().or_else(|| eval.job.models.release_input());
    let path = path.or_else(|| eval.run.clone()).unwrap_or_else(|| "-".into());
    let guard = eval.job.contract.guard()?;
    // What stands in the way of a full score. The report is still worth having.
    let mut troubles = Vec::new();
    let tasks = lines::tasks(&path, &mut troubles).map_err(|Stop(cause)| {
        let hint =
            "\nif these are lines of extract, which have no gold, name the file of tasks as well";
        Stop(if eval.run.as_ref() == Some(&path) { cause + hint } else { cause })
    })?;
    let scheme = eval.scheme.for_contract(guard.shape());
    note_faulty_gold(&guard, &tasks, &path);
    let baseline =
        eval.baseline.as_deref().map(|path| lines::verdicts(path, &tasks, &mut troubles));
    let baseline = baseline.transpose()?;
    let verdicts = match &eval.run {
        Some(run) => lines::verdicts(run, &tasks, &mut troubles)?,
        None => ask(&eval, guard, &tasks, &path, &mut troubles)?,
    };
    let marks = scheme.mark_all(&tasks, &verdicts);
    let score = Score::new(marks.iter().flatten());
    let comparison =
        baseline.map(|baseline| Comparison::new(&scheme.mark_all(&tasks, &baseline), &marks));
    if score.texts > 0 {
        let report = if eval.json { report::json } else { report::text };
        _ = output::data(&report(&score, comparison.as_ref()))?;
    }
    scheme.note_idle_pointers(&marks);
    troubles.extend(failed_calls(&verdicts));
    let outage = verdicts.iter().flatten().find_map(|verdict| verdict.outage.as_ref());
    troubles.extend(outage.map(|outage| Stop(format!("a model had an outage: {outage}"))));
    if !troubles.is_empty() {
        return Err(Stop(troubles.into_iter().map(|Stop(it)| it).collect::<Vec<_>>().join("\n")));
    }
    threshold::hold(&eval.fail_under, &score, &marks)
}

/// A text has no verdict if the run stopped before it.
fn ask(
    eval: &Eval,
    guard: Guard<Value>,
    tasks: &[Task],
    path: &Path,
    troubles: &mut Vec<Stop>,
) -> Result<Vec<Option<Verdict>>, Stop> {
    let mut verdicts: Vec<_> = tasks.iter().map(|_| None).collect();
    let text = |task: &Task| {
        let source = eval.job.origin.source(task.source.clone());
        Ok(Entry::Text(Text { id: task.id.clone(), source, repeats_source: false, stamp: None }))
    };
    eval.job.run(guard, |worker| {
        let inputs = [("tasks", Some(path)), ("baseline", eval.baseline.as_deref())];
        let mut out = eval.out.as_deref().map(|out| Saver::new(out, inputs)).transpose()?;
        // With other models to ask, an outage does not show in a verdict.
        let mut watches = eval.job.models.has_others();
        let texts: Vec<_> = tasks.iter().map(text).collect();
        let (feed, _) = Feed::new(tasks.len(), |send| texts.into_iter().all(send));
        let ending = batch::run(worker, feed, Order::OfInput, None, |index, line| {
            let outage = worker.client.last_outage().filter(|_| std::mem::take(&mut watches));
            let line = tasks[index].added_to(line, outage.map(|it| it.to_string()));
            verdicts[index] = Some(serde_json::from_str(&line)?);
            out.as_mut().map_or(Ok(()), |out| out.save(&line))?;
            Ok(ControlFlow::Continue(()))
        });
        troubles.extend(ending.err());
        Ok(())
    })?;
    Ok(verdicts)
}

/// The file of `--out`. It is made with its first line, so that a run that cannot start spares an
/// earlier one.
struct Saver<'a> {
    path: &'a Path,
    file: Option<LineWriter<File>>,
}

impl<'a> Saver<'a> {
    fn new(path: &'a Path, inputs: [(&str, Option<&Path>); 2]) -> Result<Self, Stop> {
        let writable = File::options().create(true).append(true).open(path);
        writable.map_err(|error| input::about(path, error))?;
        for (name, input) in inputs {
            if input.is_some_and(|input| input.canonicalize().ok() == path.canonicalize().ok()) {
                return Err(input::about(path, format!("--out would write over the {name}")));
            }
        }
        Ok(Self { path, file: None })
    }

    fn save(&mut self, line: &str) -> Result<(), Stop> {
        let about = |error| input::about(self.path, error);
        let file = match self.file.take() {
            Some(file) => file,
            None => LineWriter::new(File::create(self.path).map_err(about)?),
        };
        writeln!(self.file.insert(file), "{line}").map_err(about)
    }
}

/// No answer can equal such a gold, which is more often a slip in the file than the model's fault.
fn note_faulty_gold(guard: &Guard<Value>, tasks: &[Task], path: &Path) {
    let guard = guard.clone().waive_grounding().policy(Policy::Strict);
    let whole = tasks.iter().filter(|task| task.unscored.is_empty());
    let mut faulty =
        whole.filter_map(|task| Some((task.line, guard.check(task.gold.to_string()).err()?)));
    if let Some((line, rejection)) = faulty.next() {
        let (name, count) = (input::name(path), 1 + faulty.count());
        output::note(format_args!(
            "note: {name}: the gold of {count} of {} lines breaks the contract; that of line {line} is {rejection}",
            tasks.len()
        ));
    }
}

/// An outage or a stale recording says nothing about the model, and must not pass for a score.
fn failed_calls(verdicts: &[Option<Verdict>]) -> Option<Stop> {
    let mut failed = verdicts.iter().flatten().filter(|verdict| verdict.error.is_some());
    let first = failed.next()?.message.as_deref().unwrap_or_default();
    let (count, texts) = (1 + failed.count(), verdicts.len());
    Some(Stop(format!("a call failed for {count} of {texts} texts; the first: {first}")))
}
