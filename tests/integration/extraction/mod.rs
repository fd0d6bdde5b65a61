//! From a source text to a proven value or a failure.

mod business;
mod chunks;
mod doubts;
mod grounding;
mod pictures;
mod prompt;
mod retry;
mod scenes;
mod telemetry;
