//! Finds the values that equal those of the prompt's examples.

use std::collections::{HashMap, HashSet};

use crate::guard::Reading;
use crate::json::{Canonical, Kind, Node};
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::{Form, Shape};
use crate::text::Misgiving;
use crate::validate::{Visit, visit};

/// The values that a prompt shows, as JSON, by the pattern of their path.
#[derive(Default)]
pub(in crate::guard) struct Shown(HashMap<String, HashSet<String>>);

impl Shown {
    pub(in crate::guard) fn add(&mut self, shape: &Shape, answer: Node<'_>) {
        visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
            if let Some(value) = scalar(visit).filter(|_| !is_dictated(visit)) {
                self.0.entry(visit.trail.path().pattern()).or_default().insert(value);
            }
        });
    }

    /// Where the examples show several values of an enum, each is as good a choice as the others.
    fn has(&self, visit: &Visit<'_>) -> bool {
        let is_choice = matches!(visit.part.form, Form::Choice(_));
        scalar(visit).is_some_and(|value| {
            let shown = self.0.get(&visit.trail.path().pattern());
            shown.is_some_and(|shown| shown.contains(&value) && (!is_choice || shown.len() == 1))
        })
    }
}

/// `None` for a value that could be no other, such as a tag, and for a boolean, which is the
/// example's half of the time.
fn scalar(visit: &Visit<'_>) -> Option<String> {
    let is_scalar = matches!(visit.node.kind(), Kind::Text | Kind::Number);
    (is_scalar && visit.part.choices().len() != 1).then(|| Canonical::from(visit.node).to_string())
}

/// Whether it is the one text that its pattern spells out, as `^none$` does.
fn is_dictated(visit: &Visit<'_>) -> bool {
    visit.part.patterns().any(|pattern| pattern.words() == [visit.node.text().to_lowercase()])
}

/// A value that stands by one of its labels has better proof than this.
pub(in crate::guard) fn copied(reading: &Reading, shown: &Shown) -> Vec<Doubt> {
    let (shape, mut doubts) = (&reading.shape, Vec::new());
    if shown.0.is_empty() {
        return doubts;
    }
    reading.with_answer(|answer| {
        visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
            if visit.marks.labels.is_none() && shown.has(visit) {
                let (path, position) = (visit.trail.path(), visit.node.span().start);
                doubts.push(Doubt::new(
                    path,
                    position,
                    DoubtReason::Example,
                    Misgiving::AsInExample,
                ));
            }
        });
    });
    doubts
}
