//! What an earlier run left in a file of results, a stored format.
//!
//! Each line is a verdict with a `stamp`, which names the contract and the source that it is for.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use contract_core::{Shape, Value, json};
use contract_io::files::{self, Line};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::digest;
use crate::exact::Json;
use crate::input;
use crate::output::Stop;
use crate::tally::Standing;

const FORMAT: u64 = 1;

/// How each line of ours begins.
const OPENING: &str = "{\"id\":";

/// Makes the stamps of one run.
pub(super) struct Stamper {
    contract: String,
}

impl Stamper {
    /// The fingerprint has what the flags add, and the file has the descriptions.
    pub(super) fn new(shape: &Shape, schema_file: &Value) -> Self {
        Self { contract: format!("{}-{:016x}", shape.fingerprint(), digest::of_json(schema_file)) }
    }

    pub(super) fn stamp(&self, source: Option<u64>) -> Value {
        let source = source.map(|digest| format!("{digest:016x}"));
        json!({"format": FORMAT, "contract": self.contract, "source": source})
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
    #[serde(default)]
    doubts: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Stamp {
    format: u64,
    #[serde(default)]
    contract: String,
    source: Option<String>,
}

/// One line of the file, in a few bytes, since a run may have millions.
struct Entry {
    line: usize,
    /// The digest of its source. `None` if it is to be tried again.
    source: Option<u64>,
    standing: Standing,
    /// Whether a text of this run has its id.
    is_named: bool,
    /// Whether it stands for a text of this run.
    is_taken: bool,
}

#[derive(Default)]
pub(super) struct Earlier {
    /// By the digest of their id.
    results: HashMap<u64, Vec<Entry>>,
    /// The numbers of the lines that a kill has cut off.
    pub(super) damaged: BTreeSet<usize>,
    pub(super) changed: usize,
}

impl Earlier {
    pub(super) fn read(path: &Path, stamper: &Stamper) -> Result<Self, Stop> {
        let mut earlier = Self::default();
        let input = files::open(path).map_err(|error| input::about(path, error))?;
        let mut is_first = true;
        for line in files::lines(input) {
            let Line { number, text } = line.map_err(|error| input::about(path, error))?;
            let stored = text.as_deref().ok().and_then(|text| serde_json::from_str(text).ok());
            // A cut may fall inside a character, or inside the opening.
            let may_be_ours = !std::mem::take(&mut is_first)
                || text.ok().is_none_or(|it| it.starts_with(OPENING) || OPENING.starts_with(&it));
            match stored {
                Some(stored) => {
                    earlier.add(number, stored, stamper).map_err(|it| input::about(path, it))?
                }
                None if may_be_ours => _ = earlier.damaged.insert(number),
                None => return Err(input::about(path, FOREIGN)),
            }
        }
        if earlier.results.is_empty() && earlier.damaged.len() > 1 {
            return Err(input::about(path, FOREIGN));
        }
        Ok(earlier)
    }

    fn add(&mut self, line: usize, stored: Stored, stamper: &Stamper) -> Result<(), String> {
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
        // A call that failed says nothing about the text.
        let source = stamp.source.filter(|_| stored.error.is_none());
        let source = source.and_then(|digest| u64::from_str_radix(&digest, 16).ok());
        let namesakes = self
            .results
            .entry(digest::of_json(&stored.id))
            .or_insert_with(|| Vec::with_capacity(1));
        namesakes.push(Entry { line, source, standing, is_named: false, is_taken: false });
        Ok(())
    }

    /// What became of this text, if a line has it. Each line stands for one text, also where ids repeat.
    pub(super) fn take(&mut self, id: &Value, source: Option<u64>) -> Option<Standing> {
        let namesakes = self.results.get_mut(&digest::of_json(id))?;
        let mut free = namesakes.iter_mut().filter(|result| !result.is_taken);
        let twin = free.find(|result| source.is_some() && result.source == source).map(|result| {
            result.is_taken = true;
            result.standing
        });
        let has_other_source = |it: &Entry| !it.is_taken && it.source.is_some();
        self.changed += usize::from(
            twin.is_none() && source.is_some() && namesakes.iter().any(has_other_source),
        );
        // A file that cannot be read today keeps the result that it had.
        let outdates = |result: &Entry| source.is_some() || result.source.is_none();
        for result in namesakes.iter_mut().filter(|result| outdates(result)) {
            result.is_named = true;
        }
        twin
    }

    /// The numbers of the lines that newer ones replace. That is sure only after the last text.
    pub(super) fn outdated(&self) -> BTreeSet<usize> {
        let results = self.results.values().flatten();
        results.filter(|it| it.is_named && !it.is_taken).map(|result| result.line).collect()
    }
}

const FOREIGN: &str = "it holds something other than the results of --out; name another file";

const CHANGED_SCHEMA: &str = "the schema has changed since these results were written, or the \
    flags that add to it have; go back to that one, or write to a new file";
