//! From a raw reply to one answer.

mod corpus;
mod dirty;
mod limits;
mod policy;
mod properties;
mod stream;
