//! A value arrives as it was written, or there is an error.

mod digits;
mod fallback;
mod marks;
mod spellings;
mod standard;
