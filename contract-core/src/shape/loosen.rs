//! The contract as one chunk of a source can meet it.

use super::{Absence, Definition, Form, Outline, Part, Rest, Shape};

/// Definitions that share others can lead to exponentially many copies. Past this many parts, the
/// rest is asked for as it is.
const MOST_COPIES: usize = 10_000;

impl Shape {
    /// The same contract with every field optional that one chunk may lack, and without what it says
    /// of those together. A union stays as it is, since its variants are told apart by what they require.
    pub(crate) fn loosened(&self) -> Self {
        let definitions = &self.outline().definitions;
        let mut loosener = Loosener {
            definitions,
            leads_to_list: self.outline().leading_to(has_list),
            entered: Vec::new(),
            copies_left: MOST_COPIES,
        };
        let mut root = self.root().clone();
        loosener.loosen(&mut root);
        if !matches!(root.form, Form::Object(_) | Form::List(_)) {
            root = optional(root);
        }
        Self::new(Outline { root, listed_as: None, ..self.outline().clone() }).without_day_rule()
    }

    /// A date that is past is for the whole answer's rules to find.
    pub(crate) fn without_day_rule(&self) -> Self {
        let mut outline = self.outline().clone();
        outline.rewrite(&mut |part| part.marks.not_past = false);
        Self::new(outline)
    }
}

struct Loosener<'a> {
    definitions: &'a [Definition],
    /// For each definition, whether a list can stand in it.
    leads_to_list: Vec<bool>,
    /// The definitions around the part, so that a recursive one is copied once.
    entered: Vec<usize>,
    copies_left: usize,
}

impl Loosener<'_> {
    fn loosen(&mut self, part: &mut Part) {
        let depth = self.entered.len();
        self.write_out(part.value_mut());
        if matches!(part.value().form, Form::Object(_) | Form::List(_)) {
            release(part);
            self.loosen_content(part.value_mut());
        }
        self.entered.truncate(depth);
    }

    /// A union may use the same definition, so this place gets a copy.
    fn write_out(&mut self, mut part: &mut Part) {
        while let Form::Reference(index) = part.form {
            let target = &self.definitions[index].part;
            let left = self.copies_left.checked_sub(target.descendants().len());
            let Some(left) = left.filter(|_| !self.entered.contains(&index)) else { return };
            self.copies_left = left;
            self.entered.push(index);
            part.absorb(target.clone());
            part = part.value_mut();
        }
    }

    fn loosen_content(&mut self, part: &mut Part) {
        if let Form::List(item) = &mut part.form {
            self.loosen_item(item);
        } else if let Form::Object(object) = &mut part.form {
            for field in &mut object.fields {
                self.loosen(&mut field.part);
                // A reply that has its items under another key must not pass as an empty one.
                let is_frame = field.absence == Absence::Refused && has_list(&field.part);
                if !field.part.is_nothing() {
                    field.part = optional(std::mem::replace(&mut field.part, Part::new(Form::Any)));
                    field.absence = if is_frame { Absence::Refused } else { Absence::Null };
                }
            }
            if let Rest::Entries { value, .. } = &mut object.rest {
                self.loosen_item(value);
            }
        }
    }

    /// An item is whole in some chunk, unless it has a list of its own. A small model that may write
    /// `null` in an item does so for half of them.
    fn loosen_item(&mut self, item: &mut Part) {
        let leads_to_list =
            |part: &&Part| matches!(part.form, Form::Reference(index) if self.leads_to_list[index]);
        if has_list(item) || item.descendants().iter().any(leads_to_list) {
            self.loosen(item);
        }
    }
}

fn has_list(part: &Part) -> bool {
    part.descendants().iter().any(|part| matches!(part.form, Form::List(_)))
}

/// Takes away what a part says about all of its content, down to the value inside any `Option`.
fn release(part: &mut Part) {
    part.rules.clear();
    part.conditions.clear();
    part.checks.clear();
    part.example = None;
    if let Form::Nullable(inner) = &mut part.form {
        release(inner);
    }
}

fn optional(part: Part) -> Part {
    if matches!(part.form, Form::Any | Form::Null) {
        return part;
    }
    let description = part.description.clone();
    Part { description, ..Part { description: None, ..part }.nullable() }
}
