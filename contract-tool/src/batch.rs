//! `contract extract` on JSON Lines.

use std::ops::ControlFlow;

use contract_client::{Client, Error, ErrorKind, Interrupt, block_on};
use contract_core::{
    Accepted, Attempt, Extractor, Failure, FailureKind, Source, Usage, Value, Violation, json,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Extract;
use crate::output::{self, Stop};
use crate::{input, signals};

type Outcome = Result<Accepted<Value>, Failure>;

#[derive(serde::Deserialize)]
struct Item {
    id: Option<Value>,
    #[serde(alias = "text")]
    source: String,
}

#[derive(Default)]
struct Texts {
    ids: Vec<Value>,
    sources: Vec<Source>,
    unread_lines: usize,
}

/// Writes a verdict line for each outcome, and counts them.
struct Writer<'a> {
    client: &'a Client,
    ids: &'a [Value],
    progress: ProgressBar,
    interrupt: &'a Interrupt,
    done: usize,
    accepted: usize,
    /// Only a run with fallbacks does, and only once.
    tells_next_outage: bool,
    stop: Option<Stop>,
}

pub(crate) fn run(
    extract: &Extract,
    client: &Client,
    extractor: &Extractor<Value>,
) -> Result<bool, Stop> {
    let Texts { ids, sources, unread_lines } = read(extract)?;
    let progress = ProgressBar::new(ids.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    progress.tick();
    let interrupt = &Interrupt::new();
    let mut writer = Writer {
        client,
        tells_next_outage: extract.models.has_fallbacks(),
        ids: &ids,
        progress,
        interrupt,
        done: 0,
        accepted: 0,
        stop: None,
    };
    let ending = block_on(async {
        signals::forward_to(interrupt.clone())?;
        let take = |index, outcome| writer.take(index, &outcome);
        Ok::<_, Stop>(client.extract_batch(extractor, sources, interrupt, take).await)
    })?;
    let Writer { progress, done, accepted, stop, .. } = writer;
    progress.finish_and_clear();
    if client.spent() != Usage::default() {
        output::note(format_args!("used {}", client.spent()));
    }
    if let Some(Stop(cause)) = stop.or(ending.err().map(Stop::from)) {
        return Err(Stop(format!("{cause}\n{done} of {} texts are done", ids.len())));
    }
    output::note(format_args!("{accepted} of {done} accepted"));
    if unread_lines > 0 {
        let lines = unread_lines + ids.len();
        return Err(input::about(
            &extract.input,
            format!("{unread_lines} of {lines} lines could not be read"),
        ));
    }
    Ok(accepted == done)
}

fn read(extract: &Extract) -> Result<Texts, Stop> {
    let mut texts = Texts::default();
    input::each_line(&extract.input, |number, line| {
        let expected = |error: serde_json::Error| {
            format!(
                "expected one object with a \"source\" text, and maybe an \"id\" (column {})",
                error.column()
            )
        };
        match line.and_then(|line| serde_json::from_str::<Item>(line).map_err(expected)) {
            Ok(item) => {
                texts.ids.push(item.id.unwrap_or(number.into()));
                texts.sources.push(extract.origin.source(item.source));
            }
            Err(error) => {
                texts.unread_lines += 1;
                output::error(&input::about(&extract.input, format!("line {number}: {error}")).0);
            }
        }
    })?;
    Ok(texts)
}

impl Writer<'_> {
    fn take(&mut self, index: usize, outcome: &Outcome) -> ControlFlow<()> {
        if let Some(failure) =
            outcome.as_ref().err().filter(|failure| failure.attempts().is_empty())
        {
            let has_had_reply = self.client.spent() != Usage::default();
            if index == 0 && !has_had_reply && is_wrong_address(failure) {
                self.stop = Some(Stop(failure.to_string()));
                // Twice, since the calls in flight are not worth a wait.
                self.interrupt.raise();
                self.interrupt.raise();
            }
            if self.stop.is_some() {
                return ControlFlow::Continue(());
            }
        }
        if self.tells_next_outage
            && let Some(outage) = self.client.last_outage()
        {
            self.progress.suspend(|| output::outage(&outage));
            self.tells_next_outage = false;
        }
        let line = verdict_line(&self.ids[index], outcome);
        match self.progress.suspend(|| output::data(&line)) {
            Ok(flow) => {
                self.done += 1;
                self.accepted += usize::from(outcome.is_ok());
                self.progress.inc(1);
                flow
            }
            Err(cause) => {
                self.stop = Some(cause);
                ControlFlow::Break(())
            }
        }
    }
}

/// Of the first text, this means that every other would fail in the same way.
fn is_wrong_address(failure: &Failure) -> bool {
    Error::of(failure).is_some_and(|error| {
        matches!(error.kind(), ErrorKind::Connection | ErrorKind::ConnectTimeout)
            || error.status() == Some(404)
    })
}

fn verdict_line(id: &Value, outcome: &Outcome) -> String {
    let failure = match outcome {
        Ok(accepted) => return output::accepted_line(Some(id), accepted),
        Err(failure) => failure,
    };
    let rejection = failure.rejection().filter(|_| failure.kind() != FailureKind::Transport);
    let violations = rejection.iter().flat_map(|rejection| rejection.violations());
    let kind = rejection.map_or(failure.kind().as_str(), |rejection| rejection.kind().as_str());
    let mut line = json!({
        "id": id,
        "rejected": kind,
        "paths": violations.map(Violation::path).collect::<Vec<_>>(),
        "failure": failure.kind(),
        "message": failure.to_string(),
    });
    if let Some(error) = Error::of(failure) {
        line["error"] = json!(error.kind());
    }
    if let Some(model) = failure.attempts().last().and_then(Attempt::model) {
        (line["model"], line["usage"]) = (json!(model), json!(failure.usage()));
    }
    line.to_string()
}
