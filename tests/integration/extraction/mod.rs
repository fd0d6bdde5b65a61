//! From a source text to a proven value or a failure.

mod business;
mod doubts;
mod grounding;
mod prompt;
mod retry;
mod scenes;
mod telemetry;
