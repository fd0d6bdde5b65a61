//! `contract extract`.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use contract_client::{Client, block_on};
use contract_core::telemetry::Journal;
use contract_core::{Extractor, FailureKind, Value};
use indicatif::ProgressBar;

use crate::arguments::Extract;
use crate::output::{self, Stop};
use crate::{batch, diagnostic, input};

pub(crate) fn run(extract: &Extract) -> Result<bool, Stop> {
    let mut guard = extract.contract.guard()?;
    let client = extract.models.client()?.concurrency(extract.concurrency.into());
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
        batch::run(extract, &client, &extractor)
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

fn single(extract: &Extract, client: &Client, extractor: &Extractor<Value>) -> Result<bool, Stop> {
    let text = input::text(&extract.input)?;
    if text.trim().is_empty() {
        return Err(input::about(&extract.input, "there is no text to extract from"));
    }
    let spinner = ProgressBar::new_spinner().with_message("asking the model");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = block_on(client.extract(extractor, extract.origin.source(text)));
    spinner.finish_and_clear();
    if let Some(outage) = client.last_outage().filter(|_| extract.models.has_fallbacks()) {
        output::outage(&outage);
    }
    if extract.models.wants_account() {
        let model = outcome.as_ref().ok().and_then(|accepted| accepted.model());
        let answerer = model.map(|model| format!("{model} answered; ")).unwrap_or_default();
        output::note(format_args!("{answerer}used {}", client.spent()));
    }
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
