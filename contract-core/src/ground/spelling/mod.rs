//! How people write text, numbers and dates. All of it works on folded text.

mod date;
mod fold;
mod number;
mod numerals;
mod words;

pub(crate) use date::{Calendar, only_date};
pub(crate) use fold::{Folded, is_boundary};
pub(crate) use number::numbers;
