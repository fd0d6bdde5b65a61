//! How much of a source one call is about, and what its model is shown.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::page::{Binder, Origin, Scan, SourcePage};
use super::picture::Picture;
use super::source::{LARGEST, Pins, Scope, Source};

/// Where a byte of a source stands, as a person counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) line: usize,
    pub(crate) page: Option<usize>,
}

impl Source {
    /// The same source, in which only `bytes` prove anything. It is still read as a whole, so a
    /// column keeps its heading and a number its customs. The model is shown `heading` too.
    pub(crate) fn chunk(&self, bytes: Range<usize>, heading: Range<usize>) -> Self {
        Self { scope: Scope::Chunk { bytes, heading }, unread: Arc::default(), ..self.clone() }
    }

    /// The same source, for an answer whose values have had their places chosen.
    pub(crate) fn pinned(&self, pins: Pins) -> Self {
        Self { scope: Scope::Pinned(Arc::new(pins)), ..self.clone() }
    }

    /// A source of its own with these parts of the text.
    pub(crate) fn passages(&self, passages: &[Range<usize>]) -> Self {
        let texts: Vec<_> =
            passages.iter().map(|bytes| self.text()[bytes.clone()].trim()).collect();
        let text = texts.join("\n\n[…]\n\n");
        Self { scope: Scope::Passages, ..self.rewritten(Binder { text, scans: Vec::new() }) }
    }

    /// The text for the prompt.
    pub(crate) fn shown(&self) -> Cow<'_, str> {
        let text = self.text();
        match &self.scope {
            Scope::Chunk { bytes, heading } => {
                format!("{}{}", &text[heading.clone()], &text[bytes.clone()]).into()
            }
            _ if self.hides_transcript() => {
                let (mut shown, mut copied) = (String::new(), 0);
                for scan in self.scans.iter().filter(|scan| scan.is_hidden()) {
                    shown += &text[copied..scan.bytes.start];
                    copied = scan.bytes.end;
                }
                (shown + &text[copied..]).into()
            }
            Scope::Whole | Scope::Pinned(_) | Scope::Passages => text.into(),
        }
    }

    /// Whether the model sees a picture in place of its transcript, so that no message may quote that.
    pub(super) fn hides_transcript(&self) -> bool {
        !matches!(self.scope, Scope::Chunk { .. }) && self.scans.iter().any(Scan::is_hidden)
    }

    /// The pictures that have no transcript yet, in order.
    pub(crate) fn unread_pictures(&self) -> impl Iterator<Item = &Picture> {
        let scans = if matches!(self.scope, Scope::Chunk { .. }) { &[] } else { &self.scans[..] };
        let unread = scans.iter().filter(|scan| scan.origin == Origin::Unread);
        unread.filter_map(|scan| scan.picture.as_ref())
    }

    /// Those that the model that answers is sent.
    pub(crate) fn pictures_shown(&self, has_transcriber: bool) -> impl Iterator<Item = &Picture> {
        let shown =
            self.scans.iter().filter(move |it| !has_transcriber || it.origin != Origin::Unread);
        shown.filter_map(|scan| scan.picture.as_ref())
    }

    /// With a transcript for each of the [unread pictures](Self::unread_pictures).
    pub(crate) fn transcribed(&self, transcripts: Vec<String>, keeps_pictures: bool) -> Self {
        let (mut binder, mut copied) = (Binder::default(), 0);
        let mut transcripts = transcripts.into_iter();
        for scan in self.scans.iter() {
            binder.text += &self.text()[copied..scan.bytes.start];
            copied = scan.bytes.end;
            let picture = scan.picture.clone();
            binder.add(if scan.origin == Origin::Unread {
                let text = transcripts.next().unwrap_or_default().replace('\u{c}', "\n");
                SourcePage {
                    picture: picture.filter(|_| keeps_pictures),
                    ..SourcePage::from_transcript(text)
                }
            } else {
                SourcePage {
                    text: self.text()[scan.bytes.clone()].into(),
                    origin: scan.origin,
                    picture,
                }
            });
        }
        binder.text += &self.text()[copied..];
        Self { unread: Arc::clone(&self.unread), ..self.rewritten(binder) }
    }

    pub(crate) fn without_pictures(&self) -> Self {
        let scans = self.scans.iter().map(|scan| Scan { picture: None, ..scan.clone() });
        Self { scans: scans.collect(), ..self.clone() }
    }

    /// Whether it can be cut into chunks. The text of a conversation is not the one that is searched.
    pub(crate) fn can_be_cut(&self) -> bool {
        !self.is_conversation() && self.text().len() <= LARGEST
    }

    pub(crate) fn location(&self, byte: usize) -> Location {
        let lines = self.prepared().map(|prepared| &prepared.lines);
        Location {
            line: lines.map_or(1, |lines| lines.line(byte)),
            page: lines.and_then(|lines| lines.page(byte)),
        }
    }
}
