//! Pairs each node of an answer with the part that describes it, for the layers after structure.

use std::collections::HashMap;

use super::Validator;
use super::union::{Choice, selected};
use crate::json::{Kind, Node};
use crate::outcome::Violations;
use crate::shape::{Form, Marks, Part, Rest, Selector, Shape, Union, Variant};
use crate::text::Trail;

pub(crate) struct Visit<'a> {
    pub(crate) node: Node<'a>,
    /// Past references, unions, and `Option`s that have a value.
    pub(crate) part: &'a Part,
    /// The marks on the part and on all around it.
    pub(crate) marks: Marks,
    /// The marks that were put on this very value.
    pub(crate) own_marks: Marks,
    /// Whether the node is a map's key. It has the path of its value.
    pub(crate) is_key: bool,
    pub(crate) trail: &'a Trail<'a>,
}

/// Calls `each` for `node` and all inside it that the shape describes, parents first.
pub(crate) fn visit(shape: &Shape, part: &Part, node: Node<'_>, each: &mut dyn FnMut(&Visit<'_>)) {
    Visitor { prober: prober(shape), each }.walk(part, node, Marks::default(), false, &Trail::Root);
}

fn prober(shape: &Shape) -> Validator<'_> {
    Validator {
        shape,
        violations: Violations::new(0),
        repeats: Vec::new(),
        is_sensitive: false,
        known_fields: 0,
        choices: HashMap::new(),
    }
}

fn variant<'u>(
    prober: &mut Validator<'_>,
    union: &'u Union,
    node: Node<'_>,
) -> Option<&'u Variant> {
    if let Selector::Tag(_) | Selector::Key = union.selector {
        return selected(union, node);
    }
    let (Choice::Fits(index) | Choice::Closest(index)) = prober.choose(union, node) else {
        return None;
    };
    // Trying other variants left their notes on the nodes.
    prober.part(&union.variants[index].part, node, &Trail::Root);
    union.variants.get(index)
}

struct Visitor<'a> {
    prober: Validator<'a>,
    each: &'a mut dyn FnMut(&Visit<'_>),
}

impl Visitor<'_> {
    fn walk(&mut self, part: &Part, node: Node<'_>, outer: Marks, is_key: bool, trail: &Trail<'_>) {
        let (mut part, mut own_marks) = (part, Marks::default());
        loop {
            own_marks = own_marks.or(part.marks);
            part = match &part.form {
                Form::Nullable(inner) if node.kind() != Kind::Null => inner,
                Form::Reference(index) => self.prober.shape.definition(*index),
                Form::Union(union) => match variant(&mut self.prober, union, node) {
                    Some(variant) => &variant.part,
                    None => break,
                },
                _ => break,
            };
        }
        let marks = outer.or(own_marks);
        (self.each)(&Visit { node, part, marks, own_marks, is_key, trail });
        let any = Part::new(Form::Any);
        match (&part.form, node.kind()) {
            (Form::List(_) | Form::Tuple(_) | Form::Any, Kind::List) => {
                for (index, item) in node.items().enumerate() {
                    let part = part.item(index).unwrap_or(&any);
                    self.walk(part, item, marks, false, &Trail::Index(trail, index));
                }
            }
            (Form::Any, Kind::Object) => {
                node.kept_members().for_each(|(key, value)| {
                    self.walk(
                        &any,
                        value,
                        marks,
                        false,
                        &Trail::key(trail, key.text(), marks.sensitive),
                    )
                });
            }
            (Form::Object(object), Kind::Object) => {
                for (key, value) in node.kept_members() {
                    if let Some(field) =
                        object.fields.iter().find(|field| field.answers_to(key.text()))
                    {
                        self.walk(
                            &field.part,
                            value,
                            marks,
                            false,
                            &Trail::Field(trail, key.text()),
                        );
                    } else if let Rest::Entries { key: key_part, value: value_part } = &object.rest
                    {
                        self.walk(
                            key_part,
                            key,
                            marks,
                            true,
                            &Trail::key(trail, key.text(), marks.sensitive),
                        );
                        self.walk(
                            value_part,
                            value,
                            marks,
                            false,
                            &Trail::key(trail, key.text(), marks.sensitive),
                        );
                    } else if let Rest::Kept = object.rest {
                        self.walk(
                            &any,
                            value,
                            marks,
                            false,
                            &Trail::key(trail, key.text(), marks.sensitive),
                        );
                    }
                }
            }
            _ => {}
        }
    }
}
