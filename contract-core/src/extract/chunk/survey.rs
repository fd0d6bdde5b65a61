//! Decides which chunk is asked next, splits those that are too long, and keeps what they bring.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::assembly::{Assembly, Harvest};
use super::conflict::Dispute;
use super::cut;
use super::find::{Find, Witness};
use super::merge::merge;
use super::query::{Outcome, Progress, Query};
use super::table::Tables;
use crate::extract::allowance::Allowance;
use crate::extract::brief::Brief;
use crate::extract::case::Case;
use crate::extract::errand::Errand;
use crate::extract::model::Cause;
use crate::extract::{FailedChunk, Failure, FailureKind, Response};
use crate::outcome::Attempt;

/// If so many chunks in a row fail in their calls, the others would too, as with a wrong key.
const MOST_OUTAGES: usize = 8;

/// If so many smallest pieces are too long and none is read, length is not the cause. That goes for
/// the pieces of one chunk, and for those of all.
const MOST_DEAD_ENDS: usize = 2;
const MOST_DEAD_ENDS_IN_ALL: usize = 6;

pub(in crate::extract) struct Survey {
    waiting: VecDeque<Chunk>,
    /// By their tickets.
    open: HashMap<usize, (Subject, Box<Query>)>,
    /// The tickets of the open queries that have a request to send.
    ready: VecDeque<usize>,
    tickets: usize,
    tables: Tables,
    /// For each chunk of the first cut.
    dead_ends: Vec<DeadEnds>,
    dead_ends_in_all: DeadEnds,
    outages: usize,
    outcomes: Vec<(Range<usize>, Outcome)>,
    /// Once all chunks are in.
    merged: Option<Find>,
    /// The attempts of the call about conflicts.
    settling: Vec<Attempt>,
}

/// What a query is about.
enum Subject {
    Chunk(Chunk),
    Conflicts(Dispute),
}

struct Chunk {
    bytes: Range<usize>,
    /// The number of the chunk of the first cut that it is, or is a piece of.
    origin: usize,
    halves: Option<[Range<usize>; 2]>,
}

/// The pieces that were too long, and could not be split.
#[derive(Clone, Copy, Default)]
struct DeadEnds {
    count: usize,
    has_success: bool,
}

impl DeadEnds {
    fn reach(self, most: usize) -> bool {
        !self.has_success && self.count >= most
    }
}

impl Survey {
    pub(in crate::extract) fn new<T>(case: &Case<T>, size: usize) -> Self {
        let text = case.source.text();
        let chunks = cut::chunks(text, size).into_iter().enumerate();
        let waiting: VecDeque<_> =
            chunks.map(|(origin, bytes)| Chunk { bytes, origin, halves: None }).collect();
        Self {
            dead_ends: vec![DeadEnds::default(); waiting.len()],
            dead_ends_in_all: DeadEnds::default(),
            waiting,
            open: HashMap::new(),
            ready: VecDeque::new(),
            tickets: 0,
            tables: Tables::of(text),
            outages: 0,
            outcomes: Vec::new(),
            merged: None,
            settling: Vec::new(),
        }
    }

    /// A call that can be made now. With none in flight, `None` means that it has ended.
    pub(in crate::extract) fn next_errand<T>(&mut self, case: &Case<T>) -> Option<Errand> {
        if self.ready.is_empty() && self.merged.is_none() {
            match self.next_chunk(case) {
                Some(chunk) => self.begin(case, chunk),
                None if self.open.is_empty() => self.merge(case),
                None => {}
            }
        }
        let ticket = self.ready.pop_front()?;
        Some(Errand { ticket, request: self.open.get(&ticket)?.1.request() })
    }

    /// A stretch of blank pages is not worth a call.
    fn next_chunk<T>(&mut self, case: &Case<T>) -> Option<Chunk> {
        if self.outages >= MOST_OUTAGES {
            return None;
        }
        let text = case.source.text();
        let has_content = |it: &Chunk| {
            it.bytes.len() == text.len() || !text[it.bytes.clone()].trim_start().is_empty()
        };
        std::iter::from_fn(|| self.waiting.pop_front()).find(has_content)
    }

    fn begin<T>(&mut self, case: &Case<T>, mut chunk: Chunk) {
        let (whole, bytes) = (&case.source, chunk.bytes.clone());
        let is_hopeless = self.dead_ends[chunk.origin].reach(MOST_DEAD_ENDS)
            || self.dead_ends_in_all.reach(MOST_DEAD_ENDS_IN_ALL);
        chunk.halves = cut::halves(whole.text(), &bytes).filter(|_| !is_hopeless);
        let allowance = Allowance { can_split: chunk.halves.is_some(), ..case.allowance };
        let case = if bytes.len() == whole.text().len() {
            case.within(allowance, whole.clone(), Brief::for_only_chunk)
        } else {
            let heading = self.tables.heading_over(bytes.start);
            let source = whole.without_pictures().chunk(bytes.clone(), heading);
            case.within(allowance, source, Brief::for_chunk)
        };
        self.open(Subject::Chunk(chunk), Query::new(case, bytes));
    }

    fn open(&mut self, subject: Subject, query: Query) {
        self.tickets += 1;
        self.open.insert(self.tickets, (subject, Box::new(query)));
        self.ready.push_back(self.tickets);
    }

    pub(in crate::extract) fn hear(&mut self, ticket: usize, response: Result<Response, Cause>) {
        let Some((subject, query)) = self.open.remove(&ticket) else { return };
        match (query.receive(response), subject) {
            (Progress::Waiting(query), subject) => {
                self.open.insert(ticket, (subject, query));
                self.ready.push_back(ticket);
            }
            (Progress::Ended(outcome), Subject::Chunk(chunk)) => self.file(chunk, *outcome),
            // Where the call fails or names no rival, the conflict stays, and becomes a doubt.
            (Progress::Ended(outcome), Subject::Conflicts(dispute)) => {
                if let Some((merged, verdict)) = self.merged.as_mut().zip(outcome.finds.first()) {
                    dispute.settle(merged, verdict);
                }
                self.settling = outcome.attempts;
            }
        }
    }

    fn file(&mut self, Chunk { bytes, origin, halves }: Chunk, mut outcome: Outcome) {
        if let Some(halves) = halves.filter(|_| outcome.is_too_long) {
            (outcome.finds, outcome.failure) = (Vec::new(), None);
            for bytes in halves.into_iter().rev() {
                self.waiting.push_front(Chunk { bytes, origin, halves: None });
            }
        } else {
            let kind = outcome.failure.as_ref().map(Failure::kind);
            let is_outage = kind == Some(FailureKind::Transport) && !outcome.is_too_long;
            self.outages = if is_outage { self.outages + 1 } else { 0 };
            for dead_ends in [&mut self.dead_ends[origin], &mut self.dead_ends_in_all] {
                dead_ends.count += usize::from(outcome.is_too_long);
                dead_ends.has_success |= kind.is_none();
            }
        }
        self.outcomes.push((bytes, outcome));
    }

    /// The order in which the replies came must not show in the answer.
    fn merge<T>(&mut self, case: &Case<T>) {
        self.outcomes.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        let outcomes = self.outcomes.iter_mut();
        let mut finds: Vec<_> =
            outcomes.flat_map(|(_, it)| std::mem::take(&mut it.finds)).collect();
        if finds.is_empty() {
            finds.push(Find::nothing(Witness { chunk: 0..0, is_superseded: false }));
        }
        let merged = merge(finds, &case.source);
        if let Some(dispute) = Dispute::of(&merged, case.source.text()) {
            let source = case.source.passages(&dispute.passages);
            let bytes = 0..source.text().len();
            let allowance = Allowance { corrections: 0, ..case.allowance };
            let brief = |brief: &Brief<T>| brief.for_conflicts(&dispute.members);
            let case = case.within(allowance, source, brief).about_conflicts();
            self.open(Subject::Conflicts(dispute), Query::new(case, bytes));
        }
        self.merged = Some(merged);
    }

    /// # Errors
    /// No call got a reply. That is the failure of the first.
    pub(in crate::extract) fn finish<T>(self, case: &Case<T>) -> Result<Assembly, Failure> {
        let Self { waiting, mut outcomes, merged, settling, .. } = self;
        if outcomes.iter().all(|(_, outcome)| outcome.attempts.is_empty())
            && let Some(failure) = outcomes.iter_mut().find_map(|(_, it)| it.failure.take())
        {
            return Err(failure);
        }
        let mut harvest = Harvest {
            answer: merged.ok_or_else(|| Failure::new(FailureKind::Incomplete, None))?,
            attempts: Vec::new(),
            consultations: Vec::new(),
            failed: Vec::new(),
            cause: None,
        };
        for (bytes, mut outcome) in outcomes {
            harvest.attempts.append(&mut outcome.attempts);
            harvest.consultations.append(&mut outcome.consultations);
            let Some(failure) = outcome.failure else { continue };
            harvest.failed.push(FailedChunk::new(&case.source, bytes, &failure));
            if failure.kind == FailureKind::Transport {
                harvest.cause = failure.cause;
            }
        }
        let unasked = "it was not asked about, since the calls before it had failed";
        let unasked =
            waiting.into_iter().map(|it| FailedChunk::new(&case.source, it.bytes, &unasked));
        harvest.failed.extend(unasked);
        harvest.consultations.extend(settling);
        Ok(Assembly::new(case, harvest))
    }
}
