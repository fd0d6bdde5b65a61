//! What an earlier run left in a file of results, a stored format.
//!
//! Each line is a verdict with a `stamp`, which names the contract and the source that it is for.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use contract_core::{FailureKind, Value};
use serde::Deserialize;

use super::digest;
use super::results::Results;
use super::stamper::Stamper;
use crate::input;
use crate::output::{self, Stop};
use crate::stamp::Stamp;
use crate::tally::Standing;
use crate::verdict::{Line, Verdict};

/// How each line of ours begins.
const OPENING: &str = "{\"id\":";

/// One line of the file, in a few bytes, since a run may have millions.
struct Record {
    number: usize,
    offset: u64,
    standing: Standing,
    /// Whether its row has another number in this run, and a copy of the line under that.
    has_moved: bool,
    replaces: bool,
}

/// Orders records by the digest of their id, and then by that of their source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    id: u64,
    /// `None` if the text is to be tried again.
    source: Option<u64>,
    place: usize,
}

/// Which earlier lines with its id a new line replaces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Replaced {
    /// Only those whose text was to be tried again.
    Unsettled,
    /// All, as long as the line that replaced them is the id's newest and no second text has the id.
    Older,
    All,
}

pub(super) enum Reuse {
    Kept(Standing),
    /// The line of the same source under another id, with the new id.
    Copied(Standing, Line),
}

#[derive(Default)]
pub(super) struct Earlier {
    path: PathBuf,
    records: Vec<Record>,
    /// The records that no text of this run has kept so far.
    free: BTreeSet<Key>,
    /// By the digest of the id. It applies only to the records that are still free at the end.
    replaced: HashMap<u64, Replaced>,
    /// The place of a record, by the digest of its source.
    by_source: HashMap<u64, usize>,
    /// The place of a record whose text is to be tried again, by the digests of its id and source.
    unsettled: HashMap<(u64, u64), usize>,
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
            match Verdict::read(line) {
                Ok(Some(verdict)) => earlier
                    .add(&verdict, number, offset, stamper)
                    .map_err(|trouble| input::about(path, trouble))?,
                Ok(None) => return Err(input::about(path, FOREIGN)),
                Err(_) if line.is_empty() => {}
                Err(bad) if bad.is_cut_off() && may_be_ours => _ = earlier.damaged.insert(number),
                Err(bad) => return Err(input::about_line(path, number, bad.complaint(FOREIGN))),
            }
        }
        if earlier.records.is_empty() && earlier.damaged.iter().any(|number| *number > 1) {
            return Err(input::about(path, FOREIGN));
        }
        Ok(earlier)
    }

    fn add(
        &mut self,
        verdict: &Verdict,
        number: usize,
        offset: u64,
        stamper: &Stamper,
    ) -> Result<(), String> {
        let stamp = verdict.stamp.as_ref().filter(|it| it.contract.is_some()).ok_or(FOREIGN)?;
        stamper.check(stamp)?;
        let standing = match (&verdict.accepted, &verdict.draft) {
            (Some(_), _) if verdict.doubts.is_empty() => Standing::Sound,
            (Some(_), _) => Standing::Doubted,
            (None, Some(_)) => Standing::Draft,
            (None, None) => Standing::Failed,
        };
        // A call that failed says nothing about the text, and other flags may mend these failures.
        let kind =
            verdict.failure.as_deref().and_then(|name| serde_json::from_value(name.into()).ok());
        let is_open = kind.is_some_and(FailureKind::is_inconclusive);
        let may_be_misread = verdict.failure.is_some() && stamper.reads_pictures_otherwise(stamp);
        let is_settled = verdict.error.is_none() && !is_open && !may_be_misread;
        let source = stamp.source.as_ref().and_then(|digest| u64::from_str_radix(digest, 16).ok());
        let (id, place) = (digest::of_json(&verdict.id), self.records.len());
        self.free.insert(Key { id, source: source.filter(|_| is_settled), place });
        if is_settled {
            self.by_source.extend(source.map(|source| (source, place)));
        } else {
            self.unsettled.extend(source.map(|source| ((id, source), place)));
        }
        let replaces = stamp.replaces;
        self.records.push(Record { number, offset, standing, has_moved: false, replaces });
        Ok(())
    }

    pub(super) fn has_result(&self, source: u64) -> bool {
        self.by_source.contains_key(&source)
    }

    fn free_keys(
        &self,
        id: u64,
        sources: RangeInclusive<Option<u64>>,
    ) -> impl Iterator<Item = &Key> {
        let (first, last) = sources.into_inner();
        self.free.range(
            Key { id, source: first, place: 0 }..=Key { id, source: last, place: usize::MAX },
        )
    }

    fn first_free(&self, id: u64, sources: RangeInclusive<Option<u64>>) -> Option<Key> {
        self.free_keys(id, sources).next().copied()
    }

    /// Notes that this run reads the text of the record at `place`.
    ///
    /// A kill may have come between a changed text's new line and the removal of its old one. But where
    /// ids repeat, the other lines are for texts that only this run leaves out.
    fn meet_again(&mut self, id: u64, place: usize) {
        let replaced = match self.replaced.get(&id) {
            Some(Replaced::All) => return,
            Some(Replaced::Older | Replaced::Unsettled) => Replaced::Unsettled,
            None if self.first_free(id, None..=Some(u64::MAX)).is_none() => return,
            None => {
                let mut others = self.free_keys(id, None..=Some(u64::MAX));
                let is_successor =
                    self.records[place].replaces && others.all(|other| other.place <= place);
                if is_successor { Replaced::Older } else { Replaced::Unsettled }
            }
        };
        self.replaced.insert(id, replaced);
    }

    fn has_free_result(&self, id: u64) -> bool {
        self.first_free(id, Some(0)..=Some(u64::MAX)).is_some()
    }

    /// Whether a new line with this id outdates an earlier result, as far as this run has read.
    pub(super) fn outdates(&self, id: &Value) -> bool {
        let id = digest::of_json(id);
        self.replaced.get(&id) >= Some(&Replaced::Older) && self.has_free_result(id)
    }

    /// Notes that this run has a line for `id`. A later text with the same id may still keep one of
    /// the earlier lines.
    pub(super) fn replace(&mut self, id: &Value, replaced: Replaced) {
        let id = digest::of_json(id);
        if self.first_free(id, None..=Some(u64::MAX)).is_some() {
            let known = self.replaced.entry(id).or_insert(replaced);
            *known = replaced.max(*known);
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
        let id_digest = digest::of_json(id);
        let twin = self.first_free(id_digest, Some(source)..=Some(source));
        let twin = twin.and_then(|twin| self.free.take(&twin));
        if let Some(twin) = twin {
            self.meet_again(id_digest, twin.place);
            return Ok(Some(Reuse::Kept(self.records[twin.place].standing)));
        }
        let retried = self.unsettled.get(&(id_digest, source)).copied();
        match retried {
            Some(place) => self.meet_again(id_digest, place),
            None => self.replace(id, Replaced::All),
        }
        let replaces = self.outdates(id);
        // A row gets another number when one is put in above it, and a file another name.
        let Some(moved) = self.by_source.get(&source).map(|place| &mut self.records[*place]) else {
            self.changed += usize::from(replaces && retried.is_none());
            return Ok(None);
        };
        moved.has_moved |= is_numbered;
        let line = copy(&self.path, moved.offset, id, replaces)
            .map_err(|it| input::about(&self.path, it))?;
        Ok(Some(Reuse::Copied(moved.standing, line)))
    }

    fn is_outdated(&self, key: &Key) -> bool {
        let is_replaced = self.replaced.get(&key.id).is_some_and(|replaced| match replaced {
            Replaced::Unsettled => key.source.is_none(),
            Replaced::Older | Replaced::All => true,
        });
        is_replaced || self.records[key.place].has_moved
    }

    /// The numbers of the lines that newer ones replace.
    pub(super) fn outdated(&self) -> BTreeSet<usize> {
        let outdated = self.free.iter().filter(|key| self.is_outdated(key));
        outdated.map(|key| self.records[key.place].number).collect()
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let unseen = self.free.iter().filter(|key| !self.is_outdated(key)).count();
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

fn copy(path: &Path, offset: u64, id: &Value, replaces: bool) -> io::Result<Line> {
    #[derive(Deserialize)]
    struct Stamped {
        stamp: Stamp,
    }
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.read_until(b'\n', &mut bytes)?;
    let Stamped { stamp } = serde_json::from_slice(without_mark(&bytes))?;
    let mut line = Line::copy_of(&serde_json::from_slice(without_mark(&bytes))?, id);
    line.add_stamp(Some(&Stamp { replaces, ..stamp }));
    Ok(line)
}

const FOREIGN: &str = "it holds something other than the results of --out; name another file";
