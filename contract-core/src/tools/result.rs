//! What a model is told about one call.

use super::toolbox::Kit;
use super::wait::Mishap;
use crate::extract::{Entry, Message, Role, ToolCall};
use crate::outcome::{Rejection, feedback};
use crate::text::{Cue, Language};

#[derive(Clone, Copy)]
pub(super) struct Results {
    pub(super) language: Language,
    most_bytes: usize,
}

impl Results {
    pub(super) fn new(kit: &Kit<'_>) -> Self {
        Self { language: kit.language(), most_bytes: kit.limits.result_bytes }
    }

    /// Words of ours, which prove nothing.
    pub(super) fn told(self, call: &ToolCall, cue: Cue<'_>) -> Entry {
        let mut entry = self.returned(call, &self.language.say(cue));
        (entry.returned, entry.message.is_error) = (None, true);
        entry
    }

    pub(super) fn returned(self, call: &ToolCall, result: &str) -> Entry {
        let end = result.floor_char_boundary(self.most_bytes);
        let mut content = result[..end].to_owned();
        if end < result.len() {
            content.extend(["\n", &self.language.say(Cue::Cut { bytes: result.len() })]);
        }
        Entry { returned: Some(0..end), ..entry(call, content) }
    }

    pub(super) fn mishap(self, call: &ToolCall, mishap: Mishap) -> Entry {
        // A panic's own words are for the program's log, and may hold anything.
        let cue = match mishap {
            Mishap::Panic => Cue::Failed { error: None },
            Mishap::Timeout(limit) => Cue::TimedOut { seconds: limit.as_secs_f64() },
        };
        self.told(call, cue)
    }

    /// A refusal is a fact that the user may ask about later, so it stays in the history.
    pub(super) fn rejected(self, call: &ToolCall, rejection: &Rejection) -> Entry {
        let mut entry = entry(call, feedback::write_for_call(rejection.faults(), self.language));
        entry.message.is_error = true;
        Entry { is_correction: !rejection.violations().iter().any(feedback::is_refusal), ..entry }
    }

    /// Puts a line of ours before a result.
    pub(super) fn introduced(self, cue: Cue<'_>, mut entry: Entry) -> Entry {
        let line = self.language.say(cue) + "\n";
        entry.message.content.insert_str(0, &line);
        entry.returned =
            entry.returned.map(|bytes| bytes.start + line.len()..bytes.end + line.len());
        entry
    }
}

pub(super) fn entry(call: &ToolCall, content: String) -> Entry {
    Entry::new(Message { answers: Some(call.clone()), ..Message::new(Role::Tool, content) })
}
