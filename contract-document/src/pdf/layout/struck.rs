//! Marks the text that a line strikes out.

use std::ops::Range;

use hayro::kurbo::{Point, Vec2};

use crate::pdf::glyph::{Glyph, is_unspaced};
use crate::pdf::rules::Rules;
use crate::row::STRUCK;

/// The glyphs, with marks of no width around each run that is struck out.
pub(super) fn marked(glyphs: &[Glyph], rules: &Rules) -> Vec<Glyph> {
    let lines: Vec<_> = glyphs.iter().map(|glyph| line_through(glyph, rules)).collect();
    let (mut marked, mut start) = (Vec::with_capacity(glyphs.len()), 0);
    for same_line in lines.chunk_by(|one, next| one == next) {
        let end = start + same_line.len();
        let run = &glyphs[start..end];
        let is_struck = same_line[0].as_ref().is_some_and(|line| fits(line, run))
            && !is_inside_word(glyphs, start)
            && !is_inside_word(glyphs, end);
        if is_struck {
            add_with_marks(run, &mut marked);
        } else {
            marked.extend(run);
        }
        start = end;
    }
    marked
}

/// Where the line starts and ends that crosses the glyph about half way up its small letters.
fn line_through(glyph: &Glyph, rules: &Rules) -> Option<Range<f64>> {
    let top = Point::new(glyph.origin.x + glyph.width / 2.0, glyph.origin.y - glyph.size * 0.45);
    rules.lying_between(top, glyph.origin.y - glyph.size * 0.18)
}

/// A line that is longer or shorter than its text belongs to a chart or a frame.
fn fits(line: &Range<f64>, run: &[Glyph]) -> bool {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let reach = first.size * 0.15;
    (line.start - first.origin.x).abs() < reach
        && (line.end - end_of(last).x).abs() < reach
        && run.iter().any(|glyph| glyph.character.is_alphanumeric())
}

/// Whether the glyph at this place goes on with the word of the one before.
fn is_inside_word(glyphs: &[Glyph], at: usize) -> bool {
    let Some([before, after]) = glyphs.get(at.saturating_sub(1)..=at) else { return false };
    let is_letter =
        |glyph: &Glyph| glyph.character.is_alphabetic() && !is_unspaced(glyph.character);
    is_letter(before)
        && is_letter(after)
        && end_of(before).distance(after.origin) < after.size / 10.0
}

/// Spaces at the ends of the run stay outside the marks.
fn add_with_marks(run: &[Glyph], marked: &mut Vec<Glyph>) {
    let is_visible = |glyph: &Glyph| glyph.character != ' ';
    let first = run.iter().position(is_visible).unwrap_or(0);
    let last = run.iter().rposition(is_visible).unwrap_or(first);
    let mark = |glyph: Glyph, origin| Glyph { origin, width: 0.0, ..glyph }.spelling(STRUCK);
    marked.extend(&run[..first]);
    marked.extend(mark(run[first], run[first].origin));
    marked.extend(&run[first..=last]);
    marked.extend(mark(run[last], end_of(&run[last])));
    marked.extend(&run[last + 1..]);
}

fn end_of(glyph: &Glyph) -> Point {
    glyph.origin + Vec2::new(glyph.width, 0.0)
}
