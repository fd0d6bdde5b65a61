//! The formats, and their extensions.

use std::path::Path;

use crate::cause::Cause;
use crate::error::ErrorKind;

/// A kind of file that can be read.
///
/// ```
/// use contract_document::Format;
///
/// assert_eq!(Format::of("INVOICE.PDF"), Some(Format::Pdf));
/// assert!(Format::of("tickets.csv").is_some_and(Format::holds_many));
/// assert_eq!(Format::of("letter.doc"), None);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Plain text.
    Text,
    /// Markdown.
    Markdown,
    /// A web page.
    Html,
    /// PDF.
    Pdf,
    /// A Word document.
    Docx,
    /// One mail.
    Mail,
    /// Mails in the mbox format.
    Mailbox,
    /// A table with commas, semicolons or tabs between its cells.
    Csv,
    /// An Excel workbook.
    Xlsx,
    /// PNG, JPEG, GIF or WebP.
    Picture,
}

impl Format {
    /// The format that the path's extension names, in any letter case. A reader may still read
    /// a file with an unknown extension or none, because it also looks at the content.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        Some(match extension(path.as_ref()).as_str() {
            "txt" | "text" | "log" => Self::Text,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" => Self::Docx,
            "eml" | "mht" | "mhtml" => Self::Mail,
            "mbox" | "mbx" => Self::Mailbox,
            "csv" | "tsv" | "tab" => Self::Csv,
            "xlsx" | "xlsm" | "xltx" => Self::Xlsx,
            "png" | "jpg" | "jpeg" | "jfif" | "gif" | "webp" => Self::Picture,
            _ => return None,
        })
    }

    /// Whether such a file has messages or rows, which [`read_all`](crate::Reader::read_all) can
    /// return as separate documents.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::Mailbox | Self::Csv | Self::Xlsx)
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// What to do with a file whose extension is known, and names no format that is read.
pub(crate) fn advice(extension: &str) -> Option<Cause> {
    let remedy = match extension {
        "doc" | "rtf" | "odt" | "pages" | "wps" => "save it as DOCX or PDF",
        "xls" | "xlsb" | "ods" | "numbers" | "et" => "save it as XLSX or CSV",
        "ppt" | "pptx" | "odp" | "ofd" | "xps" | "epub" | "djvu" => "save it as PDF",
        "msg" | "emlx" => "save the mail as EML",
        "pst" | "ost" | "olm" => "export the mail as mbox or EML",
        "heic" | "heif" | "avif" | "bmp" => "save it as JPEG or PNG",
        "tif" | "tiff" => "save it as PDF, JPEG or PNG",
        "zip" | "rar" | "7z" | "gz" | "tgz" | "tar" | "bz2" | "xz" => "unpack it first",
        _ => return None,
    };
    let reason = format!("{} files are not read; {remedy}", extension.to_uppercase());
    Some(Cause::new(ErrorKind::Unsupported, reason))
}
