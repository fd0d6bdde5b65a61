//! A batch: which texts are asked, and where their results go.

use std::cell::Cell;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use contract_client::Client;
use contract_core::{Source, Value};

use super::digest;
use super::inputs::{Found, Inputs};
use super::ocr::OcrError;
use super::results::Results;
use super::resume::{Earlier, Stamper};
use super::shard::Shard;
use super::sheet::{Layout, Sheet};
use crate::batch::{self, Entry, Order, Text};
use crate::job::Worker;
use crate::output::{self, Stop};
use crate::verdict::Line;
use crate::{input, review};

#[derive(Args)]
#[command(next_help_heading = "Batch")]
pub(super) struct BatchFlags {
    /// Write each result to this file as it finishes; a CSV file gets its verdict lines beside it, in
    /// FILE.jsonl
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the texts that --out has results for, and ask about those that are new or changed
    #[arg(long, requires = "out")]
    resume: bool,
    /// Verdict lines, or a table for a spreadsheet [default: csv if --out ends in .csv, else jsonl]
    #[arg(long, ignore_case = true)]
    format: Option<Notation>,
    /// Give each item of this list a row of the table, such as /lines
    #[arg(long, value_name = "POINTER")]
    rows: Option<String>,
    /// Write a page on which a person checks the results, as `contract review` does
    #[arg(long, value_name = "FILE", requires = "out")]
    review: Option<PathBuf>,
    /// Take only the K-th of N shares of the texts, from 1/N to N/N
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Notation {
    Jsonl,
    Csv,
}

impl BatchFlags {
    pub(super) fn is_wanted(&self) -> bool {
        self.out.is_some() || self.format.is_some() || self.rows.is_some() || self.shard.is_some()
    }

    fn out(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| *path != "-")
    }

    fn is_csv(&self) -> bool {
        let extension = self.out().and_then(Path::extension);
        let is_named_csv = extension.is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        self.format.map_or(is_named_csv, |format| format == Notation::Csv)
    }

    fn beside_out(&self, suffix: &str) -> Option<PathBuf> {
        let mut name = OsString::from(self.out()?);
        name.push(suffix);
        Some(name.into())
    }

    /// A table cannot say all that resuming and reviewing need.
    fn results_path(&self) -> Option<PathBuf> {
        self.beside_out(if self.is_csv() { ".jsonl" } else { "" })
    }

    fn checkpoints(&self) -> Option<PathBuf> {
        self.beside_out(".calls")
    }

    pub(super) fn checkpointed(&self, client: Client) -> Client {
        match self.checkpoints() {
            Some(folder) => client.checkpoints(folder),
            None => client,
        }
    }

    fn written_files(&self) -> Vec<PathBuf> {
        let files =
            [self.beside_out(""), self.results_path(), self.checkpoints(), self.review.clone()];
        files.into_iter().flatten().collect()
    }

    /// Nothing that a run has paid for is overwritten, and no input.
    fn check(&self, inputs: &[PathBuf]) -> Result<(), Stop> {
        if self.rows.is_some() && !self.is_csv() {
            return Err(Stop("--rows is for a table; add --format csv".to_owned()));
        }
        let (Some(out), Some(results)) = (self.out(), self.results_path()) else {
            let needs_file = self.resume || self.review.is_some();
            return if needs_file {
                Err(Stop("--out must name a file".to_owned()))
            } else {
                Ok(())
            };
        };
        let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        if let Some(review) = &self.review {
            let mut others = inputs.iter().map(PathBuf::as_path).chain([out, &results]);
            if others.any(|other| is_same_file(review, other)) {
                return Err(input::about(review, "--review would overwrite this file"));
            }
        }
        if inputs.iter().any(|path| is_same_file(path, out) || is_same_file(path, &results)) {
            return Err(input::about(out, "--out would overwrite an input"));
        }
        match [out, &results].into_iter().find(|path| has_content(path)) {
            Some(path) if !self.resume => Err(input::about(
                path,
                "it has content; add --resume to go on with it, or remove it to start again",
            )),
            Some(_) if !results.exists() => Err(input::about(
                out,
                format!(
                    "it cannot be resumed without {}; remove it to start again",
                    results.display()
                ),
            )),
            _ => Ok(()),
        }
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || one.canonicalize().is_ok_and(|it| other.canonicalize().is_ok_and(|other| it == other))
}

/// Turns what the inputs hold into what the batch runs.
struct Intake<'a> {
    worker: &'a Worker<'a>,
    inputs: &'a Inputs<'a>,
    /// Only results in a file are stamped.
    stamper: Option<Stamper>,
    earlier: Earlier,
    /// A review page needs every source.
    keeps_sources: bool,
}

pub(super) fn run(
    worker: &Worker<'_>,
    inputs: &Inputs<'_>,
    flags: &BatchFlags,
    schema_file: &Value,
) -> Result<bool, Stop> {
    let (guard, job) = (worker.extractor.guard(), worker.job);
    inputs.check()?;
    flags.check(&[inputs.paths, &job.files()].concat())?;
    let layout =
        flags.is_csv().then(|| Layout::new(guard.shape(), flags.rows.as_deref())).transpose()?;
    let mut results = flags.results_path().as_deref().map(Results::open).transpose()?;
    let stamper = results.as_ref().map(|_| Stamper::new(guard.shape(), schema_file));
    let earlier = match results.as_mut().zip(stamper.as_ref()) {
        Some((results, stamper)) => earlier_results(results, stamper)?,
        None => Earlier::default(),
    };
    let begin_sheet = |results: Option<&Results>| {
        layout.as_ref().map(|layout| Sheet::begin(layout, flags.out(), results)).transpose()
    };
    let mut sheet = begin_sheet(results.as_ref())?;

    let (shard, own) =
        (flags.shard.unwrap_or(Shard::WHOLE), [flags.written_files(), job.files()].concat());
    let order = if results.is_some() { Order::AsFinished } else { Order::OfInput };
    let mut intake = Intake { worker, inputs, stamper, earlier, keeps_sources: results.is_some() };
    let complaints = Cell::new(0);
    let entries = inputs.read(shard, &own).map(|found| {
        complaints.set(complaints.get() + usize::from(matches!(found, Ok(Found::Complaint(_)))));
        intake.entry(found?)
    });
    let ending = batch::run(worker, entries, (inputs.estimate(shard, &own), order), |_, line| {
        if let Some(results) = &mut results {
            results.add(line)?;
        }
        match &mut sheet {
            Some(sheet) => sheet.add(line),
            None if results.is_some() => Ok(ControlFlow::Continue(())),
            None => output::data(line),
        }
    });
    // It stays only while it holds replies that a further run can use.
    _ = flags.checkpoints().map(std::fs::remove_dir);
    let tally = ending?;

    if let Some(results) = &mut results {
        let Earlier { changed, .. } = intake.earlier;
        if changed > 0 {
            output::note(format_args!(
                "note: {changed} of the sources had changed, and were asked about again"
            ));
        }
        let outdated = intake.earlier.outdated();
        if !outdated.is_empty() {
            results.rewrite_without(&outdated)?;
            begin_sheet(Some(results))?;
        }
    }
    output::note(&tally);
    if tally.done == 0 && flags.shard.is_none() && inputs.paths.iter().all(|path| path.is_dir()) {
        return Err(input::about(&inputs.paths[0], "there is no file to extract from"));
    }
    if let Some((page, results)) = flags.review.as_ref().zip(results.filter(|_| tally.done > 0)) {
        review::write_page(&results.path, guard, job.contract.flags(), &job.origin, page)?;
    }
    match complaints.get() {
        0 => Ok(tally.accepted == tally.done),
        unread => {
            let trouble = format!("{unread} of {} lines could not be read", unread + tally.done);
            Err(match inputs.paths {
                [path] => input::about(path, trouble),
                _ => Stop(trouble),
            })
        }
    }
}

/// Mends the end of the file, where a kill may have cut a line.
fn earlier_results(results: &mut Results, stamper: &Stamper) -> Result<Earlier, Stop> {
    let earlier = Earlier::read(&results.path, stamper)?;
    if earlier.damaged.is_empty() && results.ends_with_line() {
        return Ok(earlier);
    }
    if let Some(line) = earlier.damaged.first() {
        let name = results.path.display();
        output::note(format_args!(
            "note: line {line} of {name} is cut off, so its text is asked about again"
        ));
    }
    results.rewrite_without(&earlier.damaged)?;
    Earlier::read(&results.path, stamper)
}

impl Intake<'_> {
    fn entry(&mut self, found: Found) -> Result<Entry, Stop> {
        let origin = &self.worker.job.origin;
        match found {
            Found::Complaint(message) => Ok(Entry::Complaint(message)),
            Found::Unread { id, kind, message } => Ok(self.unread(&id, kind, message)),
            Found::Line { id, text } => {
                let source = origin.source(text);
                self.text(id, &source.clone(), self.keeps_sources, || Ok(source))
            }
            Found::Text { id, text } => {
                let source = origin.source(text);
                self.text(id, &source.clone(), true, || Ok(source))
            }
            Found::Document { id, document } => {
                let flags = self.inputs.documents;
                self.text(id, &document.source(), true, || flags.source(document, origin))
            }
        }
    }

    /// `raw` is the source before any OCR, which a text that is done does not need.
    fn text(
        &mut self,
        id: Value,
        raw: &Source,
        is_converted: bool,
        source: impl FnOnce() -> Result<Source, OcrError>,
    ) -> Result<Entry, Stop> {
        let digest = self.stamper.as_ref().map(|_| digest::of_source(raw));
        if let Some(standing) = self.earlier.take(&id, digest) {
            return Ok(Entry::Done(standing));
        }
        let stamp = self.stamper.as_ref().map(|stamper| stamper.stamp(digest));
        match source() {
            Ok(source) => Ok(Entry::Text(Text { id, source, is_converted, stamp })),
            Err(OcrError::Setup(cause)) => Err(cause),
            Err(OcrError::Picture(trouble)) => {
                let name = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
                Ok(self.unread(&id, "no_transcript", format!("{name}: {trouble}")))
            }
        }
    }

    fn unread(&mut self, id: &Value, kind: &str, message: String) -> Entry {
        self.earlier.take(id, None);
        let mut line = Line::of_unread(id, kind, &message);
        line.add_stamp(self.stamper.as_ref().map(|stamper| stamper.stamp(None)).as_ref());
        Entry::Unread { line, message }
    }
}
