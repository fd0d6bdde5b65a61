//! Text and numbers as such: languages, quotations, paths and exact decimals.

mod decimal;
mod language;
mod names;
mod path;
mod quote;

pub(crate) use decimal::Decimal;
pub use language::Language;
pub(crate) use language::Phrase;
pub(crate) use names::named_enum;
pub use path::Path;
pub(crate) use path::{Segment, Trail};
pub(crate) use quote::{MASK, excerpt, literal, quote};
