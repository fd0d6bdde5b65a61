//! Other ways to ask for the same answer: in another order, or only a part of it.

use std::collections::HashSet;

use super::{Form, Outline, Part, Rest, Shape};

impl Shape {
    /// The same contract with the fields of each object in reverse. A tag stays first, since a
    /// model that has written a variant's fields has no choice of tag left.
    pub(crate) fn reversed(&self) -> Self {
        let mut outline = self.outline().clone();
        outline.rewrite(&mut |part| {
            if let Form::Object(object) = &mut part.form {
                object.fields.reverse();
                object.fields.sort_by_key(|field| field.part.choices().len() != 1);
            }
        });
        Self::new(outline)
    }

    /// An object of only those fields, without what the contract says about them together. `None`
    /// if the answer is no object, has none of them, or has one as an entry and not as a field.
    pub(crate) fn with_only(&self, names: &HashSet<String>) -> Option<Self> {
        let part = self.resolve(self.root());
        let object = part.as_object()?;
        if names.iter().any(|name| object.field(name).is_none() && !object.refuses(name)) {
            return None;
        }
        let fields = object.fields.iter().filter(|field| names.contains(&field.name));
        let fields = Some(fields.cloned().collect::<Vec<_>>()).filter(|it| !it.is_empty())?;
        let mut root = Part {
            marks: self.root().marks.or(&self.root().value().marks).or(&part.marks),
            description: part.description.clone(),
            ..Part::object(fields, Rest::Refused)
        };
        // The source still holds the secrets of the other fields, and a message may quote it.
        root.marks.sensitive |= self.has_sensitive_values() && !self.holds_secret(&root);
        Some(Self::new(Outline { root, listed_as: None, ..self.outline().clone() }))
    }
}
