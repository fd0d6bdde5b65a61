//! Gathers the pieces that share a baseline.

use super::neighbours::Neighbours;
use super::piece::{Piece, RAISED, SAME_LINE, Start, WORD_GAP};
use super::seam::{LEAST_GAP, Seam};
use crate::pdf::rules::Rules;
use crate::row;

/// Pieces of a line that are less than so many ems apart are one cell.
const WIDEST_JOINED_GAP: f64 = 0.45;

/// A bullet belongs to the text that starts within so many ems.
const WIDEST_BULLET_GAP: f64 = 3.0;

pub(super) struct Line {
    /// From left to right, and never empty.
    pub(super) cells: Vec<Piece>,
    pub(super) baseline: f64,
    pub(super) size: f64,
}

impl Line {
    /// The ems from the last baseline of `above` to this one.
    pub(super) fn step_from(&self, above: &Self) -> f64 {
        let depth = above.cells.iter().map(|cell| cell.depth).fold(0.0, f64::max);
        (self.baseline - above.baseline - depth) / self.size.min(above.size)
    }
}

/// From top to bottom.
pub(super) fn lines(mut pieces: Vec<Piece>, rules: &Rules, neighbours: &Neighbours) -> Vec<Line> {
    pieces.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    let mut lines = Vec::<Line>::new();
    for piece in pieces {
        let (baseline, size) = (piece.baseline, piece.size);
        match lines
            .last_mut()
            .filter(|line| baseline - line.baseline < SAME_LINE * size.min(line.size))
        {
            Some(line) => {
                if size > line.size {
                    (line.baseline, line.size) = (baseline, size);
                }
                line.cells.push(piece);
            }
            None => lines.push(Line { cells: vec![piece], baseline, size }),
        }
    }
    for line in &mut lines {
        line.cells.sort_by(|one, other| one.left.total_cmp(&other.left));
        line.cells.dedup_by(|next, last| join(last, next, rules, neighbours));
    }
    lines
}

/// Joins what is one cell though it was drawn apart, and says whether it did.
fn join(last: &mut Piece, next: &Piece, rules: &Rules, neighbours: &Neighbours) -> bool {
    let gap = (next.left - last.right) / last.size.max(next.size);
    // Accountants put the currency at the left edge of its cell.
    let is_currency =
        matches!(last.text.as_str(), "$" | "€" | "£" | "¥" | "￥") && row::is_amount(&next.text);
    let is_bullet = matches!(last.text.as_str(), "•" | "◦" | "▪" | "●" | "■" | "☐" | "☒")
        && gap < WIDEST_BULLET_GAP;
    let is_column = || {
        let has_amount = row::is_amount(&last.text) || row::is_amount(&next.text);
        next.start == Start::Column
            || (has_amount && gap > LEAST_GAP && neighbours.show_columns(last, next, Seam::Gap))
    };
    let is_one = ((gap < WIDEST_JOINED_GAP && !is_column()) || is_currency || is_bullet)
        && !rules.stands_between(last.end(), next.left);
    if is_one {
        let is_chinese = last.meets_in_chinese(next);
        let parts_numbers = last.meets_in_digits(next)
            && (gap.abs() > LEAST_GAP
                || (last.baseline - next.baseline).abs() > last.size * RAISED);
        last.append(next, parts_numbers || (gap.abs() > WORD_GAP && !is_chinese));
    }
    is_one
}
