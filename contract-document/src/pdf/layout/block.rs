//! Pieces that were drawn one below the other, as the lines of a paragraph or of a cell are.

use hayro::kurbo::{Point, Rect};

use super::piece::Piece;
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

impl Block<'_> {
    pub(super) fn is_level_with(&self, area: Rect) -> bool {
        self.area.y0 < area.y1 && area.y0 < self.area.y1
    }
}

/// `widest_step` is the most ems from one baseline to the next.
pub(super) fn blocks<'a>(pieces: &'a [Piece], widest_step: f64, rules: &Rules) -> Vec<Block<'a>> {
    let mut start = 0;
    let stacks = pieces.chunk_by(|above, below| follows(above, below, widest_step, rules));
    stacks
        .map(|lines| {
            let area = lines[1..].iter().fold(area(&lines[0]), |all, line| all.union(area(line)));
            start += lines.len();
            Block { lines, start: start - lines.len(), area }
        })
        .collect()
}

fn area(piece: &Piece) -> Rect {
    Rect::new(piece.left, piece.baseline - piece.size * 0.7, piece.right, piece.baseline)
}

fn follows(above: &Piece, below: &Piece, widest_step: f64, rules: &Rules) -> bool {
    const WIDEST_INDENT: f64 = 2.5;
    let em = above.size.max(below.size);
    let (left, right) = ((above.left - below.left) / em, (above.right - below.right) / em);
    let is_aligned = left.abs() < WIDEST_INDENT || right.abs() < 0.5 || (left + right).abs() < 1.0;
    // This starts below a link's underline.
    let foot = Point::new(above.left.midpoint(above.right), above.baseline + em * 0.17);
    (0.55..widest_step).contains(&((below.baseline - above.baseline) / em))
        && is_aligned
        && above.left < below.right
        && below.left < above.right
        && above.size.min(below.size) > em * 0.7
        && !rules.lies_between(foot, below.baseline - em / 2.0)
}
