//! Helpers for your own tests.

mod examples;
mod lock;
mod scripted;

pub use examples::assert_contract;
pub use lock::{LockError, Locked, assert_locked};
pub use scripted::{ScriptedModel, ScriptedResponse};
