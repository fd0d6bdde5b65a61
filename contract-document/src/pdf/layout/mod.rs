//! Lays a page's glyphs out as text: words into pieces, wrapped cells into rows, columns of prose
//! apart, and rows into tables.
//!
//! Distances are in ems, which are multiples of the font's size. The order of drawing helps too,
//! since programs draw a cell or a column from its start to its end.

mod block;
mod columns;
mod line;
mod neighbours;
mod overlaid;
mod piece;
mod seam;
mod struck;
mod table;
mod wrapped;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hayro::kurbo::Line;

use neighbours::Neighbours;

use super::glyph::Glyph;
use super::rules::Rules;

/// The direction with the most text comes first, before a margin's note or a slanted watermark.
pub(super) fn text(glyphs: &[Glyph], lines: &[Line]) -> String {
    let mut by_turn = BTreeMap::<i16, Vec<Glyph>>::new();
    for glyph in glyphs {
        by_turn.entry(glyph.turn).or_default().push(Glyph { origin: glyph.upright(), ..*glyph });
    }
    let mut by_turn: Vec<_> = by_turn.into_iter().collect();
    by_turn.sort_by_key(|(_, glyphs)| Reverse(glyphs.len()));
    let mut parts = Vec::new();
    for (turn, glyphs) in by_turn {
        let rules = Rules::new(lines, turn);
        let glyphs = struck::marked(&overlaid::cleaned(glyphs), &rules);

        let pieces = piece::pieces(&glyphs, &seam::seams(&glyphs), &rules);
        let neighbours = Neighbours::new(&pieces);

        let pieces = wrapped::joined(&neighbours.rejoined(pieces), &rules);
        for region in columns::regions(pieces, &rules) {
            parts.push(table::text(&line::lines(region, &rules, &neighbours), &rules));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
