//! Takes a batch through its halt: no more calls, a while for those in flight, and then none.

use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind};
use crate::interrupt::{Halt, Interrupt};

const SHORTEST_GRACE: Duration = Duration::from_secs(3);
const LONGEST_GRACE: Duration = Duration::from_mins(1);

pub(crate) struct Shutdown<'a> {
    halt: &'a Halt,
    /// Without one, calls in flight are never dropped.
    interrupt: Option<&'a Interrupt>,
    /// How often the interrupt had been raised when it was last looked at.
    heard: u8,
    /// The time of the slowest text that was accepted.
    slowest: Option<Duration>,
    /// Since when the calls in flight are on borrowed time.
    since: Option<Instant>,
}

impl<'a> Shutdown<'a> {
    pub(crate) fn new(halt: &'a Halt, interrupt: Option<&'a Interrupt>) -> Self {
        Self { halt, interrupt, heard: 0, slowest: None, since: None }
    }

    pub(crate) fn note_accepted(&mut self, time: Duration) {
        self.slowest = self.slowest.max(Some(time));
    }

    pub(crate) fn begin(&mut self, cause: Error) {
        // Calls that a budget has let through are healthy, and get all their time.
        if cause.kind() != ErrorKind::Budget {
            self.since.get_or_insert_with(Instant::now);
        }
        self.halt.close(cause);
    }

    pub(crate) fn heed_interrupt(&mut self) {
        self.heard = self.interrupt.map_or(0, Interrupt::times);
        if self.heard > 0 {
            self.begin(Error::new(ErrorKind::Stopped, "the batch was interrupted"));
        }
        if self.heard > 1 {
            self.halt.abandon();
        }
    }

    /// Long enough for an ordinary call, and no reason to wait for one that has stalled.
    fn grace(&self) -> Duration {
        match self.slowest {
            Some(slowest) => slowest.saturating_mul(2).clamp(SHORTEST_GRACE, LONGEST_GRACE),
            None if self.heard > 0 => LONGEST_GRACE,
            // The key has failed, and has never worked.
            None => SHORTEST_GRACE,
        }
    }

    /// Waits until there is something new to heed.
    pub(crate) async fn next_step(&self) {
        let Some(interrupt) = self.interrupt.filter(|_| !self.halt.is_abandoned()) else {
            return std::future::pending().await;
        };
        let raised = interrupt.raised(self.heard.saturating_add(1));
        let Some(since) = self.since else { return raised.await };
        if tokio::time::timeout(self.grace().saturating_sub(since.elapsed()), raised).await.is_err()
        {
            self.halt.abandon();
        }
    }
}
