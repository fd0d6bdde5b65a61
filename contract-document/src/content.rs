//! What each format's reader gives.

use contract_core::{Date, Picture, SourcePage};

use crate::cause::Cause;

#[derive(Default)]
pub(crate) struct Content {
    pub(crate) leaves: Vec<Leaf>,
    /// Whether even a single page has a number.
    pub(crate) is_paged: bool,
    pub(crate) day: Option<Date>,
    pub(crate) unread: Vec<Cause>,
    pub(crate) original: Option<Picture>,
}

/// A page whose text can still be added to.
pub(crate) enum Leaf {
    Written(String),
    /// What a scanner's program read on it.
    Transcript(String),
    Picture(Picture),
}

impl Content {
    pub(crate) fn of_leaf(leaf: Leaf) -> Self {
        Self { leaves: vec![leaf], ..Self::default() }
    }

    pub(crate) fn of_text(text: String) -> Self {
        Self::of_leaf(Leaf::Written(text))
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.leaves.iter().all(|leaf| match leaf {
            Leaf::Written(text) | Leaf::Transcript(text) => text.trim().is_empty(),
            Leaf::Picture(_) => false,
        })
    }
}

impl From<Leaf> for SourcePage {
    fn from(leaf: Leaf) -> Self {
        match leaf {
            Leaf::Written(text) => Self::new(text),
            Leaf::Transcript(text) => Self::from_transcript(text),
            Leaf::Picture(picture) => Self::from_picture(picture),
        }
    }
}
