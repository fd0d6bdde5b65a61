//! Ctrl-C, a closed terminal, and the request to end that a job runner sends.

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
            "stopping: the calls in flight get up to a minute to end; press Ctrl-C again to drop them",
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
struct Signals(Vec<(tokio::signal::unix::Signal, u8)>);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use std::io::IsTerminal;
        use tokio::signal::unix::{SignalKind, signal};
        let mut signals =
            vec![(signal(SignalKind::interrupt())?, 130), (signal(SignalKind::terminate())?, 143)];
        // `nohup` takes standard error off the terminal, and a hang-up must then stay ignored.
        if io::stderr().is_terminal() {
            signals.push((signal(SignalKind::hangup())?, 129));
        }
        Ok(Self(signals))
    }

    async fn next(&mut self) -> u8 {
        use std::task::Poll;
        std::future::poll_fn(|context| {
            let mut signals = self.0.iter_mut();
            let status = signals.find_map(|(signal, status)| {
                signal.poll_recv(context).is_ready().then_some(*status)
            });
            status.map_or(Poll::Pending, Poll::Ready)
        })
        .await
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
