//! Hands a file, or an attachment, to the reader of its format.

use crate::cause::Cause;
use crate::content::Content;
use crate::error::ErrorKind;
use crate::format::Format;
use crate::limits::Budget;
use crate::{picture, plain};

/// A spreadsheet is one document here: all of it, or the `sheet` that is named.
pub(crate) fn convert(
    format: Format,
    bytes: &[u8],
    sheet: Option<&str>,
    budget: &mut Budget,
) -> Result<Content, Cause> {
    match format {
        Format::Text => plain::read(bytes, &budget.limits),
        Format::Picture => picture::read(bytes),
        #[cfg(feature = "markdown")]
        Format::Markdown => crate::markdown::read(bytes, budget),
        #[cfg(feature = "html")]
        Format::Html => crate::html::read(&crate::html::decoded(bytes)?, budget),
        #[cfg(feature = "pdf")]
        Format::Pdf => crate::pdf::read(bytes, budget),
        #[cfg(feature = "docx")]
        Format::Docx => crate::docx::read(bytes, budget),
        #[cfg(feature = "mail")]
        Format::Mail => crate::mail::read(bytes, budget, |format, bytes, budget| {
            convert(format, bytes, None, budget)
        }),
        #[cfg(feature = "mail")]
        Format::Mailbox => Err(Cause::new(
            ErrorKind::Unsupported,
            "a mailbox inside a mail is not read; save it as a file of its own",
        )),
        #[cfg(feature = "csv")]
        Format::Csv => crate::sheet::csv::as_table(bytes, sheet, budget),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => crate::sheet::xlsx::as_tables(bytes, sheet, budget),
        #[allow(unreachable_patterns, reason = "only a build that lacks a feature gets here")]
        _ => Err(needs_feature(format)),
    }
}

pub(crate) fn needs_feature(format: Format) -> Cause {
    let feature = match format {
        Format::Mailbox => "mail".to_owned(),
        _ => format!("{format:?}").to_lowercase(),
    };
    let reason =
        format!("this build cannot read it; turn on contract-document's feature `{feature}`");
    Cause::new(ErrorKind::Unsupported, reason)
}
