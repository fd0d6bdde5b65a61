//! The words that the grammar knows, with one file of data for each language.
//!
//! A source may mix languages, so all are read at once. A phrase has the meanings that it has in
//! the likeliest of the source's languages that knows it.

mod chinese;
mod english;
mod french;
mod german;
mod glossary;
mod international;
mod japanese;
mod spanish;
mod term;
mod tree;

pub(super) use glossary::Glossary;
pub(super) use term::{Coins, DayPart, Holiday, Term};

use term::WordTable;

/// Of languages that are equally likely, the earlier wins.
const LANGUAGES: [&WordTable; 6] = [
    &english::ENGLISH,
    &chinese::CHINESE,
    &japanese::JAPANESE,
    &german::GERMAN,
    &french::FRENCH,
    &spanish::SPANISH,
];
