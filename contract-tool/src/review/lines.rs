//! Reads the lines of a run, and joins each to its source.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;

use contract_core::Value;
use contract_io::files;
use serde::Deserialize;

use super::gold;
use super::record::{Evidence, Note, Record, Status};
use crate::exact::{self, Json};
use crate::input::{self, MOST_MEBIBYTES};
use crate::output::{self, Stop};
use crate::source_line::SourceLine;

/// The page lists them all at once, and would be slow to open with more.
const MOST_RECORDS: usize = 20_000;
const MOST_COMPLAINTS: usize = 10;

pub(super) struct Run<'p> {
    pub(super) path: &'p Path,
    pub(super) records: Vec<Record>,
    pub(super) unused_lines: usize,
}

/// A verdict, a source, a gold value, or several of them.
#[derive(Deserialize)]
struct Line {
    #[serde(skip)]
    number: usize,
    id: Option<Value>,
    source: Option<Value>,
    text: Option<Value>,
    #[serde(default, deserialize_with = "Json::present")]
    accepted: Option<Json>,
    #[serde(default, deserialize_with = "Json::present")]
    draft: Option<Json>,
    #[serde(default, deserialize_with = "Json::present")]
    gold: Option<Json>,
    unscored: Option<Vec<String>>,
    rejected: Option<String>,
    failure: Option<String>,
    message: Option<String>,
    model: Option<String>,
    paths: Option<Vec<String>>,
    /// From `contract check`.
    violations: Option<Vec<Note>>,
    doubts: Option<Vec<Note>>,
    evidence: Option<Vec<Evidence>>,
    /// A user's own lines may use the name for something else.
    transcript: Option<Value>,
}

struct File<'p> {
    path: &'p Path,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Complaints {
    count: usize,
}

pub(super) fn read<'p>(run: &'p Path, sources: Option<&'p Path>) -> Result<Run<'p>, Stop> {
    let (mut run, mut sources) = (File::read(run)?, sources.map(File::read).transpose()?);
    // Which of two files comes first is easy to forget.
    if let Some(other) =
        sources.as_mut().filter(|other| other.has_verdicts() && !run.has_verdicts())
    {
        std::mem::swap(&mut run, other);
    }
    if run.lines().nth(MOST_RECORDS).is_some() {
        let advice = format!("a page holds at most {MOST_RECORDS} records; split the run");
        return Err(input::about(run.path, advice));
    }
    let mut complaints = Complaints::default();
    let lines = run.verdicts(&mut complaints);
    if sources.is_none() && !lines.is_empty() && lines.iter().all(|it| it.own_source().is_none()) {
        let advice = "its lines have no source; name the run's input with --sources FILE";
        return Err(input::about(run.path, advice));
    }
    let sources = sources.map(|file| file.sources(&mut complaints)).unwrap_or_default();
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

impl Complaints {
    fn add(&mut self, path: &Path, number: usize, trouble: &str) {
        self.count += 1;
        if self.count <= MOST_COMPLAINTS {
            output::error(&input::about(path, format!("line {number}: {trouble}")).0);
        }
    }
}

impl<'p> File<'p> {
    fn read(path: &'p Path) -> Result<Self, Stop> {
        let (mut bytes, limit) = (Vec::new(), MOST_MEBIBYTES << 20);
        let length = files::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| input::about(path, error))?;
        if length as u64 > limit {
            return Err(input::about(path, format!("longer than {MOST_MEBIBYTES} MiB; split it")));
        }
        Ok(Self { path, bytes })
    }

    /// Bytes in memory cannot fail to be read.
    fn lines(&self) -> impl Iterator<Item = files::Line> {
        files::lines(self.bytes.as_slice()).map_while(Result::ok)
    }

    /// Judged by its first lines.
    fn has_verdicts(&self) -> bool {
        let mut first = self.lines().take(MOST_COMPLAINTS);
        first.any(|line| parsed::<Line>(&line, "").is_ok_and(|line| line.is_verdict()))
    }

    fn verdicts(&self, complaints: &mut Complaints) -> Vec<Line> {
        const EXPECTED: &str = r#"expected one object with "accepted", "rejected" or "gold""#;
        let mut lines = Vec::new();
        for line in self.lines() {
            match parsed::<Line>(&line, EXPECTED) {
                Ok(read) if read.is_verdict() || read.gold.is_some() => {
                    lines.push(Line { number: line.number, ..read })
                }
                Ok(_) => complaints.add(self.path, line.number, EXPECTED),
                Err(trouble) => complaints.add(self.path, line.number, &trouble),
            }
        }
        lines
    }

    fn sources(&self, complaints: &mut Complaints) -> Vec<SourceLine> {
        const EXPECTED: &str = r#"expected one object with a "source" text, and maybe an "id""#;
        let mut lines = Vec::new();
        for line in self.lines() {
            match parsed::<SourceLine>(&line, EXPECTED) {
                Ok(read) => lines.push(SourceLine { number: line.number, ..read }),
                Err(trouble) => complaints.add(self.path, line.number, &trouble),
            }
        }
        lines
    }
}

fn parsed<'l, T: Deserialize<'l>>(line: &'l files::Line, expected: &str) -> Result<T, String> {
    let text = line.text.as_ref().map_err(ToString::to_string)?;
    if !text.starts_with('{') {
        return Err(expected.to_owned());
    }
    serde_json::from_str(text).map_err(|error| exact::complaint(expected, &error))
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
    fn id(&self) -> Value {
        id_or_number(self.id.as_ref(), self.number)
    }

    fn is_verdict(&self) -> bool {
        self.accepted.is_some() || self.rejected.is_some() || self.failure.is_some()
    }

    fn own_source(&self) -> Option<&str> {
        self.source.iter().chain(&self.text).find_map(Value::as_str)
    }

    fn into_record(mut self, joined: Option<&SourceLine>) -> Record {
        let status = match &self.accepted {
            Some(_) => Status::Accepted,
            None if self.is_verdict() => Status::Failed,
            None => Status::Labelled,
        };
        if let Some(joined) = joined.filter(|_| self.gold.is_none()) {
            (self.gold, self.unscored) = (joined.gold.clone(), joined.unscored.clone());
        }
        let source = self.own_source().or(joined.map(|line| line.source.as_str()));
        let (id, source, notes) = (self.id(), source.map(str::to_owned), self.take_notes());
        let unscored = self.unscored.unwrap_or_default();
        Record {
            has_transcript: self.transcript == Some(Value::Bool(true)),
            id,
            line: self.number,
            status,
            failure: self.rejected.or(self.failure),
            message: self.message,
            model: self.model,
            source,
            value: self.accepted.or(self.draft).or_else(|| self.gold.clone()),
            hidden: self.gold.as_ref().map(|it| gold::masked(it, &unscored)).unwrap_or_default(),
            gold: self.gold,
            unscored,
            notes,
            evidence: self.evidence.unwrap_or_default(),
        }
    }

    /// An older run names its faults only in `paths`.
    fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = self.doubts.take().unwrap_or_default();
        if !notes.iter().any(Note::is_fault) {
            let violations = self.violations.take().unwrap_or_default().into_iter();
            notes.extend(violations.map(|it| Note::fault(it.path, it.message)));
            let mut known: HashSet<_> =
                notes.iter().filter(|it| it.is_fault()).map(|it| it.path.clone()).collect();
            let paths = self.paths.take().unwrap_or_default().into_iter();
            let paths = paths.filter(|path| known.insert(path.clone()));
            notes.extend(paths.map(|path| Note::fault(path, None)));
        }
        notes
    }
}
