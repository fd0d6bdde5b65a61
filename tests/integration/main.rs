//! The one integration binary, with a module for each topic.
#![allow(dead_code, reason = "most fields of a test contract are only there to be validated")]
#![allow(clippy::float_cmp, reason = "a number must come through exactly")]

mod conversations;
mod derive;
#[cfg(feature = "document")]
mod documents;
mod extraction;
#[cfg(feature = "gate")]
mod gate;
mod layout;
mod manual;
mod masking;
mod programs;
mod providers;
mod reading;
#[cfg(all(unix, feature = "recipes"))]
mod recipes;
mod schemas;
mod stock;
mod support;
mod values;
