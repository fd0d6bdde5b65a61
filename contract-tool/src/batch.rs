//! Runs many texts, and hands on a verdict line for each.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use contract_client::{Error, ErrorKind, Interrupt, block_on};
use contract_core::{Failure, FailureKind, Source, Usage};
use indicatif::ProgressBar;

use crate::feed::{Entry, Feed, Text};
use crate::job::Worker;
use crate::output::{self, Stop};
use crate::signals;
use crate::tally::{self, Standing, Tally};
use crate::verdict::{self, Line, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    OfInput,
    AsFinished,
}

/// A line that needed no call, and waits for its turn.
struct Held {
    /// The index of the text after it.
    next: usize,
    line: Line,
    standing: Standing,
}

struct Writer<'a, W> {
    worker: &'a Worker<'a>,
    order: Order,
    /// The texts that were begun and have no line yet, by their index.
    open: BTreeMap<usize, Text>,
    begun: usize,
    held: Vec<Held>,
    entries: usize,
    /// The texts whose line says that chunks are missing.
    incomplete: usize,
    write: W,
    progress: ProgressBar,
    interrupt: &'a Interrupt,
    tally: Tally,
    /// Only a run that goes on after one does, and only once.
    tells_next_outage: bool,
    has_advised: bool,
    stop: Option<Stop>,
    is_closed: bool,
}

/// `write` gets each line, with the index of its text among the texts.
pub(crate) fn run(
    worker: &Worker<'_>,
    feed: Feed,
    order: Order,
    checkpoints: Option<PathBuf>,
    write: impl FnMut(usize, Line) -> Result<ControlFlow<()>, Stop>,
) -> Result<Tally, Stop> {
    let Worker { job, client, extractor } = worker;
    let (interrupt, expected) = (&Interrupt::new(), feed.expected);
    let writer = RefCell::new(Writer {
        worker,
        order,
        open: BTreeMap::new(),
        begun: 0,
        held: Vec::new(),
        entries: 0,
        incomplete: 0,
        write,
        progress: tally::progress_bar(expected)?,
        interrupt,
        tally: Tally::default(),
        tells_next_outage: job.has_other_models(),
        has_advised: false,
        stop: None,
        is_closed: false,
    });
    let feed = tokio::sync::Mutex::new(feed);
    let next = || async {
        while writer.borrow().wants_more() {
            let entry = feed.lock().await.next().await;
            if let Some(source) = writer.borrow_mut().admit(entry) {
                return Some(source);
            }
        }
        None
    };
    let ending = block_on(async {
        signals::forward_to(interrupt.clone())?;
        let take = |index, outcome| writer.borrow_mut().take(index, &outcome);
        let mut batch = client.batch(extractor).interrupt(interrupt);
        if order == Order::AsFinished {
            batch = batch.unordered();
        }
        if let Some(folder) = checkpoints {
            batch = batch.checkpoints(folder);
        }
        Ok::<_, Stop>(batch.run_from_fn(next, take).await)
    })?;
    let mut writer = writer.into_inner();
    _ = writer.release(usize::MAX);
    let Writer { progress, tally, stop, entries, incomplete, .. } = writer;
    progress.finish_and_clear();
    if client.spent() != Usage::default() {
        output::note(format_args!("used {}", client.spent()));
    }
    match stop.or(ending.err().map(Stop::from)) {
        Some(Stop(cause)) => Err(Stop(format!(
            "{cause}\n{} of {} texts are done",
            tally.done.saturating_sub(incomplete),
            expected.max(entries)
        ))),
        None => Ok(tally),
    }
}

impl<W: FnMut(usize, Line) -> Result<ControlFlow<()>, Stop>> Writer<'_, W> {
    fn wants_more(&self) -> bool {
        self.stop.is_none() && !self.is_closed && !self.tally.has_read_all
    }

    /// Gives the source of an entry that needs a call, and deals with any other.
    fn admit(&mut self, entry: Option<Result<Entry, Stop>>) -> Option<Source> {
        self.tally.has_read_all = entry.is_none();
        let entry = entry?.map_err(|cause| self.stop = Some(cause)).ok()?;
        self.entries += usize::from(!matches!(entry, Entry::Complaint(_)));
        self.progress.set_length(self.progress.length().unwrap_or(0).max(self.entries as u64));
        match entry {
            Entry::Text(text) => {
                let source = text.source.clone();
                self.open.insert(self.begun, *text);
                self.begun += 1;
                return Some(source);
            }
            Entry::Known { line, standing, complaint } => {
                complaint.inspect(|message| self.progress.suspend(|| output::error(message)));
                self.held.push(Held { next: self.begun, line, standing });
                if self.order == Order::AsFinished || self.open.is_empty() {
                    _ = self.release(self.begun);
                }
            }
            Entry::Done(standing) => {
                self.tally.count_earlier(standing);
                self.tally.show(&self.progress, self.worker.client.spent());
            }
            Entry::Complaint(message) => self.progress.suspend(|| output::error(&message)),
        }
        None
    }

    /// Writes the held lines that stand before the text with this index.
    fn release(&mut self, index: usize) -> ControlFlow<()> {
        let due = self.held.partition_point(|held| held.next <= index);
        let lines: Vec<_> = self.held.drain(..due).collect();
        lines
            .into_iter()
            .try_for_each(|Held { next, line, standing }| self.put(next, line, standing))
    }

    fn take(&mut self, index: usize, outcome: &Outcome) -> ControlFlow<()> {
        let Worker { job, client, .. } = self.worker;
        let Some(text) = self.open.remove(&index) else { return ControlFlow::Continue(()) };
        if let Some(failure) =
            outcome.as_ref().err().filter(|failure| failure.attempts().is_empty())
        {
            let is_first = index == 0 || self.order == Order::AsFinished;
            if is_first && client.spent() == Usage::default() && is_wrong_address(failure) {
                self.stop.get_or_insert_with(|| Stop(failure.to_string()));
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
        if let Some(advice) = verdict::advice_on_pictures(outcome, &text.source)
            && !std::mem::replace(&mut self.has_advised, true)
        {
            self.progress.suspend(|| output::note(advice));
        }
        let language = job.contract.language();
        let mut line =
            Line::about(Some(&text.id), outcome, &text.source, text.repeats_source, language);
        line.add_stamp(text.stamp.as_ref());
        self.incomplete +=
            usize::from(outcome.as_ref().is_err_and(|it| it.kind() == FailureKind::Incomplete));
        self.release(index)?;
        self.put(index, line, Standing::of(outcome))
    }

    fn put(&mut self, index: usize, line: Line, standing: Standing) -> ControlFlow<()> {
        if self.is_closed {
            return ControlFlow::Break(());
        }
        let flow = match self.progress.suspend(|| (self.write)(index, line)) {
            Ok(flow) => {
                self.tally.count(standing);
                self.tally.show(&self.progress, self.worker.client.spent());
                flow
            }
            Err(cause) => {
                self.stop = Some(cause);
                ControlFlow::Break(())
            }
        };
        self.is_closed = flow.is_break();
        flow
    }
}

/// Of the first text, this means that every other would fail in the same way.
fn is_wrong_address(failure: &Failure) -> bool {
    Error::of(failure).is_some_and(|error| {
        matches!(error.kind(), ErrorKind::Connection | ErrorKind::ConnectTimeout)
            || error.status() == Some(404)
    })
}
