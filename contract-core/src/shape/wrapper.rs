//! Many providers take only an object, so any other answer is wrapped in one. The *reply* has that
//! wrapper and the *answer* has not. No other file knows what the wrapper looks like.

use serde_json::{Value, json};

use super::{Field, Form, Outline, Part, Rest, Shape};
use crate::json::{Kind, Node, object_text};
use crate::text::{Path, Segment};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Wrapper {
    /// The name of its only field.
    field: &'static str,
}

impl Outline {
    /// The same contract with an object at its root.
    pub(crate) fn with_object_root(self) -> Self {
        if self.root.as_object().is_some() {
            return self;
        }
        let field = if matches!(self.root.form, Form::List(_)) { "items" } else { "answer" };
        let root = Part::object(vec![Field::required(field, self.root)], Rest::Refused);
        Self { root, wrapper: Some(Wrapper { field }), ..self }
    }
}

impl Shape {
    fn wrapper_field(&self) -> Option<&'static str> {
        self.outline().wrapper.map(|wrapper| wrapper.field)
    }

    /// The part that describes the answer.
    pub(crate) fn answer(&self) -> &Part {
        let field = self.wrapper_field().and_then(|_| self.root().fields().first());
        field.map_or(self.root(), |field| &field.part)
    }

    /// How many objects of a reply stand around the answer.
    pub(crate) fn answer_depth(&self) -> usize {
        usize::from(self.wrapper_field().is_some())
    }

    /// Where the answer stands in a reply.
    pub(crate) fn answer_path(&self) -> Path {
        self.wrapper_field().map(|field| Segment::Field(field.to_owned())).into_iter().collect()
    }

    #[inline]
    pub(crate) fn answer_node<'a>(&self, reply: Node<'a>) -> Node<'a> {
        self.wrapper_field().and_then(|field| reply.member(field)).unwrap_or(reply)
    }

    /// A reply that is cut off before its answer stays as it is.
    pub(crate) fn answer_value(&self, mut reply: Value) -> Value {
        let answer = self.wrapper_field().and_then(|field| reply.get_mut(field)).map(Value::take);
        answer.unwrap_or(reply)
    }

    pub(crate) fn reply_value(&self, answer: Value) -> Value {
        match self.wrapper_field() {
            Some(field) => json!({field: answer}),
            None => answer,
        }
    }

    /// An answer as a model should write it for this shape: with its fields, in their order.
    pub(crate) fn reply_text(&self, answer: Node<'_>) -> String {
        let json = match self.answer().as_object().filter(|_| answer.kind() == Kind::Object) {
            Some(object) => {
                let place = |(key, _): &(Node<'_>, _)| object.position(key.text());
                let mut members: Vec<_> = answer.kept_members().collect();
                members.retain(|it| place(it).is_some() || !matches!(object.rest, Rest::Refused));
                members.sort_by_key(|member| place(member).unwrap_or(usize::MAX));
                object_text(members)
            }
            None => answer.to_json(),
        };
        match self.wrapper_field() {
            Some(field) => format!("{{\"{field}\":{json}}}"),
            None => json,
        }
    }

    pub(crate) fn path_in_answer(&self, in_reply: &Path) -> Path {
        in_reply.segments().iter().skip(self.answer_depth()).cloned().collect()
    }
}
