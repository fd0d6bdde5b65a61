//! Ctrl-C, and the request to end that a job runner sends.

use std::io;
use std::sync::OnceLock;

use contract_client::Interrupt;

use crate::output;

/// As a shell gives it: 128 and the number of the first signal.
static EXIT_STATUS: OnceLock<u8> = OnceLock::new();

pub(crate) fn exit_status() -> Option<u8> {
    EXIT_STATUS.get().copied()
}

/// From now on a signal raises `interrupt`, and no longer ends the process. It needs a runtime.
pub(crate) fn forward_to(interrupt: Interrupt) -> io::Result<()> {
    let mut signals = Signals::new()?;
    tokio::spawn(async move {
        let status = signals.next().await;
        _ = EXIT_STATUS.set(status);
        interrupt.raise();
        output::note(
            "stopping: the calls in flight get a moment to end; press Ctrl-C again to drop them",
        );
        signals.next().await;
        interrupt.raise();
        // A reader that takes no output would otherwise keep the process for ever.
        signals.next().await;
        std::process::exit(status.into());
    });
    Ok(())
}

#[cfg(unix)]
struct Signals {
    interrupt: tokio::signal::unix::Signal,
    terminate: tokio::signal::unix::Signal,
}

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
        })
    }

    async fn next(&mut self) -> u8 {
        tokio::select! {
            _ = self.interrupt.recv() => 130,
            _ = self.terminate.recv() => 143,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> u8 {
        self.0.recv().await;
        130
    }
}
