//! `Contract` for the types of other crates.

mod collection;
mod formatted;
mod scalar;
