//! Glyphs that are drawn over one another.

use std::collections::HashMap;

use hayro::kurbo::Point;
use unicode_normalization::char::compose;

use crate::pdf::glyph::Glyph;

/// One glyph for each place.
pub(super) fn cleaned(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    remove_overprints(&mut glyphs);
    clear_blanks(&mut glyphs);
    glyphs.dedup_by(|letter, accent| put_accent(accent, letter));
    glyphs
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
