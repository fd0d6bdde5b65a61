//! Writes a shape as JSON Schema, draft 2020-12.

mod integer_keys;

use schemars::Schema;
use serde_json::{Map, Value, json};

use crate::json::number;
use crate::shape::{
    Absence, Choice, Field, Form, Interval, Object, Part, Precision, Rest, Rule, Selector, Shape,
};

type Keywords = Map<String, Value>;

impl Shape {
    /// The JSON Schema, draft 2020-12, with every constraint and description, in declaration
    /// order. `check` functions, grounding and business rules cannot be said in it.
    pub fn schema(&self) -> Schema {
        let build = || {
            let mut schema = keywords(
                json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": self.name()}),
            );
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

fn keywords(schema: Value) -> Keywords {
    if let Value::Object(keywords) = schema { keywords } else { Keywords::new() }
}

fn write(shape: &Shape, part: &Part) -> Keywords {
    let all = |parts: &[Part]| parts.iter().map(|part| write(shape, part)).collect::<Vec<_>>();
    let mut schema = keywords(match &part.form {
        Form::Any => json!({}),
        Form::Null => json!({"type": "null"}),
        Form::Boolean => json!({"type": "boolean"}),
        Form::Integer { .. } => json!({"type": "integer"}),
        Form::Number(_) => json!({"type": "number"}),
        Form::Text => json!({"type": "string"}),
        Form::Choice(choices) => choice(choices),
        Form::Nullable(inner) => or_null(write(shape, inner)),
        Form::List(item) if part.leading.is_empty() => {
            json!({"type": "array", "items": write(shape, item)})
        }
        Form::List(item) => {
            json!({"type": "array", "prefixItems": all(&part.leading), "items": write(shape, item)})
        }
        Form::Tuple(items) if items.is_empty() => json!({"type": "array", "maxItems": 0}),
        Form::Tuple(items) => {
            json!({
                "type": "array",
                "prefixItems": all(items),
                "minItems": items.len(),
                "maxItems": items.len(),
            })
        }
        Form::Object(fields) => object(shape, fields),
        Form::Union(union) if union.variants.is_empty() => json!({"not": {}}),
        Form::Union(union) => {
            let keyword =
                if matches!(union.selector, Selector::FirstFit { .. }) { "anyOf" } else { "oneOf" };
            json!({keyword: union.variants.iter().map(|variant| write(shape, &variant.part)).collect::<Vec<_>>()})
        }
        Form::Reference(index) => {
            json!({"$ref": format!("#/$defs/{}", shape.outline().definitions[*index].name)})
        }
    });
    add_bounds(&mut schema, part);
    add_rules(&mut schema, part);
    if let Some(description) = description(part) {
        schema.shift_remove("description");
        schema.shift_insert(0, "description".into(), description.into());
    }
    schema
}

/// An `enum` has no place for what each of its values means, so that joins the description.
fn description(part: &Part) -> Option<String> {
    let value = part.value();
    let choices = if let Form::Choice(choices) = &value.form { choices.as_slice() } else { &[] };
    let meanings = choices
        .iter()
        .filter_map(|choice| Some(format!("{}: {}", choice.value, choice.description.as_ref()?)));
    let own = part.description.as_ref().or(value.description.as_ref()).cloned();
    own.into_iter().chain(meanings).reduce(|text, line| text + "\n" + &line)
}

fn choice(choices: &[Choice]) -> Value {
    let spellings = |choice: &Choice| {
        [choice.value.clone()]
            .into_iter()
            .chain(choice.aliases.iter().map(|alias| alias.as_str().into()))
            .collect::<Vec<_>>()
    };
    let values: Vec<_> = choices.iter().flat_map(spellings).collect();
    let kinds = [
        ("string", Value::is_string as fn(&Value) -> bool),
        ("integer", Value::is_i64),
        ("number", Value::is_number),
        ("boolean", Value::is_boolean),
    ];
    let mut schema: Keywords = kinds
        .iter()
        .find(|(_, is_kind)| values.iter().all(is_kind))
        .map(|(name, _)| ("type".to_owned(), (*name).into()))
        .into_iter()
        .collect();
    match values.as_slice() {
        [] => return json!({"not": {}}),
        [only] => schema.insert("const".into(), only.clone()),
        _ => schema.insert("enum".into(), values.into()),
    };
    schema.into()
}

fn or_null(mut schema: Keywords) -> Value {
    match schema.get("type").cloned() {
        Some(Value::String(kind)) if kind == "null" => {}
        Some(kind @ Value::String(_))
            if !schema.contains_key("const") && !schema.contains_key("allOf") =>
        {
            schema.insert("type".into(), json!([kind, "null"]));
            schema
                .get_mut("enum")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|values| values.push(Value::Null));
        }
        _ => {
            schema.shift_remove("description");
            return json!({"anyOf": [schema, {"type": "null"}]});
        }
    }
    schema.into()
}

fn names(field: &Field) -> impl Iterator<Item = &String> + Clone {
    [&field.name].into_iter().chain(&field.aliases)
}

fn object(shape: &Shape, object: &Object) -> Value {
    let mut schema = keywords(json!({"type": "object"}));
    if !object.fields.is_empty() || !matches!(object.rest, Rest::Entries { .. }) {
        let properties = object.fields.iter().flat_map(|field| {
            names(field).map(|name| (name.clone(), write(shape, &field.part).into()))
        });
        schema.insert("properties".into(), properties.collect::<Keywords>().into());
        let required = object
            .fields
            .iter()
            .filter(|field| field.absence == Absence::Refused && field.aliases.is_empty());
        schema.insert("required".into(), required.map(|field| field.name.as_str()).collect());
    }
    for field in object.fields.iter().filter(|field| !field.aliases.is_empty()) {
        let mut ways: Vec<_> = names(field).map(|name| json!({"required": [name]})).collect();
        if field.absence != Absence::Refused {
            ways.push(json!({"not": {"anyOf": ways}}));
        }
        add_conjunct(&mut schema, json!({"oneOf": ways}));
    }
    match &object.rest {
        Rest::Refused => add(&mut schema, "additionalProperties", false),
        Rest::Ignored | Rest::Kept => {}
        Rest::Entries { key, value } => {
            let fields: Vec<_> = object.fields.iter().flat_map(names).collect();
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
    schema.into()
}

fn key_schema(shape: &Shape, key: &Part) -> Option<Value> {
    match key.form {
        Form::Text if key.rules.is_empty() => None,
        Form::Integer { .. } => {
            Some(json!({"type": "string", "pattern": integer_keys::pattern(key)}))
        }
        _ => Some(write(shape, key).into()),
    }
}

/// A keyword that is there already goes into `allOf`.
fn add(schema: &mut Keywords, keyword: &str, value: impl Into<Value>) {
    let value = value.into();
    match schema.get(keyword) {
        None => _ = schema.insert(keyword.into(), value),
        Some(known) if *known == value => {}
        Some(_) => add_conjunct(schema, json!({keyword: value})),
    }
}

fn add_conjunct(schema: &mut Keywords, conjunct: Value) {
    if let Value::Array(conjuncts) = schema.entry("allOf").or_insert(json!([])) {
        conjuncts.push(conjunct);
    }
}

fn add_bounds(schema: &mut Keywords, part: &Part) {
    let Interval { low, high } = Interval::of(part);
    let is_single = matches!(part.form, Form::Number(Precision::Single));
    for (end, keywords, widest) in [
        (low, ["minimum", "exclusiveMinimum"], f32::MIN),
        (high, ["maximum", "exclusiveMaximum"], f32::MAX),
    ] {
        match end {
            Some((bound, is_exclusive)) => {
                add(schema, keywords[usize::from(is_exclusive)], number(&bound.to_string()))
            }
            None if is_single => add(schema, keywords[0], number(&format!("{widest:e}"))),
            None => {}
        }
    }
    let unit = match part.form {
        Form::Text => "Length",
        Form::Object(_) => "Properties",
        _ => "Items",
    };
    let (min, max) = part.length_bounds();
    for (end, length) in [("min", Some(min).filter(|min| *min > 0)), ("max", max)] {
        if let Some(length) = length {
            add(schema, &format!("{end}{unit}"), length);
        }
    }
}

fn add_rules(schema: &mut Keywords, part: &Part) {
    for rule in &part.rules {
        match rule {
            Rule::MultipleOf(step) => add(schema, "multipleOf", number(&step.exact.to_string())),
            Rule::Format(format) => add(schema, "format", format.name()),
            Rule::Pattern(pattern) => add(schema, "pattern", pattern.as_str()),
            Rule::Unique => add(schema, "uniqueItems", true),
            Rule::Except(values) => add(schema, "not", json!({"enum": values})),
            _ => {}
        }
    }
    if matches!(part.form, Form::Text)
        && part.rules.iter().any(|rule| matches!(rule, Rule::NonEmpty))
    {
        add(schema, "pattern", r"\S");
    }
}
