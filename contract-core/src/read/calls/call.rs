//! One call that a model wrote as text, and the two notations that it may have without tags.

use crate::json::{Document, Kind, Node};
use crate::outcome::{Finish, Reply};
use crate::read::{Limits, Policy, Reader};
use crate::shape::Shape;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WrittenCall {
    pub(crate) name: String,
    pub(crate) arguments: Arguments,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Arguments {
    /// As written, so that the tool's own guard repairs it.
    Json(String),
    /// Names with values that have no type of their own.
    Pairs(Vec<(String, String)>),
    Unreadable,
    CutOff,
}

impl WrittenCall {
    pub(super) fn new(name: &str, arguments: Arguments) -> Self {
        Self { name: name.to_owned(), arguments }
    }

    /// A call in `json` that cannot be read, under the name that it seems to have.
    pub(super) fn damaged(json: &str, arguments: Arguments) -> Self {
        let after = json.split_once("name").map_or("", |(_, after)| after);
        let name = after.trim_start_matches(['"', '\'', ':', ' ']);
        Self::new(word(name), arguments)
    }
}

/// The name at the start of `rest`, which may be empty.
pub(super) fn word(rest: &str) -> &str {
    let end = rest.find(|next: char| !next.is_alphanumeric() && !"_-.:/".contains(next));
    &rest[..end.unwrap_or(rest.len())]
}

/// The characters of `text` that stand outside strings, each with its place and how deep it is.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut is_escaped, mut last, mut depth) = (None, false, ' ', 0_usize);
    text.char_indices().filter_map(move |(at, next)| {
        if let Some(opener) = quote {
            quote = (is_escaped || next != opener).then_some(opener);
            is_escaped = !is_escaped && next == '\\';
            return None;
        }
        match next {
            '"' => quote = Some(next),
            // Anywhere else it is an apostrophe.
            '\'' if "{[(,:=".contains(last) => quote = Some(next),
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        last = if next.is_whitespace() { last } else { next };
        Some((at, next, depth))
    })
}

/// The start of `rest` up to the partner of the bracket that it begins with.
pub(super) fn bracketed(rest: &str) -> Option<&str> {
    let (at, closer, _) = outside_strings(rest).find(|(.., depth)| *depth == 0)?;
    rest.starts_with(['{', '[', '(']).then(|| &rest[..at + closer.len_utf8()])
}

/// The calls of `{"name": .., "arguments": ..}` or of a list of those. With `is_framed`, tags have
/// said that it is a call, so it need not have arguments.
pub(super) fn in_json(json: &str, is_framed: bool, limits: Limits) -> Option<Vec<WrittenCall>> {
    let shape = &Shape::of_any_json();
    let reader = Reader {
        shape,
        policy: Policy::Repair,
        limits,
        questions_valid_json: false,
        recases_enums: false,
        read_date: |_| None,
    };
    let answer = reader.read(&Reply::new(json).finish(Finish::Stop)).ok()?;
    let document = Document { reply: json, tree: &answer.tree };
    let root = document.root();
    let root = root.member("tool_calls").filter(|_| root.kind() == Kind::Object).unwrap_or(root);
    let envelopes = if root.kind() == Kind::List { root.items().collect() } else { vec![root] };
    // Between tags, one bad call of a list does not cost the others.
    let damaged =
        |envelope: Node<'_>| WrittenCall::damaged(&envelope.to_json(), Arguments::Unreadable);
    let call = |it| in_envelope(json, it, is_framed).or_else(|| is_framed.then(|| damaged(it)));
    envelopes.into_iter().map(call).collect()
}

fn in_envelope(json: &str, envelope: Node<'_>, is_framed: bool) -> Option<WrittenCall> {
    let (mut name, mut arguments) = (None, None);
    for (key, value) in (envelope.kind() == Kind::Object).then(|| envelope.members())? {
        let slot = match key.text() {
            "function" if value.kind() == Kind::Object && name.is_none() && arguments.is_none() => {
                let is_alone = envelope
                    .members()
                    .all(|(key, _)| matches!(key.text(), "function" | "id" | "type" | "index"));
                return in_envelope(json, value, is_framed).filter(|_| is_alone);
            }
            "name" | "tool" | "tool_name" | "function" => &mut name,
            "arguments" | "parameters" | "args" | "input" => &mut arguments,
            "id" | "type" | "index" => continue,
            // A small model fills the tool's definition in. With no arguments, it has only copied that.
            "description" if is_framed => continue,
            // Such as an argument outside its object.
            _ => return None,
        };
        if slot.replace(value).is_some() {
            return None;
        }
    }
    // A definition, as the prompt lists it, has a schema in that place.
    let is_schema =
        |node: Node<'_>| node.member("type").is_some() && node.member("properties").is_some();
    let text = match arguments {
        Some(node) if is_schema(node) && envelope.member("description").is_some() => return None,
        Some(node) if node.kind() == Kind::Text => node.text(),
        Some(node) => json.get(node.span())?,
        None => (is_framed && envelope.member("description").is_none()).then_some("{}")?,
    };
    let name = name.filter(|name| name.kind() == Kind::Text)?;
    Some(WrittenCall::new(name.text(), Arguments::Json(text.to_owned())))
}

/// Gemma puts a text between two of a token, and escapes nothing in it.
pub(super) fn with_plain_quotes(json: &str) -> Arguments {
    let token =
        if json.contains("<escape>") && !json.contains('"') { "<escape>" } else { r#"<|"|>"# };
    let pieces = json.split(token).enumerate();
    let plain = |(place, piece): (usize, &str)| {
        if place % 2 == 1 { serde_json::Value::from(piece).to_string() } else { piece.to_owned() }
    };
    Arguments::Json(pieces.map(plain).collect())
}

/// The calls of `refund(order="A-17")` or of a list of those.
pub(super) fn in_python(code: &str) -> Option<Vec<WrittenCall>> {
    let list = code.strip_prefix('[').and_then(|code| code.strip_suffix(']'));
    let (mut rest, mut calls) = (list.unwrap_or(code).trim(), Vec::new());
    while !rest.is_empty() {
        let name = Some(word(rest)).filter(|name| !name.is_empty())?;
        let arguments = bracketed(&rest[name.len()..]).filter(|it| it.starts_with('('))?;
        calls.push(WrittenCall::new(name, of_keywords(arguments)));
        rest = rest[name.len() + arguments.len()..].trim_start_matches([',', ' ', '\n', '\r']);
    }
    (!calls.is_empty()).then_some(calls)
}

/// `(order="A-17")` as an object. A value without a name is left for the guard to refuse.
pub(super) fn of_keywords(parenthesized: &str) -> Arguments {
    let inside = parenthesized[1..parenthesized.len() - 1].trim();
    if inside.starts_with('{') {
        return Arguments::Json(inside.to_owned());
    }
    let (mut json, mut copied) = (String::from("{"), 0);
    for (at, ..) in outside_strings(inside).filter(|(_, next, depth)| *next == '=' && *depth == 0) {
        json.extend([&inside[copied..at], ":"]);
        copied = at + 1;
    }
    Arguments::Json(json + &inside[copied..] + "}")
}
