//! The members of a request body that carry a schema.

use serde_json::{Value, json};

use super::{Dialect, DialectError};
use crate::shape::{Shape, plain_name};

impl Dialect {
    /// The members to merge into a request body, so that the reply is JSON of this shape.
    ///
    /// # Errors
    /// As [`schema`](Self::schema).
    pub fn response_format(self, shape: &Shape) -> Result<Value, DialectError> {
        let schema = self.schema(shape)?;
        Ok(match self {
            Self::Anthropic => {
                json!({"output_config": {"format": {"type": "json_schema", "schema": schema}}})
            }
            Self::Gemini => {
                json!({"generationConfig": {
                    "responseMimeType": "application/json",
                    "responseJsonSchema": schema,
                }})
            }
            Self::Ollama => json!({"format": schema}),
            Self::DeepSeek | Self::JsonMode => json!({"response_format": {"type": "json_object"}}),
            Self::OpenAi | Self::Bailian | Self::LlamaCpp | Self::Vllm => {
                json!({"response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": plain_name(shape.name()), "strict": true, "schema": schema},
                }})
            }
        })
    }

    /// One entry for a request's `tools`, whose arguments have this shape. Choosing the tool is
    /// left to you, since many models refuse a forced call.
    ///
    /// # Errors
    /// As [`schema`](Self::schema). A local server's dialect wraps nothing, so it also refuses a
    /// contract that is not an object.
    pub fn tool(self, shape: &Shape) -> Result<Value, DialectError> {
        let (schema, name) = (self.schema(shape)?, plain_name(shape.name()));
        let refuse = |reason: &str| {
            Err(DialectError { dialect: self, path: String::new(), reason: reason.to_owned() })
        };
        if schema["type"] != "object" {
            return refuse("a tool's arguments are an object; put the value in a struct");
        }
        if self == Self::Ollama && schema.get("$defs").is_some() {
            return refuse(
                "its tools lose every `$ref`, so they have no recursion; use the response format",
            );
        }
        let description = shape
            .answer()
            .value()
            .description
            .clone()
            .unwrap_or_else(|| format!("Gives the {}.", shape.name()));
        Ok(match self {
            Self::Anthropic => {
                json!({"name": name, "description": description, "strict": true, "input_schema": schema})
            }
            Self::Gemini => {
                json!({"functionDeclarations": [{
                    "name": name,
                    "description": description,
                    "parametersJsonSchema": schema,
                }]})
            }
            Self::OpenAi | Self::DeepSeek | Self::Vllm => {
                json!({
                    "type": "function",
                    "function": {
                        "name": name,
                        "description": description,
                        "strict": true,
                        "parameters": schema,
                    },
                })
            }
            Self::Bailian | Self::LlamaCpp | Self::Ollama | Self::JsonMode => {
                json!({
                    "type": "function",
                    "function": {"name": name, "description": description, "parameters": schema},
                })
            }
        })
    }
}
