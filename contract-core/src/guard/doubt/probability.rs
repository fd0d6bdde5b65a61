//! Finds the least probable token of each value.

use std::collections::HashMap;
use std::ops::Range;

use crate::json::{Kind, Node};
use crate::outcome::{Doubt, DoubtReason, Token};
use crate::shape::{Form, Shape};
use crate::text::Misgiving;
use crate::validate::{Visit, visit};

/// The defaults come from `docs/figures.md`. A right copy of the source often has one unsure token,
/// as for its case or its last zero, and a right choice seldom has.
const LEAST_FOR_CHOICE: f64 = 0.8;
const LEAST_FOR_OTHER: f64 = 0.4;

/// A value's tokens are those that touch it or its quotes. The closing quote counts, because it is
/// the model's decision that the text ends there. Spans point into the reply as it was received, so
/// repairs move nothing.
pub(in crate::guard) fn improbable(
    shape: &Shape,
    answer: Node<'_>,
    reply: &str,
    tokens: &[Token],
    least: Option<f64>,
) -> Vec<Doubt> {
    // The answer may be one item of a long reply.
    let whole = answer.span();
    let first = tokens.partition_point(|token| token.span().end <= whole.start);
    let tokens = tokens[first..].iter().take_while(|token| token.span().start < whole.end);
    let highest = least.unwrap_or(LEAST_FOR_CHOICE);
    let unlikely: Vec<_> = tokens.filter(|token| token.log_probability().exp() < highest).collect();
    if unlikely.is_empty() {
        return Vec::new();
    }
    let (embedded, mut doubts) = (embedded_spans(answer, reply), Vec::new());
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        let node = visit.node;
        if !node.is_leaf() {
            return;
        }
        let span = embedded.get(&node.index()).cloned().unwrap_or_else(|| node.span());
        let first = unlikely.partition_point(|token| token.span().end <= span.start);
        let own = unlikely[first..].iter().take_while(|token| token.span().start < span.end);
        let is_choice =
            matches!(visit.part.form, Form::Choice(_) | Form::Boolean) && node.kind() != Kind::Null;
        let least = least.unwrap_or(if is_choice { LEAST_FOR_CHOICE } else { LEAST_FOR_OTHER });
        let lowest = own.map(|token| token.log_probability().exp()).reduce(f64::min);
        if let Some(lowest) = lowest.filter(|lowest| *lowest < least) {
            let percent = &format!("{:.0}", (lowest * 100.0).floor());
            let words = Misgiving::Improbable { percent };
            doubts.push(Doubt::new(
                visit.trail.path(),
                node.span().start,
                DoubtReason::Improbable,
                words,
            ));
        }
    });
    doubts
}

/// JSON that was read out of a string has that string's span throughout. This finds the place of
/// each node in it.
fn embedded_spans(answer: Node<'_>, reply: &str) -> HashMap<usize, Range<usize>> {
    let (mut spans, mut index) = (HashMap::new(), answer.index());
    while index < answer.end() {
        let node = answer.at(index);
        let is_embedded = !node.is_leaf() && answer.at(index + 1).span() == node.span();
        if is_embedded {
            spans.extend(search(node, reply));
        }
        index = if is_embedded { node.end() } else { index + 1 };
    }
    spans
}

/// A text that escapes have changed is not found, and gets all between its neighbours.
fn search(outer: Node<'_>, reply: &str) -> Vec<(usize, Range<usize>)> {
    /// Room for brackets, quotes and indentation between two values.
    const SLACK: usize = 256;
    /// The bytes of `\\u00e9`.
    const LONGEST_ESCAPE: usize = 7;
    let Range { start: mut at, end } = outer.span();
    let (mut spans, mut unplaced, mut reach) = (Vec::<(usize, Range<usize>)>::new(), 0, 0);
    for node in outer.descendants() {
        let text = match node.kind() {
            Kind::Text | Kind::Number => node.text(),
            Kind::Null => "null",
            Kind::True => "true",
            Kind::False => "false",
            Kind::List if node.len() == 0 => "[",
            Kind::Object if node.len() == 0 => "{",
            Kind::List | Kind::Object => continue,
        };
        // A few misses in a row widen the search, and more would make it quadratic.
        reach = SLACK
            + text.len() * LONGEST_ESCAPE
            + if (1..4).contains(&unplaced) { reach } else { 0 };
        let limit = reply.floor_char_boundary(end.min(at + reach));
        let Some(offset) = reply.get(at..limit).and_then(|window| window.find(text)) else {
            spans.push((node.index(), at..limit));
            unplaced += 1;
            continue;
        };
        for (_, earlier) in spans.iter_mut().rev().take(std::mem::take(&mut unplaced)) {
            earlier.end = at + offset;
        }
        spans.push((node.index(), at + offset..at + offset + text.len()));
        at += offset + text.len();
    }
    spans
}
