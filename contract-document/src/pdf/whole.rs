//! Whether all of a PDF is there. The library mends what it can, and would lose pages without a word.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::limits::Limits;

/// A file may have several end marks, so no object may follow the last one.
pub(super) fn check_end(bytes: &[u8]) -> Result<(), Cause> {
    match memmem::rfind(bytes, b"%%EOF") {
        Some(end) if memmem::find(&bytes[end..], b" 0 obj").is_none() => Ok(()),
        _ => Err(Cause::damaged("its end is cut off")),
    }
}

pub(super) fn check_pages(pdf: &Pdf, limits: &Limits) -> Result<(), Cause> {
    let found = pdf.pages().len();
    limits.check_pages(found)?;
    let tree = catalog(pdf)
        .get::<Dict<'_>>("Pages")
        .filter(|tree| tree.get::<Array<'_>>("Kids").is_some());
    match tree.ok_or_else(|| Cause::damaged("its list of pages is missing"))?.get::<usize>("Count")
    {
        Some(stated) if stated > found => {
            Err(Cause::damaged(format!("only {found} of its {stated} pages are there")))
        }
        _ => Ok(()),
    }
}

/// What the file holds besides its pages.
///
/// # Errors
/// Its pages only ask for another viewer.
pub(super) fn not_read(pdf: &Pdf) -> Result<Option<Cause>, Cause> {
    let catalog = catalog(pdf);
    if catalog.get::<bool>("NeedsRendering") == Some(true) {
        return Err(Cause::new(
            ErrorKind::Unsupported,
            "XFA forms are not read; print it to a new PDF",
        ));
    }
    let files =
        catalog.get::<Dict<'_>>("Names").and_then(|names| names.get::<Dict<'_>>("EmbeddedFiles"));
    let lists_any = |files: &Dict<'_>| {
        ["Names", "Kids"]
            .iter()
            .filter_map(|key| files.get::<Array<'_>>(key))
            .any(|list| list.iter::<Object<'_>>().next().is_some())
    };
    let reason = "the files that are attached to the PDF are not read; if they hold values, save them on their own";
    let has_files =
        files.as_ref().is_some_and(lists_any) || pdf.pages().iter().any(has_pinned_file);
    Ok(has_files.then(|| Cause::new(ErrorKind::Unsupported, reason)))
}

fn has_pinned_file(page: &Page<'_>) -> bool {
    let is_file = |annotation: Dict<'_>| {
        annotation.get::<Name<'_>>("Subtype").as_deref() == Some(b"FileAttachment")
    };
    page.raw().get::<Array<'_>>("Annots").is_some_and(|list| list.filter_iter().any(is_file))
}

fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}
