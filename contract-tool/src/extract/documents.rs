//! The flags that say how files are read, and what becomes of their pictures.

use std::path::{Path, PathBuf};

use clap::Args;
use contract_client::Client;
use contract_core::{Page, Source};
use contract_document::{Document, Format, Reader};

use super::ocr::{Ocr, OcrError};
use crate::arguments::Origin;
use crate::input;
use crate::models::Models;
use crate::output::Stop;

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
    /// Have this model write out each picture and scan, so that --model gets only text; it is written
    /// as for --fallback
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["ocr", "transcript", "send_pictures"])]
    transcriber: Option<String>,
    /// A program that prints the text of each picture and scan, such as 'tesseract {} -'; without {}
    /// it gets the picture as its input
    #[arg(long, value_name = "COMMAND", conflicts_with = "transcript")]
    ocr: Option<Ocr>,
    /// The text of the one picture or scan, from your own OCR; a form feed ends a page
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Send --model the pictures though they have a transcript, and PDFs though they have text
    #[arg(long)]
    send_pictures: bool,
    /// Go on without the pictures and scans of a document that also has text, and doubt its answer
    #[arg(long, conflicts_with_all = ["transcriber", "ocr", "transcript", "send_pictures"])]
    skip_pictures: bool,
}

pub(super) fn is_batch_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
}

impl DocumentFlags {
    pub(super) fn reader(&self) -> Reader {
        let mut reader = Reader::new();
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

    pub(super) fn transcriber(&self, models: &Models) -> Result<Option<Client>, Stop> {
        self.transcriber.as_ref().map(|words| models.other("--transcriber", words)).transpose()
    }

    pub(super) fn has_transcript(&self) -> bool {
        self.transcript.is_some()
    }

    /// Without a column, a CSV file is one text, as a statement or a price list is.
    pub(super) fn is_one_table(&self, path: &Path) -> bool {
        !self.names_cells() && Format::of(path) == Some(Format::Csv)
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
    pub(super) fn source(&self, document: Document, origin: &Origin) -> Result<Source, OcrError> {
        let mut given = self.given_transcripts(&document)?.into_iter();
        let (mut pages, mut gaps) = (Vec::new(), Vec::new());
        for (page, number) in document.pages().iter().zip(1..) {
            let Some(picture) = page.picture().filter(|_| page.needs_transcript()) else {
                pages.push(page.clone());
                continue;
            };
            let transcript = match &self.ocr {
                Some(ocr) => Some(ocr.read(picture)?),
                None if self.skip_pictures => Some(String::new()),
                None => given.next(),
            };
            if transcript.as_ref().is_some_and(|text| text.trim().is_empty()) {
                gaps.push(format!("page {number} is a picture, and no text was read from it"));
            }
            pages.push(match transcript.map(Page::from_transcript) {
                Some(read) if self.send_pictures => read.with_picture(picture.clone()),
                read => read.unwrap_or_else(|| page.clone()),
            });
        }
        if pages.iter().all(|page| page.text().trim().is_empty() && !page.needs_transcript()) {
            let trouble = "it is a picture or a scan, and no text was read from it";
            return Err(OcrError::Picture(trouble.to_owned()));
        }
        let has_pictures = pages.iter().any(|page| page.picture().is_some());
        if let Some(pdf) = document.original().filter(|_| self.send_pictures && !has_pictures) {
            pages[0] = pages[0].clone().with_picture(pdf.clone());
        }
        Ok(origin.placed(document.with_pages(pages).source().lacking(gaps)))
    }

    /// One for each page that needs one, if `--transcript` names a file.
    fn given_transcripts(&self, document: &Document) -> Result<Vec<String>, OcrError> {
        let Some(path) = &self.transcript else { return Ok(Vec::new()) };
        let text = input::text(path).map_err(OcrError::Setup)?;
        let pages: Vec<_> = text.trim_end().split('\u{c}').map(str::to_owned).collect();
        match document.pages().iter().filter(|page| page.needs_transcript()).count() {
            1 => Ok(vec![text]),
            scans if scans == pages.len() => Ok(pages),
            scans => {
                let trouble = format!(
                    "the input has {scans} pictures or scanned pages, and this has text for {}",
                    pages.len()
                );
                Err(OcrError::Setup(input::about(path, trouble)))
            }
        }
    }
}
