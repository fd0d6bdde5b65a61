//! What the client, the gate and the command share, and the core must not have: a runtime, and
//! reading files. This crate is a detail of those three, and has no stable API of its own.

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "runtime")]
pub mod runtime;
