//! `contract eval`: how many values of a run are right, and whether the doubts point at the others.

mod comparison;
mod interval;
mod joining;
mod lines;
mod marking;
mod pairing;
mod report;
mod saver;
mod score;
mod threshold;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use contract_core::{Guard, Policy, Value};

use crate::batch::{self, Order};
use crate::feed::{Entry, Feed, Text};
use crate::input::{self, Lines};
use crate::job::Job;
use crate::output::{self, Stop};
use crate::source_line::GoldLine;
use crate::stamp::Stamp;
use crate::verdict::Verdict;
use comparison::Comparison;
use marking::Scheme;
use saver::Saver;
use score::Score;
use threshold::Threshold;

#[derive(Args)]
#[command(
    mut_arg("model", |model| model.required(false).required_unless_present("run")),
    after_help = "Exit status: 0 if the run was scored, 1 if a share is below its threshold, 2 if a \
        line could not be read, a text has no verdict, or a call failed."
)]
pub(crate) struct Eval {
    /// The texts and their right answers, as JSON Lines of {"id", "source", "gold"}, or - for
    /// standard input [default: the lines of --run, or else -]
    gold: Option<PathBuf>,
    #[command(flatten)]
    job: Job,
    /// Write the verdict lines to this file, each with its source and gold
    #[arg(short, long, value_name = "FILE", help_heading = "Scoring")]
    out: Option<PathBuf>,
    /// Score this file of verdict lines from `extract` or `eval --out`, and call no model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "out"], help_heading = "Scoring")]
    run: Option<PathBuf>,
    /// Compare the run with this file of verdict lines from an earlier run
    #[arg(long, value_name = "FILE", help_heading = "Scoring")]
    baseline: Option<PathBuf>,
    /// Exit with status 1 if the accuracy is below SHARE, such as 0.8; to test another share, write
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
    let path = eval.gold.take().or_else(|| eval.job.consultants.release_input());
    let path = path.or_else(|| eval.run.clone()).unwrap_or_else(|| "-".into());
    let is_run_with_gold = eval.run.as_ref() == Some(&path);
    let own_run = eval.run.as_deref().filter(|_| !is_run_with_gold);
    input::refuse_two_from_standard_input(&[Some(&path), own_run, eval.baseline.as_deref()])?;
    let guard = eval.job.contract.guard()?;
    // What stands in the way of a full score. The report is still worth having.
    let mut troubles = Vec::new();
    let gold = read(&path)?;
    let texts = lines::gold(&gold, &mut troubles).map_err(|Stop(cause)| {
        let hint = "\nif these are lines of extract, which have no gold, name the file of gold \
            answers as well";
        Stop(if is_run_with_gold { cause + hint } else { cause })
    })?;
    let scheme = eval.scheme.for_contract(guard.shape());
    note_faulty_gold(&guard, &texts, &path);
    let baseline =
        eval.baseline.as_deref().map(|path| lines::verdicts(&read(path)?, &texts, &mut troubles));
    let baseline = baseline.transpose()?;
    let verdicts = match own_run {
        Some(run) => lines::verdicts(&read(run)?, &texts, &mut troubles)?,
        None if is_run_with_gold => lines::verdicts(&gold, &texts, &mut troubles)?,
        None => ask(&eval, guard, &texts, &path, &mut troubles)?,
    };
    let marks = scheme.mark_all(&texts, &verdicts);
    let score = Score::new(marks.iter().flatten());
    let comparison =
        baseline.map(|baseline| Comparison::new(&scheme.mark_all(&texts, &baseline), &marks));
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

/// Scoring holds every line in memory anyway, so the file's size has no limit.
fn read(path: &Path) -> Result<Lines<'_>, Stop> {
    Lines::read(path, u64::MAX)
}

/// A text has no verdict if the run stopped before it.
fn ask(
    eval: &Eval,
    guard: Guard<Value>,
    texts: &[GoldLine],
    path: &Path,
    troubles: &mut Vec<Stop>,
) -> Result<Vec<Option<Verdict>>, Stop> {
    let mut others = eval.job.files();
    others.extend(eval.baseline.iter().cloned().chain([path.to_owned()]));
    let mut out = eval.out.as_deref().map(|out| Saver::new(out, &others)).transpose()?;
    let mut verdicts: Vec<_> = texts.iter().map(|_| None).collect();
    let entry = |text: &GoldLine| {
        let (id, source) = (text.id.clone(), eval.job.origin.source(text.source.clone()));
        let stamp = Some(Stamp::new());
        Ok(Entry::Text(Box::new(Text { id, source, repeats_source: true, stamp })))
    };
    eval.job.run(guard, |worker| {
        // With other models to ask, an outage does not show in a verdict.
        let mut watches = eval.job.has_other_models();
        let entries: Vec<_> = texts.iter().map(entry).collect();
        let (feed, _) = Feed::new(texts.len(), |send| entries.into_iter().all(send));
        let ending = batch::run(worker, feed, Order::OfInput, None, |index, mut line| {
            if let Some(outage) =
                worker.client.last_outage().filter(|_| std::mem::take(&mut watches))
            {
                line.add_outage(&outage);
            }
            line.add_gold(&texts[index].gold);
            line.add_unscored(&texts[index].unscored);
            let line = line.finish();
            verdicts[index] = Some(serde_json::from_str(&line)?);
            out.as_mut().map_or(Ok(()), |out| out.save(&line))?;
            Ok(ControlFlow::Continue(()))
        });
        troubles.extend(ending.err());
        Ok(())
    })?;
    Ok(verdicts)
}

/// No answer can equal such a gold, which is more often a slip in the file than the model's fault.
fn note_faulty_gold(guard: &Guard<Value>, texts: &[GoldLine], path: &Path) {
    let guard = guard.clone().waive_grounding().policy(Policy::Strict);
    let whole = texts.iter().filter(|text| text.unscored.is_empty());
    let mut faulty =
        whole.filter_map(|text| Some((text.number, guard.check(text.gold.to_string()).err()?)));
    if let Some((line, rejection)) = faulty.next() {
        let (name, count) = (input::name(path), 1 + faulty.count());
        output::note(format_args!(
            "note: {name}: the gold of {count} of {} lines breaks the contract; that of line {line} is {rejection}",
            texts.len()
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
