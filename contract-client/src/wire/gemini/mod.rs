//! Gemini's `generateContent`. It caches a prefix without being asked.

mod tools;

use contract_core::{Finish, Usage};
use serde_json::{Value, json};

use super::calls::Raw;
use super::question::{Delivery, Format, Question};
use super::reading::{Ending, Reading};
use super::{count, items};
use crate::error::Error;

pub(super) fn path(model: &str, delivery: Delivery) -> Vec<String> {
    let method = match delivery {
        Delivery::Whole => "generateContent",
        Delivery::Stream => "streamGenerateContent",
    };
    vec!["models".into(), format!("{}:{method}", model.trim_start_matches("models/"))]
}

pub(super) fn body(question: &Question<'_>) -> Result<Value, Error> {
    let mut configuration = match question.format()? {
        Format::Free => json!({}),
        Format::Json => json!({"responseMimeType": "application/json"}),
        Format::Schema(mut members) => members["generationConfig"].take(),
    };
    configuration["maxOutputTokens"] = question.request.max_output_tokens().into();
    if let Some(temperature) = question.temperature() {
        configuration["temperature"] = temperature.into();
    }
    if question.wants_log_probabilities() {
        configuration["responseLogprobs"] = true.into();
    }
    let mut body = json!({});
    if !question.system().is_empty() {
        body["systemInstruction"] = json!({"parts": [{"text": question.system()}]});
    }
    (body["contents"], body["generationConfig"]) =
        (tools::contents(question).into(), configuration);
    tools::offer(question, &mut body);
    Ok(body)
}

pub(super) fn read(frame: &Value, raw: Raw<'_>, reading: &mut Reading) {
    let candidate = &frame["candidates"][0];
    if reading.is_in_conversation {
        tools::read(candidate, raw, &mut reading.items);
    }
    reading.is_refused |= frame["promptFeedback"]["blockReason"].is_string();
    reading.object(&frame["promptFeedback"]["blockReason"]);
    reading.is_recognized |=
        reading.is_refused || candidate.is_object() || frame["usageMetadata"].is_object();
    reading.identify(&frame["responseId"], &frame["modelVersion"]);
    for part in items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true) {
        reading.push(&part["text"]);
    }
    reading.list_tokens(&candidate["logprobsResult"]["chosenCandidates"], "logProbability");
    reading.end(&candidate["finishReason"], ending);
    reading.count(usage(&frame["usageMetadata"]));
}

pub(super) fn ending(reason: &str) -> Ending {
    match reason {
        "stop" => Ending::Finished(Finish::Stop),
        "max_tokens" | "continuation" => Ending::Finished(Finish::Length),
        "safety"
        | "recitation"
        | "language"
        | "blocklist"
        | "prohibited_content"
        | "spii"
        | "escalation"
        | "model_armor"
        | "image_safety"
        | "image_prohibited_content"
        | "image_recitation" => Ending::Finished(Finish::Refusal),
        "malformed_function_call" | "unexpected_tool_call" => Ending::BadCall,
        "malformed_response" | "too_many_tool_calls" | "missing_thought_signature" => {
            Ending::BrokenOff
        }
        "other" | "image_other" | "no_image" | "finish_reason_unspecified" => Ending::Unexplained,
        "pup_limited_disabled" => Ending::AccountBlocked,
        _ => Ending::Finished(Finish::Unknown),
    }
}

/// Its count of the candidates leaves out the thoughts, which are billed as output.
fn usage(usage: &Value) -> Usage {
    let sum = |names: [&str; 2]| count(&usage[names[0]]).saturating_add(count(&usage[names[1]]));
    let input = sum(["promptTokenCount", "toolUsePromptTokenCount"]);
    Usage::new(input, sum(["candidatesTokenCount", "thoughtsTokenCount"]))
        .with_cache(count(&usage["cachedContentTokenCount"]), 0)
        .with_reasoning_tokens(count(&usage["thoughtsTokenCount"]))
}
