//! Builds a tree from pieces of others, for readings that differ from the reply's own text.

use std::ops::Range;

use serde_json::Value;

use super::{Entry, Kind, Node, Tree, narrow};

impl Tree {
    pub(crate) fn of_value(value: &Value) -> Self {
        let mut tree = Self::default();
        tree.push_value(value);
        tree
    }

    pub(crate) fn push_scalar(&mut self, kind: Kind, text: &str, span: &Range<usize>) {
        let start = narrow(self.decoded.len());
        self.decoded.push_str(text);
        let content = (start, narrow(self.decoded.len()));
        self.entries.push(Entry::new(kind, (narrow(span.start), narrow(span.end)), content, true));
    }

    /// Adds a list or object like `node`, whose children `fill` adds.
    pub(crate) fn push_container(
        &mut self,
        node: Node<'_>,
        span: &Range<usize>,
        fill: impl FnOnce(&mut Self),
    ) {
        let index = self.entries.len();
        self.entries.push(Entry::new(
            node.kind(),
            (narrow(span.start), narrow(span.end)),
            (0, 0),
            false,
        ));
        fill(self);
        self.entries[index].content = (narrow(self.entries.len()), narrow(node.len()));
    }

    /// Adds a value that stands in no reply.
    pub(crate) fn push_value(&mut self, value: &Value) {
        let index = self.entries.len();
        let (kind, text, count) = match value {
            Value::Null => (Kind::Null, String::new(), None),
            Value::Bool(truth) => {
                (if *truth { Kind::True } else { Kind::False }, String::new(), None)
            }
            Value::Number(number) => (Kind::Number, number.to_string(), None),
            Value::String(text) => (Kind::Text, text.clone(), None),
            Value::Array(items) => (Kind::List, String::new(), Some(items.len())),
            Value::Object(members) => (Kind::Object, String::new(), Some(members.len())),
        };
        self.push_scalar(kind, &text, &(0..0));
        value.as_array().into_iter().flatten().for_each(|item| self.push_value(item));
        for (key, value) in value.as_object().into_iter().flatten() {
            self.push_scalar(Kind::Text, key, &(0..0));
            self.push_value(value);
        }
        if let Some(count) = count {
            self.entries[index].content = (narrow(self.entries.len()), narrow(count));
        }
    }

    /// Adds a copy of `node`. With `place`, every node in it gets that span.
    pub(crate) fn push_copy(&mut self, node: Node<'_>, place: Option<&Range<usize>>) {
        let span = place.cloned().unwrap_or_else(|| node.span());
        match node.kind() {
            Kind::List => self.push_container(node, &span, |tree| {
                node.items().for_each(|item| tree.push_copy(item, place))
            }),
            Kind::Object => self.push_container(node, &span, |tree| {
                for (key, value) in node.members() {
                    tree.push_copy(key, place);
                    tree.push_copy(value, place);
                }
            }),
            kind => self.push_scalar(kind, node.text(), &span),
        }
    }
}
