//! Async calls for programs that have no runtime.

use std::cell::Cell;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

thread_local! {
    static IS_BACKGROUND_THREAD: Cell<bool> = const { Cell::new(false) };
}

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .on_thread_start(|| IS_BACKGROUND_THREAD.set(true))
        .enable_all()
        .build()
        .expect("the system starts a thread")
});

/// Runs a future to its end on the calling thread, while one background thread serves its sockets
/// and timers. It may be called inside itself, and inside any other runtime.
///
/// # Panics
/// The system refuses to start that thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let wait = || {
        let _context = RUNTIME.enter();
        // A caller's Tokio task cannot yield from here, so its budget must not apply.
        pollster::block_on(tokio::task::coop::unconstrained(future))
    };
    // A spawned task runs on the background thread, which must hand its work on before it waits.
    if IS_BACKGROUND_THREAD.get() { tokio::task::block_in_place(wait) } else { wait() }
}
