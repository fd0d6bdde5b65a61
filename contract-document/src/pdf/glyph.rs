//! One character on a page.

use hayro::kurbo::{Affine, Point, Vec2};
use unicode_normalization::UnicodeNormalization;

/// Stands for a glyph whose font does not say what it is, so that 1?5 is not read as 15.
pub(super) const UNKNOWN: char = char::REPLACEMENT_CHARACTER;

/// Lengths are in points, and y grows downwards.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub(super) character: char,
    /// Where it starts on its baseline.
    pub(super) origin: Point,
    /// The direction of its line, in whole degrees.
    pub(super) turn: i16,
    pub(super) width: f64,
    pub(super) size: f64,
    /// In a tagged PDF, the number of its stretch of text. Each cell of a table starts a new one.
    pub(super) tag: Option<u32>,
}

impl Glyph {
    /// Its origin on a page that is turned so that its line is level.
    pub(super) fn upright(&self) -> Point {
        leveller(self.turn) * self.origin
    }

    /// The characters of `text`, which share this glyph's place evenly.
    pub(super) fn spelling(self, text: &str) -> impl Iterator<Item = Self> + use<> {
        let characters: Vec<char> = text.chars().flat_map(plain).collect();
        let width =
            self.width / f64::from(u32::try_from(characters.len()).unwrap_or(u32::MAX).max(1));
        let step = Vec2::from_angle(f64::from(self.turn).to_radians()) * width;
        characters.into_iter().zip(0..).map(move |(character, count)| Self {
            character,
            origin: self.origin + step * f64::from(count),
            width,
            ..self
        })
    }
}

pub(super) fn leveller(turn: i16) -> Affine {
    Affine::rotate(-f64::from(turn).to_radians())
}

/// The lines of a scan are a little askew, each in its own way, and still count as level.
#[expect(clippy::cast_possible_truncation, reason = "an angle is at most 360")]
pub(super) fn turn(direction: Vec2) -> i16 {
    const MOST_SKEW: f64 = 8.0;
    let degrees = direction.atan2().to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    (if (degrees - square).abs() < MOST_SKEW { square } else { degrees.round() } as i16)
        .rem_euclid(360)
}

/// Fonts give ligatures, and radicals in place of the Chinese characters that look the same.
fn plain(character: char) -> Vec<char> {
    match character {
        '\u{fb00}'..='\u{fb06}' | '\u{2f00}'..='\u{2fdf}' => character.nfkc().collect(),
        '\u{2e80}'..='\u{2eff}' => vec![simplified(character)],
        '\u{ad}' => vec!['-'],
        // The bullets of Symbol and Wingdings.
        '\u{f0b7}' | '\u{f0a7}' => vec!['•'],
        '\u{200b}' | '\u{feff}' => Vec::new(),
        _ if character.is_whitespace() => vec![' '],
        _ if character.is_control() => vec![UNKNOWN],
        _ => vec![character],
    }
}

/// Unicode gives these radicals no equivalent, though each is a whole simplified character.
fn simplified(radical: char) -> char {
    const RADICALS: &str = "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳";
    const CHARACTERS: &str = "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟";
    let mut pairs = RADICALS.chars().zip(CHARACTERS.chars());
    pairs.find(|(own, _)| *own == radical).map_or(radical, |(_, character)| character)
}

/// Chinese and Japanese, which put no spaces between words.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff60}' | '\u{20000}'..='\u{3ffff}')
}

/// A string of a PDF that is meant for people.
pub(super) fn text_string(bytes: &[u8]) -> String {
    match bytes {
        [0xfe, 0xff, rest @ ..] => String::from_utf16_lossy(
            &rest.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair)).collect::<Vec<_>>(),
        ),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => {
            // PDF's own encoding is Latin-1, except from 0x80 to 0xA0.
            const OWN: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
            let own = |byte: u8| OWN.chars().nth(usize::from(byte.checked_sub(0x80)?));
            bytes.iter().map(|byte| own(*byte).unwrap_or(char::from(*byte))).collect()
        }
    }
}
