//! Writes a recording, one call at a time, so that a run that is killed keeps what it has paid for.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use contract_core::Date;
use contract_io::files;

use super::entry::{Entry, Header};
use super::player;

pub(super) struct Recorder {
    pub(super) today: Date,
    output: Mutex<Output>,
}

struct Output {
    file: File,
    is_begun: bool,
    /// Outages, which are written only with a later reply. Alone they would replay a failure for ever.
    waiting: String,
}

impl Recorder {
    /// An older recording stays until there is a call to write in its place.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if let Some(first) = files::lines(&file).next()
            && !first?.text.is_ok_and(|line| player::header(&line).is_some())
        {
            return Err(io::Error::other(
                "it holds something else, which a recording would overwrite",
            ));
        }
        let today = jiff::ZonedDateTime::now().date();
        Ok(Self {
            today,
            output: Mutex::new(Output { file, is_begun: false, waiting: String::new() }),
        })
    }

    pub(super) fn add(&self, entry: &Entry, is_outage: bool) -> io::Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        output.waiting += &line;
        if is_outage {
            return Ok(());
        }
        let mut lines = std::mem::take(&mut output.waiting);
        if !output.is_begun {
            let header = Header::new(self.today);
            lines.insert_str(0, &(serde_json::to_string(&header)? + "\n"));
            output.file.set_len(0)?;
            io::Seek::rewind(&mut output.file)?;
        }
        output.file.write_all(lines.as_bytes())?;
        output.is_begun = true;
        Ok(())
    }
}
