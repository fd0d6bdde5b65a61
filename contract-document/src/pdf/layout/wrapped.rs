//! Puts each cell that wraps on one line with the rest of its row.

use hayro::kurbo::Point;

use super::block::{Block, blocks};
use super::piece::Piece;
use crate::pdf::glyph::is_unspaced;
use crate::pdf::rules::Rules;
use crate::row;

/// A higher block is running text.
const TALLEST_CELL: usize = 10;

/// The lines of one cell are at most so many ems apart.
const WIDEST_STEP: f64 = 1.75;

pub(super) fn joined(pieces: &[Piece], rules: &Rules) -> Vec<Piece> {
    let (blocks, mut joined) = (blocks(pieces, WIDEST_STEP, rules), Vec::new());
    let mut rest = &blocks[..];
    while !rest.is_empty() {
        let (cells, later) = rest.split_at(row_length(rest));
        match baseline(cells, later.first(), rules) {
            Some(baseline) => joined.extend(cells.iter().map(|cell| on_one_line(cell, baseline))),
            None => joined.extend(cells.iter().flat_map(|cell| cell.lines).cloned()),
        }
        rest = later;
    }
    joined
}

/// How many of the first blocks stand side by side.
fn row_length(blocks: &[Block<'_>]) -> usize {
    let mut area = blocks[0].area;
    let beside = blocks[1..].iter().take_while(|next| {
        let is_beside = next.area.x0 >= area.x1 - next.lines[0].slack() && next.is_level_with(area);
        area = area.union(next.area);
        is_beside
    });
    1 + beside.count()
}

/// The baseline of the row, or `None` if each line of these blocks is a row of its own.
fn baseline(cells: &[Block<'_>], next: Option<&Block<'_>>, rules: &Rules) -> Option<f64> {
    let (short, tall): (Vec<&Block<'_>>, Vec<_>) =
        cells.iter().partition(|cell| cell.lines.len() == 1);
    let shortest = cells.iter().min_by_key(|cell| cell.lines.len())?;
    if short.is_empty() && !is_ruled_row(cells, rules) {
        return None;
    }
    let baseline = shortest.lines[0].baseline;
    let has_amount = short.iter().any(|cell| row::is_amount(&cell.lines[0].text));
    let is_one_cell = |cell: &&Block<'_>| {
        cell.lines.len() <= TALLEST_CELL
            && !is_list(cell)
            && (has_amount || fills(cell, cell.area.width()))
            && next.is_none_or(|next| !next.is_level_with(cell.area))
    };
    (!tall.is_empty() && tall.iter().all(is_one_cell) && !starts_with_title(cells, baseline))
        .then_some(baseline)
}

/// Whether cells that all wrap have a line above and below. With equal heights they may be labels
/// and their values in a frame.
fn is_ruled_row(cells: &[Block<'_>], rules: &Rules) -> bool {
    let first = &cells[0];
    let area = cells.iter().fold(first.area, |area, cell| area.union(cell.area));
    let (x, reach) = (first.area.center().x, first.lines[0].size * 1.5);
    cells.iter().any(|cell| cell.lines.len() != first.lines.len())
        && rules.lies_between(Point::new(x, area.y0 - reach), area.y0 + reach / 4.0)
        && rules.lies_between(Point::new(x, area.y1), area.y1 + reach)
}

/// Sums or labels one below the other, each of which has its own row.
fn is_list(block: &Block<'_>) -> bool {
    let count = |fits: fn(&str) -> bool| block.lines.iter().filter(|line| fits(&line.text)).count();
    let ends_in_label = block.lines.last().is_some_and(|last| row::has_label(&last.text));
    count(row::is_amount) > 1
        || count(row::has_label) > 1
        || (ends_in_label && count(row::is_amount) > 0)
}

/// A title just above a row's first cell looks like a cell that wraps upwards, but is too short.
fn starts_with_title(cells: &[Block<'_>], baseline: f64) -> bool {
    let [first, second, ..] = cells else { return false };
    let is_at_bottom = (first.area.y1 - baseline).abs() < first.lines[0].size / 4.0;
    is_at_bottom && !fills(first, first.area.width().max((second.area.x0 - first.area.x0) * 0.7))
}

/// Whether each line ends because the next word would not fit in this width.
fn fills(block: &Block<'_>, width: f64) -> bool {
    block.lines.windows(2).all(|pair| {
        let word = pair[1]
            .text
            .chars()
            .take_while(|character| *character != ' ' && !is_unspaced(*character));
        let ems: f64 = word.map(|_| 0.6).sum();
        pair[0].width() + (ems + 2.0) * pair[0].size > width
    })
}

fn on_one_line(cell: &Block<'_>, baseline: f64) -> Piece {
    let mut piece = cell.lines[0].clone();
    for line in &cell.lines[1..] {
        let is_chinese = piece.meets_in_chinese(line);
        let is_broken_code = piece
            .text
            .strip_suffix('-')
            .is_some_and(|start| start.ends_with(char::is_alphanumeric));
        piece.append(line, !is_chinese && !is_broken_code);
    }
    Piece { left: cell.area.x0, baseline, depth: (cell.area.y1 - baseline).max(0.0), ..piece }
}
