//! The tags and tokens that models put around a call. Each has its own, and all use the same words.

use std::ops::Range;

use crate::read::marker::Name;

const LONGEST: usize = 200;

/// Those that are no tag.
const LITERALS: [(&str, Frame<'static>); 12] = [
    ("[TOOL_CALLS]", Frame::Open),
    ("[TOOL_CALL]", Frame::Open),
    ("[TOOL_REQUEST]", Frame::Open),
    ("[/TOOL_CALL]", Frame::Close),
    ("[END_TOOL_REQUEST]", Frame::Close),
    ("[TOOL_RESULT", Frame::Result),
    ("[CALL_ID]", Frame::Id),
    ("[ARGS]", Frame::Separator),
    ("<|channel|>commentary to=", Frame::Open),
    ("<|constrain|>json", Frame::Separator),
    ("```tool_call", Frame::Open),
    ("functools", Frame::Open),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Frame<'a> {
    Open,
    /// Of a call, of a function, or of the whole turn.
    Close,
    /// Between a name and its arguments.
    Separator,
    /// Before an id, which says nothing.
    Id,
    /// As `<function=refund>` and `<invoke name="refund">`.
    Function(&'a str),
    /// As `<parameter=order>`.
    Parameter(&'a str),
    Key,
    Value,
    /// The end of a parameter, a key or a value.
    ValueEnd,
    /// What a tool returned, which a model can only quote or make up.
    Result,
}

/// The frame at the start of `rest`, and its length.
pub(super) fn recognize(rest: &str) -> Option<(Frame<'_>, usize)> {
    if let Some((literal, frame)) = LITERALS.iter().find(|(literal, _)| rest.starts_with(literal)) {
        let is_word = *literal == "functools" && !rest[literal.len()..].starts_with('[');
        return (!is_word).then_some((*frame, literal.len()));
    }
    let inside = rest.strip_prefix('<')?;
    let end = inside[..inside.floor_char_boundary(LONGEST)].find(['>', '<', '\n'])?;
    let body = inside[end..].starts_with('>').then(|| &inside[..end])?;
    Some((of_tag(body)?, end + "<>".len()))
}

fn of_tag(body: &str) -> Option<Frame<'_>> {
    let (tag, attribute) = body.split_at(body.find([' ', '=']).unwrap_or(body.len()));
    let name = Name(tag);
    let is_of_tool = name.has_any(&["tool", "function"]);
    let is_of_call = (is_of_tool && name.has_any(&["call", "calls", "use"]))
        || name.has_any(&["toolcall", "functioncall", "tools"])
        || (name.has("python") && name.has("tag"));
    let is_function = is_of_tool || name.has("invoke");
    let is_value = name.has_any(&["parameter", "param", "arg"]);
    // Gemma closes `<|tool_call>` with `<tool_call|>`.
    let is_closing =
        tag.contains('/') || name.says_closing() || (tag.ends_with('|') && !tag.starts_with('|'));
    let ends_turn = (tag.starts_with(['|', '｜']) && is_closing)
        || matches!(tag, "|call|" | "|eom_id|" | "|eot_id|" | "|endoftext|" | "/s" | "end_of_turn");
    Some(match given_name(attribute) {
        _ if is_closing && is_value => Frame::ValueEnd,
        _ if ends_turn || (is_closing && (is_of_call || is_function)) => Frame::Close,
        _ if is_closing => return None,
        _ if is_of_tool
            && name.has_any(&["response", "result", "results", "output", "outputs"]) =>
        {
            Frame::Result
        }
        _ if tag == "|message|" || (is_of_tool && name.has_any(&["sep", "argument"])) => {
            Frame::Separator
        }
        Some(given) if is_value => Frame::Parameter(given),
        Some(given) if is_function => Frame::Function(given),
        _ if is_value && name.has("key") => Frame::Key,
        _ if is_value && name.has("value") => Frame::Value,
        _ if is_of_call => Frame::Open,
        _ => return None,
    })
}

/// The `refund` of `=refund` and of ` name="refund"`.
fn given_name(attribute: &str) -> Option<&str> {
    let value = attribute.strip_prefix('=').or_else(|| Some(attribute.split_once("name=")?.1))?;
    let name = value.trim_start_matches(['"', '\'']).split(['"', '\'']).next()?.trim();
    (!name.is_empty()).then_some(name)
}

/// The span of the first frame in `text` that is `wanted`.
pub(super) fn find(text: &str, wanted: impl Fn(Frame<'_>) -> bool) -> Option<Range<usize>> {
    text.match_indices(['<', '[', '`', 'f']).find_map(|(start, _)| {
        let (frame, length) = recognize(&text[start..])?;
        wanted(frame).then_some(start..start + length)
    })
}
