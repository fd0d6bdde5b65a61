//! The file of `--out`.

use std::fs::File;
use std::io::{LineWriter, Read, Write};
use std::path::{Path, PathBuf};

use contract_io::files;

use crate::input::{self, MOST_MEBIBYTES};
use crate::output::Stop;
use crate::overwrite::Target;
use crate::verdict::Verdict;

/// It empties the file only for its first line, so that a run that cannot start spares an earlier one.
pub(super) struct Saver<'a> {
    path: &'a Path,
    file: Option<LineWriter<File>>,
}

impl<'a> Saver<'a> {
    /// `others` are the other files of the run.
    pub(super) fn new(path: &'a Path, others: &[PathBuf]) -> Result<Self, Stop> {
        if path == "-" {
            return Err(Stop("--out must name a file".to_owned()));
        }
        let target = Target { flag: "--out", path };
        target.spare(others)?;
        target.replace_only("earlier run of eval", is_scored_run)?;
        let writable = File::options().create(true).append(true).open(path);
        writable.map_err(|error| input::about(path, error))?;
        Ok(Self { path, file: None })
    }

    pub(super) fn save(&mut self, line: &str) -> Result<(), Stop> {
        let about = |error| input::about(self.path, error);
        let file = match self.file.take() {
            Some(file) => file,
            None => LineWriter::new(File::create(self.path).map_err(about)?),
        };
        writeln!(self.file.insert(file), "{line}").map_err(about)
    }
}

/// Judged by its first line. The stamps of `extract --out` also name a contract.
fn is_scored_run(path: &Path) -> bool {
    let stamp = || {
        let start = File::open(path).ok()?.take(MOST_MEBIBYTES << 20);
        let line = files::lines(start).next()?.ok()?.text.ok()?;
        Verdict::read(line.as_bytes()).ok()??.stamp
    };
    stamp().is_some_and(|stamp| stamp.contract.is_none())
}
