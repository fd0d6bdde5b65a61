//! Whether a page's text is what a person reads on it.

use hayro::kurbo::Rect;

use super::glyph::{Glyph, UNKNOWN};
use super::marks::Marks;
use crate::logo::Size;

/// With fewer letters and digits, the text is only a page number or a scanner's stamp.
const STRAY: usize = 40;

/// Over an image of most of the page, a stamp may have this many lines and letters.
const STAMP_LINES: usize = 3;
const STAMP: usize = 200;

/// The outlines of about twenty letters have this many curves.
const OUTLINED_TEXT: usize = 200;

/// A page with no text is blank if it has no more straight lines than a frame and a header do.
const FRAME: usize = 40;

pub(super) enum Kind {
    /// Also a blank page.
    Written,
    /// A scan with a hidden layer of text.
    Transcribed,
    /// Only a picture of it says what it shows.
    Scan,
}

pub(super) fn kind(marks: &Marks) -> Kind {
    let covered: f64 = marks.images.iter().map(|image| marks.share(*image)).sum();
    let (seen, unseen) = (letters(&marks.seen), letters(&marks.unseen));
    let is_drawn = covered > 0.1 || marks.curves > OUTLINED_TEXT;
    let is_stamped = covered > 0.5 && seen < STAMP && lines(&marks.seen) <= STAMP_LINES;
    let shows_anything = covered > 0.0 || marks.curves > 0 || marks.rules.len() > FRAME;
    if is_drawn && unseen > seen && unseen >= STRAY / 2 && !is_garbage(&marks.unseen) {
        Kind::Transcribed
    } else if is_garbage(&marks.seen)
        || is_stamped
        || (seen < STRAY && (is_drawn || marks.lacks_font))
        || (seen == 0 && shows_anything)
    {
        Kind::Scan
    } else {
        Kind::Written
    }
}

/// Whether an image is no logo, letterhead or background, as a pasted receipt or screenshot is.
pub(super) fn has_large_picture(marks: &Marks) -> bool {
    const MOST_TRIED: usize = 8;
    let margin = marks.page.height() / 6.0;
    let is_large = |image: &Rect| {
        let image = image.intersect(marks.page);
        let is_letterhead = image.y1 < margin || image.y0 > marks.page.y1 - margin;
        let is_logo = Size::of_points(image.width(), image.height()).fits_logo();
        marks.share(image) > 0.25 || !(is_logo || is_letterhead)
    };
    let is_background = |image: &Rect| {
        marks.seen.iter().any(|glyph| glyph.character != ' ' && image.contains(glyph.origin))
    };
    let large = whole_images(&marks.images).into_iter().filter(is_large);
    large.take(MOST_TRIED).any(|image| !is_background(&image))
}

/// Printer drivers cut an image into bands.
fn whole_images(images: &[Rect]) -> Vec<Rect> {
    let mut images = images.to_vec();
    images.dedup_by(|band, whole| {
        let goes_on = (band.x0 - whole.x0).abs() < 1.0
            && (band.x1 - whole.x1).abs() < 1.0
            && band.inflate(0.0, 1.0).overlaps(*whole);
        if goes_on {
            *whole = whole.union(*band);
        }
        goes_on
    });
    images
}

/// A Chinese character says about as much as three letters.
fn letters(glyphs: &[Glyph]) -> usize {
    let letters = glyphs.iter().filter(|glyph| glyph.character.is_alphanumeric());
    letters.map(|glyph| if glyph.character.len_utf8() > 2 { 3 } else { 1 }).sum()
}

fn lines(glyphs: &[Glyph]) -> usize {
    glyphs.chunk_by(|one, next| (one.upright().y - next.upright().y).abs() < one.size / 2.0).count()
}

/// A font without a table of its characters gives none, private ones, or its codes from `!` on.
fn is_garbage(glyphs: &[Glyph]) -> bool {
    let count =
        |fits: fn(char) -> bool| glyphs.iter().filter(|glyph| fits(glyph.character)).count();
    let unknown = count(|character| matches!(character, UNKNOWN | '\u{e000}'..='\u{f8ff}'));
    let signs = count(|character| "!\"#$%&'()*+;<>?@".contains(character));
    let has_run_of_codes =
        "!\"#$%&".chars().all(|sign| glyphs.iter().any(|glyph| glyph.character == sign));
    let letters = count(char::is_alphanumeric);
    unknown * 4 > letters || (has_run_of_codes && signs > letters)
}
