//! Spreadsheets.

#[cfg(feature = "xlsx")]
mod cell;
#[cfg(feature = "csv")]
pub(crate) mod csv;
mod heading;
mod record;
mod rows;
#[cfg(feature = "csv")]
mod scanner;
mod table;
#[cfg(feature = "xlsx")]
pub(crate) mod xlsx;

pub(crate) use heading::Choice;
