//! The texts of a batch, read on a thread of their own, so that a slow file holds up no reply.

use std::time::Duration;

use contract_core::{Source, Value};
use tokio::sync::mpsc::{Receiver, channel};

use crate::output::Stop;
use crate::signals;
use crate::stamp::Stamp;
use crate::tally::Standing;
use crate::verdict::Line;

/// What the input holds next.
pub(crate) enum Entry {
    Text(Box<Text>),
    /// It has its verdict line without a call, as a file that cannot be read has.
    Known {
        line: Line,
        standing: Standing,
        complaint: Option<String>,
    },
    /// An earlier run has written its line.
    Done(Standing),
    /// A line of the input that is no text, and has no id to give a verdict.
    Complaint(String),
}

pub(crate) struct Text {
    pub(crate) id: Value,
    pub(crate) source: Source,
    /// Whether its verdict line has the text too.
    pub(crate) repeats_source: bool,
    pub(crate) stamp: Option<Stamp>,
}

pub(crate) struct Feed {
    /// About so many entries are to come.
    pub(crate) expected: usize,
    entries: Receiver<Result<Entry, Stop>>,
}

/// Hands an entry to the batch, and says whether that still wants any.
pub(crate) type Sender<'a> = &'a dyn Fn(Result<Entry, Stop>) -> bool;

impl Feed {
    /// The thread is left behind if the batch stops, since it may wait for input for ever.
    pub(crate) fn new<R: Send + 'static>(
        expected: usize,
        read: impl FnOnce(Sender<'_>) -> R + Send + 'static,
    ) -> (Self, std::thread::JoinHandle<R>) {
        let (sender, entries) = channel(1);
        let thread = std::thread::spawn(move || read(&|entry| sender.blocking_send(entry).is_ok()));
        (Self { expected, entries }, thread)
    }

    /// A signal ends the wait.
    pub(crate) async fn next(&mut self) -> Option<Result<Entry, Stop>> {
        const PATIENCE: Duration = Duration::from_millis(100);
        while signals::exit_status().is_none() {
            if let Ok(entry) = tokio::time::timeout(PATIENCE, self.entries.recv()).await {
                return entry;
            }
        }
        Some(Err(Stop("the batch was interrupted".to_owned())))
    }
}
