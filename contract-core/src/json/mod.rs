//! A parsed answer: one flat list of nodes in document order, each with its place in the reply.

mod build;
mod copy;
mod digest;
mod digits;
mod equality;
mod node;
mod write;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

pub use build::{BuildError, Builder};
pub(crate) use digest::Digests;
pub(crate) use equality::Canonical;
pub(crate) use node::{Items, Members, Node};
pub(crate) use write::{number, object_text};

/// JSON's kinds of value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    False,
    True,
    Number,
    Text,
    List,
    Object,
}

/// What the validator learnt about a node from its shape. Building, clean JSON and equality follow
/// these notes, so none of them needs the shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Note {
    AsWritten,
    /// A number such as `7.0` where an integer is wanted.
    Integer,
    /// A number whose own digits must reach the type, not the nearest float.
    Exact,
    /// A key that stands for an integer.
    IntegerKey,
    /// A key whose member is no part of the value: a repeat, or an allowed unknown field.
    Skipped,
    /// A key whose `null` says the same as leaving the member out.
    Omissible,
    /// A number that its type holds as the nearest float.
    Float,
}

/// Offsets are 32 bits wide to keep entries small; the reply limit keeps them in range.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    /// Whether `content` lies in [`Tree::decoded`] and not in the reply.
    pub(crate) is_decoded: bool,
    note: AtomicU8,
    /// Whether no message may quote it.
    is_secret: AtomicBool,
    /// The node's bytes in the reply, delimiters included.
    pub(crate) span: (u32, u32),
    /// For text, the bytes of its value. For a number, the bytes of a valid JSON number. For a list
    /// or object, the index past its last descendant, and its count of items or members.
    pub(crate) content: (u32, u32),
}

impl Entry {
    pub(crate) fn new(kind: Kind, span: (u32, u32), content: (u32, u32), is_decoded: bool) -> Self {
        let (note, is_secret) = (AtomicU8::new(Note::AsWritten as u8), AtomicBool::new(false));
        Self { kind, is_decoded, note, is_secret, span, content }
    }

    #[inline]
    fn note(&self) -> Note {
        match self.note.load(Ordering::Relaxed) {
            0 => Note::AsWritten,
            1 => Note::Integer,
            2 => Note::Exact,
            3 => Note::IntegerKey,
            4 => Note::Skipped,
            5 => Note::Omissible,
            _ => Note::Float,
        }
    }
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        let is_secret = self.is_secret.load(Ordering::Relaxed).into();
        Self { note: AtomicU8::new(self.note() as u8), is_secret, ..*self }
    }
}

/// The nodes of one value. An object's children are its keys and values by turns. The tree holds
/// offsets, not borrows, so it can grow beside a reply that is still arriving.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    pub(crate) entries: Vec<Entry>,
    /// Text and numbers that do not stand in the reply as they are meant.
    pub(crate) decoded: String,
}

/// A tree together with the reply that it was read from.
#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub(crate) reply: &'a str,
    pub(crate) tree: &'a Tree,
}

impl Document<'_> {
    /// The whole value. The tree must not be empty.
    pub(crate) fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub(crate) fn node(&self, index: usize) -> Node<'_> {
        Node::new(self, index)
    }
}

/// The reply limit keeps every offset in range.
#[inline]
pub(crate) fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}

#[inline]
fn widen((start, end): (u32, u32)) -> Range<usize> {
    start as usize..end as usize
}
