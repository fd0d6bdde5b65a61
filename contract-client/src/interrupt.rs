//! Ways to tell running calls to stop.

use std::sync::OnceLock;

use tokio::sync::watch;

use crate::error::{Error, Reach};

/// Stops a [`Batch`](crate::Batch) from outside, for example on Ctrl-C.
///
/// Clones share one interrupt, and any thread may raise it.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(watch::Sender<u8>);

impl Interrupt {
    /// Creates an interrupt that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tells the batch to stop.
    ///
    /// After the first `raise`, no further call starts, and calls in flight get a short while to
    /// finish. After the second, the calls in flight are dropped at once.
    pub fn raise(&self) {
        self.0.send_modify(|times| *times = times.saturating_add(1));
    }

    pub(crate) fn times(&self) -> u8 {
        *self.0.borrow()
    }

    pub(crate) async fn raised(&self, times: u8) {
        // The sender is ours, so the channel cannot close.
        _ = self.0.subscribe().wait_for(|raised| *raised >= times).await;
    }
}

/// What a batch tells its calls.
#[derive(Default)]
pub(crate) struct Halt {
    cause: OnceLock<Error>,
    stage: watch::Sender<Stage>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Open,
    /// No more calls may start.
    Closed,
    /// Those in flight must end.
    Abandoned,
}

impl Halt {
    /// Only the first cause counts.
    pub(crate) fn close(&self, cause: Error) {
        if self.cause.set(cause.reaching(Reach::Withheld)).is_ok() {
            self.stage.send_replace(Stage::Closed);
        }
    }

    /// It must have been closed.
    pub(crate) fn abandon(&self) {
        self.stage.send_replace(Stage::Abandoned);
    }

    pub(crate) fn cause(&self) -> Option<&Error> {
        self.cause.get()
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        *self.stage.borrow() == Stage::Abandoned
    }

    /// For a wait before a call, which has cost nothing yet.
    pub(crate) async fn unless_closed<T>(&self, wait: impl Future<Output = T>) -> Result<T, Error> {
        self.unless(Stage::Closed, wait).await
    }

    pub(crate) async fn unless_abandoned<T>(
        &self,
        call: impl Future<Output = T>,
    ) -> Result<T, Error> {
        self.unless(Stage::Abandoned, call).await
    }

    async fn unless<T>(&self, stage: Stage, work: impl Future<Output = T>) -> Result<T, Error> {
        // Tokio may make a waiting task yield first, which would let one more call through.
        if let Some(cause) = self.cause().filter(|_| *self.stage.borrow() >= stage) {
            return Err(cause.clone());
        }
        let halted = async {
            _ = self.stage.subscribe().wait_for(|reached| *reached >= stage).await;
            self.cause().cloned()
        };
        tokio::select! {
            biased;
            Some(cause) = halted => Err(cause),
            done = work => Ok(done),
        }
    }
}
