//! Text that is only a part of what the source writes there. Models often stop at a line's end.

use std::collections::HashSet;
use std::ops::Range;

use super::Scene;
use crate::ground::choice::Placed;
use crate::ground::evidence::Match;
use crate::ground::token::{Class, Gap, Tokens};
use crate::json::Kind;
use crate::outcome::{Doubt, DoubtReason};
use crate::text::{Misgiving, Segment};

pub(super) fn doubts(scene: &Scene<'_>) -> Vec<Doubt> {
    let tokens = scene.finder.index.tokens();
    let mut answered = None;
    let mut lacks_postcode = |placed: &Placed<'_>| {
        is_address(placed)
            && postcode_after(tokens, &placed.tokens)
                .is_some_and(|code| !answered.get_or_insert_with(|| figures(scene)).contains(code))
    };
    let is_text = |placed: &&Placed<'_>| {
        matches!(placed.evidence.matched, Match::Exact | Match::Folded | Match::Loose)
    };
    (scene.placed.iter().filter(is_text))
        .filter(|placed| is_joined_by_comma(tokens, &placed.tokens) || lacks_postcode(placed))
        .map(|placed| scene.doubt(placed, DoubtReason::Fragment, Misgiving::Fragment))
        .collect()
}

/// Whether a text with commas is joined to another line by one more. A text without any may well
/// be a name in a sentence.
fn is_joined_by_comma(tokens: &Tokens, place: &Range<usize>) -> bool {
    let is_comma = |at: usize| tokens.text(at) == ",";
    if !place.clone().any(is_comma) {
        return false;
    }
    let end = place.end - usize::from(is_comma(place.end - 1));
    let goes_on = is_comma(end) && tokens.gap(end + 1) == Gap::Line;
    let continues = is_comma(place.start.wrapping_sub(1)) && tokens.gap(place.start) == Gap::Line;
    goes_on || continues
}

fn is_address(placed: &Placed<'_>) -> bool {
    let name = placed.claim.path.segments().last().map(Segment::name).unwrap_or_default();
    placed.claim.format.is_none()
        && (name.to_lowercase().ends_with("address") || name.ends_with("地址"))
}

/// The postcode in the lines that follow a text without one. They end at a label or a blank line.
fn postcode_after<'t>(tokens: &'t Tokens, place: &Range<usize>) -> Option<&'t str> {
    const MOST_LINES: usize = 4;
    const MOST_TOKENS: usize = 64;
    if place.clone().any(|at| is_postcode(tokens, at)) {
        return None;
    }
    let mut lines = 0;
    let mut block = (place.end..tokens.len().min(place.end + MOST_TOKENS)).take_while(|at| {
        lines += usize::from(tokens.gap(*at) == Gap::Line);
        lines <= MOST_LINES && tokens.gap(*at) != Gap::Paragraph && tokens.text(*at) != ":"
    });
    block.find(|at| is_postcode(tokens, *at)).map(|at| tokens.text(at))
}

/// Five or six digits that stand beside the name of a place, as in `47000 Ipoh` and `Tacoma WA 98405`.
fn is_postcode(tokens: &Tokens, at: usize) -> bool {
    let is_name = |at: usize| matches!(tokens.class(at), Some(Class::Word | Class::Character));
    tokens.class(at) == Some(Class::Digits)
        && (5..=6).contains(&tokens.text(at).len())
        && ((is_name(at + 1) && tokens.gap(at + 1) == Gap::Space)
            || (is_name(at.wrapping_sub(1)) && tokens.gap(at) == Gap::Space)
            || (is_name(at + 2) && tokens.text(at + 1) == ","))
}

/// Each run of digits in the answer, since another field may be meant for the postcode.
fn figures<'a>(scene: &Scene<'a>) -> HashSet<&'a str> {
    let values = scene.answer.descendants();
    let values = values.filter(|node| matches!(node.kind(), Kind::Text | Kind::Number));
    values.flat_map(|node| node.text().split(|it: char| !it.is_ascii_digit())).collect()
}
