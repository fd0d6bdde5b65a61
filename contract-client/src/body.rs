//! The members of a request body other than its messages. They override genai's own, which guess
//! from the model's name and rewrite schemas.

use contract_core::{Dialect, DialectError, Request};
use serde_json::{Value, json};

use crate::provider::{Protocol, Provider};
use crate::settings::Settings;

/// How the reply is to come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Whole,
    Stream,
}

/// What asks for the format, which is the same for every request of an extraction.
pub(crate) fn format(
    provider: Provider,
    dialect: Option<Dialect>,
    shape: &contract_core::Shape,
) -> Result<Value, DialectError> {
    Ok(match (provider, dialect) {
        (_, None) => json!({}),
        (Provider::Gemini, Some(Dialect::JsonMode)) => {
            json!({"generationConfig": {"responseMimeType": "application/json"}})
        }
        // It ignores a bare `json_object`.
        (Provider::LlamaCpp, Some(Dialect::JsonMode)) => {
            json!({"response_format": {"type": "json_object", "schema": {"type": "object"}}})
        }
        (_, Some(dialect)) => {
            let mut format = dialect.response_format(shape)?;
            if provider == Provider::Compatible {
                remove_patterns(&mut format);
            }
            format
        }
    })
}

/// Servers disagree most on patterns. The prompt still shows them, and the guard enforces them.
fn remove_patterns(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(remove_patterns),
        Value::Object(members) => {
            members.retain(|key, value| !(key == "pattern" && value.is_string()));
            members.values_mut().for_each(remove_patterns);
        }
        _ => {}
    }
}

pub(crate) fn members(
    settings: &Settings,
    format: &Value,
    request: &Request,
    delivery: Delivery,
) -> Value {
    let (provider, model, tokens) =
        (settings.provider, settings.model.as_str(), request.max_output_tokens());
    let mut body = match provider {
        Provider::OpenAi => json!({"model": model, "max_completion_tokens": tokens}),
        Provider::Anthropic => {
            let system = request.messages().first().map(contract_core::Message::content);
            json!({
                "model": model,
                "max_tokens": tokens,
                "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            })
        }
        Provider::Gemini => json!({"generationConfig": {"maxOutputTokens": tokens}}),
        // A token limit cuts its JSON. Older models refuse JSON while thinking, and those that only
        // think refuse `false`.
        Provider::Bailian
            if ["thinking", "qwq", "qvq", "-r1"]
                .iter()
                .any(|sign| model.to_lowercase().contains(sign)) =>
        {
            json!({"model": model})
        }
        Provider::Bailian => json!({"model": model, "enable_thinking": false}),
        // While it thinks, the temperature has no effect.
        Provider::DeepSeek => {
            json!({"model": model, "max_tokens": tokens, "thinking": {"type": "disabled"}})
        }
        _ => json!({"model": model, "max_tokens": tokens}),
    };
    if provider.takes_temperature(model)
        && settings.extra.get("reasoning_effort").is_none_or(|effort| effort == "none")
    {
        let mut temperature = json!({"temperature": request.temperature()});
        if provider == Provider::Gemini {
            temperature = json!({"generationConfig": temperature});
        }
        merge(&mut body, &temperature);
    }
    if delivery == Delivery::Stream && provider.protocol() == Protocol::Chat {
        body["stream_options"] = json!({"include_usage": true});
    }
    merge(&mut body, format);
    merge(&mut body, &settings.extra);
    remove_nulled(&mut body, &settings.extra);
    body
}

fn merge(target: &mut Value, addition: &Value) {
    match (target, addition) {
        (Value::Object(target), Value::Object(addition)) => addition
            .iter()
            .for_each(|(key, value)| merge(target.entry(key).or_insert(Value::Null), value)),
        (target, addition) => *target = addition.clone(),
    }
}

fn remove_nulled(target: &mut Value, extra: &Value) {
    if let (Value::Object(target), Value::Object(extra)) = (target, extra) {
        target.retain(|key, _| !extra.get(key).is_some_and(Value::is_null));
        target
            .iter_mut()
            .for_each(|(key, value)| remove_nulled(value, extra.get(key).unwrap_or(&Value::Null)));
    }
}
