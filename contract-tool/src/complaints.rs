//! The lines of a file that cannot be used. The command goes on with the others, and fails at its end.

use std::path::Path;

use crate::input;
use crate::output::{self, Stop};

/// A file of the wrong kind would otherwise fill the screen.
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(crate) struct Complaints {
    pub(crate) count: usize,
}

impl Complaints {
    pub(crate) fn add(&mut self, path: &Path, number: usize, trouble: &str) {
        self.count += 1;
        if self.count <= MOST_NAMED {
            output::error(&input::about_line(path, number, trouble).0);
        }
    }

    /// What to end with, once the `read` other lines have been dealt with.
    pub(crate) fn loss(&self, path: &Path, read: usize) -> Option<Stop> {
        self.summary(read).map(|summary| input::about(path, summary))
    }

    pub(crate) fn summary(&self, read: usize) -> Option<String> {
        let count = self.count;
        (count > 0).then(|| format!("{count} of {} lines could not be read", count + read))
    }
}
