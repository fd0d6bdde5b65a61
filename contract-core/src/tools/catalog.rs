//! The tools as one provider is told of them, under names that it allows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::tool::{Tool, Work};
use crate::shape::{Form, Outline, Part, Shape};
use crate::tell::{Dates, Dialect, ToolDefinition, ToolForm};
use crate::text::{Cue, Language, literal};

/// OpenAI's limit, which is the lowest.
const LONGEST_NAME: usize = 64;

/// Its lists are in the order of the tools.
pub(super) struct Catalog {
    pub(super) forms: Vec<ToolForm>,
    pub(super) definitions: Arc<[ToolDefinition]>,
    /// Of a reply as a whole.
    pub(super) reply_shape: Shape,
    pub(super) has_dates: bool,
    /// By a tool's own name, and by the one that it is offered under.
    places: HashMap<String, usize>,
}

impl Catalog {
    pub(super) fn new(tools: &[Tool<'_>], dialect: Dialect, language: Language) -> Self {
        let shapes: Vec<_> = tools.iter().map(|tool| tool.guard.plain_shape()).collect();
        let forms = dialect.tool_forms(&shapes, language);
        let mut places: HashMap<_, _> =
            tools.iter().map(|tool| tool.name.clone()).zip(0..).collect();
        let mut taken: HashSet<_> = places.keys().cloned().collect();
        let mut definitions = Vec::new();
        for (place, (tool, form)) in tools.iter().zip(&forms).enumerate() {
            let mut definition = form.definition.clone();
            definition.name = free_name(&tool.name, &mut taken);
            definition.description = description(tool, language);
            places.insert(definition.name.clone(), place);
            definitions.push(definition);
        }
        let mut reply = Part::new(Form::Text);
        reply.marks.sensitive = shapes.iter().any(|shape| shape.has_sensitive_values());
        Self {
            forms,
            definitions: definitions.into(),
            reply_shape: Shape::new(Outline::new("conversation".to_owned(), 1, reply)),
            has_dates: tools.iter().any(|tool| tool.guard.prompt().dates() != Dates::None),
            places,
        }
    }

    /// The place of the tool that a model calls by `name`.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        // Kimi writes `functions.refund:0`, and OpenAI's open models `functions.refund`.
        let qualified = name.trim().strip_prefix("functions.").map(|name| {
            let numbered = name.rsplit_once(':').filter(|(_, count)| count.parse::<u32>().is_ok());
            numbered.map_or(name, |(name, _)| name)
        });
        self.places.get(name).or_else(|| self.places.get(qualified.unwrap_or(name.trim()))).copied()
    }

    /// The name under which a provider hears of a call, also of a tool that is gone or never was.
    pub(super) fn offered_name(&self, name: &str) -> String {
        self.find(name).map_or_else(|| allowed(name), |place| self.definitions[place].name.clone())
    }

    /// The offered name, as it stands in a sentence for the model.
    pub(super) fn quoted_name(&self, name: &str) -> String {
        literal(&self.offered_name(name))
    }
}

fn allowed(name: &str) -> String {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let plain = name.replace(|character| !is_allowed(character), "_");
    let mut allowed = match plain.chars().next() {
        _ if !plain.contains(|character: char| character.is_ascii_alphanumeric()) => {
            "tool".to_owned()
        }
        // Gemini wants a letter or an underscore first.
        Some('0'..='9' | '-') => format!("_{plain}"),
        _ => plain,
    };
    allowed.truncate(LONGEST_NAME);
    allowed
}

fn free_name(name: &str, taken: &mut HashSet<String>) -> String {
    let stem = allowed(name);
    let (mut free, mut number) = (stem.clone(), 1);
    while free != name && !taken.insert(free.clone()) {
        number += 1;
        let suffix = format!("_{number}");
        free = format!("{}{suffix}", &stem[..stem.len().min(LONGEST_NAME - suffix.len())]);
    }
    free
}

fn description(tool: &Tool<'_>, language: Language) -> String {
    let opening = match tool.work {
        Work::Answer => language.say(Cue::AnswerTool),
        // A name in Chinese says much, and nothing of it is left.
        _ if !tool.name.is_ascii() => format!("{}:", tool.name),
        _ => String::new(),
    };
    format!("{opening} {}", tool.description).trim().to_owned()
}
