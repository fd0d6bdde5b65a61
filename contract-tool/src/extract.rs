//! `contract extract`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use contract_client::block_on;
use contract_core::{Accepted, Draft, FailureKind, Language, Value};
use indicatif::ProgressBar;

use crate::batch::{self, Text};
use crate::job::{Job, Worker};
use crate::output::{self, Stop};
use crate::{diagnostic, input, verdict};

#[derive(Args)]
pub(crate) struct Extract {
    /// Read JSON Lines of {"source", "id"?}, and print a verdict line for each; a .jsonl file implies it
    #[arg(long)]
    batch: bool,
    /// Print one text's verdict as a line of JSON, with its doubts and any draft
    #[arg(long)]
    json: bool,
    /// The text or batch, or - for standard input [default: -]
    input: Option<PathBuf>,
    #[command(flatten)]
    job: Job,
}

#[derive(serde::Deserialize)]
struct Item {
    id: Option<Value>,
    #[serde(alias = "text")]
    source: String,
}

pub(crate) fn run(mut extract: Extract) -> Result<bool, Stop> {
    let input = extract.input.take().or_else(|| extract.job.models.release_input());
    let input = input.unwrap_or_else(|| "-".into());
    let is_batch = extract.batch
        || input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
    extract.job.run(extract.job.contract.guard()?, |worker| {
        if is_batch { many(worker, &input) } else { single(worker, &input, extract.json) }
    })
}

fn many(worker: &Worker<'_>, input: &Path) -> Result<bool, Stop> {
    let items = input::objects::<Item>(input, r#"a "source" text, and maybe an "id""#)?;
    let text = |(number, Item { id, source }): (usize, Item)| Text {
        id: id.unwrap_or(number.into()),
        source,
    };
    let texts = items.read.into_iter().map(text).collect();
    let tally = batch::run(worker, texts, |_, line| output::data(line))?;
    output::note(&tally);
    items.loss.map_or(Ok(tally.accepted == tally.done), Err)
}

fn single(worker: &Worker<'_>, input: &Path, wants_json: bool) -> Result<bool, Stop> {
    let Worker { job, client, extractor } = worker;
    let text = input::text(input)?;
    if text.trim().is_empty() {
        return Err(input::about(input, "there is no text to extract from"));
    }
    let spinner = ProgressBar::new_spinner().with_message("asking the model");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = block_on(client.extract(extractor, job.origin.source(text)));
    spinner.finish_and_clear();
    if let Some(outage) = client.last_outage().filter(|_| job.models.has_others()) {
        output::outage(&outage);
    }
    if job.models.wants_account() {
        let model = outcome.as_ref().ok().and_then(Accepted::model);
        let answerer = model.map(|model| format!("{model} answered; ")).unwrap_or_default();
        output::note(format_args!("{answerer}used {}", client.spent()));
    }
    let language = job.contract.language();
    if wants_json {
        _ = output::data(&verdict::line(None, &outcome, language))?;
    }
    let failure = match outcome {
        Ok(_) if wants_json => return Ok(true),
        Ok(accepted) => {
            diagnostic::show_doubts(accepted.doubts(), language);
            return output::data(&accepted.json_text()).map(|_| true);
        }
        Err(failure) => failure,
    };
    let rejection = failure.rejection().filter(|_| failure.kind() != FailureKind::Transport);
    if !wants_json {
        if let Some(rejection) = rejection {
            let is_masked = extractor.guard().shape().has_sensitive_values();
            diagnostic::show(rejection, "the last reply", language, is_masked);
        }
        if let Some(draft) = failure.draft() {
            show_draft(draft, language);
        }
    }
    if rejection.is_none() {
        return Err(Stop(failure.to_string()));
    }
    let calls = failure.attempts().len() + failure.consultations().len();
    output::note(format_args!("failed ({}); calls to the model: {calls}", failure.kind()));
    Ok(false)
}

/// A draft is no result, so it does not go to standard output.
fn show_draft(draft: &Draft, language: Language) {
    output::note(format_args!("draft: {}", draft.masked_json()));
    diagnostic::show_doubts(draft.doubts(), language);
}
