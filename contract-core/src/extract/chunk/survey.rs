//! Decides which chunk is asked next, splits those that are too long, and keeps what they bring.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::assembly::{Assembly, Harvest};
use super::conflict::Dispute;
use super::cut::{self, Tables};
use super::find::{Find, Witness};
use super::leave::Clerk;
use super::merge::Merger;
use super::visit::{Progress, Report, Visit};
use crate::extract::allowance::Allowance;
use crate::extract::brief::Brief;
use crate::extract::case::Case;
use crate::extract::errand::Errand;
use crate::extract::model::Cause;
use crate::extract::{FailedChunk, Failure, FailureKind, Response};
use crate::outcome::Attempt;

/// If so many calls fail before any reply, the others would too, as with a wrong key.
const MOST_OUTAGES: usize = 4;

/// If so many of a chunk's smallest pieces are too long and none is read, its length is not the cause.
const MOST_DEAD_ENDS: usize = 2;

pub(in crate::extract) struct Survey {
    waiting: VecDeque<Chunk>,
    /// By their tickets.
    open: HashMap<usize, (Chunk, Box<Visit>)>,
    /// The tickets of the open visits that have a request to send.
    ready: VecDeque<usize>,
    tickets: usize,
    tables: Tables,
    /// For each chunk of the first cut, how many of its smallest pieces were too long. `None` once
    /// one of its pieces has been read.
    dead_ends: Vec<Option<usize>>,
    reports: Vec<(Range<usize>, Report)>,
    has_had_reply: bool,
    /// Once all chunks are in.
    merged: Option<Find>,
    dispute: Option<Dispute>,
    settling: Vec<Attempt>,
}

#[derive(Clone)]
struct Chunk {
    bytes: Range<usize>,
    /// The number of the chunk of the first cut that it is, or is a piece of.
    origin: usize,
    halves: Option<[Range<usize>; 2]>,
}

impl Survey {
    pub(in crate::extract) fn new<T>(case: &Case<T>, size: usize) -> Self {
        let text = case.source.text();
        let chunks = cut::chunks(text, size).into_iter().enumerate();
        let waiting: VecDeque<_> =
            chunks.map(|(origin, bytes)| Chunk { bytes, origin, halves: None }).collect();
        Self {
            dead_ends: vec![Some(0); waiting.len()],
            waiting,
            open: HashMap::new(),
            ready: VecDeque::new(),
            tickets: 0,
            tables: Tables::of(text),
            reports: Vec::new(),
            has_had_reply: false,
            merged: None,
            dispute: None,
            settling: Vec::new(),
        }
    }

    /// A call that can be made now. With none in flight, `None` means that it has ended.
    pub(in crate::extract) fn next_errand<T>(&mut self, case: &Case<T>) -> Option<Errand> {
        if self.ready.is_empty() {
            match self.next_chunk(case) {
                Some(chunk) => self.begin(case, chunk),
                None if self.open.is_empty() && self.merged.is_none() => self.merge(case),
                None => {}
            }
        }
        let ticket = self.ready.pop_front()?;
        Some(Errand { ticket, request: self.open.get(&ticket)?.1.request() })
    }

    /// A stretch of blank pages is not worth a call.
    fn next_chunk<T>(&mut self, case: &Case<T>) -> Option<Chunk> {
        if !self.has_had_reply && self.reports.len() >= MOST_OUTAGES {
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
        if self.dead_ends[chunk.origin].is_none_or(|count| count < MOST_DEAD_ENDS) {
            chunk.halves = cut::halves(whole.text(), &bytes);
        }
        let allowance = Allowance { can_split: chunk.halves.is_some(), ..case.allowance };
        let case = if bytes.len() == whole.text().len() {
            case.within(allowance, whole.clone(), Brief::for_only_chunk)
        } else {
            let heading = self.tables.heading_over(bytes.start);
            let source = whole.without_pictures().chunk(bytes.clone(), heading);
            case.within(allowance, source, Brief::for_chunk)
        };
        self.open_visit(chunk, case);
    }

    fn open_visit(&mut self, chunk: Chunk, case: Case<Value>) {
        self.tickets += 1;
        let visit = Box::new(Visit::new(case, chunk.bytes.clone()));
        self.open.insert(self.tickets, (chunk, visit));
        self.ready.push_back(self.tickets);
    }

    pub(in crate::extract) fn hear(&mut self, ticket: usize, response: Result<Response, Cause>) {
        let Some((chunk, visit)) = self.open.remove(&ticket) else { return };
        self.has_had_reply |= response.is_ok();
        match visit.receive(response) {
            Progress::Waiting(visit) => {
                self.open.insert(ticket, (chunk, visit));
                self.ready.push_back(ticket);
            }
            Progress::Ended(report) if self.merged.is_some() => self.settle(*report),
            Progress::Ended(report) => self.file(chunk, *report),
        }
    }

    fn file(&mut self, Chunk { bytes, origin, halves }: Chunk, mut report: Report) {
        let dead_ends = &mut self.dead_ends[origin];
        match halves.filter(|_| report.is_too_long) {
            Some(halves) => {
                // The server has answered, if only to say that the chunk is too long.
                self.has_had_reply = true;
                (report.finds, report.failure) = (Vec::new(), None);
                for bytes in halves.into_iter().rev() {
                    self.waiting.push_front(Chunk { bytes, origin, halves: None });
                }
            }
            None if report.is_too_long => *dead_ends = dead_ends.map(|count| count + 1),
            None if report.failure.is_none() => *dead_ends = None,
            None => {}
        }
        self.reports.push((bytes, report));
    }

    /// The order in which the replies came must not show in the answer.
    fn merge<T>(&mut self, case: &Case<T>) {
        self.reports.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        let reports = self.reports.iter_mut();
        let mut finds: Vec<_> = reports.flat_map(|(_, it)| std::mem::take(&mut it.finds)).collect();
        if finds.is_empty() {
            finds.push(Find::nothing(Witness { chunk: 0..0, is_superseded: false }));
        }
        let merged = Merger::new(Clerk { source: &case.source }).merge(finds);
        self.dispute = Dispute::of(&merged, case.source.text());
        self.merged = Some(merged);
        if let Some(dispute) = &self.dispute {
            let source = case.source.passages(&dispute.passages);
            let allowance = Allowance { corrections: 0, ..case.allowance };
            let brief = |brief: &Brief<T>| brief.for_conflicts(&dispute.members);
            let case = case.within(allowance, source, brief).without_consultations();
            self.open_visit(Chunk { bytes: 0..0, origin: 0, halves: None }, case);
        }
    }

    /// Where the call fails or names no rival, the conflict stays, and becomes a doubt.
    fn settle(&mut self, report: Report) {
        if let (Some(dispute), Some(merged)) = (&self.dispute, &mut self.merged)
            && let Some(verdict) = report.finds.first()
        {
            dispute.settle(merged, verdict);
        }
        self.settling = report.attempts;
    }

    /// # Errors
    /// No call got a reply. That is the failure of the first.
    pub(in crate::extract) fn finish<T>(self, case: &Case<T>) -> Result<Assembly, Failure> {
        let Self { waiting, mut reports, merged, settling, .. } = self;
        if reports.iter().all(|(_, report)| report.attempts.is_empty())
            && let Some(failure) = reports.iter_mut().find_map(|(_, report)| report.failure.take())
        {
            return Err(failure);
        }
        let answer = merged.ok_or_else(|| Failure::new(FailureKind::Incomplete, None))?;
        let (attempts, failed) = (Vec::new(), Vec::new());
        let mut harvest =
            Harvest { answer, attempts, consultations: Vec::new(), failed, cause: None };
        for (bytes, mut report) in reports {
            harvest.attempts.append(&mut report.attempts);
            harvest.consultations.append(&mut report.consultations);
            if let Some(failure) = report.failure {
                let is_call = failure.kind == FailureKind::Transport;
                harvest.cause =
                    failure.cause.as_ref().filter(|_| is_call).map(Arc::clone).or(harvest.cause);
                harvest.failed.push(FailedChunk::new(&case.source, bytes, &failure));
            }
        }
        let unasked = Failure::new(
            FailureKind::Transport,
            harvest.cause.is_some().then(|| "the chunks before it got no reply".into()),
        );
        harvest.failed.extend(
            waiting.into_iter().map(|it| FailedChunk::new(&case.source, it.bytes, &unasked)),
        );
        harvest.consultations.extend(settling);
        Ok(Assembly::new(case, harvest))
    }
}
