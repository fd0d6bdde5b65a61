//! The flags that say where the results of a batch go, and the files that follow from them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::shard::Shard;
use crate::output::Stop;
use crate::overwrite::{Target, has_content};
use crate::{input, review};

#[derive(Args)]
#[command(next_help_heading = "Batch")]
pub(super) struct BatchFlags {
    /// Write each result to this file as it finishes; for a CSV file, the verdict lines also go to
    /// FILE.jsonl
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the texts that already have a result in --out, and ask only about new or changed texts
    #[arg(long, requires = "out")]
    resume: bool,
    /// Verdict lines, or a table for a spreadsheet [default: csv if --out ends in .csv, else jsonl]
    #[arg(long, ignore_case = true)]
    format: Option<Notation>,
    /// Give each item of this list, such as /lines, its own row in the table
    #[arg(long, value_name = "POINTER")]
    pub(super) rows: Option<String>,
    /// Write a page on which a person reviews the results, as `contract review` does
    #[arg(long, value_name = "FILE", requires = "out")]
    pub(super) review: Option<PathBuf>,
    /// Take only the K-th of N shares of the texts, from 1/N to N/N
    #[arg(long, value_name = "K/N")]
    pub(super) shard: Option<Shard>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Notation {
    Jsonl,
    Csv,
}

impl BatchFlags {
    /// Whether even one text is run as a batch.
    pub(super) fn ask_for_batch(&self) -> bool {
        self.out.is_some() || self.format.is_some() || self.rows.is_some() || self.shard.is_some()
    }

    /// `None` for standard output.
    pub(super) fn out(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| *path != "-")
    }

    pub(super) fn is_csv(&self) -> bool {
        let extension = self.out().and_then(Path::extension);
        let is_named_csv = extension.is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        self.format.map_or(is_named_csv, |format| format == Notation::Csv)
    }

    fn out_with(&self, suffix: &str) -> Option<PathBuf> {
        let mut name = OsString::from(self.out()?);
        name.push(suffix);
        Some(name.into())
    }

    /// A table cannot say all that resuming and reviewing need.
    pub(super) fn results_path(&self) -> Option<PathBuf> {
        if self.is_csv() { self.out_with(".jsonl") } else { self.out().map(Path::to_owned) }
    }

    pub(super) fn checkpoints(&self) -> Option<PathBuf> {
        self.out_with(".checkpoints")
    }

    /// The folder stays only while a further run can use its replies. A kill may have left some of a
    /// text that is done.
    pub(super) fn clear_checkpoints(&self, is_all_done: bool) {
        let Some(folder) = self.checkpoints() else { return };
        let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for file in files.filter(|it| is_all_done && it.extension() == Some("jsonl".as_ref())) {
            _ = std::fs::remove_file(file);
        }
        _ = std::fs::remove_dir(folder);
    }

    pub(super) fn written_files(&self) -> Vec<PathBuf> {
        let out = self.out().map(Path::to_owned);
        [out, self.results_path(), self.checkpoints(), self.review.clone()]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Nothing that a run has paid for is overwritten, and no input.
    pub(super) fn check(&self, inputs: &[PathBuf]) -> Result<(), Stop> {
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
        if out.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(input::about(
                out,
                "--out must name a regular file; leave it out to print the results",
            ));
        }
        for path in [out, &results] {
            Target { flag: "--out", path }.spare(inputs)?;
        }
        if let Some(path) = &self.review {
            let page = Target { flag: "--review", path };
            page.spare(&[inputs, &[out.to_owned(), results.clone()]].concat())?;
            page.replace_only("review page", review::is_page)?;
        }
        match [out, &results].into_iter().find(|path| has_content(path)) {
            Some(path) if !self.resume => {
                let advice =
                    "it has content; add --resume to go on with it, or remove it to start again";
                Err(input::about(path, advice))
            }
            Some(_) if !results.exists() => {
                let name = results.display();
                Err(input::about(
                    out,
                    format!("it cannot be resumed without {name}; remove it to start again"),
                ))
            }
            _ => Ok(()),
        }
    }
}
