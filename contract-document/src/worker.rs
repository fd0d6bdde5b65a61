//! Keeps a library's panic, deep recursion or endless loop away from the caller.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use crate::cause::Cause;
use crate::limits::{Budget, Limits};

/// Enough for the deepest nesting that the libraries allow, in a debug build. Only the part that
/// is used takes memory.
const STACK: usize = 64 << 20;

/// Runs `read` on a thread of its own, and waits for no longer than the limit.
pub(crate) fn run<T: Send + 'static>(
    limits: Limits,
    read: impl FnOnce(&mut Budget) -> Result<T, Cause> + Send + 'static,
) -> Result<T, Cause> {
    let (sender, receiver) = mpsc::channel();
    spawn(move || {
        // Nobody listens if the time is up.
        let _ = sender.send(caught(|| read(&mut Budget::new(limits))));
    })?;
    receiver.recv_timeout(limits.time).unwrap_or_else(|error| match error {
        RecvTimeoutError::Timeout => Err(limits.past_time()),
        RecvTimeoutError::Disconnected => Err(panicked()),
    })
}

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Cause> {
    thread::Builder::new().name("contract-document".to_owned()).stack_size(STACK).spawn(work)?;
    Ok(())
}

/// Turns a panic, or a call of [`give_up`], into an error.
pub(crate) fn caught<T>(read: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|payload| {
        Err(payload.downcast().map_or_else(|_| panicked(), |cause| *cause))
    })
}

/// Leaves a library from a callback that cannot return an error. Unlike a panic, it prints nothing.
pub(crate) fn give_up(cause: Cause) -> ! {
    panic::resume_unwind(Box::new(cause))
}

fn panicked() -> Cause {
    Cause::damaged("the library for its format failed on it")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_panic_is_a_damaged_file() {
        let outcome = run::<()>(Limits::default(), |_| panic!("out of bounds"));
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::Damaged);
    }

    #[test]
    fn the_caller_does_not_wait_for_work_that_never_ends() {
        let (_release, held) = mpsc::channel::<()>();
        let limits = Limits { time: Duration::from_millis(10), ..Limits::default() };
        let outcome = run(limits, move |_| Ok(held.recv()));
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::Timeout);
    }
}
