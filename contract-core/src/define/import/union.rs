//! `anyOf` and `oneOf`, read as the plainest form that says the same.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Importer, Keywords, SchemaError, keyword, never};
use crate::json::Canonical;
use crate::shape::{Absence, Choice, Field, Form, Part, Selector, Variant};

impl Importer<'_> {
    pub(super) fn union(
        &mut self,
        schema: &Keywords,
        keyword: &str,
        at: &str,
    ) -> Result<Part, SchemaError> {
        let beside: Keywords = schema
            .iter()
            .filter(|(other, _)| *other != keyword && keyword::asserts(other))
            .map(|(other, value)| (other.clone(), value.clone()))
            .collect();
        let mut parts = Vec::new();
        for (index, branch) in
            keyword::list(schema, keyword, at)?.unwrap_or_default().iter().enumerate()
        {
            let place = format!("{at}/{keyword}/{index}");
            // What stands beside the union holds for each of its branches.
            let whole = if beside.is_empty() {
                None
            } else {
                Some(self.flattened(&json!({"allOf": [beside, branch]}), &place)?.into())
            };
            parts.push(self.part(whole.as_ref().unwrap_or(branch), &place)?);
        }
        Ok(self.either(parts, keyword == "oneOf"))
    }

    pub(super) fn either(&self, mut parts: Vec<Part>, is_exclusive: bool) -> Part {
        parts.retain(|part| !matches!(&part.form, Form::Choice(choices) if choices.is_empty()));
        let may_be_null = |part: &&Part| {
            matches!(
                part.form,
                Form::Any | Form::Null | Form::Nullable(_) | Form::Union(_) | Form::Reference(_)
            )
        };
        let null = parts.iter().position(|part| matches!(part.form, Form::Null));
        if let Some(null) = null.filter(|_| {
            parts.len() > 1 && (!is_exclusive || parts.iter().filter(may_be_null).count() == 1)
        }) {
            parts.remove(null);
            return self.either(parts, is_exclusive).nullable();
        }
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_else(never);
        }
        if let Some(choices) = as_choices(&parts) {
            return Part::new(Form::Choice(choices));
        }
        let (selector, names) = self.tag(&parts).unwrap_or_else(|| {
            let selector = if is_exclusive {
                Selector::OnlyFit
            } else {
                Selector::FirstFit { built_as: None }
            };
            (selector, vec![String::new(); parts.len()])
        });
        Part::union(
            selector,
            names.into_iter().zip(parts).map(|(name, part)| Variant::new(name, part)).collect(),
        )
    }

    /// A required field whose text is fixed in each branch, and differs between all.
    fn tag(&self, parts: &[Part]) -> Option<(Selector, Vec<String>)> {
        self.fields(parts.first()?).iter().filter(|field| fixed_text(field).is_some()).find_map(
            |tag| {
                let name = |part| {
                    fixed_text(self.fields(part).iter().find(|field| field.name == tag.name)?)
                        .map(str::to_owned)
                };
                let names: Vec<_> = parts.iter().map(name).collect::<Option<_>>()?;
                (names.iter().collect::<HashSet<_>>().len() == names.len())
                    .then(|| (Selector::Tag(tag.name.clone()), names))
            },
        )
    }

    fn fields<'p>(&'p self, part: &'p Part) -> &'p [Field] {
        let target = if let Form::Reference(index) = part.form {
            &self.definitions[index].part
        } else {
            part
        };
        target.fields()
    }
}

fn fixed_text(field: &Field) -> Option<&str> {
    let [only] = field.part.choices() else { return None };
    only.value.as_str().filter(|_| field.absence == Absence::Refused)
}

/// Branches that are all constants, no two alike, are one enum whose values have descriptions.
fn as_choices(parts: &[Part]) -> Option<Vec<Choice>> {
    let mut all = Vec::new();
    for part in parts {
        let Form::Choice(choices) = &part.form else { return None };
        all.extend(choices.iter().map(|choice| Choice {
            description: choice.description.clone().or_else(|| part.description.clone()),
            ..choice.clone()
        }));
    }
    let values: Vec<&Value> = all.iter().map(|choice| &choice.value).collect();
    (values.into_iter().map(Canonical::from).collect::<HashSet<_>>().len() == all.len())
        .then_some(all)
}
