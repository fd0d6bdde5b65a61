//! What a field would look like in a source: its labels, and its kind of value.

use contract_formats::{Format, Grammar};

use crate::ground::label::Sought;
use crate::shape::{Field, Form, Labels, Part, Shape};
use crate::text::Notation;

/// Those that it was given, or else its name, and a description that is as short as a name.
pub(super) fn labels(field: &Field) -> Labels {
    const LONGEST_NAME: usize = 24;
    let layers = [&field.part, field.part.value()];
    layers.iter().find_map(|part| part.marks.labels.clone()).unwrap_or_else(|| {
        let description = layers.iter().find_map(|part| part.description.as_deref());
        let short = description.filter(|text| text.len() <= LONGEST_NAME);
        let names = [field.name.as_str()].into_iter().chain(short);
        let words = names.filter(|name| name.contains(char::is_alphabetic));
        words.map(|name| name.replace('_', " ")).collect()
    })
}

/// The labels that a value of `part` must be next to, if there are any. `outer` are those of the
/// object around it, which do not bind a boolean or an enum.
pub(super) fn near(shape: &Shape, part: &Part, outer: Option<&Labels>) -> Option<Labels> {
    let (item, value) = (item_or_itself(shape, part), element(shape, part));
    let layers = [value, item.value(), item, shape.resolve(part), part.value(), part];
    let own = layers.into_iter().find_map(|layer| layer.marks.labels.as_ref());
    let is_bound = !matches!(value.form, Form::Boolean | Form::Choice(_));
    own.or(outer.filter(|_| is_bound)).cloned()
}

/// The part itself, or that of its items.
pub(super) fn element<'a>(shape: &'a Shape, part: &'a Part) -> &'a Part {
    shape.resolve(item_or_itself(shape, part))
}

fn item_or_itself<'a>(shape: &'a Shape, part: &'a Part) -> &'a Part {
    if let Form::List(item) = &shape.resolve(part).form { item } else { part }
}

/// Whether the part, or each of its items, is a length of time.
pub(super) fn is_duration(shape: &Shape, part: &Part) -> bool {
    // The derive marks the unit on the field, which may be an `Option` or a reference.
    let outer = item_or_itself(shape, part);
    let layers = [outer, outer.value(), shape.resolve(outer)];
    layers.iter().any(|layer| layer.marks.unit.is_some() || has_duration_type(layer))
}

fn has_duration_type(part: &Part) -> bool {
    part.grammar() == Some(Grammar::Duration)
        || matches!(part.notation(), Some(Notation::Span | Notation::Duration))
}

pub(super) fn sought(part: &Part) -> Sought {
    let (format, notation) = (part.format(), part.notation());
    if part.is_number() || has_duration_type(part) {
        Sought::Number
    } else if part.is_date() {
        Sought::Date
    } else if format == Some(Format::Time)
        || matches!(notation, Some(Notation::Time | Notation::FractionalTime))
    {
        Sought::Time
    } else {
        Sought::Text
    }
}
