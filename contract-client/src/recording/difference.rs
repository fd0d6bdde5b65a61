//! Says how a request differs from a recorded one.

use super::entry::{Asked, Said};

/// How many characters are shown on each side of a change, and at most of the change itself.
const CONTEXT: usize = 30;
const LONGEST_CHANGE: usize = 200;

/// The bytes that two texts share at their start, and then at their end.
struct Shared {
    start: usize,
    end: usize,
}

impl Shared {
    fn of(old: &str, new: &str) -> Self {
        fn length(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
        }
        let start = length(old.chars().zip(new.chars()));
        Self { start, end: length(old[start..].chars().rev().zip(new[start..].chars().rev())) }
    }
}

/// The smaller, the likelier it is that `new` was meant to be `old`.
pub(super) fn distance(old: &Asked, new: &Asked) -> impl Ord + use<> {
    let changed = |(old, new): (&Said, &Said)| {
        let Shared { start, end } = Shared::of(&old.content, &new.content);
        old.content.len() + new.content.len() - 2 * (start + end)
    };
    (
        old.messages.len().abs_diff(new.messages.len()),
        old.model != new.model,
        old.messages.iter().zip(&new.messages).map(changed).sum::<usize>(),
        old.max_output_tokens != new.max_output_tokens,
    )
}

/// One line or more for each change. With `is_sensitive`, only the system message is quoted.
pub(super) fn describe(old: &Asked, new: &Asked, is_sensitive: bool) -> String {
    let mut lines = Vec::new();
    for ((name, old), (_, new)) in old.settings().into_iter().zip(new.settings()) {
        lines.extend((old != new).then(|| format!("{name} was {old}, and is now {new}")));
    }
    for (number, (old, new)) in (1..).zip(old.messages.iter().zip(&new.messages)) {
        if old == new {
            continue;
        }
        let shared = Shared::of(&old.content, &new.content);
        let line = new.content[..shared.start].matches('\n').count() + 1;
        lines.push(format!("message {number} ({}) differs from line {line} on", new.role));
        if !is_sensitive || new.role == "system" {
            lines.push(format!("  recorded: {}", excerpt(&old.content, &shared)));
            lines.push(format!("  now:      {}", excerpt(&new.content, &shared)));
        }
    }
    lines.join("\n")
}

fn excerpt(text: &str, shared: &Shared) -> String {
    let after = |start: usize, characters: usize| {
        text[start..]
            .char_indices()
            .nth(characters)
            .map_or(text.len(), |(offset, _)| start + offset)
    };
    let start = text[..shared.start].char_indices().nth_back(CONTEXT).map_or(0, |(start, _)| start);
    let end = after(text.len() - shared.end, CONTEXT).min(after(shared.start, LONGEST_CHANGE));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{:?}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}
