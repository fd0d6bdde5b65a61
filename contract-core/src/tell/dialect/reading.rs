//! What a provider's replies look like, where its schema cannot be the contract's own.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Dialect;
use crate::shape::{
    Absence, Condition, Field, Form, ListedAs, Object, Part, Rest, Selector, Shape, Variant,
};
use crate::validate::fits;

/// How many parts may be copied into new fields. Nested, each copy would be copied again.
const MOST_COPIES: usize = 100_000;

impl Dialect {
    /// Applying it twice changes nothing more.
    pub(crate) fn reading_shape(self, shape: &Shape) -> Shape {
        let mut outline = shape.outline().clone();
        let subset = self.subset();
        if let Some(subset) = &subset {
            let mut lister = Lister { shape, copies_left: MOST_COPIES };
            outline.rewrite(&mut |part| {
                lister.list_demanded_fields(part);
                if !subset.has_open_values {
                    lister.list_keys(part);
                }
            });
        }
        if subset.as_ref().is_some_and(|subset| subset.requires_all_fields) {
            outline.rewrite(&mut |part| make_defaults_nullable(shape, part));
        }
        if self == Self::Anthropic {
            outline.rewrite(&mut list_required_first);
        }
        if subset.is_none_or(|subset| subset.needs_object_root) {
            outline = outline.with_object_root();
        }
        outline.listed_as = outline.listed_as.take().map(|listed| {
            ListedAs::new(move || listed.shape().map(|shape| self.reading_shape(shape)))
        });
        Shape::new(outline)
    }
}

/// Claude 5.5 and earlier write the required fields first, and may then skip an optional one that
/// was listed before them, though the source has its value.
pub(super) fn list_required_first(part: &mut Part) {
    if let Form::Object(object) = &mut part.form {
        object.fields.sort_by_key(|field| field.absence != Absence::Refused);
    }
}

fn make_defaults_nullable(shape: &Shape, part: &mut Part) {
    let Form::Object(object) = &mut part.form else { return };
    for field in &mut object.fields {
        if field.absence == Absence::Default
            && !field.part.is_nothing()
            && !fits(shape, &field.part, &Value::Null)
        {
            field.part = std::mem::replace(&mut field.part, Part::new(Form::Null)).nullable();
            field.absence = Absence::DefaultWhenNull;
        }
    }
}

/// A provider writes only the fields that an object lists. This lists the others that have a name.
struct Lister<'a> {
    shape: &'a Shape,
    copies_left: usize,
}

impl Lister<'_> {
    fn spend(&mut self, parts: usize) -> Option<()> {
        let left = self.copies_left.checked_sub(parts);
        self.copies_left = left.unwrap_or(0);
        left.map(drop)
    }

    /// Such as a field that only `then` describes.
    fn list_demanded_fields(&mut self, part: &mut Part) {
        if !part.conditions.is_empty() {
            let demanded = self.demanded_fields(part);
            self.add_fields(part, &demanded);
        }
    }

    fn demanded_fields(&mut self, part: &Part) -> Vec<Field> {
        let mut waiting: Vec<_> =
            part.conditions.iter().flat_map(Condition::demands).rev().collect();
        let (mut names, mut parts, mut entered) = (Vec::new(), HashMap::new(), HashSet::new());
        while let Some(demand) = waiting.pop().filter(|_| self.spend(1).is_some()) {
            for field in demand.fields().iter().filter(|field| !field.part.is_nothing()) {
                let known: &mut Vec<_> = parts.entry(&field.name).or_insert_with(|| {
                    names.push(&field.name);
                    Vec::new()
                });
                known.extend((!field.part.is_anything()).then_some(&field.part));
            }
            waiting.extend(demand.conditions.iter().flat_map(Condition::demands));
            if let Form::Reference(index) = demand.form {
                waiting.extend(entered.insert(index).then(|| self.shape.definition(index)));
            } else if matches!(demand.form, Form::Nullable(_) | Form::Union(_)) {
                waiting.extend(demand.children());
            }
        }
        let field = |name: &String| {
            self.spend(1 + parts[name].iter().map(|part| part.descendants().len()).sum::<usize>())?;
            Some(optional(name, any_of(&parts[name])))
        };
        names.into_iter().map_while(field).collect()
    }

    fn add_fields(&mut self, part: &mut Part, fields: &[Field]) {
        if let Form::Object(object @ Object { rest: Rest::Kept, .. }) = &mut part.form {
            let new = fields.iter().filter(|field| object.field(&field.name).is_none());
            let copy =
                |field: &Field| self.spend(field.part.descendants().len()).map(|()| field.clone());
            let mut new: Vec<_> = new.map_while(copy).collect();
            object.fields.append(&mut new);
        } else if matches!(part.form, Form::Nullable(_) | Form::Union(_)) && self.copies_left > 0 {
            part.children_mut().into_iter().for_each(|inner| self.add_fields(inner, fields));
        }
    }

    /// A map whose keys are an enum is an object with an optional field for each.
    fn list_keys(&mut self, part: &mut Part) {
        let Form::Object(object) = &mut part.form else { return };
        let Rest::Entries { key, value } = &object.rest else { return };
        let keys = self.shape.resolve(key).choices();
        // A field's name is the program's own word, which is never masked. Any part around this one
        // may be what is `sensitive`.
        let is_data = self.shape.has_sensitive_values();
        if keys.is_empty()
            || is_data
            || self.spend(keys.len() * value.descendants().len()).is_none()
        {
            return;
        }
        let fields = keys.iter().filter_map(|choice| {
            let name = choice.value.as_str().filter(|name| object.field(name).is_none())?;
            Some(Field { aliases: choice.aliases.clone(), ..optional(name, (**value).clone()) })
        });
        let mut fields: Vec<_> = fields.collect();
        object.fields.append(&mut fields);
        object.rest = Rest::Refused;
    }
}

fn optional(name: &str, part: Part) -> Field {
    Field { absence: Absence::Default, ..Field::required(name, part) }
}

fn any_of(parts: &[&Part]) -> Part {
    match parts {
        [] => Part::new(Form::Any),
        [only] => (*only).clone(),
        _ => {
            let variants = parts.iter().map(|part| Variant::new("", (*part).clone()));
            Part::union(Selector::FirstFit { built_as: None }, variants.collect())
        }
    }
}
