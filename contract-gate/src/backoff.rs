//! Growing pauses between attempts.

use std::time::Duration;

use tokio::time::Instant;

pub(crate) struct Backoff {
    start: Instant,
    pause: Duration,
    longest: Duration,
}

impl Backoff {
    pub(crate) fn new(first: Duration, longest: Duration) -> Self {
        Self { start: Instant::now(), pause: first, longest }
    }

    /// For a write that the database has failed.
    pub(crate) fn for_writes() -> Self {
        Self::new(Duration::from_millis(10), Duration::from_secs(1))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) async fn wait(&mut self) {
        tokio::time::sleep(self.pause).await;
        self.pause = (self.pause * 2).min(self.longest);
    }
}
