//! A cursor into a tree.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::{Document, Entry, Kind, Note, widen};
use crate::text::{Decimal, MASK};

/// One finished value in a [`Document`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    document: &'a Document<'a>,
    entry: &'a Entry,
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, entry: &document.tree.entries[index] }
    }

    /// Another node of the same document.
    #[inline]
    pub(crate) fn at(self, index: usize) -> Self {
        Self::new(self.document, index)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (std::ptr::from_ref(self.entry).addr() - self.document.tree.entries.as_ptr().addr())
            / size_of::<Entry>()
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.entry.kind
    }

    pub(crate) fn span(self) -> Range<usize> {
        widen(self.entry.span)
    }

    #[inline]
    pub(crate) fn note(self) -> Note {
        self.entry.note()
    }

    #[inline]
    pub(crate) fn set_note(self, note: Note) {
        self.entry.note.store(note as u8, Ordering::Relaxed);
    }

    /// Whether the reply spells this text otherwise than it is meant, as with an escape.
    pub(crate) fn is_decoded(self) -> bool {
        self.entry.is_decoded
    }

    pub(crate) fn is_secret(self) -> bool {
        self.entry.is_secret.load(Ordering::Relaxed)
    }

    pub(crate) fn set_secret(self, is_secret: bool) {
        self.entry.is_secret.store(is_secret, Ordering::Relaxed);
    }

    /// A key as a path or a log may show it.
    #[inline]
    pub(crate) fn shown_key(self) -> &'a str {
        if self.is_secret() { MASK } else { self.text() }
    }

    /// The value of text, or the digits of a number. Not for other kinds.
    #[inline]
    pub(crate) fn text(self) -> &'a str {
        self.home().get(widen(self.entry.content)).unwrap_or_default()
    }

    /// The same, without the cost of finding it to be text.
    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        self.home().as_bytes().get(widen(self.entry.content)).unwrap_or_default()
    }

    #[inline]
    fn home(self) -> &'a str {
        if self.entry.is_decoded { &self.document.tree.decoded } else { self.document.reply }
    }

    /// The value of a number that is nothing but up to 19 digits.
    #[inline]
    pub(crate) fn unsigned(self) -> Option<u64> {
        let digits = Some(self.bytes()).filter(|digits| digits.len() < 20)?;
        digits.iter().try_fold(0, |value, digit| {
            digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0'))
        })
    }

    /// The exact value of a number.
    pub(crate) fn decimal(self) -> Decimal {
        Decimal::parse(self.text()).unwrap_or_default()
    }

    /// The float nearest to a number.
    #[inline]
    pub(crate) fn double(self) -> f64 {
        short_decimal(self.bytes()).unwrap_or_else(|| self.long_double())
    }

    #[inline(never)]
    fn long_double(self) -> f64 {
        self.text().parse().unwrap_or(f64::NAN)
    }

    /// Whether it has no values inside it.
    pub(crate) fn is_leaf(self) -> bool {
        self.end() == self.index() + 1
    }

    /// Whether it is `null` or `[]`, which is how a model says that it found nothing.
    pub(crate) fn says_nothing(self) -> bool {
        self.kind() == Kind::Null || (self.kind() == Kind::List && self.len() == 0)
    }

    /// The count of items in a list or members in an object, as written.
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.entry.content.1 as usize
    }

    #[inline]
    pub(crate) fn items(self) -> Items<'a> {
        let entries = &self.document.tree.entries;
        Items { document: self.document, entries, next: self.index() + 1, left: self.len() }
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

    /// This node and all inside it, keys included.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index()..self.end()).map(move |index| self.at(index))
    }

    /// The key of `value`, if that is a member of this node or of one inside it.
    pub(crate) fn key_of(self, value: Self) -> Option<Self> {
        let objects = self.descendants().filter(|node| node.kind() == Kind::Object);
        let mut members = objects.flat_map(Self::members);
        members.find(|(_, member)| member.index() == value.index()).map(|(key, _)| key)
    }

    /// The index past this node's last descendant.
    #[inline]
    pub(crate) fn end(self) -> usize {
        self.end_from(self.index())
    }

    #[inline]
    fn end_from(self, index: usize) -> usize {
        match self.entry.kind {
            Kind::List | Kind::Object => self.entry.content.0 as usize,
            _ => index + 1,
        }
    }
}

/// With few digits and no exponent, one division of two exact floats rounds correctly.
#[inline]
fn short_decimal(text: &[u8]) -> Option<f64> {
    if text.len() > 9 {
        return None;
    }
    let (mut digits, mut scale, mut step) = (0_u32, 1_u32, 1);
    for &byte in text {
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
    document: &'a Document<'a>,
    /// The document's own, at hand.
    entries: &'a [Entry],
    next: usize,
    left: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.left = self.left.checked_sub(1)?;
        let item = Node { document: self.document, entry: self.entries.get(self.next)? };
        self.next = item.end_from(self.next);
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
        let Items { document, entries, next, left } = &mut self.0;
        *left = left.checked_sub(1)?;
        let [key, value] =
            entries.get(*next..)?.first_chunk()?.each_ref().map(|entry| Node { document, entry });
        *next = value.end_from(*next + 1);
        Some((key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
