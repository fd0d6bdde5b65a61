//! Whether all of a PDF is there. The library mends what it can, and would lose pages without a word.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use crate::error::{ErrorKind, Fault};
use crate::limits::Limits;

/// A file may have several end marks, so no object may follow the last one.
pub(super) fn check_end(bytes: &[u8]) -> Result<(), Fault> {
    match memmem::rfind(bytes, b"%%EOF") {
        Some(end) if memmem::find(&bytes[end..], b" 0 obj").is_none() => Ok(()),
        _ => Err(Fault::damaged("its end is cut off")),
    }
}

pub(super) fn check_pages(pdf: &Pdf, limits: &Limits) -> Result<(), Fault> {
    let found = pdf.pages().len();
    limits.check_pages(found)?;
    let tree = catalog(pdf)
        .get::<Dict<'_>>("Pages")
        .filter(|tree| tree.get::<Array<'_>>("Kids").is_some());
    match tree.ok_or_else(|| Fault::damaged("its list of pages is missing"))?.get::<usize>("Count")
    {
        Some(stated) if stated > found => {
            Err(Fault::damaged(format!("only {found} of its {stated} pages are there")))
        }
        _ => Ok(()),
    }
}

/// What the file holds besides its pages.
///
/// # Errors
/// Its pages only ask for another viewer.
pub(super) fn not_read(pdf: &Pdf) -> Result<Option<Fault>, Fault> {
    let catalog = catalog(pdf);
    if catalog.get::<bool>("NeedsRendering") == Some(true) {
        return Err(Fault::new(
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
    let cause = "the files that are attached to the PDF are not read; if they hold values, save them on their own";
    let has_files =
        files.as_ref().is_some_and(lists_any) || pdf.pages().iter().any(has_pinned_file);
    Ok(has_files.then(|| Fault::new(ErrorKind::Unsupported, cause)))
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
