//! The replies about one text of a batch, kept until its outcome has been handed over.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use contract_core::{Request, Source};
use sha2::{Digest, Sha256};

use super::entry::{Asked, Entry, Header, hex};
use super::player::Player;
use super::trouble;
use crate::error::Error;
use crate::settings::Settings;
use crate::wire::Answer;

/// Its file is a recording, which grows as a killed run left it.
pub(crate) struct Checkpoint {
    path: PathBuf,
    earlier: Option<Player>,
}

impl Checkpoint {
    /// `models` are all that may be asked. A reply under another extra body, such as one that was cut
    /// off before thinking was turned off, must not answer the new request.
    pub(crate) fn open<'a>(
        folder: &Path,
        source: &Source,
        models: impl Iterator<Item = &'a Settings>,
    ) -> Self {
        let mut digest = Sha256::new_with_prefix(source.text());
        source.pictures().for_each(|picture| digest.update(picture.bytes()));
        let extras = models.map(|settings| settings.extra.to_string());
        extras.filter(|extra| extra != "{}").for_each(|extra| digest.update(extra));
        let path = folder.join(format!("{}.jsonl", hex(&digest.finalize()[..16])));
        let earlier = drop_cut_line(&path).ok().and_then(|()| Player::open(&path).ok());
        if earlier.is_none() {
            // What cannot be read is only asked again, and must not spoil the new replies.
            _ = std::fs::remove_file(&path);
        }
        Self { path, earlier }
    }

    pub(crate) fn find(
        &self,
        settings: &Settings,
        request: &Request,
    ) -> Option<Result<Answer, Error>> {
        Some(self.earlier.as_ref()?.next(&Asked::new(settings, request))?.replay())
    }

    pub(crate) fn add(&self, entry: &Entry) -> Result<(), Error> {
        self.append(entry).map_err(|error| trouble(&self.path, error))
    }

    fn append(&self, entry: &Entry) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        let mut lines = String::new();
        if file.metadata()?.len() == 0 {
            lines = serde_json::to_string(&Header::new(jiff::ZonedDateTime::now().date()))? + "\n";
        }
        lines += &(serde_json::to_string(entry)? + "\n");
        file.write_all(lines.as_bytes())
    }

    pub(crate) fn discard(self) {
        _ = std::fs::remove_file(self.path);
    }
}

/// A kill may have come in the middle of a write.
fn drop_cut_line(path: &Path) -> io::Result<()> {
    let bytes = std::fs::read(path)?;
    let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
    File::options().write(true).open(path)?.set_len(whole as u64)
}
