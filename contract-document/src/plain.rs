//! Plain text.

use contract_io::files;

use crate::cause::Cause;
use crate::content::{Content, Leaf};
use crate::error::ErrorKind;
use crate::limits::Limits;

/// The text stays as it is, so that evidence points into the file. A form feed ends a page.
pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Content, Cause> {
    let text = decoded(bytes)?;
    if !text.contains('\u{c}') {
        return Ok(Content::of_text(text));
    }
    let closed = text.trim_end_matches(['\r', '\n']);
    let pages = closed.strip_suffix('\u{c}').unwrap_or(&text).split('\u{c}');
    limits.check_pages(pages.clone().count())?;
    Ok(Content {
        leaves: pages.map(|page| Leaf::Written(page.to_owned())).collect(),
        is_paged: true,
        ..Content::default()
    })
}

pub(crate) fn decoded(bytes: &[u8]) -> Result<String, Cause> {
    // The size was checked before. UTF-16 can grow by half.
    let mebibytes = (bytes.len() as u64 >> 19) + 1;
    without_nul(files::text(bytes, mebibytes).map_err(|_| not_utf8())?)
}

/// UTF-16 without its mark is valid UTF-8, with a NUL beside each letter.
pub(crate) fn without_nul(text: String) -> Result<String, Cause> {
    if text.contains('\0') {
        return Err(Cause::new(
            ErrorKind::Encoding,
            "holds NUL characters, which are no text; save the file as UTF-8",
        ));
    }
    Ok(text)
}

/// Without the byte-order mark of UTF-8.
pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn not_utf8() -> Cause {
    Cause::new(ErrorKind::Encoding, "not UTF-8; save the file as UTF-8")
}
