//! The tools that a request offers, and how free the model is to choose among them.

use std::sync::Arc;

use crate::tell::ToolDefinition;

/// Whether a model must call a tool, and which.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// The model chooses whether to call tools or to answer.
    #[default]
    Auto,
    /// The model must call at least one tool.
    Required,
    /// The model must call the tool with this name.
    Named(String),
    /// The model must not call a tool.
    None,
}

#[derive(Clone, Default)]
pub(crate) struct Offer {
    pub(crate) tools: Arc<[ToolDefinition]>,
    pub(crate) choice: ToolChoice,
    pub(crate) allows_parallel_calls: bool,
}
