//! The I/O code that `contract-client`, `contract-gate`, `contract-document` and `contract-tool`
//! share.
//!
//! The code lives here because `contract-core` must do no I/O. This crate is an implementation
//! detail of those four crates, and has no stable API of its own.
//!
//! Each module needs the feature with the same name. The `files` module reads text from files and
//! standard input. The `runtime` module runs async calls in a program that has no runtime.

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "runtime")]
pub mod runtime;
