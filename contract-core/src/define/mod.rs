//! Where contracts come from: Rust types and JSON Schemas. Also `Enforced`, which takes one into
//! other frameworks.

mod describe;
mod enforced;
mod import;
mod mcp;

pub use describe::{Contract, Types, private};
pub use enforced::Enforced;
pub use import::SchemaError;
