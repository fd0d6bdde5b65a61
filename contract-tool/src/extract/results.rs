//! The file of verdict lines that `--out` writes.

use std::borrow::Cow;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use contract_io::files::{self, Line};

use crate::input;
use crate::output::Stop;

pub(super) struct Results {
    pub(super) path: PathBuf,
    /// Locked while the run lasts, since two runs would pay for each text twice.
    file: File,
}

impl Results {
    pub(super) fn open(path: &Path) -> Result<Self, Stop> {
        let about = |error| input::about(path, error);
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(about)?;
        lock(&file).map_err(about)?;
        Ok(Self { path: path.to_owned(), file })
    }

    /// One write for each line, so that a kill can cut only the last.
    pub(super) fn add(&mut self, line: &str) -> Result<(), Stop> {
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| input::about(&self.path, error))
    }

    /// Whether a line can be added as it is.
    pub(super) fn ends_with_line(&mut self) -> bool {
        let mut last = *b"\n";
        _ = self.file.seek(SeekFrom::End(-1)).and_then(|_| self.file.read_exact(&mut last));
        last == *b"\n"
    }

    pub(super) fn each_line(
        &self,
        mut take: impl FnMut(usize, &str) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let about = |error| input::about(&self.path, error);
        for line in files::lines(File::open(&self.path).map_err(about)?) {
            if let Line { number, text: Ok(text) } = line.map_err(about)? {
                take(number, &text)?;
            }
        }
        Ok(())
    }

    /// A new file takes the old one's place in one step, so that a kill leaves one of them whole.
    pub(super) fn rewrite(
        &mut self,
        new_form: impl Fn(usize, &str) -> Option<Cow<'_, str>>,
    ) -> Result<(), Stop> {
        let about = |error| input::about(&self.path, error);
        let target = self.path.canonicalize().map_err(about)?;
        let new =
            tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target)).map_err(about)?;
        let mut writer = BufWriter::new(new.as_file());
        self.each_line(|number, line| {
            new_form(number, line).map_or(Ok(()), |line| writeln!(writer, "{line}").map_err(about))
        })?;
        let file = writer.into_inner().map_err(|error| about(error.into_error()))?;
        let permissions = self.file.metadata().map_err(about)?.permissions();
        file.set_permissions(permissions).and_then(|()| file.sync_all()).map_err(about)?;
        lock(file).map_err(about)?;
        self.file = new.persist(target).map_err(|error| about(error.error))?;
        Ok(())
    }
}

/// Some network drives have no locks, and a run there goes on without one.
fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another run is writing to it; give each shard a file of its own"))
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
