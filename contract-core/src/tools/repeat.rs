//! Tells a second action that the user asked for from a model that repeats itself.
//!
//! Where the user's words leave it open, the call is held back. That costs one question, and a wrong
//! guess costs a payment.

use std::collections::HashSet;

use serde_json::Value;

use crate::extract::{Deed, Entry};
use crate::guard::Reading;
use crate::text::{count_whole, has_phrase, vocabularies};

/// A gated call, as far as it can be compared.
pub(super) struct Action {
    pub(super) canonical: String,
    json: Value,
    /// The pointers of its grounded values.
    proved: HashSet<String>,
}

pub(super) enum Novelty<'a> {
    New,
    /// The user seems to have asked for it, beside one that is much like it.
    Second,
    /// With the result of the same action.
    Repeats(&'a Entry),
    /// With the result of an action that differs only in free text. The model may insist.
    Resembles(&'a Entry, &'a Deed),
}

impl Action {
    pub(super) fn new(reading: &Reading) -> Self {
        let canonical = reading.canonical_json();
        let proved = reading.evidence.iter().map(|evidence| evidence.path().to_string()).collect();
        Self { json: canonical.parse().unwrap_or_default(), canonical, proved }
    }

    /// Whether `other` has the same grounded values and numbers, so that only the wording may differ.
    pub(super) fn resembles(&self, other: &str) -> bool {
        let Ok(other) = other.parse::<Value>() else { return false };
        let agrees = |(pointer, value): &(String, &Value)| {
            let counts = value.is_number() || self.proved.contains(pointer);
            !counts || other.pointer(pointer) == Some(value)
        };
        !self.proved.is_empty() && leaves(&self.json, "").iter().all(agrees)
    }

    /// How often `text` has the value of this action that it has most often.
    fn most_mentions(&self, text: &str) -> usize {
        let text = text.to_lowercase();
        let count = |(_, value): (String, &Value)| match value {
            Value::String(words) => count_whole(&text, &words.to_lowercase()),
            Value::Number(number) => count_whole(&text, &number.to_string()),
            _ => 0,
        };
        leaves(&self.json, "").into_iter().map(count).max().unwrap_or(0)
    }
}

fn leaves<'a>(value: &'a Value, pointer: &str) -> Vec<(String, &'a Value)> {
    let inside = |name: &str, value| {
        leaves(value, &format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")))
    };
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).flat_map(|(item, at)| inside(&format!("{at}"), item)).collect()
        }
        Value::Object(members) => {
            members.iter().flat_map(|(name, value)| inside(name, value)).collect()
        }
        _ => vec![(pointer.to_owned(), value)],
    }
}

#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub(super) history: &'a [Entry],
    pub(super) turn_start: usize,
    /// The results of the calls before this one in its reply.
    pub(super) siblings: &'a [Entry],
    pub(super) tool: &'a str,
}

impl<'a> Past<'a> {
    pub(super) fn judge(self, action: &Action) -> Novelty<'a> {
        let is_same =
            |entry: &Entry| self.deed(entry).is_some_and(|it| it.arguments == action.canonical);
        if let Some(twin) = self.siblings.iter().find(|entry| is_same(entry)) {
            let asks_for_several =
                |text| has_phrase(text, |words| words.several) || action.most_mentions(text) > 1;
            let is_wanted = self.user_texts(self.turn_start).any(asks_for_several);
            return if is_wanted { Novelty::Second } else { Novelty::Repeats(twin) };
        }
        if let Some(place) = self.history.iter().rposition(is_same) {
            let earlier = &self.history[place];
            let stands = earlier.deed.as_ref().is_some_and(|deed| deed.stands);
            return match (stands, self.is_asked_again(place, action)) {
                (true, true) => Novelty::Second,
                (false, _) if self.user_texts(place).next().is_some() => Novelty::New,
                _ => Novelty::Repeats(earlier),
            };
        }
        let last_words = self.history.iter().rposition(Entry::is_from_user).unwrap_or(0);
        let since = &self.history[last_words..];
        let alike = since.iter().find_map(|entry| {
            Some((entry, self.deed(entry).filter(|deed| action.resembles(&deed.arguments))?))
        });
        match alike {
            _ if since.iter().any(|entry| self.has_held(entry, action)) => Novelty::Second,
            Some((entry, deed)) => Novelty::Resembles(entry, deed),
            None => Novelty::New,
        }
    }

    fn is_of_tool(self, entry: &Entry) -> bool {
        entry.message.answers.as_ref().is_some_and(|call| call.name == self.tool)
    }

    fn deed(self, entry: &Entry) -> Option<&Deed> {
        entry.deed.as_ref().filter(|_| self.is_of_tool(entry))
    }

    fn has_held(self, entry: &Entry, action: &Action) -> bool {
        self.is_of_tool(entry) && entry.held.as_ref() == Some(&action.canonical)
    }

    fn user_texts(self, start: usize) -> impl Iterator<Item = &'a str> {
        let from_user = self.history[start..].iter().filter(|entry| entry.is_from_user());
        from_user.map(|entry| entry.message.content.as_str())
    }

    /// Whether the user has asked for `action` since its result at `place`.
    fn is_asked_again(self, place: usize, action: &Action) -> bool {
        let request = self.history[..place].iter().rfind(|entry| entry.is_from_user());
        let (mut has_turn_ended, mut was_held) = (false, false);
        self.history[place..].iter().any(|entry| {
            has_turn_ended |= entry.ends_turn();
            was_held |= self.has_held(entry, action);
            let text = &entry.message.content;
            if !entry.is_from_user() {
                false
            } else if request.is_some_and(|request| request.message.content == *text) {
                // Before an answer, the same words are a program's retry.
                has_turn_ended
            } else {
                says_again(text)
                    || (!is_question(text)
                        && (action.most_mentions(text) > 0 || (was_held && confirms(text))))
            }
        })
    }
}

fn says_again(text: &str) -> bool {
    let pleasantries = vocabularies().flat_map(|words| words.pleasantries);
    let rest = pleasantries.fold(text.to_lowercase(), |text, phrase| text.replace(phrase, " "));
    has_phrase(&rest, |words| words.again)
}

fn confirms(text: &str) -> bool {
    has_phrase(text, |words| words.assents)
}

/// "Has A-17 been refunded?" names the order, and asks for nothing.
fn is_question(text: &str) -> bool {
    text.trim_end().ends_with(['?', '？', '吗'])
}
