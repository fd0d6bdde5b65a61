//! Reads the lines of a run, and joins each to its source.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use contract_core::Value;
use serde::Deserialize;

use super::gold;
use super::record::{Note, Record, Status};
use crate::complaints::Complaints;
use crate::exact::Json;
use crate::input::{self, Lines, MOST_MEBIBYTES};
use crate::output::{self, Stop};
use crate::source_line::SourceLine;
use crate::stamp::{self, BadLine};
use crate::verdict::{Doubt, Verdict};

/// The page lists them all at once, and would be slow to open with more.
const MOST_RECORDS: usize = 20_000;

pub(super) struct Run<'p> {
    pub(super) path: &'p Path,
    pub(super) records: Vec<Record>,
    pub(super) unused_lines: usize,
}

/// A verdict, a gold value, or both. It may have its source.
#[derive(Deserialize)]
struct Line {
    #[serde(skip)]
    number: usize,
    id: Option<Value>,
    /// A user's own lines may use one of these two names for something else.
    source: Option<Value>,
    text: Option<Value>,
    #[serde(default, deserialize_with = "Json::present")]
    gold: Option<Json>,
    unscored: Option<Vec<String>>,
    #[serde(skip)]
    verdict: Option<Verdict>,
}

pub(super) fn read<'p>(run: &'p Path, sources: Option<&'p Path>) -> Result<Run<'p>, Stop> {
    let run = Lines::read(run, MOST_MEBIBYTES)?;
    let sources = sources.map(|path| Lines::read(path, MOST_MEBIBYTES)).transpose()?;
    if run.iter().nth(MOST_RECORDS).is_some() {
        let advice = format!("a page holds at most {MOST_RECORDS} records; split the run");
        return Err(input::about(run.path, advice));
    }
    let mut complaints = Complaints::default();
    let lines = lines_of(&run, &mut complaints);
    if sources.is_none() && !lines.is_empty() && lines.iter().all(|it| it.own_source().is_none()) {
        let advice = "its lines have no source; name the run's input with --sources FILE";
        return Err(input::about(run.path, advice));
    }
    let sources = sources.map(|file| sources_of(&file, &mut complaints)).unwrap_or_default();
    let mut joiner = Joiner::new(&lines, &sources);
    let mut records = Vec::new();
    for line in lines {
        let number = line.number;
        match joiner.source_of(&line) {
            Ok(source) => records.push(line.into_record(source)),
            Err(trouble) => complaints.add(run.path, number, &trouble),
        }
    }
    if records.is_empty() {
        return Err(input::about(run.path, "it has no verdict to review"));
    }
    match joiner.without_verdict() {
        0 => {}
        count => {
            output::note(format_args!("note: {count} of the sources have no verdict in the run"))
        }
    }
    drop_stray_evidence(&mut records);
    Ok(Run { path: run.path, records, unused_lines: complaints.count })
}

fn drop_stray_evidence(records: &mut [Record]) {
    let mut strays = Vec::new();
    for record in records {
        let (source, count) = (record.source.as_deref().unwrap_or_default(), record.evidence.len());
        record.evidence.retain(|evidence| source.get(evidence.span.clone()).is_some());
        strays.extend((record.evidence.len() < count).then_some(record.line));
    }
    if let Some(first) = strays.first() {
        output::note(format_args!(
            "note: evidence lies outside its source on {} of the lines, first on line {first}; \
             are these the sources of this run?",
            strays.len()
        ));
    }
}

fn lines_of(run: &Lines<'_>, complaints: &mut Complaints) -> Vec<Line> {
    const EXPECTED: &str = r#"expected one object with "accepted", "rejected" or "gold""#;
    let mut lines = Vec::new();
    for (number, text) in run.iter() {
        match text.and_then(|text| Line::read(&text, number).map_err(|it| it.complaint(EXPECTED))) {
            Ok(line) if line.verdict.is_some() || line.gold.is_some() => lines.push(line),
            Ok(_) => complaints.add(run.path, number, EXPECTED),
            Err(trouble) => complaints.add(run.path, number, &trouble),
        }
    }
    lines
}

fn sources_of(file: &Lines<'_>, complaints: &mut Complaints) -> Vec<SourceLine> {
    const EXPECTED: &str = r#"expected one object with a "source" text, and maybe an "id""#;
    let parse = |text: String| stamp::parse(text.as_bytes()).map_err(|it| it.complaint(EXPECTED));
    let mut lines = Vec::new();
    for (number, text) in file.iter() {
        match text.and_then(parse) {
            Ok(line) => lines.push(SourceLine { number, ..line }),
            Err(trouble) => complaints.add(file.path, number, &trouble),
        }
    }
    lines
}

fn id_or_number(id: Option<&Value>, number: usize) -> Value {
    id.cloned().unwrap_or(number.into())
}

/// The lines of the run and of the sources that have one id.
#[derive(Default)]
struct Namesakes<'s> {
    sources: Vec<&'s SourceLine>,
    verdicts: usize,
    joined: usize,
}

struct Joiner<'s>(HashMap<String, Namesakes<'s>>);

impl<'s> Joiner<'s> {
    fn new(lines: &[Line], sources: &'s [SourceLine]) -> Self {
        let mut by_id: HashMap<_, Namesakes<'_>> = HashMap::new();
        for source in sources {
            let id = id_or_number(source.id.as_ref(), source.number).to_string();
            by_id.entry(id).or_default().sources.push(source);
        }
        for line in lines {
            by_id.entry(line.id().to_string()).or_default().verdicts += 1;
        }
        Self(by_id)
    }

    /// `None` for a line that has its own source and no other.
    fn source_of(&mut self, line: &Line) -> Result<Option<&'s SourceLine>, String> {
        let namesakes = self.0.entry(line.id().to_string()).or_default();
        namesakes.joined += 1;
        match namesakes.sources[..] {
            _ if line.own_source().is_some() => Ok(None),
            [] => Err("no source has its id".to_owned()),
            [only] => Ok(Some(only)),
            // A batch writes its verdicts in the order of its texts.
            ref all if all.len() == namesakes.verdicts => Ok(Some(all[namesakes.joined - 1])),
            ref all => Err(format!("{} sources have its id, and it may be about any", all.len())),
        }
    }

    fn without_verdict(&self) -> usize {
        self.0.values().filter(|it| it.verdicts == 0).map(|it| it.sources.len()).sum()
    }
}

impl Line {
    fn read(text: &str, number: usize) -> Result<Self, BadLine> {
        let verdict = Verdict::read(text.as_bytes())?;
        Ok(Self { number, verdict, ..stamp::parse(text.as_bytes())? })
    }

    fn id(&self) -> Value {
        id_or_number(self.id.as_ref(), self.number)
    }

    fn own_source(&self) -> Option<&str> {
        self.source.iter().chain(&self.text).find_map(Value::as_str)
    }

    fn into_record(mut self, joined: Option<&SourceLine>) -> Record {
        let status = match &self.verdict {
            Some(verdict) if verdict.accepted.is_some() => Status::Accepted,
            Some(_) => Status::Failed,
            None => Status::Labelled,
        };
        if let Some(joined) = joined.filter(|_| self.gold.is_none()) {
            (self.gold, self.unscored) = (joined.gold.clone(), joined.unscored.clone());
        }
        let source = self.own_source().or(joined.map(|line| line.source.as_str()));
        let (id, source) = (self.id(), source.map(str::to_owned));
        let verdict = self.verdict.unwrap_or_default();
        let unscored = self.unscored.unwrap_or_default();
        Record {
            has_transcript: verdict.transcript,
            id,
            line: self.number,
            status,
            failure: verdict.rejected.or(verdict.failure),
            message: verdict.message,
            model: verdict.model,
            source,
            value: verdict.accepted.or(verdict.draft).or_else(|| self.gold.clone()),
            hidden: self.gold.as_ref().map(|it| gold::masked(it, &unscored)).unwrap_or_default(),
            gold: self.gold,
            unscored,
            notes: notes(verdict.doubts, verdict.violations, verdict.paths),
            evidence: verdict.evidence,
        }
    }
}

/// An older run names its faults only in `paths`.
fn notes(doubts: Vec<Doubt>, violations: Vec<Doubt>, paths: Vec<String>) -> Vec<Note> {
    let mut notes: Vec<_> = doubts.into_iter().map(Note::from).collect();
    if !notes.iter().any(Note::is_fault) {
        notes.extend(violations.into_iter().map(|it| Note::fault(it.path, it.message)));
        let mut known: HashSet<_> =
            notes.iter().filter(|it| it.is_fault()).map(|it| it.path.clone()).collect();
        let paths = paths.into_iter().filter(|path| known.insert(path.clone()));
        notes.extend(paths.map(|path| Note::fault(path, None)));
    }
    notes
}
