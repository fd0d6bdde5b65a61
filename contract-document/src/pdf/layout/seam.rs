//! Finds the places in a line where one cell may end and the next begin, with hardly any room between.

use crate::pdf::glyph::{Glyph, is_unspaced};

/// A gap stands out if it is so many ems wider than those around it. Kerning and rounding make less.
pub(super) const LEAST_GAP: f64 = 0.08;

/// No space is narrower than so many ems.
const THIN_SPACE: f64 = 0.15;

/// From so many ems on, a gap is no spacing of letters.
const WIDEST_SPACING: f64 = 0.5;

/// A gap is compared with so many on each side.
const AROUND: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seam {
    /// Room that no drawn space accounts for.
    Gap,
    /// No room, but the file's tags start a new text.
    Tag,
}

/// Two glyphs that follow one another on a line, with at most spaces between.
struct Pair<'a> {
    left: &'a Glyph,
    right: &'a Glyph,
    /// The place of `right` among the glyphs.
    at: usize,
    is_spaced: bool,
    is_tagged_apart: bool,
    /// In ems, without the spaces.
    gap: f64,
}

/// The seam before each glyph.
pub(super) fn seams(glyphs: &[Glyph]) -> Vec<Option<Seam>> {
    let (spaced, unspaced): (Vec<_>, Vec<_>) = pairs(glyphs).partition(|pair| pair.is_spaced);
    let parts_words = |pair: &&Pair<'_>| {
        pair.gap > THIN_SPACE && (pair.left.character == ',' || pair.right.character.is_lowercase())
    };
    let undrawn_spaces = unspaced.iter().filter(parts_words).count();
    // TeX leaves a gap for each space, and a thin one between the thousands of a number.
    let may_be_space = |pair: &Pair<'_>| {
        if spaced.len() > undrawn_spaces || pair.is_tagged_apart {
            false
        } else if undrawn_spaces == 0 {
            // A Chinese page may have no space of either kind.
            !pair.are_digits() && !pair.are_chinese()
        } else {
            !pair.are_digits() || pair.gap > THIN_SPACE
        }
    };
    let mut seams = vec![None; glyphs.len()];
    for pairs in [&spaced, &unspaced] {
        for (at, pair) in pairs.iter().enumerate().filter(|(_, pair)| !may_be_space(pair)) {
            let around = &pairs[at.saturating_sub(AROUND)..pairs.len().min(at + 1 + AROUND)];
            seams[pair.at] = pair.seam(around);
        }
    }
    seams
}

fn pairs(glyphs: &[Glyph]) -> impl Iterator<Item = Pair<'_>> {
    let visible = glyphs.iter().enumerate().filter(|(_, glyph)| glyph.character != ' ');
    visible.clone().zip(visible.skip(1)).filter_map(|((start, left), (at, right))| {
        let (before, em) = (&glyphs[at - 1], left.size.max(right.size));
        let gap = (right.origin.x - before.origin.x - before.width) / em;
        let is_spaced = at > start + 1;
        let is_near = (left.origin.y - right.origin.y).abs() < em && gap.abs() < 1.0;
        let is_tagged_apart = left.tag != right.tag;
        is_near.then_some(Pair { left, right, at, is_spaced, is_tagged_apart, gap })
    })
}

impl Pair<'_> {
    fn are_digits(&self) -> bool {
        self.left.character.is_ascii_digit() && self.right.character.is_ascii_digit()
    }

    fn are_chinese(&self) -> bool {
        is_unspaced(self.left.character) && is_unspaced(self.right.character)
    }

    fn seam(&self, around: &[Self]) -> Option<Seam> {
        let (left, right) = (self.left.character, self.right.character);
        // Word processors put a little room between Chinese and other letters.
        let changes_script = is_unspaced(left) != is_unspaced(right);
        if changes_script && !self.is_tagged_apart {
            return None;
        } else if self.gap - self.usual_gap(around) > LEAST_GAP {
            return Some(Seam::Gap);
        }
        // A tag also starts where the style changes, as after the bold 1 of 1,200 or before raised cents.
        let may_be_two_cells = (left.is_alphanumeric() || matches!(left, '%' | ')'))
            && !matches!(right, '.' | ',')
            && (self.left.size - self.right.size).abs() < self.left.size / 10.0;
        (self.is_tagged_apart && !self.is_spaced && may_be_two_cells).then_some(Seam::Tag)
    }

    /// The spacing of the letters here, or how far this line stretches its spaces.
    fn usual_gap(&self, around: &[Self]) -> f64 {
        // Word draws a space at the end of each cell, so a tight row looks like a justified line.
        if self.is_spaced && (self.is_tagged_apart || self.are_digits()) {
            return 0.0;
        }
        let is_alike = |other: &&Pair<'_>| {
            if self.is_spaced {
                (other.right.origin.y - self.right.origin.y).abs() < self.right.size / 2.0
            } else {
                other.gap < WIDEST_SPACING
            }
        };
        let others = around.iter().filter(|other| other.at != self.at);
        let mut gaps: Vec<_> = others.filter(is_alike).map(|other| other.gap).collect();
        gaps.sort_by(f64::total_cmp);
        gaps.get(gaps.len().saturating_sub(1) / 2).map_or(0.0, |median| median.max(0.0))
    }
}
