//! How much one document may cost.

use std::time::{Duration, Instant};

use crate::cause::Cause;
use crate::error::ErrorKind;

const MEBIBYTE: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) file: usize,
    pub(crate) unpacked: usize,
    pub(crate) pages: usize,
    pub(crate) time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file: 64 * MEBIBYTE,
            unpacked: 256 * MEBIBYTE,
            pages: 2000,
            time: Duration::from_mins(1),
        }
    }
}

impl Limits {
    pub(crate) fn past_file(&self) -> Cause {
        too_large(&format!("larger than {}", size(self.file)))
    }

    pub(crate) fn past_unpacked(&self) -> Cause {
        too_large(&format!("unpacks to more than {}", size(self.unpacked)))
    }

    pub(crate) fn past_time(&self) -> Cause {
        let reason =
            format!("takes longer than {:?} to read; try again, or raise the limit", self.time);
        Cause::new(ErrorKind::Timeout, reason)
    }

    pub(crate) fn check_pages(&self, count: usize) -> Result<(), Cause> {
        if count > self.pages {
            return Err(too_large(&format!("has more than {} pages", self.pages)));
        }
        Ok(())
    }
}

/// What is left of the limits. A mail and all its attachments share one.
#[derive(Debug)]
pub(crate) struct Budget {
    pub(crate) limits: Limits,
    unpacked: usize,
    started: Instant,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, unpacked: 0, started: Instant::now() }
    }

    /// How many more bytes may be unpacked.
    pub(crate) fn room(&self) -> usize {
        self.limits.unpacked - self.unpacked
    }

    /// What is refused is not counted, so that it leaves room for the next attachment.
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        if bytes > self.room() {
            return Err(self.limits.past_unpacked());
        }
        self.unpacked += bytes;
        self.check_time()
    }

    pub(crate) fn check_time(&self) -> Result<(), Cause> {
        if self.started.elapsed() > self.limits.time {
            return Err(self.limits.past_time());
        }
        Ok(())
    }
}

fn too_large(reason: &str) -> Cause {
    Cause::new(ErrorKind::TooLarge, format!("{reason}; split it, or raise the limit"))
}

fn size(bytes: usize) -> String {
    if bytes >= MEBIBYTE && bytes.is_multiple_of(MEBIBYTE) {
        format!("{} MiB", bytes / MEBIBYTE)
    } else {
        format!("{bytes} bytes")
    }
}
