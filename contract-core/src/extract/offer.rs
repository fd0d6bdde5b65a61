//! The tools that a request offers, and how free the model is to choose among them.

use std::sync::Arc;

use crate::tell::ToolDefinition;

/// Whether a model must call a tool, and which.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// It calls tools or answers, as it sees fit.
    #[default]
    Auto,
    /// It calls at least one tool.
    Required,
    /// It calls the tool of this name.
    Named(String),
    /// It calls no tool.
    None,
}

#[derive(Clone, Default)]
pub(crate) struct Offer {
    pub(crate) tools: Arc<[ToolDefinition]>,
    pub(crate) choice: ToolChoice,
    pub(crate) allows_parallel_calls: bool,
}
