//! Pieces that were drawn one below the other, as the lines of a paragraph or of a cell are.

use hayro::kurbo::{Point, Rect};

use super::piece::{Piece, SAME_LINE};
use crate::pdf::rules::Rules;

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    /// Never empty.
    pub(super) lines: &'a [Piece],
    /// The place of its first piece in the order of drawing.
    pub(super) start: usize,
    /// From the top of its first capitals to its last baseline.
    pub(super) area: Rect,
}

impl<'a> Block<'a> {
    fn new(lines: &'a [Piece], start: usize) -> Option<Self> {
        Some(Self {
            lines,
            start,
            area: lines.iter().map(area).reduce(|all, line| all.union(line))?,
        })
    }

    /// Its lines that are level with `other`, and the next one if that is left of it too.
    pub(super) fn part_beside(&self, other: &Self) -> Option<Self> {
        let is_left = |at: usize| self.lines.get(at).is_some_and(|line| line.right < other.area.x0);
        let first = self.lines.partition_point(|line| line.baseline < other.area.y0);
        let end = self.lines.partition_point(|line| area(line).y0 < other.area.y1);
        let end = end + usize::from(is_left(end));
        Self::new(self.lines.get(first..end)?, self.start + first)
    }

    pub(super) fn is_level_with(&self, area: Rect) -> bool {
        self.area.y0 < area.y1 && area.y0 < self.area.y1
    }
}

/// `widest_step` is the most ems from one baseline to the next.
pub(super) fn blocks<'a>(pieces: &'a [Piece], widest_step: f64, rules: &Rules) -> Vec<Block<'a>> {
    let mut start = 0;
    let stacks = pieces.chunk_by(|above, below| follows(above, below, widest_step, rules));
    stacks
        .filter_map(|lines| {
            start += lines.len();
            Block::new(lines, start - lines.len())
        })
        .collect()
}

fn area(piece: &Piece) -> Rect {
    const CAPITAL_HEIGHT: f64 = 0.7;
    Rect::new(piece.left, piece.baseline - piece.size * CAPITAL_HEIGHT, piece.right, piece.baseline)
}

fn follows(above: &Piece, below: &Piece, widest_step: f64, rules: &Rules) -> bool {
    const WIDEST_INDENT: f64 = 2.5;
    const UNDERLINE_DEPTH: f64 = 0.17;
    /// Much smaller type is no line of the same paragraph.
    const LEAST_SIZE_RATIO: f64 = 0.7;
    let em = above.size.max(below.size);
    let (left, right) = ((above.left - below.left) / em, (above.right - below.right) / em);
    let is_aligned = left.abs() < WIDEST_INDENT || right.abs() < 0.5 || (left + right).abs() < 1.0;
    // This starts below a link's underline.
    let foot = Point::new(above.left.midpoint(above.right), above.baseline + em * UNDERLINE_DEPTH);
    (SAME_LINE..widest_step).contains(&((below.baseline - above.baseline) / em))
        && is_aligned
        && above.left < below.right
        && below.left < above.right
        && above.size.min(below.size) > em * LEAST_SIZE_RATIO
        && !rules.lies_between(foot, below.baseline - em / 2.0)
}
