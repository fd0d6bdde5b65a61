//! Writes a shape as JSON Schema, draft 2020-12.

mod condition;
mod integer_keys;

use schemars::Schema;
use serde_json::{Map, Value, json};

use crate::json::number;
use crate::shape::{
    Absence, Choice, Comparison, End, Field, Form, Interval, Object, Part, Precision, Rest,
    Selector, Shape, Subject,
};
use crate::text::{Decimal, LengthUnit};

type Keywords = Map<String, Value>;

impl Shape {
    /// The JSON Schema, draft 2020-12, with every constraint and description, in declaration
    /// order. `check` functions, grounding and business rules cannot be expressed in it.
    pub fn schema(&self) -> Schema {
        let build = || {
            let mut schema = keywords([
                ("$schema", "https://json-schema.org/draft/2020-12/schema".into()),
                ("title", self.name().into()),
            ]);
            schema.extend(bare_schema(self));
            Schema::from(schema)
        };
        self.cache().schema.get_or_init(build).clone()
    }
}

/// The schema without `$schema` and `title`.
pub(crate) fn bare_schema(shape: &Shape) -> Keywords {
    let mut schema = write(shape, shape.root());
    let definitions = shape
        .outline()
        .reachable(shape.root())
        .into_iter()
        .map(|index| &shape.outline().definitions[index]);
    let definitions: Keywords = definitions
        .map(|definition| (definition.name.clone(), write(shape, &definition.part).into()))
        .collect();
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    schema
}

/// It moves its values, where `json!` would copy each schema again for every level around it.
fn keywords<const N: usize>(entries: [(&str, Value); N]) -> Keywords {
    entries.into_iter().map(|(keyword, value)| (keyword.to_owned(), value)).collect()
}

fn of_type(name: &str) -> Keywords {
    keywords([("type", name.into())])
}

fn nothing() -> Keywords {
    keywords([("not", json!({}))])
}

fn form(shape: &Shape, part: &Part) -> Keywords {
    if let Some(meant) = part.meant().and_then(Part::meant) {
        let mut schema = write(shape, meant);
        schema.shift_remove("type");
        return schema;
    }
    match &part.form {
        Form::Any => Keywords::new(),
        Form::Null => of_type("null"),
        Form::Boolean => of_type("boolean"),
        Form::Integer { .. } => of_type("integer"),
        Form::Number(_) => of_type("number"),
        Form::Text => of_type("string"),
        Form::Choice(choices) => choice(choices),
        Form::Nullable(inner) => or_null(write(shape, inner), inner),
        Form::List(_) | Form::Tuple(_) => array(shape, part),
        Form::Object(fields) => object(shape, fields),
        Form::Union(union) if union.variants.is_empty() => nothing(),
        Form::Union(union) => {
            let keyword = match union.selector {
                Selector::FirstFit { .. } => "anyOf",
                Selector::Tag(_) | Selector::Key | Selector::OnlyFit => "oneOf",
            };
            let variants = union.variants.iter().map(|variant| write(shape, &variant.part));
            keywords([(keyword, variants.collect())])
        }
        Form::Reference(index) => keywords([(
            "$ref",
            format!("#/$defs/{}", shape.outline().definitions[*index].name).into(),
        )]),
    }
}

fn array(shape: &Shape, part: &Part) -> Keywords {
    let (mut schema, placed) = (of_type("array"), part.placed_items());
    if !placed.is_empty() {
        add(
            &mut schema,
            "prefixItems",
            placed.iter().map(|item| write(shape, item)).collect::<Value>(),
        );
    }
    if let Form::List(item) = &part.form {
        add(&mut schema, "items", write(shape, item));
        return schema;
    }
    if !placed.is_empty() {
        add(&mut schema, "minItems", placed.len());
    }
    add(&mut schema, "maxItems", placed.len());
    schema
}

fn write(shape: &Shape, part: &Part) -> Keywords {
    let mut schema = form(shape, part);
    add_range(&mut schema, part);
    add_length(&mut schema, part);
    add_rules(&mut schema, part);
    for condition in &part.conditions {
        condition::add_condition(&mut schema, shape, condition);
    }
    if let Some(description) = description(part) {
        schema.shift_remove("description");
        schema.shift_insert(0, "description".into(), description.into());
    }
    schema
}

/// An `enum` has no place for what each of its values means, so that joins the description.
fn description(part: &Part) -> Option<String> {
    let value = part.value();
    let meanings = value
        .choices()
        .iter()
        .filter_map(|choice| Some(format!("{}: {}", choice.value, choice.description.as_ref()?)));
    let own = part.description.as_ref().or(value.description.as_ref()).cloned();
    own.into_iter().chain(meanings).reduce(|text, line| text + "\n" + &line)
}

fn choice(choices: &[Choice]) -> Keywords {
    let spellings = |choice: &Choice| {
        [choice.value.clone()]
            .into_iter()
            .chain(choice.aliases.iter().map(|alias| alias.as_str().into()))
            .collect::<Vec<_>>()
    };
    let values: Vec<_> = choices.iter().flat_map(spellings).collect();
    let mut schema = Keywords::new();
    if let Some(kind) = common_type(&values) {
        schema.insert("type".into(), kind.into());
    }
    match values.as_slice() {
        [] => return nothing(),
        [only] => schema.insert("const".into(), only.clone()),
        _ => schema.insert("enum".into(), values.into()),
    };
    schema
}

fn common_type(values: &[Value]) -> Option<&'static str> {
    let all = |is_of_type: fn(&Value) -> bool| values.iter().all(is_of_type);
    let types = [
        ("string", all(Value::is_string)),
        ("integer", all(Value::is_i64)),
        ("number", all(Value::is_number)),
        ("boolean", all(Value::is_boolean)),
    ];
    types.into_iter().find(|(_, holds_all)| *holds_all).map(|(name, _)| name)
}

fn or_null(mut schema: Keywords, inner: &Part) -> Keywords {
    match schema.get("type").cloned() {
        Some(Value::String(kind)) if kind == "null" && inner.conditions.is_empty() => {}
        Some(kind @ Value::String(_))
            if !schema.contains_key("const")
                && !schema.contains_key("allOf")
                && inner.conditions.is_empty() =>
        {
            schema.insert("type".into(), json!([kind, "null"]));
            if let Some(Value::Array(values)) = schema.get_mut("enum") {
                values.push(Value::Null);
            }
        }
        _ => {
            schema.shift_remove("description");
            return keywords([("anyOf", [schema, of_type("null")].into())]);
        }
    }
    schema
}

fn object(shape: &Shape, object: &Object) -> Keywords {
    let mut schema = of_type("object");
    if !object.fields.is_empty()
        || object.is_record
        || !matches!(object.rest, Rest::Entries { .. } | Rest::Kept)
    {
        let properties = object.fields.iter().flat_map(|field| {
            field.names().map(|name| (name.clone(), write(shape, &field.part).into()))
        });
        schema.insert("properties".into(), properties.collect::<Keywords>().into());
        let required = object
            .fields
            .iter()
            .filter(|field| field.absence == Absence::Refused && field.aliases.is_empty());
        schema.insert("required".into(), required.map(|field| field.name.as_str()).collect());
    }
    for field in object.fields.iter().filter(|field| !field.aliases.is_empty()) {
        let mut ways: Vec<_> = field.names().map(|name| json!({"required": [name]})).collect();
        if field.absence != Absence::Refused {
            ways.push(json!({"not": {"anyOf": ways}}));
        }
        add_conjunct(&mut schema, json!({"oneOf": ways}));
    }
    match &object.rest {
        Rest::Refused => add(&mut schema, "additionalProperties", false),
        Rest::Ignored | Rest::Foreign | Rest::Kept => {}
        Rest::Entries { key, value } => {
            let fields: Vec<_> = object.fields.iter().flat_map(Field::names).collect();
            match key_schema(shape, key) {
                Some(keys) if fields.is_empty() => add(&mut schema, "propertyNames", keys),
                Some(keys) => {
                    add(&mut schema, "propertyNames", json!({"anyOf": [keys, {"enum": fields}]}))
                }
                None => {}
            }
            add(&mut schema, "additionalProperties", write(shape, value));
        }
    }
    schema
}

fn key_schema(shape: &Shape, key: &Part) -> Option<Value> {
    if let Form::Integer { .. } = key.form {
        return Some(json!({"type": "string", "pattern": integer_keys::pattern(key)}));
    }
    let is_any_text =
        key.subject() == Subject::Text && key.rules.is_empty() && key.conditions.is_empty();
    (!is_any_text).then(|| write(shape, key).into())
}

/// A keyword that is there already goes into `allOf`.
fn add(schema: &mut Keywords, keyword: &str, value: impl Into<Value>) {
    let value = value.into();
    match schema.get(keyword) {
        None => _ = schema.insert(keyword.into(), value),
        Some(known) if *known == value => {}
        Some(_) => add_conjunct(schema, keywords([(keyword, value)]).into()),
    }
}

fn add_conjunct(schema: &mut Keywords, conjunct: Value) {
    if let Value::Array(conjuncts) = schema.entry("allOf").or_insert(json!([])) {
        conjuncts.push(conjunct);
    }
}

fn add_range(schema: &mut Keywords, part: &Part) {
    let mut interval = Interval::of(part);
    // JSON Schema has no type for a 32-bit float, so its bounds must be said.
    if let Form::Number(Precision::Single) = part.form {
        let widest = |end: f32| {
            Decimal::parse(&format!("{end:e}")).map(|value| End { value, is_exclusive: false })
        };
        interval.low = interval.low.or_else(|| widest(f32::MIN));
        interval.high = interval.high.or_else(|| widest(f32::MAX));
    }
    for (comparison, end) in interval.ends() {
        let keyword = match comparison {
            Comparison::AtLeast => "minimum",
            Comparison::Above => "exclusiveMinimum",
            Comparison::AtMost => "maximum",
            Comparison::Below => "exclusiveMaximum",
        };
        add(schema, keyword, number(&end.to_string()));
    }
}

fn add_length(schema: &mut Keywords, part: &Part) {
    let (min_keyword, max_keyword) = match part.length_unit() {
        LengthUnit::Character => ("minLength", "maxLength"),
        LengthUnit::Item => ("minItems", "maxItems"),
        LengthUnit::Key => ("minProperties", "maxProperties"),
    };
    let (min, max) = part.length_bounds();
    if min > 0 {
        add(schema, min_keyword, min);
    }
    if let Some(max) = max {
        add(schema, max_keyword, max);
    }
}

fn add_rules(schema: &mut Keywords, part: &Part) {
    for rule in part.rules_for_schema() {
        if let Some((keyword, value)) = rule.keyword(part.subject()) {
            add(schema, keyword, value);
        }
    }
}
