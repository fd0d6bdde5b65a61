//! Whether a valid value is what the reply gives as its answer.

use std::ops::Range;

use super::Answer;
use super::locate::Candidate;
use super::standing::{Position, Standing};
use crate::json::{Canonical, Document, Tree};

/// A valid value, with all that its copies say for it.
pub(super) struct Contender {
    /// The first copy.
    pub(super) answer: Answer,
    pub(super) span: Range<usize>,
    /// Whether a copy opens the reply or is fenced.
    pub(super) is_framed: bool,
    /// Whether each copy shares a block of no known purpose with other text.
    is_among_notes: bool,
    /// The copy with the best standing.
    position: Position,
    /// That standing and the last copy, once there are two. So no copy is read more than twice.
    repeated: Option<(Standing, Tree)>,
}

/// Data that is no valid answer, and may still be what the model meant as one.
pub(super) struct Other {
    pub(super) standing: Standing,
    pub(super) span: Range<usize>,
}

impl Contender {
    pub(super) fn new(
        answer: Answer,
        candidate: &Candidate,
        position: Position,
        text: &str,
    ) -> Self {
        let context = candidate.context;
        let is_fenced =
            context.fence.is_some() && (candidate.is_alone || position.is_set_apart(text));
        let fills_tags = candidate.is_alone && context.fence.is_none();
        Self {
            answer,
            span: position.span.clone(),
            is_framed: context.at_reply_start || is_fenced,
            is_among_notes: context.is_in_unknown_block && !context.at_reply_start && !fills_tags,
            position,
            repeated: None,
        }
    }

    /// Adds `other` as a copy, if it has the same value.
    pub(super) fn absorb(&mut self, other: Self, text: &str) -> bool {
        let last = self.repeated.as_ref().map_or(&self.answer.tree, |(_, last)| last);
        let [last, next] = [last, &other.answer.tree].map(|tree| Document { reply: text, tree });
        if Canonical::from(last.root()) != Canonical::from(next.root()) {
            return false;
        }
        let best =
            self.repeated.as_ref().map_or_else(|| self.position.standing(text), |(best, _)| *best);
        let standing = other.position.standing(text);
        if standing >= best {
            self.position = other.position;
        }
        self.is_framed |= other.is_framed;
        self.is_among_notes &= other.is_among_notes;
        self.repeated = Some((best.max(standing), other.answer.tree));
        true
    }

    /// Whether it is an example or a draft, and so no answer.
    pub(super) fn is_only_mentioned(&self, text: &str) -> bool {
        let may_be_aside = self.is_among_notes || self.position.is_in_sentence(text);
        self.position.is_example(text)
            || (may_be_aside && self.position.is_in_aside(text, self.is_among_notes))
    }

    /// What the reply presents as its answer no less than this value. `earlier` and `later` are the
    /// other data with the best standing on each side.
    pub(super) fn outranked_by(
        &self,
        text: &str,
        earlier: Option<Other>,
        later: Option<Other>,
    ) -> Option<Range<usize>> {
        let announced = self
            .position
            .is_in_sentence(text)
            .then(|| self.position.later_announcement(text))
            .flatten();
        if earlier.is_none() && later.is_none() && announced.is_none() {
            return None;
        }
        let own = self.position.standing(text);
        // A faulty answer may be corrected by one that is set apart.
        let earlier = earlier.filter(|other| own < Standing::Apart && other.standing > own);
        let later = later.filter(|other| {
            other.standing > own || (other.standing == own && own != Standing::Apart)
        });
        later.or(earlier).map(|other| other.span).or(announced.filter(|_| own < Standing::Apart))
    }
}
