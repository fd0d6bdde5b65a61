//! Joins glyphs into pieces: stretches of one line without a wide gap.

use hayro::kurbo::Point;

use super::seam::Seam;
use crate::pdf::glyph::{Glyph, is_unspaced};
use crate::pdf::rules::Rules;

/// Baselines that are less than so many ems apart are on one line, as that of a raised digit is.
pub(super) const SAME_LINE: f64 = 0.55;

/// Where a program draws no spaces, a gap of more than so many ems parts two words.
pub(super) const WORD_GAP: f64 = 0.14;

/// A digit whose baseline differs by more than so many ems is raised or lowered.
pub(super) const RAISED: f64 = 0.2;

#[derive(Clone)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// How far the later lines of a wrapped cell reach below the baseline.
    pub(super) depth: f64,
    pub(super) start: Start,
}

/// What parts a piece from the one that was drawn before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Apart,
    /// So little that they may be one piece, with or without a space.
    Seam {
        seam: Seam,
        is_spaced: bool,
    },
    /// The edge of a narrow column.
    Column,
}

impl Piece {
    fn of(glyph: &Glyph) -> Self {
        Self {
            text: glyph.character.to_string(),
            left: glyph.origin.x,
            right: glyph.origin.x + glyph.width,
            baseline: glyph.origin.y,
            size: glyph.size,
            depth: 0.0,
            start: Start::Apart,
        }
    }

    /// How far cells that touch may seem to overlap.
    pub(super) fn slack(&self) -> f64 {
        self.size / 50.0
    }

    pub(super) fn meets_in_digits(&self, next: &Self) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        self.text.ends_with(is_digit) && next.text.starts_with(is_digit)
    }

    pub(super) fn meets_in_chinese(&self, next: &Self) -> bool {
        self.text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced)
    }

    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }

    /// Its right end, half way up its small letters.
    pub(super) fn end(&self) -> Point {
        Point::new(self.right, self.baseline - self.size / 4.0)
    }

    pub(super) fn append(&mut self, next: &Self, is_spaced: bool) {
        if is_spaced {
            self.text.push(' ');
        }
        self.text += &next.text;
        self.right = self.right.max(next.right);
        if next.size > self.size {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
    }
}

/// From which width, in ems, a gap with no space drawn in it parts words and cells.
struct Gaps {
    word: f64,
    cell: f64,
}

/// A justified line stretches a drawn space this far. Two spaces of a typewriter are wider.
const WIDEST_SPACE: f64 = 1.15;

/// A gap of so many ems parts two cells, also where a narrower gap may be a space.
const CELL_GAP: f64 = 0.9;

/// A program draws its spaces if more than one glyph in so many is a space.
const GLYPHS_PER_SPACE: usize = 25;

/// In the order of drawing. A piece also ends at each of the `seams`, which go by the glyphs' places.
pub(super) fn pieces(glyphs: &[Glyph], seams: &[Option<Seam>], rules: &Rules) -> Vec<Piece> {
    // TeX draws no spaces. Where a program does, other gaps are letter spacing or the edges of cells.
    let draws_spaces = glyphs.iter().filter(|glyph| glyph.character == ' ').count()
        * GLYPHS_PER_SPACE
        > glyphs.len();
    let gaps = if draws_spaces {
        Gaps { word: 0.21, cell: 0.5 }
    } else {
        Gaps { word: WORD_GAP, cell: CELL_GAP }
    };
    let (mut pieces, mut previous) = (Vec::<Piece>::new(), 0);
    for (at, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| glyph.character != ' ') {
        let (next, drawn) = (Piece::of(glyph), &glyphs[previous..at]);
        previous = at;
        let Some(last) = pieces.last_mut() else {
            pieces.push(next);
            continue;
        };
        match (joint(last, drawn, &next, &gaps, rules), seams[at]) {
            (None, _) => pieces.push(next),
            (Some(is_spaced), None) => last.append(&next, is_spaced),
            (Some(is_spaced), Some(seam)) => {
                pieces.push(Piece { start: Start::Seam { seam, is_spaced }, ..next })
            }
        }
    }
    pieces
}

/// Whether a space goes between the two, or `None` if they are not one piece. `drawn` is the last
/// glyph of `last`, and the spaces after it.
fn joint(last: &Piece, drawn: &[Glyph], next: &Piece, gaps: &Gaps, rules: &Rules) -> Option<bool> {
    let (before, spaces) = (drawn.first()?, drawn.len() - 1);
    let em = last.size.max(next.size);
    let (gap, rise) = ((next.left - last.right) / em, (last.baseline - next.baseline) / em);
    let is_chinese = last.meets_in_chinese(next);
    let widest = match spaces {
        // Forms spread a short label over its box, as in 合　　计.
        1.. if is_chinese && last.text.chars().nth(1).is_none() => 4.0,
        1 => WIDEST_SPACE,
        0 => gaps.cell,
        _ => CELL_GAP,
    };
    // Kerning steps back a little, and a mark over a letter nearly a whole em.
    let is_near =
        rise.abs() < SAME_LINE && (-0.9..widest).contains(&gap) && next.right >= last.left;
    if !is_near || (gap > 0.1 && rules.stands_between(last.end(), next.left)) {
        return None;
    }
    // The 5 of a raised 95 is above the baseline too, but it is level with the 9.
    let changes_level =
        rise.abs() > RAISED && (before.origin.y - next.baseline).abs() > em * RAISED;
    let (before, after) = (before.character, next.text.chars().next()?);
    let (raised, level) = if rise > 0.0 { (after, before) } else { (before, after) };
    let is_footnote = changes_level && raised.is_ascii_digit() && level.is_alphanumeric();
    // A number that is too long for its cell runs into the next.
    let overruns = gap < -0.25 && last.meets_in_digits(next);
    // A scanner's words may touch, so a drawn space counts however little room it has.
    Some(spaces > 0 || is_footnote || overruns || (gap > gaps.word && !is_chinese))
}
