//! What the calls about one text share with one another, and with the rest of their batch.

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::error::Error;
use crate::interrupt::Halt;
use crate::recording::Checkpoint;

#[derive(Clone, Copy)]
pub(crate) struct Lane<'a> {
    pub(crate) halt: &'a Halt,
    /// One for each call in flight, since each text of a batch may ask about several chunks at once.
    pub(crate) slots: Option<&'a Semaphore>,
    pub(crate) checkpoint: Option<&'a Checkpoint>,
}

impl<'a> Lane<'a> {
    /// For a text that is in no batch.
    pub(crate) fn alone(halt: &'a Halt) -> Self {
        Self { halt, slots: None, checkpoint: None }
    }

    pub(crate) async fn slot(self) -> Result<Option<SemaphorePermit<'a>>, Error> {
        let Some(slots) = self.slots else { return Ok(None) };
        Ok(self.halt.unless_closed(slots.acquire()).await?.ok())
    }
}
