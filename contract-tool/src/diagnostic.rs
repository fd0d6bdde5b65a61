//! Faults underlined in the reply, as a compiler shows them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Snippet};
use contract_core::{Code, Doubt, Language, Path, Rejection, Violation};

use crate::output::{self, acts_on_terminal};

/// Quoting the reply would show `sensitive` values, so with `is_masked` only the messages are shown.
pub(crate) fn show(rejection: &Rejection, name: &str, language: Language, is_masked: bool) {
    let text = harmless(rejection.raw());
    for violation in rejection.violations() {
        let place = place(violation.path());
        let title = Level::ERROR
            .primary_title(format!("{place}{}", violation.message(language)))
            .id(violation.code().as_str());
        output::render(match underlined(violation, &text).filter(|_| !is_masked) {
            Some(span) => title.element(
                Snippet::source(&text)
                    .path(name)
                    .fold(true)
                    .annotation(AnnotationKind::Primary.span(span)),
            ),
            None => Group::with_title(title),
        });
        output::note("");
    }
    let (count, shown) = (rejection.violation_count(), rejection.violations().len());
    let rest = if count > shown {
        format!(", of which the first {shown} are shown")
    } else {
        String::new()
    };
    output::note(format_args!(
        "rejected ({}): {count} fault{}{rest}",
        rejection.kind(),
        if count == 1 { "" } else { "s" }
    ));
}

pub(crate) fn show_doubts(doubts: &[Doubt], language: Language) {
    const MOST_SHOWN: usize = 100;
    for doubt in doubts.iter().take(MOST_SHOWN) {
        let (reason, place) = (doubt.reason(), place(doubt.path()));
        output::note(format_args!("doubt[{reason}]: {place}{}", doubt.message(language)));
    }
    if doubts.len() > MOST_SHOWN {
        output::note(format_args!("and {} more doubts", doubts.len() - MOST_SHOWN));
    }
}

fn place(path: &Path) -> String {
    const LONGEST: usize = 120;
    if path.is_root() {
        return String::new();
    }
    let pointer = harmless(&path.to_string()).replace('\n', " ");
    format!("{}: ", pointer.chars().take(LONGEST).collect::<String>())
}

/// At most one line, and of an object that lacks a field only the brace.
fn underlined(violation: &Violation, text: &str) -> Option<Range<usize>> {
    let span = violation.span()?;
    let start = text.floor_char_boundary(span.start.min(text.trim_end().len()));
    let written = text.get(start..span.end.max(start))?;
    let length = if violation.code() == Code::MissingField {
        written.ceil_char_boundary(1)
    } else {
        written.find(['\r', '\n']).unwrap_or(written.len())
    };
    Some(start..start + length)
}

/// Each stand-in has the length of what it replaces, so that spans still hold.
fn harmless(text: &str) -> String {
    let stand_in = |character: char| match character.len_utf8() {
        _ if !acts_on_terminal(character) || character == '\t' => character,
        1 if character == '\r' => ' ',
        1 => '?',
        2 => '¿',
        _ => '\u{fffd}',
    };
    text.chars().map(stand_in).collect()
}
