//! Joins glyphs into pieces: stretches of one line without a wide gap.

use std::collections::HashMap;

use hayro::kurbo::Point;
use unicode_normalization::char::compose;

use crate::pdf::glyph::Glyph;
use crate::pdf::rules::Rules;

#[derive(Clone)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// How far the later lines of a wrapped cell reach below the baseline.
    pub(super) depth: f64,
}

impl Piece {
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

/// Chinese and Japanese, which put no spaces between words.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff60}' | '\u{20000}'..='\u{3ffff}')
}

/// From which width, in ems, a gap with no space drawn in it parts words and cells.
struct Gaps {
    word: f64,
    cell: f64,
}

/// A justified line stretches a drawn space this far. Two spaces of a typewriter are wider.
const WIDEST_SPACE: f64 = 1.15;

/// In the order of drawing.
pub(super) fn pieces(mut glyphs: Vec<Glyph>, rules: &Rules) -> Vec<Piece> {
    remove_overprints(&mut glyphs);
    clear_blanks(&mut glyphs);
    glyphs.dedup_by(|letter, accent| put_accent(accent, letter));
    // TeX draws no spaces. Where a program does, other gaps are letter spacing or the edges of cells.
    let draws_spaces =
        glyphs.iter().filter(|glyph| glyph.character == ' ').count() * 25 > glyphs.len();
    let gaps =
        if draws_spaces { Gaps { word: 0.21, cell: 0.5 } } else { Gaps { word: 0.14, cell: 0.9 } };
    let (mut pieces, mut spaces) = (Vec::<Piece>::new(), 0);
    for Glyph { character, origin, width, size, .. } in glyphs {
        if character == ' ' {
            spaces += 1;
            continue;
        }
        let (left, baseline) = (origin.x, origin.y);
        let next = Piece {
            text: character.to_string(),
            left,
            right: left + width,
            baseline,
            size,
            depth: 0.0,
        };
        let spaces = std::mem::take(&mut spaces);
        match pieces
            .last_mut()
            .and_then(|last| Some((joint(last, &next, spaces, &gaps, rules)?, last)))
        {
            Some((is_spaced, last)) => last.append(&next, is_spaced),
            None => pieces.push(next),
        }
    }
    pieces
}

/// Whether a space goes between the two, or `None` if they are not one piece.
fn joint(last: &Piece, next: &Piece, spaces: usize, gaps: &Gaps, rules: &Rules) -> Option<bool> {
    let em = last.size.max(next.size);
    let (gap, rise) = ((next.left - last.right) / em, (last.baseline - next.baseline) / em);
    let is_chinese = last.text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced);
    let widest = match spaces {
        // Forms spread a short label over its box, as in 合　　计.
        1.. if is_chinese && last.text.chars().nth(1).is_none() => 4.0,
        1 => WIDEST_SPACE,
        0 => gaps.cell,
        _ => 0.9,
    };
    // Kerning steps back a little, and a mark over a letter nearly a whole em.
    let is_near = rise.abs() < 0.55 && (-0.9..widest).contains(&gap) && next.right > last.left;
    if !is_near || (gap > 0.1 && rules.stands_between(last.end(), next.left)) {
        return None;
    }
    let (before, after) = (last.text.chars().next_back()?, next.text.chars().next()?);
    let (raised, level) = if rise > 0.0 { (after, before) } else { (before, after) };
    let is_footnote = rise.abs() > 0.2 && raised.is_ascii_digit() && level.is_alphanumeric();
    // A scanner's words may touch, so a drawn space counts however little room it has.
    Some(spaces > 0 || is_footnote || (gap > gaps.word && !is_chinese))
}

/// Some programs make text bold, or give it a shadow, by drawing it again a little to the side.
#[expect(clippy::cast_possible_truncation, reason = "a square's number only has to be near")]
fn remove_overprints(glyphs: &mut Vec<Glyph>) {
    /// The side, in points, of the squares in which glyphs are looked up.
    const SQUARE: f64 = 4.0;
    let square = |at: f64| (at / SQUARE).floor() as i32;
    let mut drawn = HashMap::<_, Point>::new();
    glyphs.retain(|&Glyph { character, origin, size, width, .. }| {
        let reach = (size * 0.1).min(width / 2.0).min(SQUARE);
        let around = |at: f64| square(at - reach)..=square(at + reach);
        let mut keys =
            around(origin.x).flat_map(|x| around(origin.y).map(move |y| (character, x, y)));
        let is_again =
            keys.any(|key| drawn.get(&key).is_some_and(|earlier| earlier.distance(origin) < reach));
        if !is_again {
            drawn.insert((character, square(origin.x), square(origin.y)), origin);
        }
        !is_again
    });
}

/// TeX draws an accent and then its letter in the same place. Says whether `accent` became both.
fn put_accent(accent: &mut Glyph, letter: &Glyph) -> bool {
    let mark = match accent.character {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¨' => '\u{308}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        _ => return false,
    };
    let is_over = (letter.origin.x - accent.origin.x).abs() < accent.width / 2.0;
    let base = if letter.character == 'ı' { 'i' } else { letter.character };
    let Some(character) = compose(base, mark).filter(|_| is_over) else { return false };
    *accent = Glyph { character, ..*letter };
    true
}

/// A value is written over the underscores of its blank, and must not land behind them.
fn clear_blanks(glyphs: &mut [Glyph]) {
    for run in glyphs
        .chunk_by_mut(|one, next| one.character == '_' && next.character == '_')
        .filter(|run| run.len() > 2)
    {
        for glyph in run {
            glyph.character = ' ';
        }
    }
}
