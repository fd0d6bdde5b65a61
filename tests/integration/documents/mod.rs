//! Files become sources in which `near` finds the right values.

mod docx;
mod files;
mod html;
mod mail;
mod pdf;
mod pdf_columns;
mod pdf_limits;
mod sheets;
mod written;

use std::path::PathBuf;

use contract_core::{Guard, Source, Value, json};
use contract_document::{Document, Error, ErrorKind, Reader};

use crate::support::file;

fn fixture(name: &str) -> PathBuf {
    file(&format!("fixtures/documents/{name}"))
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

#[track_caller]
fn document(name: &str) -> Document {
    Reader::new().read(fixture(name)).unwrap()
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
    Reader::new().read_bytes(name, bytes)
}

#[track_caller]
fn text(name: &str, bytes: impl AsRef<[u8]>) -> String {
    texts(&read(name, bytes).unwrap()).join("\u{c}")
}

fn texts(document: &Document) -> Vec<&str> {
    document.pages().iter().map(contract_core::SourcePage::text).collect()
}

/// The items of a file with these bytes.
fn opened(reader: &Reader, name: &str, bytes: impl AsRef<[u8]>) -> Vec<Result<Document, Error>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    reader.read_all(folder.path().join(name)).collect()
}

#[track_caller]
fn assert_error(error: &Error, kind: ErrorKind, words: &str) {
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

/// Whether the text or the number is in the source, and by the label if there is one.
fn proves(source: &Source, label: Option<&str>, value: &Value) -> bool {
    fn marked<T>(guard: Guard<T>, label: Option<&str>) -> Guard<T> {
        match label {
            Some(label) => guard.near("/*", [label]),
            None => guard.ground("/*"),
        }
    }
    let reply = json!([value]).to_string();
    if value.is_string() {
        marked(Guard::<Vec<String>>::new(), label).check_against(&reply, source).is_ok()
    } else {
        marked(Guard::<Vec<f64>>::new(), label).check_against(&reply, source).is_ok()
    }
}

#[track_caller]
fn assert_near<T: Into<Value>>(document: &Document, label: &str, right: T, wrong: T) {
    let source = document.source();
    assert!(proves(&source, Some(label), &right.into()), "{label} in\n{}", source.text());
    assert!(!proves(&source, Some(label), &wrong.into()), "{label} in\n{}", source.text());
}
