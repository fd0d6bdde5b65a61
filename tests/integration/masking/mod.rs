//! A secret stays out of every text, and ordinary words stay in.

#[cfg(feature = "client")]
mod client;
mod guard;
mod redactor;
