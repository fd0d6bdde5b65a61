//! Settles the fields for which chunks gave different values, by a call that shows the passages.

use std::collections::HashSet;
use std::ops::Range;

use super::find::{Content, Find};
use crate::text::merged;

/// More values than this are a figure that each page has, and no choice to put to a model.
const MOST_RIVALS: usize = 8;
const MOST_PASSAGES: usize = 32;

/// In bytes: how much of the source a passage has on each side of its value.
const MARGIN: usize = 240;

/// What the call is about.
#[derive(Default)]
pub(super) struct Dispute {
    /// The members of the answer that hold a conflict.
    pub(super) members: HashSet<String>,
    /// In order, and apart.
    pub(super) passages: Vec<Range<usize>>,
}

impl Dispute {
    /// `None` if there is no conflict that passages could settle.
    pub(super) fn of(answer: &Find, text: &str) -> Option<Self> {
        let mut dispute = Self::default();
        if let Content::Record(record) = &answer.content {
            for member in &record.members {
                if dispute.add(&member.value, text) {
                    dispute.members.insert(member.name.clone());
                }
            }
        } else {
            dispute.add(answer, text);
        }
        dispute.passages = merged(dispute.passages);
        (!dispute.passages.is_empty()).then_some(dispute)
    }

    /// Says whether `find` holds a conflict that is now a part of it.
    fn add(&mut self, find: &Find, text: &str) -> bool {
        let before = self.passages.len();
        match &find.content {
            Content::Record(record) => {
                record.members.iter().for_each(|member| _ = self.add(&member.value, text));
            }
            Content::Conflict(rivals) if can_be_shown(rivals) && before < MOST_PASSAGES => {
                let spots = rivals.iter().filter_map(Find::any_spot);
                self.passages.extend(spots.map(|spot| passage(text, &spot.bytes)));
            }
            Content::Conflict(_) | Content::Leaf(_) | Content::List(_) | Content::Tuple(_) => {}
        }
        self.passages.len() > before
    }

    /// Takes each value of `verdict` that is one of the rivals, if all of them were shown.
    pub(super) fn settle(&self, answer: &mut Find, verdict: &Find) {
        match (&mut answer.content, &verdict.content) {
            (Content::Record(own), Content::Record(other)) => {
                for member in &mut own.members {
                    if let Some(other) = other.members.iter().find(|it| it.name == member.name) {
                        self.settle(&mut member.value, &other.value);
                    }
                }
            }
            (Content::Conflict(rivals), _) if can_be_shown(rivals) && self.shows(rivals) => {
                let key = verdict.key();
                if let Some(chosen) = rivals.iter().position(|rival| rival.key() == key) {
                    *answer = rivals.swap_remove(chosen);
                }
            }
            _ => {}
        }
    }

    fn shows(&self, rivals: &[Find]) -> bool {
        let mut spots = rivals.iter().filter_map(Find::any_spot);
        spots.all(|spot| self.passages.iter().any(|passage| passage.contains(&spot.bytes.start)))
    }
}

fn can_be_shown(rivals: &[Find]) -> bool {
    rivals.len() <= MOST_RIVALS && rivals.iter().all(|rival| rival.any_spot().is_some())
}

/// The whole lines around a value, as far as the margin holds them.
fn passage(text: &str, value: &Range<usize>) -> Range<usize> {
    let start = text.ceil_char_boundary(value.start.saturating_sub(MARGIN));
    let end = text.floor_char_boundary(value.end + MARGIN);
    let first_line = text[start..value.start].find('\n').filter(|_| start > 0);
    let last_line = text[value.end..end].rfind('\n').filter(|_| end < text.len());
    first_line.map_or(start, |at| start + at + 1)..last_line.map_or(end, |at| value.end + at)
}
