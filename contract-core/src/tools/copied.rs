//! Finds the calls that stand in a tool's result or in a user's message, in whatever notation.

use crate::extract::{Entry, Role};
use crate::read::{Arguments, WrittenCall};
use crate::text::is_invisible;

/// As they are in a [`skeleton`].
const SIGNS_OF_CALLS: [&str; 9] = [
    "arguments:{",
    "parameters:{",
    "args:{",
    "input:{",
    "tool_call",
    "<function=",
    "<invoke",
    "<parameter",
    "<arg_key",
];

/// The skeletons of all that the model did not write itself.
pub(super) struct Quotable(Vec<String>);

impl Quotable {
    pub(super) fn new(history: &[Entry]) -> Self {
        let others =
            history.iter().filter(|it| it.message.role != Role::Assistant && !it.is_correction);
        Self(others.map(|entry| skeleton(&entry.message.content)).collect())
    }

    /// Whether one message has a call of this tool, and each name and value of these arguments.
    pub(super) fn has(&self, call: &WrittenCall) -> bool {
        let arguments = match &call.arguments {
            Arguments::Json(json) => skeleton(json),
            Arguments::Pairs(pairs) => {
                pairs.iter().map(|(name, value)| skeleton(&format!("{name}:{value},"))).collect()
            }
            Arguments::Unreadable | Arguments::CutOff => return false,
        };
        let mut pieces: Vec<_> = arguments.split(['{', '}', '[', ']', ',', ':']).collect();
        pieces.retain(|piece| !matches!(*piece, "" | "null"));
        pieces.truncate(MOST_PIECES);
        let name = skeleton(call.name.trim_start_matches("functions."));
        let as_python =
            format!("{name}({}", pieces.first().map_or(")".to_owned(), |key| format!("{key}=")));
        self.0.iter().any(|text| {
            let has_call =
                text.contains(&name) && SIGNS_OF_CALLS.iter().any(|sign| text.contains(sign));
            (has_call || text.contains(&as_python))
                && pieces.iter().all(|piece| text.contains(piece))
        })
    }
}

/// Each costs a pass over a message, and so many are proof enough.
const MOST_PIECES: usize = 32;

/// What is left of a text however it is spaced and quoted, and however JSON or HTML has escaped it.
fn skeleton(text: &str) -> String {
    const ENTITIES: [(&str, &str); 7] = [
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", ""),
        ("&#34;", ""),
        ("&#39;", ""),
        ("&#x27;", ""),
    ];
    let text =
        ENTITIES.iter().fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain));
    let (mut skeleton, mut rest) = (String::new(), text.as_str());
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        let code = rest
            .strip_prefix('u')
            .and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        match (next, code) {
            ('\\', Some(code)) => {
                skeleton.extend(char::from_u32(code));
                rest = &rest["u4e2d".len()..];
            }
            ('\\', None) => rest = rest.strip_prefix(['n', 'r', 't']).unwrap_or(rest),
            _ => skeleton.push(next),
        }
    }
    skeleton.retain(|it| !(it.is_whitespace() || is_invisible(it) || "\"'".contains(it)));
    skeleton.to_lowercase()
}
