//! Writes a merged answer as JSON of the contract, with all that is known of its values.

use std::collections::HashMap;

use serde_json::Value;

use super::find::{Content, Find, Member};
use crate::ground::{Pins, Source};
use crate::outcome::{Doubt, DoubtReason, LeftOut};
use crate::shape::{Absence, Field, Form, Object, Part, Rest, Shape};
use crate::text::{Misgiving, Path, Phrase, Segment, Trail, excerpt};
use crate::validate::fits;

/// The most characters of a value that a doubt repeats.
const LONGEST_QUOTE: usize = 120;

/// So many other values of a conflict are named.
const MOST_RIVALS: usize = 3;

#[derive(Default)]
pub(super) struct Written {
    pub(super) json: String,
    pub(super) pins: Pins,
    pub(super) doubts: Vec<Doubt>,
    pub(super) left_out: Vec<LeftOut>,
}

struct Writer<'a> {
    shape: &'a Shape,
    source: &'a Source,
    written: Written,
}

pub(super) fn write(answer: &Find, shape: &Shape, source: &Source) -> Written {
    let mut writer = Writer { shape, source, written: Written::default() };
    writer.value(answer, shape.root(), &Trail::Root);
    writer.written
}

/// As the model gave it.
pub(super) fn plain_json(find: &Find) -> String {
    match &find.content {
        Content::Leaf(leaf) => leaf.json.clone(),
        Content::Record(record) => {
            let member =
                |it: &Member| format!("{}:{}", Value::from(&*it.name), plain_json(&it.value));
            format!("{{{}}}", record.members.iter().map(member).collect::<Vec<_>>().join(","))
        }
        Content::List(items) | Content::Tuple(items) => {
            format!("[{}]", items.iter().map(plain_json).collect::<Vec<_>>().join(","))
        }
        Content::Conflict(rivals) => plain_json(&rivals[0]),
    }
}

impl<'a> Writer<'a> {
    fn value(&mut self, find: &Find, part: &'a Part, trail: &Trail<'_>) {
        self.note(find, trail);
        let inner = self.shape.resolve(part);
        match &find.content {
            _ if find.is_empty_record() && !inner.fields().is_empty() && self.takes_null(part) => {
                self.note_within(find, trail);
                self.written.json += "null";
            }
            _ if find.is_null() => self.nothing(part, trail),
            Content::Leaf(leaf) => self.written.json += &leaf.json,
            Content::Record(record) => self.object(&record.members, inner.as_object(), trail),
            Content::List(items) | Content::Tuple(items) => {
                self.written.json.push('[');
                for (at, item) in items.iter().enumerate() {
                    self.separate();
                    self.value(
                        item,
                        inner.item(at).unwrap_or(Part::anything()),
                        &Trail::Index(trail, at),
                    );
                }
                self.written.json.push(']');
            }
            Content::Conflict(rivals) => {
                self.note_rivals(&rivals[1..], trail);
                self.value(&rivals[0], part, trail);
            }
        }
    }

    /// A list that no chunk has items for is empty. For a value that is required, `null` says that
    /// the source lacks it.
    fn nothing(&mut self, part: &'a Part, trail: &Trail<'_>) {
        let is_required = !self.takes_null(part);
        // A definition may require itself, so only an object that is written out is filled in.
        if let Some(object) = part.as_object().filter(|_| is_required) {
            return self.object(&[], Some(object), trail);
        }
        let is_list = is_required && matches!(self.shape.resolve(part).form, Form::List(_));
        self.written.json += if is_list { "[]" } else { "null" };
    }

    fn object(&mut self, members: &[Member], object: Option<&'a Object>, trail: &Trail<'_>) {
        self.written.json.push('{');
        let given: HashMap<_, _> = members.iter().map(|member| (&member.name, member)).collect();
        for field in object.map_or(&[][..], |object| &object.fields) {
            let names = field.names();
            let values = || names.clone().filter_map(|name| Some(&given.get(name)?.value));
            let value = values().find(|value| !value.says_nothing()).or_else(|| values().next());
            self.field(field, value, &Trail::Field(trail, &field.name));
        }
        let part = if let Some(Object { rest: Rest::Entries { value, .. }, .. }) = object {
            value
        } else {
            Part::anything()
        };
        for member in members.iter().filter(|it| object.is_none_or(|o| o.field(&it.name).is_none()))
        {
            let (name, path) = (&member.name, trail.path().child(member.step.clone()));
            let is_refused = object.is_some_and(|it| it.refuses(name)) || !self.takes_null(part);
            let is_stray = is_refused && member.value.is_null();
            if is_stray {
                self.note(&member.value, &Trail::From(&path));
            } else {
                self.key(name);
                self.value(&member.value, part, &Trail::From(&path));
            }
        }
        self.written.json.push('}');
    }

    /// A field that was optional only in the chunks gets its `null`, and one with a default does not.
    fn field(&mut self, field: &'a Field, value: Option<&Find>, trail: &Trail<'_>) {
        let is_required = field.absence == Absence::Refused;
        let is_blank = |find: &Find| find.is_null() || find.is_empty_record();
        match value {
            Some(value) if is_required || !is_blank(value) || self.takes_null(&field.part) => {
                self.key(&field.name);
                self.value(value, &field.part, trail);
            }
            Some(value) => {
                self.note(value, trail);
                self.note_within(value, trail);
            }
            None if is_required => {
                self.key(&field.name);
                self.nothing(&field.part, trail);
            }
            None => {}
        }
    }

    fn takes_null(&self, part: &Part) -> bool {
        fits(self.shape, part, &Value::Null)
    }

    fn separate(&mut self) {
        if !self.written.json.ends_with(['[', '{']) {
            self.written.json.push(',');
        }
    }

    fn key(&mut self, name: &str) {
        self.separate();
        self.written.json += &Value::from(name).to_string();
        self.written.json.push(':');
    }

    /// Keeps what is known of the value that is written next.
    fn note(&mut self, find: &Find, trail: &Trail<'_>) {
        let position = self.written.json.len();
        self.written.pins.extend(find.spot.as_ref().map(|spot| (position, spot.bytes.start)));
        for doubt in find.doubts.iter().filter(|doubt| doubt.reason() != DoubtReason::Fault) {
            self.doubt(trail.path().join(doubt.path()), doubt.reason(), doubt.words.clone());
        }
        for entry in &find.left_out {
            let value = self.quoted(&entry.json);
            let words = Phrase::from_fn(|language| {
                let (value, fault) = (value.as_deref(), entry.message(language));
                language.say(Misgiving::LeftOut { value, line: entry.line, fault })
            });
            self.doubt(trail.path(), DoubtReason::LeftOut, words);
            self.written.left_out.push(LeftOut { path: trail.path(), ..entry.clone() });
        }
    }

    /// The same for the members of an object that is not written.
    fn note_within(&mut self, find: &Find, trail: &Trail<'_>) {
        let Content::Record(record) = &find.content else { return };
        for member in &record.members {
            let path = trail.path().child(Segment::clone(&member.step));
            self.note(&member.value, &Trail::From(&path));
            self.note_within(&member.value, &Trail::From(&path));
        }
    }

    fn note_rivals(&mut self, rivals: &[Find], trail: &Trail<'_>) {
        for rival in rivals.iter().take(MOST_RIVALS) {
            let line = rival.any_spot().map(|it| self.source.location(it.bytes.start).line);
            let other = self.quoted(&plain_json(rival));
            let words = Misgiving::Conflict { other: other.as_deref(), line };
            self.doubt(trail.path(), DoubtReason::Conflict, words.into());
        }
    }

    fn doubt(&mut self, path: Path, reason: DoubtReason, words: Phrase) {
        self.written.doubts.push(Doubt::new(path, self.written.json.len(), reason, words));
    }

    /// A faulty value may hold a secret in any field.
    fn quoted(&self, json: &str) -> Option<String> {
        (!self.shape.has_sensitive_values()).then(|| excerpt(json, LONGEST_QUOTE))
    }
}
