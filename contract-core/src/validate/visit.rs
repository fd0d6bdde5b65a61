//! Pairs each node of an answer with the part that describes it, for the layers after structure.

use super::Validator;
use super::memory::NESTED;
use super::union::{Selection, selected};
use crate::json::{Kind, Node};
use crate::shape::{Form, Marks, Part, Rest, Shape, Union, Variant};
use crate::text::Trail;

pub(crate) struct Visit<'a> {
    pub(crate) node: Node<'a>,
    /// Past references, unions, and `Option`s that have a value.
    pub(crate) part: &'a Part,
    /// The marks on the part and on all around it.
    pub(crate) marks: &'a Marks,
    /// The marks that were put on this very value.
    pub(crate) own_marks: &'a Marks,
    /// Whether the node is a map's key. It has the path of its value.
    pub(crate) is_key: bool,
    pub(crate) trail: &'a Trail<'a>,
}

/// Calls `each` for `node` and all inside it that the shape describes, parents first.
pub(crate) fn visit(shape: &Shape, part: &Part, node: Node<'_>, each: &mut dyn FnMut(&Visit<'_>)) {
    // The visit comes to each union again, so the prober keeps all that it has tried.
    let prober = Validator { open_branchings: NESTED, ..Validator::new(shape, 0) };
    let mut visitor = Visitor { prober, each };
    visitor.value(part, node, &Marks::default(), &Trail::Root);
}

struct Visitor<'a> {
    prober: Validator<'a>,
    each: &'a mut dyn FnMut(&Visit<'_>),
}

impl<'a> Visitor<'a> {
    fn value(&mut self, part: &Part, node: Node<'_>, outer: &Marks, trail: &Trail<'_>) {
        let (part, own_marks) = self.settle(part, node);
        let (marks, own_marks) = (&outer.around(&own_marks), &own_marks);
        (self.each)(&Visit { node, part, marks, own_marks, is_key: false, trail });
        match &part.form {
            Form::Any | Form::List(_) | Form::Tuple(_) if node.kind() == Kind::List => {
                self.items(part, node, marks, trail)
            }
            Form::Any | Form::Object(_) if node.kind() == Kind::Object => {
                self.members(part, node, marks, trail)
            }
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::Nullable(_)
            | Form::List(_)
            | Form::Tuple(_)
            | Form::Object(_)
            | Form::Union(_)
            | Form::Reference(_) => {}
        }
    }

    fn items(&mut self, part: &Part, node: Node<'_>, marks: &Marks, trail: &Trail<'_>) {
        let any = Part::anything();
        for (index, item) in node.items().enumerate() {
            self.value(part.item(index).unwrap_or(any), item, marks, &Trail::Index(trail, index));
        }
    }

    fn members(&mut self, part: &Part, node: Node<'_>, marks: &Marks, trail: &Trail<'_>) {
        let (object, any) = (part.as_object(), Part::anything());
        for (key, value) in node.kept_members() {
            if let Some(field) = object.and_then(|object| object.field(key.text())) {
                self.value(&field.part, value, marks, &Trail::Field(trail, key.text()));
                continue;
            }
            let trail = &Trail::Key(trail, key.shown_key());
            match object.map_or(&Rest::Kept, |object| &object.rest) {
                Rest::Entries { key: key_part, value: value_part } => {
                    let (part, own_marks) = self.settle(key_part, key);
                    let (key_marks, own_marks) = (&marks.around(&own_marks), &own_marks);
                    (self.each)(&Visit {
                        node: key,
                        part,
                        marks: key_marks,
                        own_marks,
                        is_key: true,
                        trail,
                    });
                    self.value(value_part, value, marks, trail);
                }
                Rest::Kept => self.value(any, value, marks, trail),
                Rest::Refused | Rest::Ignored | Rest::Foreign => {}
            }
        }
    }

    /// The part that `node` is in the end, and the marks on the way there.
    fn settle<'p>(&mut self, mut part: &'p Part, node: Node<'_>) -> (&'p Part, Marks)
    where
        'a: 'p,
    {
        let mut marks = part.marks.clone();
        loop {
            let inner = match &part.form {
                Form::Nullable(inner) => (node.kind() != Kind::Null).then_some(&**inner),
                Form::Reference(index) => Some(self.prober.shape.definition(*index)),
                Form::Union(union) => self.variant(union, node).map(|variant| &variant.part),
                Form::Any
                | Form::Null
                | Form::Boolean
                | Form::Integer { .. }
                | Form::Number(_)
                | Form::Text
                | Form::Choice(_)
                | Form::List(_)
                | Form::Tuple(_)
                | Form::Object(_) => None,
            };
            let Some(inner) = inner else { return (part, marks) };
            (part, marks) = (inner, marks.or(&inner.marks));
        }
    }

    fn variant<'u>(&mut self, union: &'u Union, node: Node<'_>) -> Option<&'u Variant> {
        if union.selector.is_by_name() {
            return selected(union, node);
        }
        let trials_run = self.prober.memory().trials_run;
        let selection = self.prober.choose_by_kind(union, node);
        let selection = selection.unwrap_or_else(|| self.prober.choose(union, node, &Trail::Root));
        let (Selection::Only(index) | Selection::Fits(index) | Selection::Closest(index)) =
            selection
        else {
            return None;
        };
        // Trying other variants left their notes on the nodes.
        if self.prober.memory().trials_run > trials_run {
            self.prober.part(&union.variants[index].part, node, &Trail::Root);
        }
        union.variants.get(index)
    }
}
