//! Runs many texts, and hands on a verdict line for each.

use std::fmt;
use std::ops::ControlFlow;

use contract_client::{Error, ErrorKind, Interrupt, block_on};
use contract_core::{Failure, Usage, Value};
use indicatif::{ProgressBar, ProgressStyle};

use crate::job::Worker;
use crate::output::{self, Stop};
use crate::signals;
use crate::verdict::{self, Outcome};

pub(crate) struct Text {
    pub(crate) id: Value,
    pub(crate) source: String,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) done: usize,
    pub(crate) accepted: usize,
    /// Of the accepted.
    doubted: usize,
    drafts: usize,
}

struct Writer<'a, W> {
    worker: &'a Worker<'a>,
    ids: &'a [Value],
    write: W,
    progress: ProgressBar,
    interrupt: &'a Interrupt,
    tally: Tally,
    /// Only a run that goes on after one does, and only once.
    tells_next_outage: bool,
    stop: Option<Stop>,
}

/// `write` gets the index of each text with its line, in order.
pub(crate) fn run(
    worker: &Worker<'_>,
    texts: Vec<Text>,
    write: impl FnMut(usize, &str) -> Result<ControlFlow<()>, Stop>,
) -> Result<Tally, Stop> {
    let Worker { job, client, extractor } = worker;
    let (ids, sources): (Vec<_>, Vec<_>) =
        texts.into_iter().map(|text| (text.id, job.origin.source(text.source))).unzip();
    let progress = ProgressBar::new(ids.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    progress.tick();
    let interrupt = &Interrupt::new();
    let mut writer = Writer {
        worker,
        tells_next_outage: job.models.has_others(),
        ids: &ids,
        write,
        progress,
        interrupt,
        tally: Tally::default(),
        stop: None,
    };
    let ending = block_on(async {
        signals::forward_to(interrupt.clone())?;
        let take = |index, outcome| writer.take(index, &outcome);
        Ok::<_, Stop>(client.extract_batch(extractor, sources, interrupt, take).await)
    })?;
    let Writer { progress, tally, stop, .. } = writer;
    progress.finish_and_clear();
    if client.spent() != Usage::default() {
        output::note(format_args!("used {}", client.spent()));
    }
    match stop.or(ending.err().map(Stop::from)) {
        Some(Stop(cause)) => {
            Err(Stop(format!("{cause}\n{} of {} texts are done", tally.done, ids.len())))
        }
        None => Ok(tally),
    }
}

impl<W: FnMut(usize, &str) -> Result<ControlFlow<()>, Stop>> Writer<'_, W> {
    fn take(&mut self, index: usize, outcome: &Outcome) -> ControlFlow<()> {
        let Worker { job, client, .. } = self.worker;
        if let Some(failure) =
            outcome.as_ref().err().filter(|failure| failure.attempts().is_empty())
        {
            let has_had_reply = client.spent() != Usage::default();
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
            && let Some(outage) = client.last_outage()
        {
            self.progress.suspend(|| output::outage(&outage));
            self.tells_next_outage = false;
        }
        let line = verdict::line(Some(&self.ids[index]), outcome, job.contract.language());
        match self.progress.suspend(|| (self.write)(index, &line)) {
            Ok(flow) => {
                self.tally.count(outcome);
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

impl Tally {
    fn count(&mut self, outcome: &Outcome) {
        self.done += 1;
        match outcome {
            Ok(accepted) => {
                self.accepted += 1;
                self.doubted += usize::from(!accepted.doubts().is_empty());
            }
            Err(failure) => self.drafts += usize::from(failure.draft().is_some()),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} accepted", self.accepted, self.done)?;
        if self.doubted > 0 {
            write!(formatter, ", {} of them with doubts", self.doubted)?;
        }
        if self.drafts > 0 {
            write!(formatter, "; {} failed with a draft", self.drafts)?;
        }
        Ok(())
    }
}
