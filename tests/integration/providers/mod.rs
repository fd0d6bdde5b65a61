//! Schemas as providers take them, schemas as others write them, and the client.

#[cfg(feature = "client")]
mod client;
mod dialects;
#[cfg(feature = "client")]
mod faults;
mod import;
#[cfg(feature = "client")]
mod live;
pub mod server;
