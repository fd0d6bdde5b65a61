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
        let plan = Plan::to_the_end(usize::MAX);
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
        let plan = Plan::to_the_end(LEAD);
        self.run_batch(extractor, stream::iter(sources), plan, |_, outcome| take(outcome)).await;
    }

    /// Prepares a long run over many sources, which can stop early and loses nothing that it has
    /// paid for.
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
/// The run stops early at an [`interrupt`](Self::interrupt), a wrong setup, a bad key, a spent quota
/// or a spent budget. No further call starts then. Calls in flight get twice the time of the slowest
/// accepted text, between 3 and 60 seconds, and after a spent budget they get all their time. Every
/// outcome that has come is still handed over. A source that got no reply because of the stop has
/// no outcome, so its index tells you what is left to do.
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
    /// Hands each outcome over as soon as it is in. A kill then loses no finished text, and a stalled
    /// text holds up no other. By default, outcomes come in the order of the sources, as with
    /// [`Client::extract_each`].
    pub fn unordered(self) -> Self {
        Self { order: Order::AsFinished, ..self }
    }

    /// Lets `interrupt` stop the run from outside.
    pub fn interrupt(self, interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), ..self }
    }

    /// Keeps the replies for each unfinished source in this folder, so that a run after a kill does
    /// not pay for them again.
    ///
    /// A source's file is deleted once its outcome has been handed over, unless that outcome is an
    /// [inconclusive](contract_core::FailureKind::is_inconclusive) failure. The files hold prompts and
    /// replies, as a [`Recording`](crate::Recording) does.
    pub fn checkpoints(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoints: Some(folder.into()), ..self }
    }

    /// Extracts from each source, and calls `take` with the source's index and its outcome.
    /// `ControlFlow::Break` abandons the rest.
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

    /// As [`run`](Self::run), for sources that you must wait for, such as files that another thread
    /// reads. `next` returns each source and then `None`. Calls go on while it waits.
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
