//! The contract as one chunk of a source can meet it.

use std::sync::Arc;

use super::{Absence, Check, Definition, Form, Outline, Part, Rest, Shape};

/// Definitions that share others can lead to exponentially many copies. Past this many parts, the
/// rest is asked for as it is.
const MOST_COPIES: usize = 10_000;

impl Shape {
    /// The same contract with every field optional, and without what it says of several values
    /// together. A union stays as it is, since its variants are told apart by what they require.
    pub(crate) fn loosened(&self) -> Self {
        let definitions = &self.outline().definitions;
        let mut loosener = Loosener { definitions, entered: Vec::new(), copies_left: MOST_COPIES };
        let mut root = self.root().clone();
        loosener.loosen(&mut root, false);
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
    /// The definitions around the part, so that a recursive one is copied once.
    entered: Vec<usize>,
    copies_left: usize,
}

impl Loosener<'_> {
    fn loosen(&mut self, part: &mut Part, is_in_item: bool) {
        let depth = self.entered.len();
        self.write_out(part.value_mut());
        if matches!(part.value().form, Form::Object(_) | Form::List(_)) {
            self.loosen_container(part, is_in_item);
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

    fn loosen_container(&mut self, part: &mut Part, is_in_item: bool) {
        // An item is mostly whole within a chunk, and so can be corrected there. A list is not.
        let has_list = part.descendants().iter().any(|it| matches!(it.form, Form::List(_)));
        release(part, is_in_item && !has_list);
        let part = part.value_mut();
        part.leading.clear();
        if let Form::List(item) = &mut part.form {
            self.loosen(item, true);
        } else if let Form::Object(object) = &mut part.form {
            for field in &mut object.fields {
                self.loosen(&mut field.part, is_in_item);
                if !field.part.is_nothing() {
                    field.part = optional(std::mem::replace(&mut field.part, Part::new(Form::Any)));
                    field.absence = Absence::Null;
                }
            }
            if let Rest::Entries { value, .. } = &mut object.rest {
                self.loosen(value, is_in_item);
            }
        }
    }
}

/// Takes away what a part says about all of its content, down to the value inside any `Option`.
fn release(part: &mut Part, keeps_checks: bool) {
    part.rules.clear();
    part.conditions.clear();
    part.example = None;
    let checks = std::mem::take(&mut part.checks);
    part.checks.extend(checks.into_iter().filter(|_| keeps_checks).map(only_if_whole));
    if let Form::Nullable(inner) = &mut part.form {
        release(inner, keeps_checks);
    }
}

/// A value that lacks a field cannot be built, and passes for now.
fn only_if_whole(check: Check) -> Check {
    let judge = Arc::clone(&check.judge);
    Check { judge: Arc::new(move |value| Ok(judge(value).unwrap_or_default())), ..check }
}

fn optional(part: Part) -> Part {
    if matches!(part.form, Form::Any | Form::Null) {
        return part;
    }
    let description = part.description.clone();
    Part { description, ..Part { description: None, ..part }.nullable() }
}
