//! The program's own code, as the gate holds it: its policy, its executor and its verifier.

use std::any::Any;
use std::future::{poll_fn, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use contract_core::Guard;

use crate::Proposal;

pub(super) type Boxed<O> = Pin<Box<dyn Future<Output = O> + Send>>;
pub(super) type Begun<O> = Boxed<Result<O, String>>;
pub(super) type Deferred<I, O> = Box<dyn FnOnce(I) -> Begun<O> + Send>;
pub(super) type Panic = Box<dyn Any + Send>;

pub(super) trait Step<T, I, O>: Send + Sync {
    fn begin(&self, proposal: Proposal<T>, input: I) -> Begun<O>;

    /// The same for another task to call. `T` need not be `Send`, so that task builds its own.
    fn defer(self: Arc<Self>, guard: &Guard<T>, proposal: &Proposal<T>) -> Deferred<I, O>;
}

impl<T, I: 'static, O: Send + 'static, F> Step<T, I, O> for F
where
    F: Fn(Proposal<T>, I) -> Begun<O> + Send + Sync + 'static,
{
    fn begin(&self, proposal: Proposal<T>, input: I) -> Begun<O> {
        self(proposal, input)
    }

    fn defer(self: Arc<Self>, guard: &Guard<T>, proposal: &Proposal<T>) -> Deferred<I, O> {
        let context = Arc::clone(&proposal.context);
        let call = guard.defer(&proposal.action, move |action, input| {
            self(Proposal { action: Arc::new(action), context }, input)
        });
        let refusal = "its type refused the value when it was built again";
        Box::new(|input| call(input).unwrap_or_else(|| Box::pin(ready(Err(refusal.to_owned())))))
    }
}

/// Tells the compiler what a closure takes and gives.
pub(super) fn step<T, I: 'static, O: Send + 'static>(
    function: impl Fn(Proposal<T>, I) -> Begun<O> + Send + Sync + 'static,
) -> Arc<dyn Step<T, I, O>> {
    Arc::new(function)
}

/// Turns a panic of `work` into a value.
pub(super) fn unwound<F: Future>(work: F) -> impl Future<Output = Result<F::Output, Panic>> {
    let mut work = Box::pin(work);
    poll_fn(move |context| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))) {
        Ok(progress) => progress.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
}
