//! Candidates for lists and objects.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{BYTES_PER_VALUE, Hint, MOST_VALUES, Maker, Style};
use crate::shape::{Absence, Condition, Field, Form, Object, Part, Rest, Rule};

impl Maker<'_> {
    /// The least and the wanted count of items or entries.
    fn counts(&mut self, part: &Part, shown: usize) -> Option<(usize, usize)> {
        let (least, most) = part.length_bounds();
        if least > MOST_VALUES {
            self.spend(least)?;
        }
        let shown = if self.style() == Style::Full { shown } else { 0 };
        Some((least, least.max(shown).min(most.unwrap_or(usize::MAX))))
    }

    /// A value that is not in `seen`. Items that must differ cannot all be `null` or `[]`.
    fn distinct(
        &mut self,
        part: &Part,
        hint: Hint<'_>,
        seen: &mut HashSet<String>,
    ) -> Option<Value> {
        const MOST_TRIALS: usize = 256;
        let style = if seen.is_empty() { self.style } else { Style::Full };
        let value = self.in_style(style, |maker| {
            (seen.len()..seen.len() + MOST_TRIALS)
                .map_while(|more| maker.make(part, hint.varied(more)))
                .find(|value| !seen.contains(&value.to_string()))
        });
        let value = value.or_else(|| {
            (matches!(part.form, Form::Nullable(_)) && !seen.contains("null"))
                .then_some(Value::Null)
        })?;
        seen.insert(value.to_string());
        Some(value)
    }

    pub(super) fn tuple(&mut self, items: &[Part], hint: Hint<'_>) -> Option<Value> {
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            values.push(self.make(item, hint.for_member(index))?);
        }
        Some(values.into())
    }

    pub(super) fn list(&mut self, part: &Part, hint: Hint<'_>) -> Option<Value> {
        let (least, wanted) = self.counts(part, part.leading.len().max(1))?;
        let is_unique = part.rules.iter().any(|rule| matches!(rule, Rule::Unique)) && wanted > 1;
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        let is_outermost = !std::mem::replace(&mut self.is_in_list, true);
        for item in (0..wanted).map_while(|index| part.item(index)) {
            let value = if is_unique {
                self.distinct(item, hint, &mut seen)
            } else {
                self.make(item, hint)
            };
            let Some(value) = value else { break };
            items.push(value);
        }
        // Shown one record, a small model stops after the first.
        if is_outermost && self.style() == Style::Full && items.len() == 1 && items[0].is_object() {
            items.extend(part.item(1).and_then(|item| self.make(item, hint.varied(1))));
            if !self.fits(part, &items.clone().into()) {
                items.truncate(1);
            }
        }
        self.is_in_list = !is_outermost;
        (items.len() >= least).then(|| items.into())
    }

    pub(super) fn object(&mut self, part: &Part, object: &Object, hint: Hint<'_>) -> Option<Value> {
        let (least, most) = part.length_bounds();
        let required = object.fields.index().required.len();
        let (mut members, mut count, mut optional) = (Map::new(), 0, 0);
        for (index, field) in object.fields.iter().enumerate() {
            let is_required = field.absence == Absence::Refused;
            let is_wanted = self.style() != Style::Least || required + optional < least;
            let has_room = most.is_none_or(|most| required + optional < most);
            self.judged += 1;
            let value = if is_required || (is_wanted && has_room) {
                self.spend(field.name.len() / BYTES_PER_VALUE)?;
                self.make(&field.part, Hint { name: &field.name, ..hint.for_member(index) })
            } else {
                None
            };
            match value {
                Some(value) => {
                    (count, optional) = (count + 1, optional + usize::from(!is_required));
                    members.insert(field.name.clone(), value);
                }
                None if is_required => return None,
                None => leave_out(field, &mut members),
            }
        }
        self.add_entries(part, object, count, &mut members, hint)?;
        Some(members.into())
    }

    /// `count` of the members are there already.
    fn add_entries(
        &mut self,
        part: &Part,
        object: &Object,
        count: usize,
        members: &mut Map<String, Value>,
        hint: Hint<'_>,
    ) -> Option<()> {
        let text = Part::new(Form::Text);
        let (key, value, shown) = match &object.rest {
            Rest::Entries { key, value } if !object.is_record => (&**key, &**value, count + 1),
            Rest::Entries { key, value } => (&**key, &**value, 0),
            Rest::Kept => (&text, Part::anything(), 0),
            Rest::Refused | Rest::Ignored | Rest::Foreign => return Some(()),
        };
        let (key, value) = by_conditions(part)
            .map_or((Cow::Borrowed(key), value), |(key, own)| (key, own.unwrap_or(value)));
        let (least, wanted) = self.counts(part, shown)?;
        let (mut count, mut seen) = (count, HashSet::new());
        while count < wanted {
            let Some(name) = self.distinct(&key, Hint { name: "key", ..hint }, &mut seen) else {
                break;
            };
            let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
            if object.field(&name).is_none() {
                let Some(value) = self.make(value, hint) else { break };
                members.insert(name, value);
                count += 1;
            }
        }
        // The key's part may have been made here, and another one may get its address.
        self.hopeless.remove(&std::ptr::from_ref(&*key).addr());
        (count >= least).then_some(())
    }
}

/// A provider that wants every field has `null` for one that is left out.
pub(super) fn leave_out(field: &Field, members: &mut Map<String, Value>) {
    if field.absence == Absence::DefaultWhenNull {
        members.insert(field.name.clone(), Value::Null);
    } else {
        members.shift_remove(&field.name);
    }
}

/// A key that the object's conditions allow, with its value if they speak of that too.
fn by_conditions(object: &Part) -> Option<(Cow<'_, Part>, Option<&Part>)> {
    object.conditions.iter().find_map(|condition| {
        if let Condition::Matching(pattern, value) = condition {
            let key = Part::new(Form::Text).with_rule(Rule::Pattern(pattern.clone()));
            (!value.is_nothing()).then_some((Cow::Owned(key), Some(&**value)))
        } else if let Condition::Keys(key) = condition {
            Some((Cow::Borrowed(&**key), None))
        } else {
            None
        }
    })
}
