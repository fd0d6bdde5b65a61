//! Turns a file into a [`Source`](contract_core::Source): the text that a model takes values from,
//! and in which a guard looks for those values.
//!
//! ```
//! use contract_core::Guard;
//! use contract_document::Reader;
//!
//! let invoice = Reader::new().read_bytes("invoice.txt", b"Subtotal 40.00\nTotal 43.20")?;
//! let guard = Guard::<Vec<f64>>::new().near("/*", ["Total"]);
//! assert!(guard.check_against("[43.2]", &invoice.source()).is_ok());
//! assert!(guard.check_against("[40]", &invoice.source()).is_err());
//! # Ok::<(), contract_document::Error>(())
//! ```
//!
//! [`Reader::read`] reads a file as one [`Document`]. [`Reader::read_all`] reads any file, and also
//! returns a document for each message of a mailbox, or for each row of a spreadsheet's column.
//!
//! Plain text and pictures are always supported. Every other [`Format`] has a Cargo feature, and all
//! are on by default: `pdf`, `html`, `mail`, `docx`, `markdown`, `csv` and `xlsx`.
#![cfg_attr(
    not(all(
        feature = "csv",
        feature = "docx",
        feature = "mail",
        feature = "markdown",
        feature = "pdf",
        feature = "xlsx"
    )),
    allow(dead_code, unused_variables, reason = "each format uses only some of what they share")
)]

#[cfg(any(feature = "docx", feature = "xlsx"))]
mod archive;
mod cause;
mod content;
mod convert;
mod document;
mod documents;
#[cfg(feature = "docx")]
mod docx;
mod error;
#[cfg(any(feature = "docx", feature = "html"))]
mod flow;
mod format;
#[cfg(feature = "html")]
mod html;
mod limits;
mod logo;
#[cfg(feature = "mail")]
mod mail;
#[cfg(feature = "markdown")]
mod markdown;
#[cfg(feature = "pdf")]
mod pdf;
mod picture;
mod plain;
mod quote;
mod reader;
mod row;
mod sheet;
mod sniff;
mod whereabouts;
mod worker;

pub use document::Document;
pub use documents::Documents;
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use reader::Reader;
