//! Where in a reply the value stands that is being read.

use crate::json::Document;
use crate::shape::{Part, Shape};
use crate::text::{Path, Segment};
use crate::validate::Suspicion;

#[derive(Clone)]
pub(super) struct Wanted<'g> {
    /// What the value must be. `None` inside a union whose variant is not known yet.
    pub(super) part: Option<&'g Part>,
    pub(super) suspicion: Suspicion<'g>,
}

/// The key whose value is due.
#[derive(Clone, Copy)]
pub(super) struct DueKey {
    pub(super) index: usize,
    pub(super) is_field: bool,
}

/// A list or object that is open.
pub(super) struct Level<'g> {
    pub(super) index: usize,
    pub(super) wanted: Wanted<'g>,
    /// Past references, and past a union once its tag has come.
    pub(super) resolved: Option<&'g Part>,
    pub(super) key: Option<DueKey>,
    pub(super) count: usize,
}

/// The place of the value that is being read.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) levels: &'a [Level<'a>],
    pub(super) document: &'a Document<'a>,
    pub(super) shape: &'a Shape,
}

impl Place<'_> {
    pub(super) fn in_reply(self) -> Path {
        let segment = |level: &Level<'_>| {
            let Some(DueKey { index, is_field }) = level.key else {
                return Segment::Index(level.count);
            };
            let key = self.document.node(index);
            if is_field {
                Segment::Field(key.text().to_owned())
            } else {
                Segment::Key(key.shown_key().to_owned())
            }
        };
        self.levels.iter().map(segment).collect()
    }

    /// Whether the value, or any in it, may be `sensitive`.
    pub(super) fn may_hold_secret(self) -> bool {
        suspicion(self.shape, self.levels, self.document).may_hold_secret()
    }

    pub(super) fn in_answer(self) -> Path {
        self.shape.path_in_answer(&self.in_reply())
    }
}

/// The suspicion on the value that is due inside `levels`.
pub(super) fn suspicion<'g>(
    shape: &'g Shape,
    levels: &[Level<'g>],
    document: &Document<'_>,
) -> Suspicion<'g> {
    let Some(level) = levels.last().filter(|_| shape.has_sensitive_values()) else {
        return Suspicion::of_reply(shape);
    };
    match level.key {
        Some(key) => level.wanted.suspicion.member(document.node(key.index).text()),
        None => level.wanted.suspicion.item(level.count),
    }
}
