//! Many texts at once.

mod run;

use std::ops::ControlFlow;
use std::path::PathBuf;

use contract_core::{Accepted, Extractor, Failure, Source};
use futures_util::stream::{self, Stream};
use serde::de::DeserializeOwned;

use self::run::{Order, Outcome, Plan};
use crate::client::Client;
use crate::error::Error;
use crate::interrupt::Interrupt;

/// How far a batch may run ahead of its oldest unfinished text.
const LEAD: usize = 64;

impl Client {
    /// Extracts a value from each source, with bounded [`concurrency`](Self::concurrency).
    ///
    /// The outcomes are in the order of the sources, and one failure does not lose the other
    /// outcomes.
    ///
    /// Nothing more is sent after a wrong setup, a bad key, a spent quota, a spent budget or a
    /// recording that cannot be written. Each remaining source then fails with that error.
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
        let plan = Plan::to_the_end(usize::MAX);
        self.run_batch(extractor, stream::iter(sources), plan, keep).await;
        outcomes
    }

    /// Extracts like [`extract_all`](Self::extract_all), and passes each outcome to `take` as soon
    /// as all earlier outcomes have arrived.
    ///
    /// If `take` returns `ControlFlow::Break`, the remaining sources are abandoned.
    ///
    /// The batch runs at most 64 sources ahead of the oldest unfinished source, or as many as the
    /// concurrency if that is more. So a stalled source holds back at most that many outcomes.
    ///
    /// The batch makes no progress while `take` runs. So `take` must not block on a call that
    /// shares a budget or a per-minute limit with the batch, because that call would wait for the
    /// batch.
    pub async fn extract_each<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
        mut take: impl FnMut(Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) {
        let plan = Plan::to_the_end(LEAD);
        self.run_batch(extractor, stream::iter(sources), plan, |_, outcome| take(outcome)).await;
    }

    /// Prepares a long run over many sources, which can stop early without losing the outcomes that
    /// you have paid for.
    pub fn batch<'a, T>(&'a self, extractor: &'a Extractor<T>) -> Batch<'a, T> {
        Batch {
            client: self,
            extractor,
            order: Order::OfSources { lead: LEAD },
            interrupt: Interrupt::new(),
            checkpoints: None,
        }
    }
}

/// A long run over many sources, made by [`Client::batch`].
///
/// The run stops early after an [`interrupt`](Self::interrupt), a wrong setup, a bad key, a spent
/// quota, a spent budget or a recording that cannot be written. No further call starts then.
///
/// Calls in flight get time to finish: twice as long as the slowest accepted source took, but
/// between 3 and 60 seconds. After a spent budget, they get all the time that they need.
///
/// You still receive every outcome that has arrived. A source that got no reply because of the stop
/// has no outcome, so the missing indexes tell you what is left to do.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use contract_client::{Client, ErrorKind, Interrupt, block_on};
/// use contract_core::Extractor;
///
/// let (client, extractor) = (Client::new("ollama/qwen3")?, Extractor::<Vec<u8>>::default());
/// let interrupt = Interrupt::new();
/// interrupt.raise(); // A handler of Ctrl-C would do this, with a clone.
///
/// let mut is_done = [false; 2];
/// let batch = client.batch(&extractor).unordered().interrupt(&interrupt);
/// let ending = block_on(batch.run(["Seat 4.", "Seat 5."], |index, outcome| {
///     is_done[index] = outcome.is_ok();
///     ControlFlow::Continue(())
/// }));
/// assert_eq!((ending.unwrap_err().kind(), is_done), (ErrorKind::Stopped, [false; 2]));
/// # Ok::<(), contract_client::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a batch does nothing until it is run"]
pub struct Batch<'a, T> {
    client: &'a Client,
    extractor: &'a Extractor<T>,
    order: Order,
    interrupt: Interrupt,
    checkpoints: Option<PathBuf>,
}

impl<T: DeserializeOwned> Batch<'_, T> {
    /// Delivers each outcome as soon as it arrives.
    ///
    /// Killing the process then loses no finished source, and a stalled source holds up no other
    /// source. By default, outcomes come in the order of the sources, as with
    /// [`Client::extract_each`].
    pub fn unordered(self) -> Self {
        Self { order: Order::AsFinished, ..self }
    }

    /// Lets `interrupt` stop the run from outside.
    pub fn interrupt(self, interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), ..self }
    }

    /// Keeps the replies for each unfinished source in this folder, so that a new run does not pay
    /// for them again after the process was killed.
    ///
    /// A source's file is deleted once its outcome has been delivered, unless that outcome is an
    /// [inconclusive](contract_core::FailureKind::is_inconclusive) failure. Like a
    /// [`Recording`](crate::Recording), the files hold prompts and replies.
    pub fn checkpoints(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoints: Some(folder.into()), ..self }
    }

    /// Extracts from each source, and calls `take` with the source's index and its outcome.
    ///
    /// If `take` returns `ControlFlow::Break`, the remaining sources are abandoned and the run
    /// returns `Ok`.
    ///
    /// # Errors
    /// The run stopped early, and the error says why.
    pub async fn run(
        self,
        sources: impl IntoIterator<Item: Into<Source>>,
        take: impl FnMut(usize, Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.run_stream(stream::iter(sources), take).await
    }

    /// Runs the batch like [`run`](Self::run), for sources that you must wait for, such as files
    /// that another thread reads.
    ///
    /// `next` returns each source and then `None`. Calls to the model continue while `next` waits.
    ///
    /// # Errors
    /// The run stopped early, and the error says why.
    pub async fn run_from_fn<F: Future<Output = Option<Source>>>(
        self,
        next: impl FnMut() -> F,
        take: impl FnMut(usize, Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let sources = stream::unfold(next, |mut next| async move { Some((next().await?, next)) });
        self.run_stream(sources, take).await
    }

    async fn run_stream(
        self,
        sources: impl Stream<Item: Into<Source>>,
        take: impl FnMut(usize, Outcome<T>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let plan = Plan {
            order: self.order,
            interrupt: Some(&self.interrupt),
            checkpoints: self.checkpoints.as_deref(),
        };
        self.client.run_batch(self.extractor, sources, plan, take).await.map_or(Ok(()), Err)
    }
}
