//! A cursor into a tree.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::{Document, Entry, Kind, Note, widen};
use crate::decimal::Decimal;

/// One finished value in a [`Document`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, index }
    }

    #[inline]
    fn entry(self) -> &'a Entry {
        &self.document.tree.entries[self.index]
    }

    /// Another node of the same document.
    pub(crate) fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.entry().kind
    }

    pub(crate) fn span(self) -> Range<usize> {
        widen(self.entry().span)
    }

    #[inline]
    pub(crate) fn note(self) -> Note {
        self.entry().note()
    }

    #[inline]
    pub(crate) fn set_note(self, note: Note) {
        self.entry().note.store(note as u8, Ordering::Relaxed);
    }

    /// The value of text, or the digits of a number. Not for other kinds.
    #[inline]
    pub(crate) fn text(self) -> &'a str {
        let entry = self.entry();
        let Document { reply, tree } = *self.document;
        let home = if entry.is_decoded { &tree.decoded } else { reply };
        home.get(widen(entry.content)).unwrap_or_default()
    }

    /// The exact value of a number.
    pub(crate) fn decimal(self) -> Decimal {
        Decimal::parse(self.text()).unwrap_or_default()
    }

    /// The float nearest to a number.
    #[inline]
    pub(crate) fn double(self) -> f64 {
        let text = self.text();
        short_decimal(text).unwrap_or_else(|| text.parse().unwrap_or(f64::NAN))
    }

    /// The count of items in a list or members in an object, as written.
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.entry().content.1 as usize
    }

    #[inline]
    pub(crate) fn items(self) -> Items<'a> {
        Items { next: Self { index: self.index + 1, ..self }, left: self.len() }
    }

    /// Keys and values as written, repeats included.
    #[inline]
    pub(crate) fn members(self) -> Members<'a> {
        Members(self.items())
    }

    /// The members that belong to the value, once it has been validated.
    pub(crate) fn kept_members(self) -> impl Iterator<Item = (Self, Self)> {
        self.members().filter(|(key, _)| key.note() != Note::Skipped)
    }

    /// The first member called `name`, if this is an object.
    pub(crate) fn member(self, name: &str) -> Option<Self> {
        let mut members = (self.kind() == Kind::Object).then(|| self.members())?;
        members.find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// The index past this node's last descendant.
    #[inline]
    pub(crate) fn end(self) -> usize {
        let entry = self.entry();
        match entry.kind {
            Kind::List | Kind::Object => entry.content.0 as usize,
            _ => self.index + 1,
        }
    }
}

/// With few digits and no exponent, one division of two exact floats rounds correctly.
#[inline]
fn short_decimal(text: &str) -> Option<f64> {
    if text.len() > 9 {
        return None;
    }
    let (mut digits, mut scale, mut step) = (0_u32, 1_u32, 1);
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' => (digits, scale) = (digits * 10 + u32::from(byte - b'0'), scale * step),
            b'.' => step = 10,
            _ => return None,
        }
    }
    Some(f64::from(digits) / f64::from(scale))
}

#[derive(Clone)]
pub(crate) struct Items<'a> {
    next: Node<'a>,
    left: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next;
        self.next.index = item.end();
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

#[derive(Clone)]
pub(crate) struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Node<'a>, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let key = self.0.next;
        self.0.next.index += 1;
        self.0.next().map(|value| (key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
