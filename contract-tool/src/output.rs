//! Data to standard output and the rest to standard error, with no control character from a reply.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::ops::ControlFlow;

use annotate_snippets::{Group, Level, Renderer};

/// What is shown in place of a secret, as a `Redactor` writes it.
pub(crate) const MASK: &str = "***";

/// Why the command cannot go on.
pub(crate) struct Stop(pub(crate) String);

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Control characters, and those that reorder text.
pub(crate) fn acts_on_terminal(character: char) -> bool {
    (character.is_control() && character != '\n')
        || matches!(character, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// In JSON they only occur inside strings, where the escape means the same.
fn escaped(text: &str) -> String {
    text.replace("\r\n", "\n").chars().fold(String::new(), |mut plain, character| {
        let _ = if acts_on_terminal(character) && character != '\t' {
            write!(plain, "\\u{:04x}", u32::from(character))
        } else {
            plain.write_char(character)
        };
        plain
    })
}

/// For a cell or a labelled line, where a line break could forge another.
pub(crate) fn one_line(text: &str) -> String {
    escaped(&text.replace('\n', "\\n").replace('\t', "\\t"))
}

/// Gives `Break` once nobody is reading.
pub(crate) fn data(text: &str) -> Result<ControlFlow<()>, Stop> {
    bytes((escaped(text) + "\n").as_bytes())
}

/// As they are, so not for a terminal.
pub(crate) fn bytes(bytes: &[u8]) -> Result<ControlFlow<()>, Stop> {
    match io::stdout().write_all(bytes) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(error) => Err(Stop(format!("standard output: {error}"))),
    }
}

pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(&text.to_string()));
}

/// Without it, a team could pay for a dearer fallback for weeks and not know why.
pub(crate) fn outage(error: &contract_client::Error) {
    note(format_args!("note: a model was out: {error}"));
}

pub(crate) fn error(message: &str) {
    render(Group::with_title(Level::ERROR.primary_title(escaped(message))));
}

/// anstream drops the colours for a pipe, and for `NO_COLOR`.
pub(crate) fn render(group: Group<'_>) {
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
