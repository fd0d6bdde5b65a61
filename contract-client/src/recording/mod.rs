//! Calls that are made once, and then answered from a file.

mod checkpoint;
mod difference;
mod entry;
mod player;
mod recorder;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contract_core::{Date, Request};

use crate::error::{Error, ErrorKind};
use crate::settings::Settings;
use crate::wire::Answer;
pub(crate) use checkpoint::Checkpoint;
use entry::Asked;
pub(crate) use entry::Entry;
use player::Player;
use recorder::Recorder;

/// A file of calls and their replies, so that a test needs a model only once.
///
/// A replay needs no key and no network, and takes the day of the recording as today.
///
/// The file holds the prompts and the replies, `sensitive` values included. It holds no key, header
/// or address. Clones share the file, so give each test a file of its own.
///
/// ```no_run
/// use contract_client::{Client, Recording};
/// use contract_core::Extractor;
///
/// let client = Client::new("ollama/qwen3")?.recording(Recording::once("tests/seats.jsonl")?);
/// let seats = Extractor::<Vec<u8>>::default().extract(&client, "Seats 4 and 5, please.")?;
/// assert_eq!(*seats, [4, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recording {
    path: Arc<PathBuf>,
    deck: Arc<Deck>,
}

enum Deck {
    Playing(Player),
    Recording(Recorder),
}

fn trouble(path: &Path, what: impl Display) -> Error {
    Error::new(ErrorKind::Recording, format!("the recording {}: {what}", path.display()))
}

impl Recording {
    /// Replays the file if it exists, and otherwise records it.
    ///
    /// To record again, delete the file.
    ///
    /// # Errors
    /// Fails in the same cases as [`replay`](Self::replay) or [`record`](Self::record).
    pub fn once(path: impl AsRef<Path>) -> Result<Self, Error> {
        // A run that got no reply leaves an empty file.
        let is_recorded = std::fs::metadata(&path).is_ok_and(|file| file.len() > 0);
        if is_recorded { Self::replay(path) } else { Self::record(path) }
    }

    /// Asks the model, and writes each call to the file, in place of an older recording.
    ///
    /// # Errors
    /// The file cannot be written, or holds something other than a recording.
    pub fn record(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let recorder = Recorder::open(path).map_err(|error| trouble(path, error))?;
        Ok(Self { path: Arc::new(path.to_owned()), deck: Arc::new(Deck::Recording(recorder)) })
    }

    /// Answers each call from the file, and never asks a model.
    ///
    /// A request that is not in the file fails with [`ErrorKind::Recording`], and the error's
    /// message shows what changed.
    ///
    /// # Errors
    /// The file cannot be read, is damaged, or was written by a newer version of the library.
    pub fn replay(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let player = Player::open(path).map_err(|error| trouble(path, error))?;
        Ok(Self { path: Arc::new(path.to_owned()), deck: Arc::new(Deck::Playing(player)) })
    }

    pub(crate) fn replays(&self) -> bool {
        matches!(*self.deck, Deck::Playing(_))
    }

    pub(crate) fn today(&self) -> Date {
        match &*self.deck {
            Deck::Playing(player) => player.today,
            Deck::Recording(recorder) => recorder.today,
        }
    }

    /// Does nothing in a replay.
    pub(crate) fn add(&self, entry: &Entry, is_outage: bool) -> Result<(), Error> {
        let Deck::Recording(recorder) = &*self.deck else { return Ok(()) };
        recorder.add(entry, is_outage).map_err(|error| trouble(&self.path, error))
    }

    pub(crate) fn find(&self, settings: &Settings, request: &Request) -> Result<Answer, Error> {
        let Deck::Playing(player) = &*self.deck else {
            return Err(trouble(&self.path, "it is being recorded, and not replayed"));
        };
        let asked = Asked::new(settings, request);
        if let Some(outcome) = player.next(&asked) {
            return outcome.replay();
        }
        let changes = player.changes(&asked, request.shape().has_sensitive_values());
        let changes = changes.map(|changes| format!(" Against the nearest one:\n{changes}"));
        let advice = "it does not hold this request; if the change is meant, delete the file and record it again.";
        Err(trouble(&self.path, format!("{advice}{}", changes.unwrap_or_default())))
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Recording");
        fields.field("path", &self.path).field("replays", &self.replays()).finish_non_exhaustive()
    }
}
