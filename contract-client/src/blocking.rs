//! Async calls for programs that have no runtime.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

/// Runs a call of this crate to its end, on the calling thread. One background thread serves all
/// such calls, so connections are reused, and calling it inside another runtime does not panic.
///
/// # Panics
/// The system refuses to start that thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .expect("the system starts a thread")
    });
    let _context = RUNTIME.enter();
    // A caller's Tokio task cannot yield from here, so its budget must not apply.
    futures::executor::block_on(tokio::task::coop::unconstrained(future))
}
