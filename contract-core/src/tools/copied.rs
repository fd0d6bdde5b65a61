//! Finds the calls that stand in a tool's result or in a user's message, in whatever notation.

use std::collections::HashSet;

use crate::extract::{Entry, Role};
use crate::read::{Arguments, WrittenCall};
use crate::text::is_invisible;

const MARKS: [char; 11] = ['{', '}', '[', ']', '(', ')', '<', '>', ',', ':', '='];

/// How the piece before a tool's name ends, in a [`skeleton`].
const BEFORE_NAME: [&str; 5] = ["name", "tool", "function", "call", "calls"];

/// All that the model did not write itself.
pub(super) struct Quotable(Vec<Quote>);

struct Quote {
    /// What stands between the marks of any notation.
    pieces: HashSet<String>,
    /// The pieces that stand where a call has its name.
    names: HashSet<String>,
}

impl Quotable {
    pub(super) fn new(history: &[Entry]) -> Self {
        let others =
            history.iter().filter(|it| it.message.role != Role::Assistant && !it.is_correction);
        Self(others.map(|entry| Quote::new(&skeleton(&entry.message.content))).collect())
    }

    /// Whether one message has a call of this tool, and at least half of these arguments.
    pub(super) fn has(&self, call: &WrittenCall) -> bool {
        let arguments = match &call.arguments {
            Arguments::Json(json) => skeleton(json),
            Arguments::Pairs(pairs) => {
                pairs.iter().map(|(name, value)| skeleton(&format!("{name}:{value},"))).collect()
            }
            Arguments::Unreadable | Arguments::CutOff => return false,
        };
        let pieces: Vec<_> =
            pieces(&arguments).filter(|piece| *piece != "null").take(MOST_PIECES).collect();
        let name = skeleton(call.name.trim_start_matches("functions."));
        self.0.iter().filter(|quote| quote.names.contains(&name)).any(|quote| {
            let shared = pieces.iter().filter(|piece| quote.pieces.contains(**piece)).count();
            // A name with its value is two pieces.
            shared == pieces.len() || (shared >= 2 && 2 * shared >= pieces.len())
        })
    }
}

/// So many are proof enough.
const MOST_PIECES: usize = 64;

impl Quote {
    fn new(skeleton: &str) -> Self {
        let all: Vec<_> = pieces(skeleton).collect();
        let headed =
            all.windows(2).filter(|pair| BEFORE_NAME.iter().any(|word| pair[0].ends_with(word)));
        // As in `[refund(order="A-17")]`.
        let called = skeleton.split_inclusive(MARKS).filter_map(|piece| piece.strip_suffix('('));
        let names = headed.map(|pair| pair[1]).chain(called).map(str::to_owned).collect();
        Self { pieces: all.into_iter().map(str::to_owned).collect(), names }
    }
}

fn pieces(skeleton: &str) -> impl Iterator<Item = &str> {
    skeleton.split(MARKS).filter(|piece| !piece.is_empty())
}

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
    // An emoji is escaped in two halves, which are no characters and have just been dropped.
    skeleton.retain(|it| {
        !(it.is_whitespace() || is_invisible(it) || it.len_utf16() > 1 || "\"'".contains(it))
    });
    skeleton.to_lowercase()
}
