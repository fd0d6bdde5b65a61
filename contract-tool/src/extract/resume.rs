//! What an earlier run left in a file of results, a stored format.
//!
//! Each line is a verdict with a `stamp`, which names the contract and the source that it is for.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use contract_core::{FailureKind, Shape, Value, json};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::digest;
use super::results::Results;
use crate::exact::Json;
use crate::input;
use crate::output::{self, Stop};
use crate::tally::Standing;

const FORMAT: u64 = 1;

/// How each line of ours begins.
const OPENING: &str = "{\"id\":";

/// Makes the stamps of one run.
pub(super) struct Stamper {
    contract: String,
    /// How pictures are read.
    pictures: String,
}

impl Stamper {
    /// The fingerprint has what the flags add, and the file has the descriptions.
    pub(super) fn new(shape: &Shape, schema_file: &Value, way_with_pictures: u64) -> Self {
        Self {
            contract: format!("{}-{:016x}", shape.fingerprint(), digest::of_json(schema_file)),
            pictures: format!("{way_with_pictures:016x}"),
        }
    }

    pub(super) fn stamp(&self, source: Option<u64>, has_pictures: bool) -> Value {
        let source = source.map(|digest| format!("{digest:016x}"));
        let mut stamp = json!({"format": FORMAT, "contract": self.contract, "source": source});
        if has_pictures {
            stamp["pictures"] = json!(self.pictures);
        }
        stamp
    }
}

#[derive(Deserialize)]
struct Stored {
    #[serde(default)]
    id: Value,
    stamp: Option<Stamp>,
    #[serde(default, deserialize_with = "Json::present")]
    accepted: Option<Json>,
    draft: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
    failure: Option<String>,
    #[serde(default)]
    doubts: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Stamp {
    format: u64,
    #[serde(default)]
    contract: String,
    source: Option<String>,
    pictures: Option<String>,
}

/// One line of the file, in a few bytes, since a run may have millions.
struct Record {
    number: usize,
    offset: u64,
    /// The digest of its source. `None` if it is to be tried again.
    source: Option<u64>,
    standing: Standing,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No text of this run has had its id or its source.
    Unseen,
    /// It gives way to a newer line, unless a later text with its id has its source.
    Outdated,
    /// It stands for a text of this run.
    Kept,
}

pub(super) enum Reuse {
    Kept(Standing),
    /// The line of the same source under another id, with the new id.
    Copied(Standing, String),
}

#[derive(Default)]
pub(super) struct Earlier {
    path: PathBuf,
    records: Vec<Record>,
    /// The places of the records, by the digests of their ids and of their sources.
    by_id: HashMap<u64, Vec<usize>>,
    by_source: HashMap<u64, usize>,
    /// The numbers of the lines that a kill has cut off.
    damaged: BTreeSet<usize>,
    changed: usize,
}

impl Earlier {
    /// Mends the end of the file first, where a kill may have cut a line.
    pub(super) fn mended(results: &mut Results, stamper: &Stamper) -> Result<Self, Stop> {
        let earlier = Self::read(&results.path, stamper)?;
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
        Self::read(&results.path, stamper)
    }

    fn read(path: &Path, stamper: &Stamper) -> Result<Self, Stop> {
        let mut earlier = Self { path: path.to_owned(), ..Self::default() };
        let file = File::open(path).map_err(|error| input::about(path, error))?;
        let mut end = 0;
        for (bytes, number) in BufReader::new(file).split(b'\n').zip(1..) {
            let (bytes, offset) = (bytes.map_err(|error| input::about(path, error))?, end);
            end += bytes.len() as u64 + 1;
            let line = without_mark(&bytes);
            // A cut may fall inside the opening too.
            let may_be_ours =
                number > 1 || line.iter().zip(OPENING.bytes()).all(|(it, own)| *it == own);
            match serde_json::from_slice(line) {
                Ok(stored) => earlier
                    .add(stored, number, offset, stamper)
                    .map_err(|it| input::about(path, it))?,
                Err(_) if line.is_empty() => {}
                Err(_) if may_be_ours => _ = earlier.damaged.insert(number),
                Err(_) => return Err(input::about(path, FOREIGN)),
            }
        }
        if earlier.records.is_empty() && earlier.damaged.iter().any(|number| *number > 1) {
            return Err(input::about(path, FOREIGN));
        }
        Ok(earlier)
    }

    fn add(
        &mut self,
        stored: Stored,
        number: usize,
        offset: u64,
        stamper: &Stamper,
    ) -> Result<(), String> {
        let stamp = stored.stamp.ok_or(FOREIGN)?;
        if stamp.format > FORMAT {
            let format = stamp.format;
            return Err(format!(
                "it has results format {format}, and this program reads up to {FORMAT}; upgrade it"
            ));
        }
        if stamp.contract != stamper.contract {
            return Err(CHANGED_SCHEMA.to_owned());
        }
        let standing = match (stored.accepted, stored.draft) {
            (Some(_), _) if stored.doubts.is_empty() => Standing::Sound,
            (Some(_), _) => Standing::Doubted,
            (None, Some(_)) => Standing::Draft,
            (None, None) => Standing::Failed,
        };
        // A call that failed says nothing about the text, and other flags may mend these failures.
        let kind =
            stored.failure.as_deref().and_then(|name| serde_json::from_value(name.into()).ok());
        let is_open = kind.is_some_and(FailureKind::is_inconclusive);
        let may_be_misread =
            stored.failure.is_some() && stamp.pictures.is_some_and(|way| way != stamper.pictures);
        let is_settled = stored.error.is_none() && !is_open && !may_be_misread;
        let source = stamp.source.filter(|_| is_settled);
        let source = source.and_then(|digest| u64::from_str_radix(&digest, 16).ok());
        let place = self.records.len();
        self.by_id
            .entry(digest::of_json(&stored.id))
            .or_insert_with(|| Vec::with_capacity(1))
            .push(place);
        self.by_source.extend(source.map(|source| (source, place)));
        self.records.push(Record { number, offset, source, standing, state: State::Unseen });
        Ok(())
    }

    pub(super) fn has_result(&self, source: u64) -> bool {
        self.by_source.contains_key(&source)
    }

    /// Marks the lines with this id that stand for no text yet.
    pub(super) fn outdate(&mut self, id: &Value, spares_results: bool) {
        for place in self.by_id.get(&digest::of_json(id)).into_iter().flatten() {
            let record = &mut self.records[*place];
            if record.state == State::Unseen && !(spares_results && record.source.is_some()) {
                record.state = State::Outdated;
            }
        }
    }

    /// The result for this text, if there is one. Each line stands for one text, also where ids repeat.
    /// If the id is only a row's number, a copy takes the place of its original.
    pub(super) fn reuse(
        &mut self,
        id: &Value,
        source: u64,
        is_numbered: bool,
    ) -> Result<Option<Reuse>, Stop> {
        self.outdate(id, false);
        let namesakes = self.by_id.get(&digest::of_json(id)).into_iter().flatten().copied();
        let mut free = namesakes.filter(|place| self.records[*place].state != State::Kept);
        let has_result = free.clone().any(|place| self.records[place].source.is_some());
        if let Some(twin) = free.find(|place| self.records[*place].source == Some(source)) {
            self.records[twin].state = State::Kept;
            return Ok(Some(Reuse::Kept(self.records[twin].standing)));
        }
        // A row gets another number when one is put in above it, and a file another name.
        let Some(moved) = self.by_source.get(&source).map(|place| &mut self.records[*place]) else {
            self.changed += usize::from(has_result);
            return Ok(None);
        };
        if is_numbered && moved.state == State::Unseen {
            moved.state = State::Outdated;
        }
        let line =
            with_id(&self.path, moved.offset, id).map_err(|it| input::about(&self.path, it))?;
        Ok(Some(Reuse::Copied(moved.standing, line)))
    }

    /// The numbers of the lines that newer ones replace.
    pub(super) fn outdated(&self) -> BTreeSet<usize> {
        let outdated = self.records.iter().filter(|record| record.state == State::Outdated);
        outdated.map(|record| record.number).collect()
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let unseen = self.records.iter().filter(|record| record.state == State::Unseen).count();
        let notes = [
            (self.changed, "of the sources had changed, and were asked about again"),
            (unseen, "of the results are for texts that this run did not read, and were kept"),
        ];
        notes
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, it)| format!("note: {count} {it}"))
            .collect()
    }
}

/// An editor may have saved the file since.
fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

fn with_id(path: &Path, offset: u64, id: &Value) -> io::Result<String> {
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.read_until(b'\n', &mut bytes)?;
    let mut line: Json = serde_json::from_slice(without_mark(&bytes))?;
    for (_, own) in line.children_mut().into_iter().filter(|(name, _)| name == "id") {
        *own = serde_json::from_str(&id.to_string())?;
    }
    Ok(line.to_string())
}

const FOREIGN: &str = "it holds something other than the results of --out; name another file";

const CHANGED_SCHEMA: &str = "the schema has changed since these results were written, or the \
    flags that add to it have; go back to that one, or write to a new file";
