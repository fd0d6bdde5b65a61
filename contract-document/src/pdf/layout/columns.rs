//! Sets columns of prose apart, so that each is read to its end before the next.

use super::block::{Block, blocks};
use super::piece::Piece;
use crate::pdf::rules::Rules;
use crate::row;

/// A page is cut at most this many times.
const MOST_CUTS: usize = 24;

/// So many paragraphs of a page are tried as its columns.
const MOST_PARAGRAPHS: usize = 128;

/// A line of prose is at least so many ems long.
const NARROWEST: f64 = 9.0;

/// The lines of a paragraph are at most so many ems apart.
const WIDEST_STEP: f64 = 2.2;

/// The parts of the page in the order of reading.
pub(super) fn regions(pieces: Vec<Piece>, rules: &Rules) -> Vec<Vec<Piece>> {
    let (mut regions, mut waiting, mut cuts) = (Vec::new(), vec![pieces], 0);
    while let Some(pieces) = waiting.pop() {
        match (cuts < MOST_CUTS).then(|| gutter(&pieces, rules)).flatten() {
            Some(gutter) => {
                waiting.extend(gutter.cut(pieces).into_iter().rev());
                cuts += 1;
            }
            None => regions.push(pieces),
        }
    }
    regions
}

/// An upright strip between two columns. `top` and `bottom` bound their baselines.
struct Gutter {
    x: f64,
    top: f64,
    bottom: f64,
}

fn gutter(pieces: &[Piece], rules: &Rules) -> Option<Gutter> {
    let mut paragraphs = blocks(pieces, WIDEST_STEP, rules);
    paragraphs.retain(|block| block.lines.len() > 1);
    paragraphs.truncate(MOST_PARAGRAPHS);
    let right_ones = paragraphs.iter().enumerate().filter(|(_, right)| is_prose(right));
    // Lines across the whole page may run on into the left column, and are then one block with it.
    let pairs = right_ones.flat_map(|(at, right)| {
        let left_ones = paragraphs[..at].iter().filter_map(|left| left.part_beside(right));
        left_ones.filter(is_prose).map(move |left| (left, right))
    });
    pairs
        .filter(|(left, right)| left.area.x1 < right.area.x0 && right.is_level_with(left.area))
        .filter(|(left, right)| left.lines.len().max(right.lines.len()) > 2)
        .take(MOST_PARAGRAPHS)
        .find_map(|(left, right)| Gutter::between(&left, right, pieces))
}

/// Most of its lines are long and about equally so, which those of an address or a form are not.
fn is_prose(block: &Block<'_>) -> bool {
    let is_full =
        |line: &&Piece| line.width() > (NARROWEST * line.size).max(block.area.width() * 0.75);
    let count = block.lines.len();
    let labels = block
        .lines
        .iter()
        .filter(|line| row::has_label(&line.text) || row::is_amount(&line.text))
        .count();
    count > 1
        && block.lines[..count - 1].iter().filter(is_full).count() * 3 >= (count - 1) * 2
        && labels * 2 <= count
}

impl Gutter {
    /// It ends where a line crosses it, and where the two sides are drawn in turns, as a table's are.
    fn between(left: &Block<'_>, right: &Block<'_>, pieces: &[Piece]) -> Option<Self> {
        let shared = left.area.y0.max(right.area.y0)..=left.area.y1.min(right.area.y1);
        let mut gutter =
            Self { x: left.area.x1.midpoint(right.area.x0), top: f64::MIN, bottom: f64::MAX };
        for (at, piece) in pieces.iter().enumerate() {
            let (is_left, is_right) = (piece.right <= gutter.x, piece.left >= gutter.x);
            let crosses = !is_left && !is_right;
            if shared.contains(&piece.baseline) {
                if crosses {
                    return None;
                }
            } else if piece.baseline < *shared.start() {
                if crosses || (is_right && at < left.start) {
                    gutter.top =
                        gutter.top.max(piece.baseline + piece.size / 2.0).min(*shared.start());
                }
            } else if crosses || (is_left && at > right.start) {
                gutter.bottom =
                    gutter.bottom.min(piece.baseline - piece.size / 2.0).max(*shared.end());
            }
        }
        Some(gutter)
    }

    /// What is above, to the left, to the right and below.
    fn cut(&self, pieces: Vec<Piece>) -> [Vec<Piece>; 4] {
        let [mut above, mut left, mut right, mut below] = <[Vec<Piece>; 4]>::default();
        for piece in pieces {
            match piece.baseline {
                baseline if baseline < self.top => above.push(piece),
                baseline if baseline > self.bottom => below.push(piece),
                _ if piece.right <= self.x => left.push(piece),
                _ => right.push(piece),
            }
        }
        [above, left, right, below]
    }
}
