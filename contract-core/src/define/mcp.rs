//! Contracts from the tool list of an MCP server.

use serde_json::{Value, json};

use super::import::SchemaError;
use crate::shape::Shape;
use crate::text::{LONGEST_NAME, excerpt};

impl Shape {
    /// A contract for each tool in the result of MCP's `tools/list`, with the tool's name and
    /// description. `list` may also be the whole JSON-RPC response, or only the list of tools.
    ///
    /// ```
    /// use contract_core::{Shape, json};
    ///
    /// let list = json!({"tools": [{"name": "clock.now", "inputSchema": {"type": "object"}}]});
    /// assert_eq!(Shape::from_mcp(&list)?.remove(0)?.name(), "clock.now");
    /// # Ok::<(), contract_core::SchemaError>(())
    /// ```
    ///
    /// # Errors
    /// There is no list of tools. If a tool has no name, or its schema
    /// [cannot be enforced](Self::from_schema), only that tool's entry is an error.
    pub fn from_mcp(list: &Value) -> Result<Vec<Result<Self, SchemaError>>, SchemaError> {
        let list_at = |place| Some((place, list.pointer(place)?.as_array()?));
        let found = ["", "/tools", "/result/tools"].into_iter().find_map(list_at);
        let (place, tools) = found.ok_or_else(|| {
            SchemaError::new("#", r#"expected the result of tools/list, as in {"tools": [...]}"#)
        })?;
        let tools = tools.iter().enumerate();
        Ok(tools.map(|(index, tool)| import(&format!("#{place}/{index}"), tool)).collect())
    }
}

fn import(path: &str, tool: &Value) -> Result<Shape, SchemaError> {
    let name = tool["name"].as_str().filter(|name| !name.trim().is_empty());
    let name = name.ok_or_else(|| SchemaError::new(path, "a tool needs a `name`"))?;
    let of_tool = |error: SchemaError| {
        error.within(&format!("the tool `{}`", excerpt(name, LONGEST_NAME)), path)
    };
    // Without this, a list in a provider's own form would be read as tools that take anything.
    let misnamed = ["parameters", "input_schema"].into_iter().find(|key| tool.get(key).is_some());
    let shape = match (&tool["inputSchema"], misnamed) {
        (Value::Null, Some(key)) => {
            Err(SchemaError::new("#", format!("write `inputSchema` for `{key}`")))
        }
        (schema, _) if schema.is_null() || *schema == json!({}) => {
            Shape::from_schema(&json!({"type": "object", "properties": {}}))
        }
        (schema, _) => Shape::from_schema(schema),
    };
    let mut outline = shape.map_err(of_tool)?.outline().clone();
    name.clone_into(&mut outline.name);
    let description = tool["description"].as_str().or(tool["title"].as_str());
    outline.root.description = description.map(str::to_owned).or(outline.root.description);
    Ok(Shape::new(outline))
}
