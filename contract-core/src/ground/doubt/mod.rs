//! What the source says against values that it proves, and against those that are left empty.

mod evidence;
mod field;
mod fragment;
mod labels;
mod omission;

pub(super) use omission::has_gaps;

use super::choice::Placed;
use super::finder::Finder;
use super::label::Sought;
use crate::json::Node;
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::{Labels, Shape};
use crate::text::{Misgiving, quote};

/// An answer whose values have their places in the source.
pub(super) struct Scene<'a> {
    pub(super) shape: &'a Shape,
    pub(super) answer: Node<'a>,
    pub(super) finder: &'a Finder,
    pub(super) placed: &'a [Placed<'a>],
    pub(super) is_item: bool,
}

impl Scene<'_> {
    pub(super) fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = self.doubts_of_evidence();
        doubts.extend(labels::doubts(self));
        doubts.extend(omission::doubts(self));
        doubts
    }

    /// Those that need no look at the rest of the source.
    pub(super) fn doubts_of_evidence(&self) -> Vec<Doubt> {
        [evidence::doubts(self), fragment::doubts(self)].concat()
    }

    fn doubt(&self, placed: &Placed<'_>, reason: DoubtReason, words: Misgiving<'_>) -> Doubt {
        let position = self.answer.at(placed.claim.node).span().start;
        Doubt::new(placed.claim.path.clone(), position, reason, words)
    }

    /// The first of `labels` that the source has.
    fn stated_label<'l>(&self, labels: &'l Labels) -> Option<&'l String> {
        let zones = |label: &String| self.finder.zones(&[label.clone()].into(), Sought::Text);
        labels.iter().find(|label| zones(label).has_label())
    }

    /// The source's words, unless they may be one of the secrets.
    fn quoted(&self, tokens: &std::ops::Range<usize>) -> Option<String> {
        let index = &self.finder.index;
        let words = &index.text()[index.tokens().written(tokens)];
        (!self.shape.has_sensitive_values()).then(|| quote(words))
    }
}
