//! How much stands between two tokens.

use super::index::Index;
use super::token::Gap;

/// In tokens: how far apart two values of one record may stand.
const REACH: usize = 96;

/// The smallest stretch that holds both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    Clause,
    /// A row, or a sentence.
    Line,
    Paragraph,
    Far,
}

pub(super) fn distance(index: &Index, one: usize, other: usize) -> Distance {
    let (tokens, between) = (index.tokens(), one.min(other)..one.max(other));
    if between.len() > REACH {
        return Distance::Far;
    }
    // The comma of `1,200` parts nothing.
    let is_in_figure = |at: usize| {
        tokens.get(at).is_some_and(|it| it.written.len() == 1) && tokens.is_glued(at + 1)
    };
    let after = |at: usize| match tokens.gap(at + 1) {
        gap if gap > Gap::Line => Distance::Far,
        Gap::Line => Distance::Paragraph,
        _ if tokens.ends_sentence(at) => Distance::Paragraph,
        _ if matches!(tokens.text(at), "," | ";" | "，" | "、") && !is_in_figure(at) => {
            Distance::Line
        }
        _ => Distance::Clause,
    };
    between.map(after).max().unwrap_or(Distance::Clause)
}
