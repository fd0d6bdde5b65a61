//! The definitions of several tools for one request.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::subset::Subset;
use super::{Dialect, keywords, limits, narrow};
use crate::shape::{Form, Outline, Part, Rest, Shape};
use crate::tell::schema::bare_schema;
use crate::text::{Guide, Language, Noun};

/// The description of a tool that is sent to a provider. It serializes as an entry of `tools` in
/// OpenAI's chat API.
///
/// ```
/// use contract_core::{Contract, Conversation, Dialect, Guard, Toolbox, json};
///
/// /// Finds an order.
/// #[derive(serde::Deserialize, Contract)]
/// struct LookUp {
///     order: String,
/// }
///
/// let tools = Toolbox::new().tool(Guard::<LookUp>::new(), |_| async { Ok::<_, String>("Sent.") });
/// let mut chat = Conversation::new("You are the support desk of a shop.");
/// let request = chat.user("Where is A-17?").start(&tools, Dialect::OpenAi).next_request().unwrap();
/// let look_up = &request.tools()[0];
/// assert_eq!((look_up.name(), look_up.description()), ("LookUp", "Finds an order."));
/// assert_eq!(json!(look_up)["function"]["parameters"]["required"], json!(["order"]));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolDefinition {
    pub(crate) name: String,
    pub(crate) description: String,
    parameters: Value,
    is_strict: bool,
}

impl ToolDefinition {
    /// Its name, in the characters that every provider allows.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does. It may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The JSON Schema of its arguments, which are an object.
    pub fn parameters(&self) -> &Value {
        &self.parameters
    }

    /// Whether you can ask the provider to enforce the schema, as with `"strict": true`.
    pub fn is_strict(&self) -> bool {
        self.is_strict
    }
}

impl Serialize for ToolDefinition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, description, parameters, is_strict } = self;
        let mut function =
            json!({"name": name, "description": description, "parameters": parameters});
        if *is_strict {
            function["strict"] = true.into();
        }
        json!({"type": "function", "function": function}).serialize(serializer)
    }
}

/// A tool's definition, still without its name, and how its calls are read.
#[derive(Clone)]
pub(crate) struct ToolForm {
    pub(crate) definition: ToolDefinition,
    pub(crate) dialect: Dialect,
    pub(crate) shape: Shape,
}

impl Dialect {
    /// A contract that the provider cannot express, or that would take the request past a limit, gets
    /// its plain schema and is not strict. One such tool must not cost the whole toolbox.
    pub(crate) fn tool_forms(self, shapes: &[&Shape], language: Language) -> Vec<ToolForm> {
        let mut room = limits::RoomForTools::default();
        let own: Vec<_> = (shapes.iter().map(|shape| self.tool_form(shape, language)))
            .map(|form| {
                form.filter(|it| self != Self::Anthropic || room.takes(&it.definition.parameters))
            })
            .collect();
        // It takes strict tools only if all of them are.
        let keeps_own = self != Self::DeepSeek || own.iter().all(Option::is_some);
        let form = |(own, shape): (Option<ToolForm>, &&Shape)| {
            own.filter(|_| keeps_own).unwrap_or_else(|| plain_form(shape, language))
        };
        own.into_iter().zip(shapes).map(form).collect()
    }

    fn tool_form(self, shape: &Shape, language: Language) -> Option<ToolForm> {
        let mut subset = self.subset()?;
        if self == Self::Ollama {
            // It drops the keywords of rules from a tool, and keeps descriptions.
            subset = Subset { keeps: |_, _| false, ..subset };
        }
        let shape =
            Some(arguments_of(shape, language)).filter(|it| it.root().as_object().is_some())?;
        let shape = self.reading_shape(&shape);
        let mut schema = self.schema_within(&shape, Some(subset)).ok()?;
        if let Some(root) = schema.as_object_mut().filter(|_| self == Self::Ollama) {
            keywords::rewrite_for_ollama_tool(root);
        }
        let is_strict =
            matches!(self, Self::OpenAi | Self::Anthropic | Self::DeepSeek | Self::Vllm);
        Some(ToolForm { definition: definition(schema, is_strict), dialect: self, shape })
    }
}

fn plain_form(shape: &Shape, language: Language) -> ToolForm {
    let (dialect, shape) = (Dialect::JsonMode, arguments_of(shape, language));
    let schema = bare_schema(&shape).into();
    ToolForm { definition: definition(schema, false), dialect, shape }
}

/// Arguments are an object, whose descriptions are all that a model learns of them.
fn arguments_of(shape: &Shape, language: Language) -> Shape {
    let mut outline = shape.outline().clone();
    if matches!(outline.root.form, Form::Null) {
        outline = Outline { root: Part::object(Vec::new(), Rest::Refused), ..outline };
    }
    // A schema with no `type` also takes values that are no object, which no call can give.
    narrow::as_meant(&mut outline.root);
    outline.root.description = None;
    outline.rewrite(&mut |part| {
        if let Some(unit) = part.marks.unit {
            let noun = part.description.take().unwrap_or_else(|| language.say(Noun::Number));
            part.description = Some(
                language.say(Guide::InUnit { noun: noun.trim_end_matches(['.', '。']), unit }),
            );
        }
    });
    let plain = Shape::new(outline.clone());
    let is_one_object =
        plain.root().as_union().is_some() && shared_properties(&bare_schema(&plain)).is_some();
    if is_one_object { plain } else { Shape::new(outline.with_object_root()) }
}

/// The properties of a union whose forms are all objects that agree on them, such as one that demands
/// an `id` or an `email`.
fn shared_properties(union: &Map<String, Value>) -> Option<Map<String, Value>> {
    let mut shared = Map::new();
    for form in union.get("anyOf").or(union.get("oneOf"))?.as_array()? {
        for (name, schema) in form["properties"].as_object().filter(|_| form["type"] == "object")? {
            if shared.entry(name).or_insert(schema.clone()) != schema {
                return None;
            }
        }
    }
    Some(shared)
}

fn definition(schema: Value, is_strict: bool) -> ToolDefinition {
    /// OpenAI and Anthropic refuse these at the root, strict or not. The guard still enforces them.
    const NOT_AT_ROOT: [&str; 5] = ["anyOf", "oneOf", "allOf", "not", "enum"];
    let mut root = if let Value::Object(root) = schema { root } else { Map::new() };
    if let Some(shared) = shared_properties(&root).filter(|_| !root.contains_key("properties")) {
        let forms = root.values_mut().filter_map(Value::as_array_mut).flatten();
        forms
            .filter_map(Value::as_object_mut)
            .for_each(|form| drop(form.shift_remove("properties")));
        root.insert("properties".into(), shared.into());
    }
    let moved: Map<_, _> =
        NOT_AT_ROOT.iter().filter_map(|keyword| root.shift_remove_entry(*keyword)).collect();
    if !moved.is_empty() {
        keywords::remark(&mut root, &format!("Must also fit {}.", Value::from(moved)));
    }
    root.insert("type".into(), "object".into());
    // OpenAI refuses an object without them.
    root.entry("properties").or_insert(json!({}));
    let (name, description) = (String::new(), String::new());
    ToolDefinition { name, description, parameters: root.into(), is_strict }
}
