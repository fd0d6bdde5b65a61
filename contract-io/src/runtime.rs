//! Async calls for programs that have no runtime.

use std::cell::Cell;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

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

/// Runs a future to completion on the calling thread, while one background thread serves its
/// sockets and timers.
///
/// Calls of this function may be nested. You may also call it inside another runtime, but that
/// runtime's tasks on this thread then wait too.
///
/// # Panics
/// The system refuses to start the background thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let wait = || {
        let _context = RUNTIME.enter();
        // A caller's Tokio task cannot yield from here, so its budget must not apply.
        pollster::block_on(tokio::task::coop::unconstrained(future))
    };
    // A spawned task runs on a background thread, which must hand its work on before it waits.
    // Once is enough, and a runtime of the caller's own that runs there has none of our work.
    let is_in_background = IS_BACKGROUND_THREAD.replace(false);
    let is_ours = |runtime: Handle| runtime.runtime_flavor() == RuntimeFlavor::MultiThread;
    let holds_work = is_in_background && Handle::try_current().is_ok_and(is_ours);
    let _restored = Restore(is_in_background);
    if holds_work { tokio::task::block_in_place(wait) } else { wait() }
}

/// Sets the thread's flag again, also when the future panics.
struct Restore(bool);

impl Drop for Restore {
    fn drop(&mut self) {
        IS_BACKGROUND_THREAD.set(self.0);
    }
}
