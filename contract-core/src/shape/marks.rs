//! What a shape knows about `sensitive` values.

use super::{Form, Part, Shape};
use crate::json::{Kind, Node};

impl Shape {
    /// Whether any value is marked `sensitive`.
    pub fn has_sensitive_values(&self) -> bool {
        self.marks().sensitive
    }

    /// Whether `part`, or any part that can stand inside it, is marked `sensitive`.
    pub(crate) fn holds_secret(&self, part: &Part) -> bool {
        if let Form::Reference(_) = part.form {
            let mut reachable = self.outline().reachable(part).into_iter();
            return part.marks.sensitive
                || reachable.any(|index| self.definition(index).marks_within().sensitive);
        }
        part.marks.sensitive || part.children().into_iter().any(|child| self.holds_secret(child))
    }

    /// Whether any object of the contract has a field of this name.
    pub(crate) fn has_field(&self, name: &str) -> bool {
        let names = self.cache().exact_field_names.get_or_init(|| {
            let fields = self.parts().flat_map(Part::fields);
            fields.flat_map(|field| field.aliases.iter().chain([&field.name])).cloned().collect()
        });
        names.contains(name)
    }

    /// Adds each secret in `node` that a message could quote. The name of a field is none, even
    /// inside a `sensitive` object: it is the program's own word.
    pub(crate) fn quotable<'a>(&self, node: Node<'a>, secrets: &mut Vec<&'a str>) {
        match node.kind() {
            Kind::Text | Kind::Number if node.is_secret() => secrets.push(node.text()),
            Kind::List => node.items().for_each(|item| self.quotable(item, secrets)),
            Kind::Object => {
                for (key, value) in node.members() {
                    if key.is_secret() && !self.has_field(key.text()) {
                        secrets.push(key.text());
                    }
                    self.quotable(value, secrets);
                }
            }
            Kind::Null | Kind::False | Kind::True | Kind::Number | Kind::Text => {}
        }
    }
}
