//! Awaits a user's futures on any runtime, or on none.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

pub(super) type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Why a future gave no output.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(super) enum Mishap {
    #[error("it panicked")]
    Panic,
    #[error("it gave no answer in {0:?}")]
    Timeout(Duration),
}

/// Drops `future` when `limit` has passed, and catches its panic.
pub(super) async fn guarded<T>(
    limit: Duration,
    future: impl Future<Output = T>,
) -> Result<T, Mishap> {
    let (mut future, start, mut alarm) = (pin!(future), Instant::now(), None);
    poll_fn(move |context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
        Err(_) => Poll::Ready(Err(Mishap::Panic)),
        Ok(Poll::Ready(output)) => Poll::Ready(Ok(output)),
        Ok(Poll::Pending) if start.elapsed() >= limit => Poll::Ready(Err(Mishap::Timeout(limit))),
        Ok(Poll::Pending) => {
            _ = alarm.get_or_insert_with(|| set_alarm(start, limit)).send(context.waker().clone());
            Poll::Pending
        }
    })
    .await
}

/// A thread that wakes the last waker it was sent, and ends early when the sender is dropped.
fn set_alarm(start: Instant, limit: Duration) -> Sender<Waker> {
    let (sender, wakers) = mpsc::channel::<Waker>();
    let ring = move || {
        let Ok(mut waker) = wakers.recv() else { return };
        loop {
            match wakers.recv_timeout(limit.saturating_sub(start.elapsed())) {
                Ok(newer) => waker = newer,
                Err(RecvTimeoutError::Timeout) => return waker.wake(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    };
    if let Err(error) = thread::Builder::new().spawn(ring) {
        tracing::warn!(%error, "a tool runs without its time-out");
    }
    sender
}

/// Runs the futures together, and gives their outputs in order.
pub(super) async fn join<T>(mut futures: Vec<Boxed<'_, T>>) -> Vec<T> {
    let mut outputs: Vec<_> = futures.iter().map(|_| None).collect();
    poll_fn(|context| {
        for (future, output) in futures.iter_mut().zip(&mut outputs) {
            if output.is_none()
                && let Poll::Ready(ready) = future.as_mut().poll(context)
            {
                *output = Some(ready);
            }
        }
        if outputs.iter().all(Option::is_some) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    outputs.into_iter().flatten().collect()
}

struct Sleeper(Thread);

impl Wake for Sleeper {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub(super) fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(Sleeper(thread::current()))));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}
