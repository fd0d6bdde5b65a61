//! Tells a model what to write: the schema, a provider's dialect of it, examples and the prompt.

mod dialect;
mod example;
mod prompt;
mod schema;

pub(crate) use dialect::ToolForm;
pub use dialect::{Dialect, DialectError, ToolDefinition};
pub use example::ExampleError;
pub use prompt::Prompt;
pub(crate) use prompt::{Dates, Examples, OwnExample};
pub(crate) use schema::bare_schema;
