//! The reference contracts, and what the example programs share.

pub mod contracts;
pub mod json_lines;
pub mod replay;
pub mod verdict;
