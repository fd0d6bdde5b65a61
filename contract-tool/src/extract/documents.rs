//! The flags that say how files are read, and what becomes of their pictures.

use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use contract_client::Client;
use contract_core::{Source, SourcePage, json};
use contract_document::{Document, ErrorKind, Format, Reader};
use contract_io::files;

use super::digest;
use super::no_text::NoText;
use super::ocr::Ocr;
use crate::arguments::Origin;
use crate::input::{self, MOST_MEBIBYTES};
use crate::models::Models;
use crate::output::Stop;
use crate::values;

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub(super) struct DocumentFlags {
    /// Take each cell of this column of a CSV or XLSX file as one text
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The column that names each row in the results [default: the row's number]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The sheet of a workbook, if several have the column
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Have this model transcribe each picture and scan, so that --model gets only text; write
    /// MODEL as for --fallback
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["ocr", "transcript", "send_pictures"])]
    transcriber: Option<String>,
    /// A program that prints the text of a picture or scan, such as 'tesseract {} - --psm 6'; {}
    /// becomes the picture's path, and without {} the picture goes to standard input
    #[arg(long, value_name = "COMMAND", conflicts_with = "transcript")]
    ocr: Option<Ocr>,
    /// Your own OCR text for a single input, with all its pages or only its scans; a form feed ends
    /// a page
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Send --model each picture even if it has a transcript, and each PDF even if it has text
    #[arg(long)]
    send_pictures: bool,
    /// Skip the pictures and scans of a document that also has text, and add a doubt to its answer
    #[arg(long, conflicts_with_all = ["transcriber", "ocr", "transcript", "send_pictures"])]
    skip_pictures: bool,
    /// The largest file, message or row that is read [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    file_bytes: Option<usize>,
    /// The largest size that a file may unpack to [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    unpacked_bytes: Option<usize>,
    /// The most pages that a document may have [default: 2000]
    #[arg(long, value_name = "PAGES")]
    max_pages: Option<usize>,
    /// The longest time to spend on reading one file, message or row of a workbook, or on --ocr for
    /// one picture [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    file_timeout: Option<Duration>,
}

/// A file that is one source.
pub(super) enum Whole {
    /// As the file has it, so that evidence points into the file.
    Text(String),
    Document(Document),
}

pub(super) struct Unreadable {
    pub(super) kind: ErrorKind,
    pub(super) message: String,
}

impl From<contract_document::Error> for Unreadable {
    fn from(error: contract_document::Error) -> Self {
        Self { kind: error.kind(), message: error.to_string() }
    }
}

pub(super) fn is_past_limit(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::TooLarge | ErrorKind::Timeout)
}

pub(super) fn is_batch_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
}

impl DocumentFlags {
    pub(super) fn reader(&self) -> Reader {
        let mut reader = Reader::new();
        if let Some(bytes) = self.file_bytes {
            reader = reader.file_bytes(bytes);
        }
        if let Some(bytes) = self.unpacked_bytes {
            reader = reader.unpacked_bytes(bytes);
        }
        if let Some(time) = self.file_timeout {
            reader = reader.timeout(time);
        }
        if let Some(pages) = self.max_pages {
            reader = reader.max_pages(pages);
        }
        if let Some(name) = &self.column {
            reader = reader.column(name);
        }
        if let Some(name) = &self.id_column {
            reader = reader.id_column(name);
        }
        if let Some(name) = &self.sheet {
            reader = reader.sheet(name);
        }
        reader
    }

    /// Text is taken as it is, if it has no name or one that says so, and so is text that is named as
    /// a format that is not read.
    pub(super) fn read_whole(&self, path: &Path) -> Result<Whole, Unreadable> {
        let unreadable = |kind, trouble: &dyn Display| Unreadable {
            kind,
            message: input::about(path, trouble).0,
        };
        let (format, is_file) = (Format::of(path), path.is_file());
        let mut refusal = None;
        if is_file && !matches!(format, Some(Format::Text | Format::Csv)) {
            match self.reader().read(path) {
                Err(error) if format.is_none() && !is_past_limit(error.kind()) => {
                    refusal = Some(error)
                }
                read => return Ok(Whole::Document(read?)),
            }
        }
        let limit = self.file_bytes.map_or(MOST_MEBIBYTES << 20, |bytes| bytes as u64);
        let mut bytes = Vec::new();
        files::open(path)
            .and_then(|input| input.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| unreadable(ErrorKind::Io, &error))?;
        if bytes.len() as u64 > limit {
            let trouble = format!("larger than {limit} bytes; split it, or raise --file-bytes");
            return Err(unreadable(ErrorKind::TooLarge, &trouble));
        }
        match files::text(&bytes[..], u64::MAX).ok().filter(|text| !text.starts_with("%PDF-")) {
            Some(text) if text.trim().is_empty() => {
                Err(unreadable(ErrorKind::Empty, &"there is no text to extract from"))
            }
            Some(text) => Ok(Whole::Text(text)),
            None if let Some(error) = refusal => Err(error.into()),
            None => Ok(Whole::Document(self.reader().read_bytes(&input::name(path), bytes)?)),
        }
    }

    pub(super) fn skips_pictures(&self) -> bool {
        self.skip_pictures
    }

    pub(super) fn transcriber(&self, models: &Models) -> Result<Option<Client>, Stop> {
        self.transcriber.as_ref().map(|words| models.other("--transcriber", words)).transpose()
    }

    /// The digest of the flags that say how pictures are read.
    pub(super) fn way_with_pictures(&self) -> u64 {
        let ocr = self.ocr.as_ref().map(Ocr::words);
        digest::of_json(&json!([self.transcriber, ocr, self.send_pictures, self.skip_pictures]))
    }

    /// Those that its flags name.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.transcript.iter().cloned().collect()
    }

    pub(super) fn has_transcript(&self) -> bool {
        self.transcript.is_some()
    }

    /// Without a column, a spreadsheet is one text, as a statement or a price list is.
    pub(super) fn is_one_table(&self, path: &Path) -> bool {
        !self.names_cells() && matches!(Format::of(path), Some(Format::Csv | Format::Xlsx))
    }

    fn names_cells(&self) -> bool {
        self.column.is_some() || self.id_column.is_some()
    }

    pub(super) fn holds_many(&self, path: &Path) -> bool {
        let is_list = Format::of(path).is_some_and(Format::holds_many) && !self.is_one_table(path);
        path.is_dir() || is_batch_file(path) || is_list || self.names_cells()
    }

    /// Whether the file is read as rows, whatever its name.
    pub(super) fn has_column(&self) -> bool {
        self.column.is_some()
    }

    /// With the transcripts that the user has, or can make.
    pub(super) fn source(&self, document: Document, origin: &Origin) -> Result<Source, NoText> {
        let mut given = self.given_transcripts(&document)?.into_iter();
        let (mut pages, mut gaps) = (Vec::new(), Vec::new());
        for (page, number) in document.pages().iter().zip(1..) {
            let Some(picture) = page.picture().filter(|_| page.needs_transcript()) else {
                pages.push(page.clone());
                continue;
            };
            let transcript = match &self.ocr {
                Some(ocr) => Some(ocr.read(picture, self.file_timeout)?),
                None if self.skip_pictures => Some(String::new()),
                None => given.next(),
            };
            if transcript.as_ref().is_some_and(|text| text.trim().is_empty()) {
                gaps.push(format!("page {number} is a picture, and no text was read from it"));
            }
            pages.push(match transcript.map(SourcePage::from_transcript) {
                Some(read) if self.send_pictures => read.with_picture(picture.clone()),
                read => read.unwrap_or_else(|| page.clone()),
            });
        }
        if pages.iter().all(|page| page.text().trim().is_empty() && !page.needs_transcript()) {
            let trouble = if self.skip_pictures {
                "it is only a picture or a scan, so nothing is left of it under --skip-pictures"
            } else {
                "it is a picture or a scan, and no text was read from it"
            };
            return Err(NoText::Document(trouble.to_owned()));
        }
        let has_pictures = pages.iter().any(|page| page.picture().is_some());
        if let Some(pdf) = document.original().filter(|_| self.send_pictures && !has_pictures) {
            pages[0] = pages[0].clone().with_picture(pdf.clone());
        }
        Ok(origin.applied_to(document.with_pages(pages).source().with_unread(gaps)))
    }

    /// One for each page that needs one, if `--transcript` names a file.
    fn given_transcripts(&self, document: &Document) -> Result<Vec<String>, NoText> {
        let Some(path) = &self.transcript else { return Ok(Vec::new()) };
        let text = input::text(path).map_err(NoText::Setup)?;
        let pages: Vec<_> = text.trim_end().split('\u{c}').map(str::to_owned).collect();
        let are_scans = || document.pages().iter().map(SourcePage::needs_transcript);
        match are_scans().filter(|is_scan| *is_scan).count() {
            1 if document.pages().len() == 1 => Ok(vec![text]),
            scans if scans == pages.len() => Ok(pages),
            // OCR of a whole file also gives the pages that have text of their own.
            1.. if document.pages().len() == pages.len() => Ok(are_scans()
                .zip(pages)
                .filter_map(|(is_scan, it)| is_scan.then_some(it))
                .collect()),
            scans => {
                let trouble = format!(
                    "the input has {scans} pictures or scanned pages, and this has text for {}",
                    pages.len()
                );
                Err(NoText::Setup(input::about(path, trouble)))
            }
        }
    }
}
