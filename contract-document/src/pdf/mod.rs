//! PDF. The library says what each page draws, and the lines are laid out here.

mod fields;
mod glyph;
mod layout;
mod marks;
mod render;
mod rules;
mod scan;
mod streams;
mod whole;

use contract_core::Picture;
use hayro::RenderCache;
use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use memchr::memmem;

use marks::Marks;
use scan::Kind;
use streams::Streams;

use crate::cause::Cause;
use crate::content::{Content, Leaf};
use crate::error::ErrorKind;
use crate::limits::Budget;
use crate::sniff;

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Content, Cause> {
    let bytes = &bytes[sniff::pdf_start(bytes).unwrap_or(0)..];
    whole::check_end(bytes)?;
    streams::check_tables(bytes, budget)?;
    let pdf = Pdf::new(bytes.to_vec()).map_err(not_opened)?;
    whole::check_pages(&pdf, &budget.limits)?;
    let streams = Streams::measure(&pdf, budget)?;
    streams.check_contents(&pdf, &budget.limits)?;

    let original = Picture::new(bytes).ok().filter(|_| memmem::find(bytes, b"/Encrypt").is_none());
    let mut content = Content { is_paged: true, original, ..Content::default() };
    let (fonts, drawings) = (InterpreterCache::new(), RenderCache::new());
    let mut gaps = Gaps::default();
    for (page, number) in pdf.pages().iter().zip(1..) {
        let marks = Marks::of(page, &fonts, budget)?;
        let leaf = match scan::kind(&marks) {
            Kind::Written => {
                gaps.note(&marks, number);
                Leaf::Written(layout::text(&marks.seen, &marks.rules))
            }
            Kind::Transcribed => {
                Leaf::Transcript(layout::text(&[marks.unseen, marks.seen].concat(), &marks.rules))
            }
            Kind::Scan => {
                let picture = marks.into_photo().map_or_else(|| render::drawn(page, &drawings), Ok);
                Leaf::Picture(picture.map_err(|cause| cause.within(&format!("page {number}")))?)
            }
        };
        budget.spend(match &leaf {
            Leaf::Written(text) | Leaf::Transcript(text) => text.len(),
            Leaf::Picture(picture) => picture.bytes().len(),
        })?;
        content.leaves.push(leaf);
    }
    content.unread = gaps.causes().chain(streams.damage()).chain(whole::not_read(&pdf)?).collect();
    Ok(content)
}

fn not_opened(error: LoadPdfError) -> Cause {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Cause::needs_password(),
        LoadPdfError::Decryption(_) => Cause::new(
            ErrorKind::Encrypted,
            "encrypted in a way that is not read; save a copy without encryption",
        ),
        LoadPdfError::Invalid => Cause::damaged("its pages cannot be found"),
    }
}

/// The numbers of the pages whose text is not all that they show.
#[derive(Default)]
struct Gaps {
    unknown_glyphs: Vec<usize>,
    large_pictures: Vec<usize>,
}

impl Gaps {
    fn note(&mut self, marks: &Marks, page: usize) {
        let has_unknown =
            marks.lacks_font || marks.seen.iter().any(|glyph| glyph.character == glyph::UNKNOWN);
        self.unknown_glyphs.extend(has_unknown.then_some(page));
        self.large_pictures.extend(scan::has_large_picture(marks).then_some(page));
    }

    fn causes(self) -> impl Iterator<Item = Cause> {
        let gaps = [
            (
                self.unknown_glyphs,
                ErrorKind::Encoding,
                "a font does not say what some of its characters are",
            ),
            (
                self.large_pictures,
                ErrorKind::Unsupported,
                "a large picture beside the text is not read",
            ),
        ];
        gaps.into_iter().filter_map(|(pages, kind, reason)| {
            let place = match pages[..] {
                [] => return None,
                [only] => format!("page {only}"),
                [first, ..] => format!("page {first} and {} more", pages.len() - 1),
            };
            Some(Cause::new(
                kind,
                format!("{place}: {reason}; if values are missing, send the page as a picture"),
            ))
        })
    }
}
