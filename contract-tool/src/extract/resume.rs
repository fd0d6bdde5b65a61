//! What an earlier run left in a file of results, a stored format.
//!
//! Each line is a verdict with a `stamp`, which names the contract and the source that it is for.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use contract_core::{FailureKind, Value};

use super::digest;
use super::restamp::{restamped, without_replaces};
use super::results::Results;
use super::stamper::Stamper;
use crate::input;
use crate::output::{self, Stop};
use crate::tally::Standing;
use crate::verdict::{Line, Verdict};

/// How each line of ours begins.
const OPENING: &str = "{\"id\":";

/// One line of the file, in a few bytes, since a run may have millions.
struct Record {
    number: usize,
    offset: u64,
    standing: Standing,
    /// As in its stamp.
    replaces: bool,
}

/// Orders records by the digest of their id, and then by that of their source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    id: u64,
    /// `None` for a file that could not be read.
    source: Option<u64>,
    place: usize,
}

type Sources = RangeInclusive<Option<u64>>;
const ANY: Sources = None..=Some(u64::MAX);

pub(super) enum Reuse {
    Kept(Standing),
    /// The line of the same source under another id, with the new id.
    Copied(Standing, Line),
    /// `replaces` is for the stamp of the text's new line.
    Nothing {
        replaces: bool,
    },
}

#[derive(Default)]
pub(super) struct Earlier {
    path: PathBuf,
    records: Vec<Record>,
    /// The results that no text of this run has kept so far.
    free: BTreeSet<Key>,
    /// The failures that are to be tried again, and whose text this run has not read so far.
    unsettled: BTreeSet<Key>,
    /// The failures whose text this run has read.
    retried: BTreeSet<Key>,
    /// By the digest of an id that this run and the file share: how many of its texts are new or have changed.
    newcomers: HashMap<u64, usize>,
    /// The digest of the id of each of those texts that is asked about.
    asked: Vec<u64>,
    /// The place of a result, by the digest of its source.
    by_source: HashMap<u64, usize>,
    /// The digests of the failures' sources.
    failed_sources: HashSet<u64>,
    /// The digests of the sources whose row has another number in this run.
    moved: HashSet<u64>,
    /// The numbers of the lines that a kill has cut off.
    damaged: BTreeSet<usize>,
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
        results
            .rewrite(|number, line| (!earlier.damaged.contains(&number)).then(|| line.into()))?;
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
        let key = Key { id: digest::of_json(&verdict.id), source, place: self.records.len() };
        if is_settled {
            self.free.insert(key);
            self.by_source.extend(source.map(|source| (source, key.place)));
        } else {
            self.unsettled.insert(key);
            self.failed_sources.extend(source);
        }
        let replaces = stamp.replaces;
        self.records.push(Record { number, offset, standing, replaces });
        Ok(())
    }

    pub(super) fn has_result(&self, source: u64) -> bool {
        self.by_source.contains_key(&source)
    }

    /// Notes that this run has a new line for the failures with this id and one of these sources.
    fn retry(&mut self, id: u64, sources: Sources) {
        let keys: Vec<_> = among(&self.unsettled, id, sources).copied().collect();
        self.retried.extend(keys.iter().filter_map(|key| self.unsettled.take(key)));
    }

    /// The lines with this id whose text this run has not read so far.
    fn unseen(&self, id: u64) -> impl Iterator<Item = &Key> {
        among(&self.free, id, ANY).chain(among(&self.unsettled, id, ANY))
    }

    /// Notes a text with this id. Says whether the id has lines that it may replace.
    fn meet(&mut self, id: u64, is_new: bool) -> bool {
        let has_namesake = self.unseen(id).next().is_some();
        if has_namesake {
            *self.newcomers.entry(id).or_default() += usize::from(is_new);
        }
        has_namesake
    }

    /// Notes that the file `id` cannot be read. If the cause may pass, it keeps the result that it had.
    pub(super) fn meet_unread(&mut self, id: &Value, may_pass: bool) {
        let id = digest::of_json(id);
        self.retry(id, ANY);
        if !may_pass {
            self.meet(id, true);
        }
    }

    /// The result for this text, if there is one. Each line stands for one text, also where ids repeat.
    /// If the id is only a row's number, a copy takes the place of its original.
    pub(super) fn reuse(
        &mut self,
        id: &Value,
        source: u64,
        is_numbered: bool,
    ) -> Result<Reuse, Stop> {
        let (id_digest, same) = (digest::of_json(id), Some(source)..=Some(source));
        self.retry(id_digest, None..=None);
        self.retry(id_digest, same.clone());
        let twin = among(&self.free, id_digest, same.clone()).next().copied();
        let twin = twin.and_then(|twin| self.free.take(&twin));
        let known = twin.or_else(|| among(&self.retried, id_digest, same).next_back().copied());
        // A kill may have come between a changed text's new line and the removal of its old one.
        let is_new = known.is_none_or(|known| self.records[known.place].replaces);
        let has_line = self.has_result(source) || self.failed_sources.contains(&source);
        let has_moved = is_new && is_numbered && has_line;
        self.moved.extend(has_moved.then_some(source));
        let has_namesake = self.meet(id_digest, is_new);
        let replaces = has_moved || (is_new && has_namesake);
        if let Some(twin) = twin {
            return Ok(Reuse::Kept(self.records[twin.place].standing));
        }
        // A row gets another number when one is put in above it, and a file another name.
        let Some(original) = self.by_source.get(&source).map(|place| &self.records[*place]) else {
            self.asked.extend((is_new && has_namesake).then_some(id_digest));
            return Ok(Reuse::Nothing { replaces });
        };
        let line = line_at(&self.path, original.offset)
            .and_then(|line| Ok(restamped(without_mark(&line), Some(id), replaces)?))
            .map_err(|it| input::about(&self.path, it))?;
        Ok(Reuse::Copied(original.standing, line))
    }

    /// The ids whose unseen lines are outdated. A changed text replaces one source, so where an id
    /// has more of them, some are texts that this run only leaves out, and nothing tells which. A line
    /// that a stopped run wrote as a replacement is no further text.
    fn changed_ids(&self) -> HashSet<u64> {
        let is_changed = |(id, newcomers): &(&u64, &usize)| {
            let originals = self.unseen(**id).filter(|key| !self.records[key.place].replaces);
            let sources: HashSet<_> = originals.map(|key| key.source).collect();
            self.unseen(**id).next().is_some() && sources.len() <= **newcomers
        };
        self.newcomers.iter().filter(is_changed).map(|(id, _)| *id).collect()
    }

    /// Removes the lines that newer ones replace, which is sure only after the last text. Says
    /// whether it wrote the file anew.
    pub(super) fn drop_outdated(&self, results: &mut Results) -> Result<bool, Stop> {
        let changed = self.changed_ids();
        let has_moved = |key: &Key| key.source.is_some_and(|source| self.moved.contains(&source));
        let (outdated, unseen): (Vec<_>, Vec<_>) = (self.free.iter().chain(&self.unsettled))
            .partition(|key| changed.contains(&key.id) || has_moved(key));
        let asked = self.asked.iter().filter(|id| changed.contains(id)).count();
        let notes = [
            (asked, "of the sources had changed, and were asked about again"),
            (
                unseen.len(),
                "of the results are for texts that this run did not read, and were kept",
            ),
        ];
        for (count, note) in notes.into_iter().filter(|(count, _)| *count > 0) {
            output::note(format_args!("note: {count} {note}"));
        }
        let number = |key: &Key| self.records[key.place].number;
        let outdated: HashSet<_> = outdated.into_iter().chain(&self.retried).map(number).collect();
        let unseen: HashSet<_> = unseen.into_iter().map(number).collect();
        let has_marks = !self.moved.is_empty()
            || self.newcomers.values().any(|count| *count > 0)
            || self.records.iter().any(|record| record.replaces);
        if outdated.is_empty() && !has_marks {
            return Ok(false);
        }
        results.rewrite(|number, line| {
            let line = if unseen.contains(&number) { line.into() } else { without_replaces(line) };
            (!outdated.contains(&number)).then_some(line)
        })?;
        Ok(true)
    }
}

fn among(keys: &BTreeSet<Key>, id: u64, sources: Sources) -> impl DoubleEndedIterator<Item = &Key> {
    let (first, last) = sources.into_inner();
    keys.range(Key { id, source: first, place: 0 }..=Key { id, source: last, place: usize::MAX })
}

/// An editor may have saved the file since.
fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

fn line_at(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.read_until(b'\n', &mut bytes)?;
    Ok(bytes)
}

const FOREIGN: &str = "it holds something other than the results of --out; name another file";
