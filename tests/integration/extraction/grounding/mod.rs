//! Values against the source that they must come from.

mod evidence;
mod feedback;
mod fields;
mod properties;
mod sources;
mod spellings;
mod tables;

use contract_core::Date;

/// A Wednesday.
const TODAY: Date = Date::constant(2027, 3, 3);
