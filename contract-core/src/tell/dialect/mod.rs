//! The subsets of JSON Schema that providers accept.

mod fragment;
mod keywords;
mod limits;
mod narrow;
mod reading;
mod subset;
mod tool;

use serde_json::Value;

use super::schema::bare_schema;
use crate::shape::Shape;
use crate::text::{LONGEST_PATH, Path, excerpt, named_enum};
use narrow::Obstacle;
use subset::Subset;
pub use tool::ToolDefinition;
pub(crate) use tool::ToolForm;

named_enum! {
    /// The subset of JSON Schema that one provider accepts.
    ///
    /// A constraint that the provider lacks moves into the description. Give the same dialect to
    /// [`Guard::dialect`](crate::Guard::dialect): it enforces all constraints, and reads replies in
    /// the dialect's form.
    ///
    /// ```
    /// use contract_core::{Dialect, Guard};
    ///
    /// let guard = Guard::<Vec<u8>>::new().dialect(Dialect::OpenAi)?;
    /// let fragment = Dialect::OpenAi.response_format(guard.shape())?;
    /// assert_eq!(fragment["response_format"]["json_schema"]["schema"]["required"][0], "items");
    /// assert_eq!(*guard.check(r#"{"items": [7]}"#)?, [7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub enum Dialect {
        /// Strict mode of the Chat Completions API of OpenAI.
        OpenAi = "openai",
        /// Anthropic's structured output and strict tools.
        Anthropic = "anthropic",
        /// Gemini's `responseJsonSchema`.
        Gemini = "gemini",
        /// Alibaba Bailian's `json_schema`.
        Bailian = "bailian",
        /// The strict tools of DeepSeek. Its response format takes no schema.
        DeepSeek = "deepseek",
        /// The grammar of llama.cpp's server.
        LlamaCpp = "llamacpp",
        /// The same grammar, in Ollama's native API.
        Ollama = "ollama",
        /// The structured outputs of vLLM.
        Vllm = "vllm",
        /// Any provider's `json_object` mode, which enforces only that the reply is an object.
        JsonMode = "json",
    }
}

/// The error for a contract that a provider's dialect cannot express.
#[derive(Debug, Clone, thiserror::Error)]
#[error("the {dialect} dialect cannot express {}: {reason}", self.place())]
pub struct DialectError {
    dialect: Dialect,
    path: String,
    reason: String,
}

impl DialectError {
    /// The place in the answer, with `*` for the items of a list or map.
    pub fn path(&self) -> &str {
        &self.path
    }

    fn place(&self) -> String {
        match self.path.as_str() {
            "" => "the whole answer".to_owned(),
            path => format!("`{}`", excerpt(path, LONGEST_PATH)),
        }
    }
}

impl Dialect {
    /// The schema of `shape`, within what the provider accepts.
    ///
    /// # Errors
    /// The dialect cannot express some part of the contract, or the schema exceeds a limit that the
    /// provider documents.
    pub fn schema(self, shape: &Shape) -> Result<Value, DialectError> {
        self.schema_within(&self.reading_shape(shape), self.subset())
    }

    /// `shape` must be in this dialect's form.
    fn schema_within(self, shape: &Shape, subset: Option<Subset>) -> Result<Value, DialectError> {
        let refuse = |Obstacle { path, reason }| DialectError {
            dialect: self,
            path: shape.path_in_answer(&path).to_string(),
            reason,
        };
        if let Some(flaw) = shape.flaws().first() {
            return Err(refuse(Obstacle { path: Path::default(), reason: flaw.clone() }));
        }
        let Some(subset) = subset else { return Ok(bare_schema(shape).into()) };
        let mut outline = narrow::narrow(shape, &subset).map_err(refuse)?;
        limits::keep_within(self, &mut outline).map_err(refuse)?;
        let mut schema = bare_schema(&Shape::new(outline));
        keywords::rewrite(&mut schema, self);
        Ok(schema.into())
    }
}
