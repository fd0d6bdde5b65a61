//! Reads a long source in chunks, and merges their answers by where the values stand.
//!
//! ```text
//! cut ─> ask each chunk ─> merge ─> settle conflicts ─> check the whole, leaving out faulty items
//!          └─ too long: ask its halves
//! ```

mod assembly;
mod conflict;
mod cut;
mod find;
mod items;
mod leave;
mod merge;
mod survey;
mod visit;
mod write;

pub(super) use assembly::Assembly;
pub(super) use survey::Survey;
