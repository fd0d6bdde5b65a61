//! Turns what the inputs hold into what a batch runs, passing over what an earlier run has done.

use contract_core::{Source, Value};
use contract_document::ErrorKind;

use super::digest;
use super::documents::{DocumentFlags, is_past_limit};
use super::inputs::Found;
use super::no_text::NoText;
use super::resume::{Earlier, Reuse};
use super::stamper::Stamper;
use crate::arguments::Origin;
use crate::complaints::Complaints;
use crate::feed::{Entry, Text};
use crate::output::Stop;
use crate::stamp::Stamp;
use crate::tally::Standing;
use crate::verdict::{Line, Unread};

pub(super) struct Intake<'a> {
    pub(super) origin: &'a Origin,
    pub(super) documents: &'a DocumentFlags,
    /// Only results in a file are stamped.
    pub(super) stamper: Option<Stamper>,
    pub(super) earlier: Earlier,
    /// Whether the run sees only some of the input, so that a row that it lacks need not be gone.
    pub(super) is_shard: bool,
    /// The lines of a batch that were no texts. The batch names each, since none gets a verdict.
    pub(super) complaints: Complaints,
}

/// What is known of a text beside its source.
struct Heading {
    id: Value,
    /// Whether the id is only its place in a file.
    is_numbered: bool,
    repeats_source: bool,
}

impl Intake<'_> {
    pub(super) fn entry(&mut self, found: Found) -> Result<Entry, Stop> {
        let (origin, documents) = (self.origin, self.documents);
        match found {
            Found::Complaint(message) => {
                self.complaints.count += 1;
                Ok(Entry::Complaint(message))
            }
            Found::Unread { id, kind, message } => {
                self.earlier.meet_unread(&id, kind == ErrorKind::Io || is_past_limit(kind));
                Ok(self.unread(&id, Unread::File(kind), message))
            }
            // A review page needs every source, and is made from a file of results.
            Found::Line { id, text, is_numbered } => {
                let source = origin.source(text);
                let repeats_source = self.stamper.is_some();
                self.text(Heading { id, is_numbered, repeats_source }, &source, || {
                    Ok(source.clone())
                })
            }
            Found::Text { id, text } => {
                let source = origin.source(text);
                self.text(Heading { id, is_numbered: false, repeats_source: true }, &source, || {
                    Ok(source.clone())
                })
            }
            Found::Document { id, document } => {
                let is_numbered = document.number().is_some() && document.id().is_none();
                let heading = Heading { id, is_numbered, repeats_source: true };
                if !documents.has_transcript() {
                    return self
                        .text(heading, &document.source(), || documents.source(document, origin));
                }
                // A transcript that the user gives is a part of the source, and may have changed.
                let source = documents.source(document.clone(), origin);
                let raw = source.as_ref().map_or_else(|_| document.source(), Source::clone);
                self.text(heading, &raw, || source)
            }
        }
    }

    /// `raw` is the source before any OCR, which a text that is done does not need.
    fn text(
        &mut self,
        Heading { id, is_numbered, repeats_source }: Heading,
        raw: &Source,
        source: impl FnOnce() -> Result<Source, NoText>,
    ) -> Result<Entry, Stop> {
        let is_numbered = is_numbered && !self.is_shard;
        let digest = self.stamper.as_ref().map(|_| self.digest(raw));
        let reuse = digest.map(|digest| self.earlier.reuse(&id, digest, is_numbered));
        let replaces = match reuse.transpose()? {
            Some(Reuse::Kept(standing)) => return Ok(Entry::Done(standing)),
            Some(Reuse::Copied(standing, line)) => {
                return Ok(Entry::Known { line, standing, complaint: None });
            }
            Some(Reuse::Nothing { replaces }) => replaces,
            None => false,
        };
        let has_pictures = raw.pictures().next().is_some();
        let stamp = self
            .stamper
            .as_ref()
            .map(|stamper| Stamp { replaces, ..stamper.stamp(digest, has_pictures) });
        match source() {
            Ok(source) => Ok(Entry::Text(Box::new(Text { id, source, repeats_source, stamp }))),
            Err(NoText::Setup(cause)) => Err(cause),
            Err(NoText::Document(trouble)) => {
                let name = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
                Ok(self.unread(&id, Unread::Pictures, format!("{name}: {trouble}")))
            }
        }
    }

    /// A result with the pictures also serves a run that skips them.
    fn digest(&self, raw: &Source) -> u64 {
        let whole = digest::of_source(raw, false);
        if self.documents.skips_pictures() && !self.earlier.has_result(whole) {
            return digest::of_source(raw, true);
        }
        whole
    }

    fn unread(&self, id: &Value, cause: Unread, message: String) -> Entry {
        let mut line = Line::of_unread(id, cause, &message);
        line.add_stamp(self.stamper.as_ref().map(|stamper| stamper.stamp(None, false)).as_ref());
        Entry::Known { line, standing: Standing::Failed, complaint: Some(message) }
    }
}
