//! Makes a language model's output safe for a program to use.

mod decimal;
mod language;
mod path;
mod quote;
mod reply;
mod settings;
mod tree;
mod violation;

pub use language::Language;
pub use path::Path;
pub use reply::{Finish, Reply};
pub use settings::{Limits, Policy};
pub use violation::{Code, IntoViolations, Violation};
