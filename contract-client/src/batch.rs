//! Many texts at once.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::pin::pin;
use std::time::Instant;

use contract_core::{Accepted, Extractor, Failure, FailureKind, Source};
use futures_util::stream::{self, FuturesUnordered, Stream, StreamExt};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::client::Client;
use crate::error::{Error, ErrorKind, Reach};
use crate::interrupt::{Halt, Interrupt};
use crate::lane::Lane;
use crate::recording::Checkpoint;
use crate::shutdown::Shutdown;
use crate::spending::Budget;

/// How far a batch may run ahead of its oldest unfinished text.
const LEAD: usize = 64;
/// One text can set a firewall off. This many in a row mean that it blocks them all.
const MOST_BLOCKED: usize = 3;

type Outcome<T> = Result<Accepted<T>, Failure>;

/// In which order outcomes are handed over.
#[derive(Clone, Copy)]
enum Order {
    OfSources { lead: usize },
    AsFinished,
}

struct Plan<'a> {
    order: Order,
    /// With one, the batch may end early. Without, each text gets an outcome, even after a halt.
    interrupt: Option<&'a Interrupt>,
}

struct Finished<T> {
    index: usize,
    outcome: Outcome<T>,
    checkpoint: Option<Checkpoint>,
}

impl<T> Finished<T> {
    /// A text that failed for a call, for its length or for a picture may be tried again, and then needs the replies that it did get.
    fn hand_to(self, take: impl FnOnce(usize, Outcome<T>) -> ControlFlow<()>) -> ControlFlow<()> {
        use FailureKind::{Incomplete, NoTranscript, OutputLimit};
        let is_settled = self.outcome.as_ref().err().is_none_or(|failure| {
            Error::of(failure).is_none()
                && !matches!(failure.kind(), Incomplete | NoTranscript | OutputLimit)
        });
        take(self.index, self.outcome)?;
        if let Some(checkpoint) = self.checkpoint.filter(|_| is_settled) {
            checkpoint.discard();
        }
        ControlFlow::Continue(())
    }
}

impl Client {
    /// Extracts from each source, with bounded [`concurrency`](Self::concurrency). The outcomes are
    /// in the order of the sources, and one failure loses none of the others.
    ///
    /// After a bad key, a spent quota or a spent budget nothing more is sent, and each text that is
    /// left fails with that error.
    pub async fn extract_all<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> Vec<Result<Accepted<T>, Failure>> {
        let mut outcomes = Vec::new();
        let keep = |_, outcome| {
            outcomes.push(outcome);
            ControlFlow::Continue(())
        };
        // Every outcome is held to the end anyway.
        let plan = Plan { order: Order::OfSources { lead: usize::MAX }, interrupt: None };
        self.run_batch(extractor, stream::iter(sources), plan, keep).await;
        outcomes
    }

    /// As [`extract_all`](Self::extract_all), and hands each outcome to `take` as soon as those
    /// before it are in. `ControlFlow::Break` abandons the rest.
    ///
    /// It runs at most 64 texts, or the concurrency if that is more, ahead of the oldest unfinished
    /// one. So a stalled text holds back no more results than that.
    ///
    /// The batch stands still while `take` runs. So `take` must not block on a call that shares a
    /// budget or a limit a minute with it, which would wait for the batch.
    pub async fn extract_each<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
        mut take: impl FnMut(Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) {
        let plan = Plan { order: Order::OfSources { lead: LEAD }, interrupt: None };
        self.run_batch(extractor, stream::iter(sources), plan, |_, outcome| take(outcome)).await;
    }

    /// As [`extract_each`](Self::extract_each), for a long run that may have to stop early and must
    /// lose nothing that it has paid for. `take` also gets the index of the source.
    ///
    /// When the run stops, no further call starts. Calls in flight get twice the time of the slowest
    /// accepted text, between 3 and 60 seconds. Then `take` gets every outcome that was held back,
    /// still in order. A text that got no reply because of the stop is left out.
    ///
    /// # Errors
    /// The run stopped early: for `interrupt`, a wrong setup, a bad key, a spent quota or a spent
    /// budget. A spent budget lets the calls in flight take all their time.
    pub async fn extract_batch<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
        interrupt: &Interrupt,
        take: impl FnMut(usize, Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let plan = Plan { order: Order::OfSources { lead: LEAD }, interrupt: Some(interrupt) };
        self.run_batch(extractor, stream::iter(sources), plan, take).await.map_or(Ok(()), Err)
    }

    /// As [`extract_batch`](Self::extract_batch), and hands each outcome over as soon as it is in,
    /// whatever the order. So a kill loses no finished text, and a stalled one holds up no other.
    ///
    /// `next` gives each source, and then `None`. Replies are taken while it waits, as for a file that
    /// another thread reads.
    ///
    /// # Errors
    /// As [`extract_batch`](Self::extract_batch).
    pub async fn extract_unordered<T: DeserializeOwned, F: Future<Output = Option<Source>>>(
        &self,
        extractor: &Extractor<T>,
        next: impl FnMut() -> F,
        interrupt: &Interrupt,
        take: impl FnMut(usize, Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let plan = Plan { order: Order::AsFinished, interrupt: Some(interrupt) };
        let sources = stream::unfold(next, |mut next| async move { Some((next().await?, next)) });
        self.run_batch(extractor, sources, plan, take).await.map_or(Ok(()), Err)
    }

    /// Gives what halted the batch, if anything did.
    async fn run_batch<T: DeserializeOwned>(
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
            let checkpoint = self.checkpoints.as_ref().map(|it| Checkpoint::open(it, &source));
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
