//! What a shape knows about the values that its marks are for.

use std::collections::HashSet;

use super::{Definition, Field, Form, Part, Rest, Selector, Shape};
use crate::json::{Kind, Node};

impl Shape {
    /// Whether any value is marked `sensitive`.
    #[inline]
    pub fn has_sensitive_values(&self) -> bool {
        self.marks().sensitive
    }

    /// Whether `part`, or any part that can stand inside it, is marked `sensitive`.
    pub(crate) fn holds_secret(&self, part: &Part) -> bool {
        if let Form::Reference(index) = part.form {
            let by_definition = || self.outline().leading_to(|part| part.marks_within().sensitive);
            return part.marks.sensitive
                || self.cache().holds_secret.get_or_init(by_definition)[index];
        }
        part.marks.sensitive || part.children().into_iter().any(|child| self.holds_secret(child))
    }

    /// Whether any object of the contract has a field of this name.
    pub(crate) fn has_field(&self, name: &str) -> bool {
        let names = self.cache().exact_field_names.get_or_init(|| {
            let fields = self.parts().flat_map(Part::fields);
            let mut names: HashSet<_> = fields.flat_map(Field::names).cloned().collect();
            // The key that names a variant is a field of its object, and still it is data.
            let unions = self.parts().filter_map(Part::as_union);
            let keyed = unions.filter(|union| matches!(union.selector, Selector::Key));
            for variant in keyed.flat_map(|union| &union.variants) {
                names.remove(&variant.name);
            }
            names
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

impl Part {
    /// Whether a unit can be declared for it.
    pub(crate) fn is_number(&self) -> bool {
        let is_choice_of_numbers = !self.choices().is_empty()
            && self.choices().iter().all(|choice| choice.value.is_number());
        matches!(self.form, Form::Integer { .. } | Form::Number(_)) || is_choice_of_numbers
    }

    /// Whether a `grounded` mark on this part has anything to prove.
    pub(crate) fn has_provable_value(&self, definitions: &[Definition]) -> bool {
        let mut entered = HashSet::new();
        // An enum needs evidence only where it is marked itself, so each part comes with that fact.
        let mut waiting = vec![(self, true)];
        while let Some((part, is_marked)) = waiting.pop() {
            let is_marked = is_marked || part.marks.grounded;
            let children = part.children().into_iter();
            match &part.form {
                Form::Any | Form::Integer { .. } | Form::Number(_) | Form::Text => return true,
                Form::Choice(choices) => {
                    let mut values = choices.iter().map(|choice| &choice.value);
                    // `allow` may be given no values, and then nothing can pass unproved.
                    let is_provable = choices.is_empty()
                        || values.any(|value| value.is_string() || value.is_number());
                    if is_marked && is_provable {
                        return true;
                    }
                }
                Form::Null | Form::Boolean => {}
                Form::Nullable(_) | Form::Union(_) => {
                    waiting.extend(children.map(|child| (child, is_marked)))
                }
                Form::List(_) if !part.has_further_items() => {
                    waiting.extend(part.leading.iter().map(|item| (item, false)))
                }
                Form::List(_) | Form::Tuple(_) => {
                    waiting.extend(children.map(|item| (item, false)))
                }
                Form::Object(object) => {
                    waiting.extend(object.fields.iter().map(|field| (&field.part, false)));
                    match &object.rest {
                        Rest::Kept => return true,
                        Rest::Entries { value, .. } => waiting.push((value, false)),
                        Rest::Refused | Rest::Ignored | Rest::Foreign => {}
                    }
                }
                Form::Reference(index) => {
                    if entered.insert((*index, is_marked)) {
                        waiting.push((&definitions[*index].part, is_marked));
                    }
                }
            }
        }
        false
    }
}
