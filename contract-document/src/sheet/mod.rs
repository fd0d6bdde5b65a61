//! Spreadsheets.

#[cfg(feature = "xlsx")]
mod cell;
#[cfg(feature = "csv")]
pub(crate) mod csv;
#[cfg(feature = "xlsx")]
mod grid;
mod heading;
mod record;
mod rows;
#[cfg(feature = "csv")]
mod scanner;
mod table;
#[cfg(feature = "xlsx")]
pub(crate) mod xlsx;

pub(crate) use heading::Choice;
