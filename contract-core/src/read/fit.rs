//! How much a candidate looks like an answer to the contract, whether or not it can be parsed.

use std::collections::HashSet;

use crate::json::{Kind, Node};
use crate::shape::{Field, Form, Part, Rest, Shape};
use crate::validate::{Visit, visit};

/// In lower case.
pub(super) fn field_names(shape: &Shape) -> &HashSet<String> {
    shape.cache().field_names.get_or_init(|| {
        shape
            .parts()
            .flat_map(Part::fields)
            .flat_map(Field::names)
            .map(|name| name.to_lowercase())
            .collect()
    })
}

/// How many of the contract's field names `text` uses as keys, in any letter case.
pub(super) fn named_fields(shape: &Shape, text: &str) -> usize {
    let names = field_names(shape);
    let mut used = HashSet::new();
    let mut start = 0;
    for (position, delimiter) in
        text.match_indices(['"', '\'', '“', '”', ':', '：', ',', '，', '{', '\n'])
    {
        let ends_key = !matches!(delimiter, "," | "，" | "{" | "\n");
        let word = text[start..position].trim().trim_end_matches('\\');
        if ends_key && !word.is_empty() {
            used.extend(names.get(&word.to_lowercase()));
        }
        start = position + delimiter.len();
    }
    used.len()
}

/// Whether `text` opens with a bracket that an answer may open with.
pub(super) fn opens_like_answer(shape: &Shape, text: &str) -> bool {
    let (is_object, is_list) = (text.starts_with(['{', '｛']), text.starts_with(['[', '［']));
    match &shape.resolve(shape.root()).form {
        Form::Object(_) => is_object,
        Form::List(_) | Form::Tuple(_) => is_list,
        Form::Any
        | Form::Null
        | Form::Boolean
        | Form::Integer { .. }
        | Form::Number(_)
        | Form::Text
        | Form::Choice(_)
        | Form::Nullable(_)
        | Form::Union(_)
        | Form::Reference(_) => is_object || is_list,
    }
}

/// Whether an answer can be written without any field name, so that names cannot tell one.
pub(super) fn may_lack_names(shape: &Shape) -> bool {
    let root = shape.resolve(shape.root());
    field_names(shape).is_empty()
        || matches!(&root.form, Form::Object(object) if matches!(object.rest, Rest::Entries { .. }))
}

/// Whether a list is what prose puts in brackets: `[1]`, `[2, 3]` glued to a word, `[see above]`.
pub(super) fn is_footnote(text: &str, root: Node<'_>) -> bool {
    let before = text.get(..root.span().start).unwrap_or_default();
    let is_unquoted =
        |item: Node<'_>| item.kind() == Kind::Text && item.span().len() == item.text().len();
    let is_introduced = || before.trim_end().ends_with([':', '：', '=']);
    let is_glued =
        before.ends_with(|last: char| last.is_ascii_alphanumeric() || matches!(last, ']' | ')'));
    root.kind() == Kind::List
        && (root.items().all(is_unquoted)
            || is_glued
            || (root.len() == 1
                && root.items().all(|item| item.kind() == Kind::Number)
                && !is_introduced()))
}

/// Whether each of the `open` objects has every one of its fields, optional ones too. A map may
/// always have had more.
pub(super) fn has_every_field(shape: &Shape, root: Node<'_>, open: &[usize]) -> bool {
    let mut whole = 0;
    visit(shape, shape.root(), root, &mut |visit: &Visit<'_>| {
        if let Form::Object(object) = &visit.part.form
            && open.contains(&visit.node.index())
            && !matches!(object.rest, Rest::Entries { .. })
        {
            let present: HashSet<_> =
                visit.node.members().filter_map(|(key, _)| object.position(key.text())).collect();
            whole += usize::from(present.len() == object.fields.len());
        }
    });
    whole == open.len()
}
