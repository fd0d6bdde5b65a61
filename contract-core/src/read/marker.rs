//! Fences, tags and tokens: what models put around an answer, other than prose.

use crate::text::vocabularies;

/// The longest tag or token that is recognised.
pub(super) const LONGEST: usize = 96;

/// Reasoning delimiters that are not XML-like, as opening and closing pairs.
const REASONING_PAIRS: [(&str, &str); 5] = [
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|channel|>final"),
];

const TOKENS: [&str; 9] = [
    "<end_of_turn>",
    "<start_of_turn>",
    "<eos>",
    "<bos>",
    "</s>",
    "<s>",
    "[/INST]",
    "[INST]",
    "[TOOL_CALLS]",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    Fence,
    /// Each carries the name that pairs them.
    ReasoningOpen(&'static str),
    ReasoningClose(&'static str),
    TagOpen,
    TagClose,
    Token,
}

impl Marker {
    pub(super) fn ends_block(self) -> bool {
        matches!(self, Self::Fence | Self::ReasoningClose(_) | Self::TagClose | Self::Token)
    }
}

/// Whether a marker can start with this byte.
pub(super) fn may_start_with(byte: u8) -> bool {
    matches!(byte, b'`' | b'~' | b'<' | b'[' | 0xe2)
}

/// The marker at the start of `rest`, and its length.
pub(super) fn recognize(rest: &str) -> Option<(Marker, usize)> {
    let first = rest.bytes().next().filter(|first| may_start_with(*first))?;
    if matches!(first, b'`' | b'~') {
        let length = rest.bytes().take_while(|byte| *byte == first).count();
        return (length >= 3).then_some((Marker::Fence, length));
    }
    if first == b'[' && !matches!(rest.as_bytes().get(1), Some(b'/' | b'A'..=b'Z')) {
        return None;
    }
    for (open, close) in REASONING_PAIRS {
        if rest.starts_with(open) {
            return Some((Marker::ReasoningOpen(open), open.len()));
        } else if rest.starts_with(close) {
            return Some((Marker::ReasoningClose(open), close.len()));
        }
    }
    match TOKENS.iter().find(|token| rest.starts_with(**token)) {
        Some(token) => Some((Marker::Token, token.len())),
        None => tag(rest),
    }
}

fn tag(rest: &str) -> Option<(Marker, usize)> {
    const CDATA: &str = "<![CDATA[";
    if rest.starts_with(CDATA) {
        return Some((Marker::TagOpen, CDATA.len()));
    }
    let body = rest.strip_prefix('<')?;
    let end = body
        .bytes()
        .take(LONGEST)
        .position(|byte| matches!(byte, b'>' | b'<' | b'\n' | b'{' | b'['))?;
    let body = body[..=end].strip_suffix('>')?;
    let length = body.len() + 2;
    if body.starts_with(['|', '｜']) {
        return Some((Marker::Token, length));
    }
    let is_closing = body.starts_with('/');
    let name = body.trim_start_matches('/').split([' ', '=']).next()?;
    if !name.starts_with(char::is_alphabetic)
        || !name.chars().all(|character| character.is_alphanumeric() || "_-:.".contains(character))
    {
        return None;
    }
    let marker = match (reasoning_tag(name), is_closing) {
        (Some(name), false) => Marker::ReasoningOpen(name),
        (Some(name), true) => Marker::ReasoningClose(name),
        (None, false) => Marker::TagOpen,
        (None, true) => Marker::TagClose,
    };
    Some((marker, length))
}

/// The name of a tag or a fence's language in its usual spelling, if it says that reasoning follows.
pub(super) fn reasoning_tag(name: &str) -> Option<&'static str> {
    let mut tags = vocabularies().flat_map(|vocabulary| vocabulary.reasoning_tags);
    tags.find(|tag| tag.eq_ignore_ascii_case(name)).copied()
}

/// The span of the first marker in `text` that is `wanted`.
pub(super) fn find(text: &str, wanted: impl Fn(Marker) -> bool) -> Option<std::ops::Range<usize>> {
    let mut position = 0;
    loop {
        position +=
            text.as_bytes().get(position..)?.iter().position(|byte| may_start_with(*byte))?;
        match recognize(&text[position..]) {
            Some((marker, length)) if wanted(marker) => return Some(position..position + length),
            Some((_, length)) => position += length,
            None => position += 1,
        }
    }
}
