//! As much of a request's choice of tool as its provider takes. The turn enforces the rest.

use contract_core::{ToolChoice, ToolDefinition};
use serde_json::{Value, json};

use super::nicety::Nicety;
use super::question::{Question, remove_patterns};
use crate::provider::Provider;

impl Question<'_> {
    pub(super) fn has_tools(&self) -> bool {
        !self.request.tools().is_empty()
    }

    /// Whether the caller's own members turn on what the client would leave or turn off.
    fn is_told_to_think(&self) -> bool {
        let extra = &self.settings.extra;
        extra["enable_thinking"] == true
            || extra["thinking"]["type"].as_str().is_some_and(|it| it != "disabled")
    }

    pub(super) fn choice(&self) -> ToolChoice {
        let (name, wanted) = (&self.settings.name, self.request.tool_choice());
        let may_think = self.is_told_to_think() || !self.allows(Nicety::ThinkingOff);
        let takes_force = match self.provider() {
            Provider::Bailian => !may_think && !name.only_thinks(),
            Provider::DeepSeek => !may_think,
            _ if name.is_claude() => !self.is_told_to_think() && !name.refuses_forced_tool(),
            _ => true,
        };
        match (wanted, self.request.tools()) {
            _ if !self.allows(Nicety::ToolChoice) || self.provider() == Provider::Ollama => {
                ToolChoice::Auto
            }
            (ToolChoice::None, _) => ToolChoice::None,
            _ if !takes_force => ToolChoice::Auto,
            // Qwen takes only a name.
            (ToolChoice::Required, [only]) if self.provider() == Provider::Bailian => {
                ToolChoice::Named(only.name().to_owned())
            }
            (ToolChoice::Required, _) if self.provider() == Provider::Bailian => ToolChoice::Auto,
            // It reads a name as `auto`.
            (ToolChoice::Named(_), _) if self.provider() == Provider::LlamaCpp => {
                ToolChoice::Required
            }
            _ => wanted.clone(),
        }
    }

    /// A local server that cannot be told which to call is shown only those that it may.
    pub(super) fn tools(&self) -> impl Iterator<Item = &ToolDefinition> {
        self.request.tools().iter().filter(|tool| {
            match (self.provider(), self.request.tool_choice()) {
                (Provider::Ollama | Provider::LlamaCpp, ToolChoice::Named(name)) => {
                    tool.name() == name
                }
                (Provider::Ollama, ToolChoice::None) => false,
                _ => true,
            }
        })
    }

    pub(super) fn is_strict(&self, tool: &ToolDefinition) -> bool {
        tool.is_strict() && self.allows(Nicety::StrictTools)
    }

    /// A tool's name, description and parameters, as OpenAI's two APIs and their like have them.
    pub(super) fn function(&self, tool: &ToolDefinition) -> Value {
        let mut parameters = tool.parameters().clone();
        if matches!(self.provider(), Provider::Compatible | Provider::LlamaCpp) {
            remove_patterns(&mut parameters);
        }
        let mut function = json!({"name": tool.name(), "description": tool.description(), "parameters": parameters});
        if self.is_strict(tool) {
            function["strict"] = true.into();
        }
        function
    }

    /// The `tools` of the chat API and of Ollama's.
    pub(super) fn functions(&self) -> Option<Value> {
        let tools: Vec<_> = self
            .tools()
            .map(|it| json!({"type": "function", "function": self.function(it)}))
            .collect();
        (!tools.is_empty()).then(|| tools.into())
    }

    /// `None` where the provider has no such setting, or it would only repeat the default.
    pub(super) fn parallel_calls(&self) -> Option<bool> {
        let are_allowed = self.request.allows_parallel_calls();
        let is_told = match self.provider() {
            Provider::Ollama | Provider::DeepSeek | Provider::Gemini => false,
            Provider::Bailian | Provider::LlamaCpp => true,
            _ => !are_allowed,
        };
        (is_told && self.allows(Nicety::ParallelCalls)).then_some(are_allowed)
    }
}
