//! JSON Schema's formats and patterns.
//!
//! `contract-derive` judges literal examples with the same code that `contract-core` judges replies
//! with. This crate is a detail of those two, and has no stable API of its own.

mod address;
mod alphabet;
mod backtracking;
mod calendar;
mod format;
mod grammar;
mod linear;
mod pattern;
mod sample;
mod translate;
mod words;

pub use backtracking::MOST_BACKTRACKS;
pub use format::Format;
pub use grammar::Grammar;
pub use pattern::{Pattern, is_blank};
