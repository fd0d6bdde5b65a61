//! How people write text, numbers and dates. All of it works on folded text.

mod chinese;
mod date;
mod english;
mod fold;
mod number;

pub(crate) use date::{Calendar, only_date};
pub(crate) use fold::{Folded, is_boundary};
pub(crate) use number::numbers;
