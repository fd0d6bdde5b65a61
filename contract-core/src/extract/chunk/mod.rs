//! Reads a long source in chunks, and merges their answers by where the values stand.
//!
//! ```text
//! cut ─> ask each chunk ─> merge ─> settle conflicts ─> check the whole, leaving out faulty items
//!          └─ too long: ask its halves
//! ```
//!
//! The *survey* has a *query* for each chunk. A reply becomes a tree of *finds*, each a value with its
//! place and its *witness*, which is the reply that it is from. What one reply says of one item is an
//! *account*, and its *marks* are those of its values that have a place. The *assembly* writes the
//! merged tree, and checks it.

mod account;
mod assembly;
mod conflict;
mod cut;
mod find;
mod items;
mod leave;
mod merge;
mod query;
mod survey;
mod table;
mod write;

pub(super) use assembly::Assembly;
pub(super) use survey::Survey;
