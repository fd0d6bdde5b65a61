//! Turns what the inputs hold into what a batch runs, passing over what an earlier run has done.

use contract_core::{Source, Value};

use super::digest;
use super::documents::{DocumentFlags, NoText};
use super::inputs::Found;
use super::resume::{Earlier, Reuse, Stamper};
use crate::arguments::Origin;
use crate::feed::{Entry, Text};
use crate::output::Stop;
use crate::tally::Standing;
use crate::verdict::Line;

pub(super) struct Intake<'a> {
    pub(super) origin: &'a Origin,
    pub(super) documents: &'a DocumentFlags,
    /// Only results in a file are stamped.
    pub(super) stamper: Option<Stamper>,
    pub(super) earlier: Earlier,
    /// The lines of a batch that were no texts.
    pub(super) complaints: usize,
}

impl Intake<'_> {
    pub(super) fn entry(&mut self, found: Found) -> Result<Entry, Stop> {
        let (origin, documents) = (self.origin, self.documents);
        match found {
            Found::Complaint(message) => {
                self.complaints += 1;
                Ok(Entry::Complaint(message))
            }
            Found::Unread { id, kind, message } => {
                // A file that cannot be opened today keeps the result that it had.
                self.earlier.outdate(&id, kind == "io");
                Ok(self.unread(&id, kind, message))
            }
            // A review page needs every source, and is made from a file of results.
            Found::Line { id, text } => {
                let source = origin.source(text);
                self.text(id, &source, self.stamper.is_some(), || Ok(source.clone()))
            }
            Found::Text { id, text } => {
                let source = origin.source(text);
                self.text(id, &source, true, || Ok(source.clone()))
            }
            Found::Document { id, document } => {
                self.text(id, &document.source(), true, || documents.source(document, origin))
            }
        }
    }

    /// `raw` is the source before any OCR, which a text that is done does not need.
    fn text(
        &mut self,
        id: Value,
        raw: &Source,
        repeats_source: bool,
        source: impl FnOnce() -> Result<Source, NoText>,
    ) -> Result<Entry, Stop> {
        let skips_pictures = self.documents.skips_pictures();
        let digest = self.stamper.as_ref().map(|_| digest::of_source(raw, skips_pictures));
        match digest.map(|digest| self.earlier.reuse(&id, digest)).transpose()?.flatten() {
            Some(Reuse::Kept(standing)) => return Ok(Entry::Done(standing)),
            Some(Reuse::Copied(standing, line)) => {
                return Ok(Entry::Known { line, standing, complaint: None });
            }
            None => {}
        }
        let stamp = self.stamper.as_ref().map(|stamper| stamper.stamp(digest));
        match source() {
            Ok(source) => Ok(Entry::Text(Text { id, source, repeats_source, stamp })),
            Err(NoText::Setup(cause)) => Err(cause),
            Err(NoText::Document(trouble)) => {
                let name = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
                Ok(self.unread(&id, "no_transcript", format!("{name}: {trouble}")))
            }
        }
    }

    fn unread(&self, id: &Value, kind: &str, message: String) -> Entry {
        let mut line = Line::of_unread(id, kind, &message);
        line.add_stamp(self.stamper.as_ref().map(|stamper| stamper.stamp(None)).as_ref());
        Entry::Known { line: line.finish(), standing: Standing::Failed, complaint: Some(message) }
    }
}
