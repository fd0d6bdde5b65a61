//! Tells the edge of a narrow column from a gap in running text, by the lines above and below.

use super::piece::{Piece, Start};
use super::seam::Seam;

/// So many pieces are looked at in each direction, which keeps the time linear.
const MOST_TRIED: usize = 256;

/// A longer piece is not joined again, since each join copies it.
const LONGEST_CELL: usize = 4096;

/// Where the text of a page stands, from top to bottom.
pub(super) struct Neighbours(Vec<Stretch>);

struct Stretch {
    left: f64,
    right: f64,
    baseline: f64,
}

impl Neighbours {
    pub(super) fn new(pieces: &[Piece]) -> Self {
        let stretch = |&Piece { left, right, baseline, .. }| Stretch { left, right, baseline };
        let mut stretches: Vec<_> = pieces.iter().map(stretch).collect();
        stretches.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
        Self(stretches)
    }

    /// Closes each seam that is not the edge of a column. It starts at the end, so that the piece
    /// after a seam is always a whole cell.
    pub(super) fn rejoined(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut later = Vec::<Piece>::new();
        for mut piece in pieces.into_iter().rev() {
            if let Some(next) = later.last_mut()
                && let Start::Seam { seam, is_spaced } = next.start
            {
                if next.text.len() > LONGEST_CELL || self.show_columns(&piece, next, seam) {
                    next.start = Start::Column;
                } else {
                    // Two digits alone may be one number whose letters are spaced.
                    let parts_numbers = seam == Seam::Gap
                        && piece.meets_in_digits(next)
                        && piece.text.len() + next.text.len() > 2;
                    piece.append(next, is_spaced || parts_numbers);
                    later.pop();
                }
            }
            later.push(piece);
        }
        later.reverse();
        later
    }

    /// Whether the nearest text above or below keeps to its side of the seam between the two.
    pub(super) fn show_columns(&self, left: &Piece, right: &Piece, seam: Seam) -> bool {
        let edge = left.right.midpoint(right.left);
        let is_column = |piece: &Piece| {
            let place = |baseline| self.0.partition_point(|other| other.baseline < baseline);
            let above = &self.0[..place(piece.baseline - piece.size / 2.0)];
            let below = &self.0[place(piece.baseline + piece.size / 2.0)..];
            keeps_clear(above.iter().rev(), piece, edge) || keeps_clear(below.iter(), piece, edge)
        };
        // With no room at all, the end of one number could stand above a shorter one.
        is_column(right) && (seam == Seam::Gap || is_column(left))
    }
}

/// Whether the first line that shares some of the piece's width has nothing across `edge`.
fn keeps_clear<'a>(others: impl Iterator<Item = &'a Stretch>, piece: &Piece, edge: f64) -> bool {
    let slack = piece.slack();
    let mut sharing = others
        .take(MOST_TRIED)
        .filter(|other| other.left < piece.right - slack && piece.left + slack < other.right)
        .peekable();
    let Some(baseline) = sharing.peek().map(|nearest| nearest.baseline) else { return false };
    sharing
        .take_while(|other| (other.baseline - baseline).abs() < piece.size / 2.0)
        .all(|other| other.right < edge + slack || edge - slack < other.left)
}
