//! Events as JSON Lines.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Event, Observer};

/// Writes each event as one line of JSON, which [`Event::from_line`] reads. Clones share the writer.
///
/// A line is handed over in one write, so processes can share a file that is opened for appending.
#[derive(Clone)]
pub struct Journal(Arc<Mutex<Output>>);

struct Output {
    writer: Box<dyn Write + Send>,
    error: Option<io::Error>,
}

impl Journal {
    /// A journal on a file, or any other writer.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Output { writer: Box::new(writer), error: None })))
    }

    /// The first write error since the last call. A full disk never fails a check.
    pub fn take_error(&self) -> Option<io::Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).error.take()
    }
}

impl Observer for Journal {
    fn observe(&self, event: &Event) {
        let line = serde_json::to_string(event).map_err(io::Error::from);
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = line
            .and_then(|line| output.writer.write_all((line + "\n").as_bytes()))
            .and_then(|()| output.writer.flush())
        {
            tracing::warn!(%error, "an event is missing from the journal");
            output.error.get_or_insert(error);
        }
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Journal").finish_non_exhaustive()
    }
}
