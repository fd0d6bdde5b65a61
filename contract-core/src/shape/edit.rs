//! Changes a shape at a path, for what is only known at run time.

use super::{Definition, Form, Part, Rest, Shape};
use crate::text::{Path, Segment};

impl Shape {
    /// A copy in which `change` was applied to each part at `pointer`, where `*` is every item or
    /// entry. A path that leads nowhere, or a change that answers with a reason, is a flaw.
    pub(crate) fn edited(
        &self,
        pointer: &str,
        change: &dyn Fn(&mut Part) -> Result<(), &'static str>,
    ) -> Self {
        let mut outline = self.outline().clone();
        let mut editor =
            Editor { definitions: &self.outline().definitions, change, outcomes: Vec::new() };
        editor.edit(&mut outline.root, Path::parse(pointer).segments());
        let outcome = match editor.outcomes.into_iter().reduce(Result::and) {
            Some(outcome) => outcome,
            None => Err("is no path in the contract; write `*` for the items of a list"),
        };
        outline.flaws.extend(outcome.err().map(|reason| format!("`{pointer}` {reason}")));
        Self::new(outline)
    }
}

struct Editor<'a> {
    definitions: &'a [Definition],
    change: &'a dyn Fn(&mut Part) -> Result<(), &'static str>,
    outcomes: Vec<Result<(), &'static str>>,
}

impl Editor<'_> {
    fn edit(&mut self, part: &mut Part, path: &[Segment]) {
        let part = part.value_mut();
        // The definition serves other paths too, so this one gets a copy.
        if let Form::Reference(index) = part.form {
            part.absorb(self.definitions[index].part.clone());
        }
        let Some((first, rest)) = path.split_first() else {
            return self.outcomes.push((self.change)(part.value_mut()));
        };
        let name = match first {
            Segment::Field(name) | Segment::Key(name) => name.clone(),
            Segment::Index(index) => index.to_string(),
        };
        match &mut part.value_mut().form {
            Form::List(item) if name == "*" => self.edit(item, rest),
            Form::Tuple(items) => {
                for (_, item) in items
                    .iter_mut()
                    .enumerate()
                    .filter(|(index, _)| name == "*" || index.to_string() == name)
                {
                    self.edit(item, rest);
                }
            }
            Form::Object(object) => {
                match (object.fields.iter_mut().find(|field| field.name == name), &mut object.rest)
                {
                    (Some(field), _) => self.edit(&mut field.part, rest),
                    (None, Rest::Entries { value, .. }) if name == "*" => self.edit(value, rest),
                    _ => {}
                }
            }
            Form::Union(union) => {
                union.variants.iter_mut().for_each(|variant| self.edit(&mut variant.part, path))
            }
            _ => {}
        }
    }
}

impl Part {
    /// Replaces this part's form with that of `target`, keeping what both say about the value.
    pub(crate) fn absorb(&mut self, target: Self) {
        let own = std::mem::replace(self, target);
        self.value_mut().rules.extend(own.rules);
        self.checks.extend(own.checks);
        self.marks = self.marks.or(own.marks);
        self.description = own.description.or(self.description.take());
        self.example = own.example.or(self.example.take());
    }
}
