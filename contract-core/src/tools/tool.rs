//! One tool: a contract, and what is done with the arguments that pass it.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::booking::{Booking, Ledger, Slot};
use super::wait::Boxed;
use crate::extract::Cause;
use crate::guard::{Accepted, Guard, Reading};
use crate::outcome::Rejection;

/// A tool that a model can call: a contract for the arguments, and a handler.
///
/// The handler only receives arguments that passed the guard. By default, the tool has the
/// contract's name and description.
///
/// ```
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Conversation, Guard, Tool, ToolCall, Toolbox};
///
/// let now = Tool::new(Guard::<()>::new(), |_| async { Ok::<_, String>("09:30") })
///     .named("current_time")
///     .described("Tells the time at the shop.");
/// let model = ScriptedModel::new([ToolCall::new("", "current_time", "{}")]).then("It is 09:30.");
///
/// let mut chat = Conversation::new("Be brief.");
/// chat.user("What time is it?").run(&model, &Toolbox::new().with(now))?;
/// assert_eq!(chat.messages()[2].content(), "09:30");
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Clone)]
pub struct Tool<'a> {
    pub(super) name: String,
    pub(super) description: String,
    /// The layers that need no type: reading, structure and grounding.
    pub(super) guard: Guard<Value>,
    pub(super) timeout: Option<Duration>,
    pub(super) work: Work<'a>,
}

#[derive(Clone)]
pub(super) enum Work<'a> {
    Handler(Arc<dyn Handler + 'a>),
    Gate(Arc<dyn Gatekeeper + 'a>),
    /// Its arguments end the turn.
    Answer,
}

/// The last layers of a check. If they pass, they give the work, which has not begun.
pub(super) type Admission<'s, R> = Boxed<'s, Result<Boxed<'s, R>, Rejection>>;

pub(super) trait Handler: Send + Sync {
    /// The work gives the result or the error as text.
    fn admit(&self, reading: Box<Reading>) -> Admission<'_, Result<String, String>>;
}

pub(super) trait Gatekeeper: Send + Sync {
    fn admit<'s>(
        &'s self,
        reading: Box<Reading>,
        slot: Slot<'s>,
    ) -> Admission<'s, Result<(), Cause>>;

    fn look_up<'s>(&'s self, key: &'s str) -> Boxed<'s, Result<Option<Booking>, Cause>>;
}

impl<'a> Tool<'a> {
    /// Creates a tool that checks its arguments with `guard` and passes them to `handler`.
    ///
    /// The model gets the handler's result: a string as it is, and any other value as JSON. If the
    /// handler returns an error, the model gets the error's message. If a closure never fails, name
    /// an error type for it, as in `Ok::<_, String>(..)`.
    ///
    /// A tool whose contract is `()`, or a struct with no fields, takes no arguments.
    pub fn new<T, F, R, E>(
        guard: Guard<T>,
        handler: impl Fn(Accepted<T>) -> F + Send + Sync + 'a,
    ) -> Self
    where
        T: DeserializeOwned + Send + 'a,
        F: Future<Output = Result<R, E>> + Send + 'a,
        R: Serialize + 'a,
        E: Display + 'a,
    {
        let typed = Arc::new(Typed { guard, handler, future: PhantomData });
        Self::of(&typed.guard, Work::Handler(typed.clone()))
    }

    /// Creates a tool whose calls are proposed to `ledger`.
    ///
    /// Each call has an idempotency key, and a turn that is retried produces the same key again.
    pub fn gated<T>(guard: Guard<T>, ledger: impl Ledger<T> + 'a) -> Self
    where
        T: DeserializeOwned + Send + 'a,
    {
        let gated = Arc::new(Gated { guard, ledger });
        Self::of(&gated.guard, Work::Gate(gated.clone()))
    }

    pub(super) fn of<T>(typed: &Guard<T>, work: Work<'a>) -> Self {
        let shape = typed.plain_shape();
        let mut guard = typed.asking_for(shape.clone()).without_dialect();
        guard.observers = typed.observers.clone();
        let root = shape.root();
        let description = root.description.as_ref().or(root.value().description.as_ref());
        let (name, description) =
            (shape.name().to_owned(), description.cloned().unwrap_or_default());
        Self { name, description, guard, timeout: None, work }
    }

    /// Renames the tool.
    ///
    /// If a provider does not allow the name, it gets the nearest name that it allows.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Tells the model what the tool does, and when to call it.
    #[must_use]
    pub fn described(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Sets how long one call may take, in place of the [toolbox's limit](crate::Toolbox::timeout).
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }
}

impl fmt::Debug for Tool<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tool").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Builds the value, and holds it to the business rules and to the doubts that are rejected.
pub(super) async fn accept<T: DeserializeOwned>(
    guard: &Guard<T>,
    reading: Box<Reading>,
) -> Result<Accepted<T>, Rejection> {
    let accepted = guard.build(reading)?;
    guard.heed_doubts(guard.apply_async_rules(accepted).await)
}

struct Typed<T, H, F, R, E> {
    guard: Guard<T>,
    handler: H,
    #[expect(clippy::type_complexity, reason = "it only says that these outlive a borrow of it")]
    future: PhantomData<fn() -> (F, R, E)>,
}

impl<T, H, F, R, E> Handler for Typed<T, H, F, R, E>
where
    T: DeserializeOwned + Send,
    H: Fn(Accepted<T>) -> F + Send + Sync,
    F: Future<Output = Result<R, E>> + Send,
    R: Serialize,
    E: Display,
{
    fn admit(&self, reading: Box<Reading>) -> Admission<'_, Result<String, String>> {
        Box::pin(async move {
            let arguments = accept(&self.guard, reading).await?;
            let work: Boxed<'_, _> = Box::pin(async move {
                let result = (self.handler)(arguments).await.map_err(|error| error.to_string())?;
                let json = serde_json::to_string(&result).map_err(|error| {
                    format!("it ran, and its result does not serialize: {error}")
                })?;
                Ok(serde_json::from_str(&json).unwrap_or(json))
            });
            Ok(work)
        })
    }
}

struct Gated<T, L> {
    guard: Guard<T>,
    ledger: L,
}

impl<T: DeserializeOwned + Send, L: Ledger<T>> Gatekeeper for Gated<T, L> {
    fn admit<'s>(
        &'s self,
        reading: Box<Reading>,
        slot: Slot<'s>,
    ) -> Admission<'s, Result<(), Cause>> {
        Box::pin(async move {
            let action = accept(&self.guard, reading).await?;
            let work: Boxed<'_, _> =
                Box::pin(async move { self.ledger.propose(action, slot).await });
            Ok(work)
        })
    }

    fn look_up<'s>(&'s self, key: &'s str) -> Boxed<'s, Result<Option<Booking>, Cause>> {
        Box::pin(async move { self.ledger.look_up(key).await })
    }
}
