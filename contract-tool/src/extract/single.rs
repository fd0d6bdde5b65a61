//! One text or file, with its value on standard output.

use std::path::Path;
use std::time::Duration;

use contract_client::block_on;
use contract_core::{Accepted, Draft, FailureKind, Language, Source};
use indicatif::ProgressBar;

use super::documents::{DocumentFlags, Whole};
use super::no_text::NoText;
use crate::arguments::Origin;
use crate::job::Worker;
use crate::output::{self, Stop};
use crate::verdict::{self, Line};
use crate::{diagnostic, input};

struct Input {
    source: Source,
    /// Whether the source is other than the file's own text.
    is_converted: bool,
}

fn read(flags: &DocumentFlags, path: &Path, origin: &Origin) -> Result<Input, Stop> {
    match flags.read_whole(path).map_err(|unreadable| Stop(unreadable.message))? {
        Whole::Text(text) => Ok(Input { source: origin.source(text), is_converted: false }),
        Whole::Document(document) => match flags.source(document, origin) {
            Ok(source) => Ok(Input { source, is_converted: true }),
            Err(NoText::Setup(cause)) => Err(cause),
            Err(NoText::Document(trouble)) => Err(input::about(path, trouble)),
        },
    }
}

pub(super) fn run(
    worker: &Worker<'_>,
    flags: &DocumentFlags,
    path: &Path,
    wants_json: bool,
) -> Result<bool, Stop> {
    let Worker { job, client, extractor } = worker;
    let Input { source, is_converted } = read(flags, path, &job.origin)?;
    let spinner = ProgressBar::new_spinner().with_message("asking the model");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = block_on(client.extract(extractor, &source));
    spinner.finish_and_clear();
    if let Some(outage) = client.last_outage().filter(|_| job.has_other_models()) {
        output::outage(&outage);
    }
    if job.has_other_models() || job.models.wants_account() {
        let model = outcome.as_ref().ok().and_then(Accepted::answered_by);
        let answerer = model.map(|model| format!("{model} answered; ")).unwrap_or_default();
        output::note(format_args!("{answerer}used {}", client.spent()));
    }
    if let Some(advice) = verdict::advice_on_pictures(&outcome, &source) {
        output::note(advice);
    }
    let language = job.contract.language();
    if wants_json {
        let line = Line::about(None, &outcome, &source, is_converted, language);
        _ = output::data(&line.finish())?;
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
            let name = if job.has_chunks() { "the merged answer" } else { "the last reply" };
            diagnostic::show(rejection, name, language, is_masked);
        }
        if let Some(draft) = failure.draft() {
            show_draft(draft, language);
        }
    }
    if failure.kind() == FailureKind::Incomplete {
        for chunk in failure.failed_chunks() {
            output::error(&format!("a chunk failed: {chunk}"));
        }
    } else if rejection.is_none() {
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
