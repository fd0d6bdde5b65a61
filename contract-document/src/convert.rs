//! Hands a file, or an attachment, to the reader of its format.

use crate::content::Content;
use crate::error::Fault;
use crate::format::{Format, needs_feature};
use crate::limits::Budget;
use crate::{picture, plain};

pub(crate) fn convert(format: Format, bytes: &[u8], budget: &mut Budget) -> Result<Content, Fault> {
    match format {
        Format::Text => plain::read(bytes, &budget.limits),
        Format::Picture => picture::read(bytes),
        _ => Err(needs_feature("pdf")),
    }
}
