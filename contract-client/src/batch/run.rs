//! The loop that keeps a bounded number of extractions in flight.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::pin::pin;
use std::time::Instant;

use contract_core::{Accepted, Extractor, Failure, FailureKind, Source};
use futures_util::stream::{FuturesUnordered, Stream, StreamExt};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::client::Client;
use crate::error::{Error, ErrorKind, Reach};
use crate::interrupt::{Halt, Interrupt};
use crate::lane::Lane;
use crate::recording::Checkpoint;
use crate::shutdown::Shutdown;
use crate::spending::Budget;

/// One text can set a firewall off. This many in a row mean that it blocks them all.
const MOST_BLOCKED: usize = 3;

pub(super) type Outcome<T> = Result<Accepted<T>, Failure>;

/// In which order outcomes are handed over.
#[derive(Debug, Clone, Copy)]
pub(super) enum Order {
    OfSources { lead: usize },
    AsFinished,
}

pub(super) struct Plan<'a> {
    pub(super) order: Order,
    /// With one, the batch may end early. Without, each text gets an outcome, even after a halt.
    pub(super) interrupt: Option<&'a Interrupt>,
    pub(super) checkpoints: Option<&'a Path>,
}

impl Plan<'_> {
    /// In order, and with an outcome for each text.
    pub(super) fn to_the_end(lead: usize) -> Self {
        Self { order: Order::OfSources { lead }, interrupt: None, checkpoints: None }
    }
}

struct Finished<T> {
    index: usize,
    outcome: Outcome<T>,
    checkpoint: Option<Checkpoint>,
}

impl<T> Finished<T> {
    /// After an inconclusive failure the text may be tried again, and then needs the replies that it got.
    fn hand_to(self, take: impl FnOnce(usize, Outcome<T>) -> ControlFlow<()>) -> ControlFlow<()> {
        let is_settled = !self.outcome.as_ref().is_err_and(|it| it.kind().is_inconclusive());
        take(self.index, self.outcome)?;
        if let Some(checkpoint) = self.checkpoint.filter(|_| is_settled) {
            checkpoint.discard();
        }
        ControlFlow::Continue(())
    }
}

impl Client {
    /// Gives what halted the batch, if anything did.
    pub(super) async fn run_batch<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl Stream<Item: Into<Source>>,
        plan: Plan<'_>,
        mut take: impl FnMut(usize, Outcome<T>) -> ControlFlow<()>,
    ) -> Option<Error> {
        let halt = &Halt::default();
        let slots = &Semaphore::new(self.concurrency.min(Semaphore::MAX_PERMITS));
        let begin = |index, source: Source| async move {
            let start = Instant::now();
            let models =
                self.endpoints().chain(self.consulted()).chain(self.transcriber.as_deref());
            let models = models.map(|endpoint| &endpoint.settings);
            let checkpoint = plan.checkpoints.map(|it| Checkpoint::open(it, &source, models));
            let lane = Lane { halt, slots: Some(slots), checkpoint: checkpoint.as_ref() };
            let outcome = self.extract_in(lane, extractor, source).await;
            (Finished { index, outcome, checkpoint }, start)
        };
        let mut sources = pin!(sources.fuse());
        let (mut running, mut finished) = (FuturesUnordered::new(), BTreeMap::new());
        let (mut started, mut due) = (0, 0);
        let lead = match plan.order {
            Order::OfSources { lead } => lead.max(self.concurrency),
            Order::AsFinished => self.concurrency,
        };
        let (mut shutdown, mut blocked) = (Shutdown::new(halt, plan.interrupt), 0);
        loop {
            shutdown.heed_interrupt();
            let wants_source = !sources.is_done()
                && running.len() < self.concurrency
                && started - due < lead
                && (plan.interrupt.is_none() || halt.cause().is_none());
            if !wants_source && running.is_empty() {
                return halt.cause().cloned();
            }
            let (text, start) = tokio::select! {
                biased;
                source = async { sources.next().await.map(Into::into) }, if wants_source => {
                    if let Some(source) = source {
                        running.push(begin(started, source));
                        started += 1;
                    }
                    continue;
                }
                Some(next) = running.next() => next,
                () = shutdown.next_step() => continue,
            };
            let failure = text.outcome.as_ref().err();
            let is_blocked =
                failure.and_then(Error::of).is_some_and(|it| it.reach == Reach::Firewall);
            blocked = if is_blocked { blocked + 1 } else { 0 };
            match failure.map(|failure| self.lasting_error(failure, blocked)) {
                Some(Some(error)) => shutdown.begin(error),
                Some(None) => {}
                None => shutdown.note_accepted(start.elapsed()),
            }
            let is_left_out =
                plan.interrupt.is_some() && failure.is_some_and(|it| was_halted(it, halt));
            let turn = if matches!(plan.order, Order::AsFinished) { due } else { text.index };
            finished.insert(turn, Some(text).filter(|_| !is_left_out));
            while let Some(text) = finished.remove(&due) {
                if text.is_some_and(|text| text.hand_to(&mut take).is_break()) {
                    return None;
                }
                due += 1;
            }
        }
    }

    /// The error of a failure that every other text would meet too.
    fn lasting_error(&self, failure: &Failure, blocked: usize) -> Option<Error> {
        let Some(error) = Error::of(failure) else {
            let flaw =
                std::error::Error::source(failure).filter(|_| failure.kind() == FailureKind::Setup);
            return flaw.map(|flaw| Error::setup(flaw.to_string()));
        };
        let is_lasting = match error.kind() {
            ErrorKind::Setup => error.reach != Reach::Source,
            ErrorKind::Auth | ErrorKind::Quota => match error.reach {
                Reach::Model | Reach::Withheld => true,
                Reach::Firewall => blocked >= MOST_BLOCKED,
                Reach::Fallback | Reach::Source => false,
            },
            // A fallback's own budget leaves the first model free.
            ErrorKind::Budget => self.first.budgets.iter().any(Budget::is_spent),
            // A recording that cannot be written would lose every further reply.
            ErrorKind::Recording => self.recording.as_ref().is_none_or(|it| !it.replays()),
            _ => false,
        };
        is_lasting.then(|| error.clone())
    }
}

/// Whether the text got no reply, for the reason that halted the batch.
fn was_halted(failure: &Failure, halt: &Halt) -> bool {
    let kind = Error::of(failure).map_or(ErrorKind::Setup, Error::kind);
    failure.attempts().is_empty() && halt.cause().is_some_and(|cause| cause.kind() == kind)
}
