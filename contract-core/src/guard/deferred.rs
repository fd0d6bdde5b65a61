//! Work with an accepted value that outlives its caller.

use std::any::Any;

use serde::de::DeserializeOwned;

use super::{Accepted, Guard, Reading};
use crate::json::Builder;

type Erased = Box<dyn Any>;
type Take<T> = Box<dyn FnOnce(Accepted<T>, Erased) -> Option<Erased> + Send>;
type Call = Box<dyn FnOnce(Erased) -> Option<Erased> + Send>;

/// Every contract's type is `'static`, but only the maker of a guard is sure to know that. It leaves
/// this function behind for those who do not.
pub(super) type Bind<T> = fn(Box<Reading>, Take<T>) -> Call;

pub(super) fn bind<T: DeserializeOwned + 'static>(reading: Box<Reading>, take: Take<T>) -> Call {
    Box::new(move |argument| {
        let value = reading.with_answer(|answer| T::deserialize(Builder::new(answer))).ok()?;
        take(Accepted { value, reading }, argument)
    })
}

impl<T> Guard<T> {
    /// Prepares a call of `take` that any thread can make later, even if `T` is not `Send`.
    ///
    /// The returned closure deserializes the value of `accepted` again. It returns `None` if
    /// `Deserialize` fails this time.
    ///
    /// ```
    /// let guard = contract_core::Guard::<Vec<u8>>::new();
    /// let seat = guard.defer(&guard.check("[4, 6]")?, |seats, at: usize| seats[at]);
    /// assert_eq!(std::thread::spawn(|| seat(1)).join().unwrap(), Some(6));
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    pub fn defer<A: 'static, R: 'static>(
        &self,
        accepted: &Accepted<T>,
        take: impl FnOnce(Accepted<T>, A) -> R + Send + 'static,
    ) -> Box<dyn FnOnce(A) -> Option<R> + Send> {
        let take: Take<T> = Box::new(|accepted, argument| {
            Some(Box::new(take(accepted, *argument.downcast().ok()?)))
        });
        let call = (self.bind)(accepted.reading.clone(), take);
        Box::new(|argument| Some(*call(Box::new(argument))?.downcast().ok()?))
    }
}
