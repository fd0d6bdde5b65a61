//! From a Rust type to its schema, example and validator.

mod agreement;
mod compile_errors;
mod descriptions;
#[cfg(feature = "frameworks")]
mod frameworks;
mod hygiene;
mod identity;
mod rules;
mod serde_attributes;
mod types;
