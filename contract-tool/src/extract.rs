//! `contract extract`.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use contract_client::{Client, ErrorKind, block_on};
use contract_core::telemetry::Journal;
use contract_core::{Accepted, Extractor, Failure, FailureKind, Value, json};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Extract;
use crate::output::{self, Stop};
use crate::{diagnostic, input};

#[derive(serde::Deserialize)]
struct Item {
    id: Option<Value>,
    #[serde(alias = "text")]
    source: String,
}

pub(crate) fn run(extract: &Extract) -> Result<bool, Stop> {
    let (mut guard, client) = (extract.contract.guard()?, client(extract)?);
    let journal = extract.journal.as_deref().map(open_journal).transpose()?;
    if let Some(journal) = &journal {
        guard = guard.observer(journal.clone());
    }
    let mut extractor = Extractor::new(guard).corrections(extract.corrections);
    if let Some(task) = &extract.task {
        extractor = extractor.task(task);
    }
    if let Some(tokens) = extract.output_tokens {
        extractor = extractor.output_tokens(tokens, tokens);
    }
    let is_batch = extract.batch
        || extract
            .input
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
    let outcome = if is_batch {
        batch(extract, &client, &extractor)
    } else {
        single(extract, &client, &extractor)
    };
    match extract.journal.as_deref().zip(journal.and_then(|journal| journal.take_error())) {
        Some((path, error)) => Err(input::about(path, error)),
        None => outcome,
    }
}

fn open_journal(path: &Path) -> Result<Journal, Stop> {
    let file = File::options().create(true).append(true).open(path);
    file.map(Journal::new).map_err(|error| input::about(path, error))
}

fn client(extract: &Extract) -> Result<Client, Stop> {
    let mut client = Client::new(&extract.model)?.concurrency(extract.concurrency.into());
    if let Some(url) = &extract.base_url {
        client = client.base_url(url);
    }
    if let Some(mode) = extract.mode {
        client = client.mode(mode);
    }
    if let Some(seconds) = extract.timeout {
        client = client.timeout(Duration::from_secs(seconds));
    }
    if let Some(variable) = &extract.key_variable {
        let Ok(key) = std::env::var(variable) else {
            return Err(Stop("the variable that --key-variable names is not set".to_owned()));
        };
        client = client.api_key(key);
    }
    Ok(client)
}

fn single(extract: &Extract, client: &Client, extractor: &Extractor<Value>) -> Result<bool, Stop> {
    let text = input::text(&extract.input)?;
    if text.trim().is_empty() {
        return Err(input::about(&extract.input, "there is no text to extract from"));
    }
    let spinner = ProgressBar::new_spinner().with_message("asking the model");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = block_on(client.extract(extractor, extract.origin.source(text)));
    spinner.finish_and_clear();
    match outcome {
        Ok(accepted) => output::data(&accepted.json_text()).map(|_| true),
        Err(failure) => {
            let rejection = failure
                .rejection()
                .filter(|_| failure.kind() != FailureKind::Transport)
                .ok_or_else(|| Stop(failure.to_string()))?;
            diagnostic::show(
                rejection,
                "the last reply",
                extract.contract.language(),
                extractor.guard().shape().has_sensitive_values(),
            );
            output::note(format_args!(
                "failed ({}); calls to the model: {}",
                failure.kind(),
                failure.attempts().len()
            ));
            Ok(false)
        }
    }
}

fn batch(extract: &Extract, client: &Client, extractor: &Extractor<Value>) -> Result<bool, Stop> {
    let (mut ids, mut sources, mut unread) = (Vec::new(), Vec::new(), 0);
    input::each_line(&extract.input, |number, line| {
        let expected = |error: serde_json::Error| {
            format!(
                "expected one object with a \"source\" text, and maybe an \"id\" (column {})",
                error.column()
            )
        };
        match line.and_then(|line| serde_json::from_str::<Item>(line).map_err(expected)) {
            Ok(item) => {
                ids.push(item.id.unwrap_or(number.into()));
                sources.push(extract.origin.source(item.source));
            }
            Err(error) => {
                unread += 1;
                output::error(&input::about(&extract.input, format!("line {number}: {error}")).0);
            }
        }
    })?;
    let progress = ProgressBar::new(ids.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    progress.tick();
    let (mut done, mut accepted, mut stop) = (0, 0, None);
    block_on(client.extract_each(extractor, sources, |outcome| {
        let written = match &outcome {
            Err(failure) if dooms_the_rest(failure, done == 0) => {
                Err(Stop(format!("{failure}\n{done} of {} texts are done", ids.len())))
            }
            outcome => progress.suspend(|| output::data(&verdict_line(&ids[done], outcome))),
        };
        (done, accepted) = (done + 1, accepted + usize::from(outcome.is_ok()));
        progress.inc(1);
        written.unwrap_or_else(|cause| {
            stop = Some(cause);
            ControlFlow::Break(())
        })
    }));
    progress.finish_and_clear();
    stop.map_or(Ok(()), Err)?;
    output::note(format_args!("{accepted} of {done} accepted"));
    if unread == 0 {
        Ok(accepted == done)
    } else {
        Err(input::about(
            &extract.input,
            format!("{unread} of {} lines could not be read", unread + ids.len()),
        ))
    }
}

/// Whether every other text would fail in the same way.
fn dooms_the_rest(failure: &Failure, is_first: bool) -> bool {
    let is_lasting = |error: &contract_client::Error| {
        matches!(error.kind(), ErrorKind::Auth | ErrorKind::Quota)
            || (is_first && (error.kind() == ErrorKind::Connection || error.status() == Some(404)))
    };
    failure.kind() == FailureKind::Setup
        || contract_client::Error::of(failure).is_some_and(is_lasting)
}

fn verdict_line(id: &Value, outcome: &Result<Accepted<Value>, Failure>) -> String {
    match outcome {
        Ok(accepted) => output::accepted_line(Some(id), accepted),
        Err(failure) => {
            let rejection =
                failure.rejection().filter(|_| failure.kind() != FailureKind::Transport);
            let paths: Vec<_> = rejection
                .iter()
                .flat_map(|rejection| rejection.violations())
                .map(contract_core::Violation::path)
                .collect();
            let kind =
                rejection.map_or(failure.kind().as_str(), |rejection| rejection.kind().as_str());
            json!({
                "id": id,
                "rejected": kind,
                "paths": paths,
                "failure": failure.kind(),
                "message": failure.to_string(),
            })
            .to_string()
        }
    }
}
