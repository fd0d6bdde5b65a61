//! Schemas as providers take them, schemas as others write them, and the client.

#[cfg(feature = "client")]
mod client;
mod dialects;
mod import;
pub mod server;
