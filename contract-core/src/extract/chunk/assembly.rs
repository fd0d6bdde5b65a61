//! Holds the merged answer to the whole contract, against the whole source.

use serde::de::DeserializeOwned;

use super::find::{Content, Find};
use super::leave::{forget_faults, leave_out_items, leave_out_values, put_back};
use super::write::{Written, write};
use crate::extract::case::Case;
use crate::extract::model::Cause;
use crate::extract::standing::Standing;
use crate::extract::{FailedChunk, Failure, FailureKind};
use crate::ground::Source;
use crate::guard::{Accepted, Checked, Guard, Reading};
use crate::outcome::{Attempt, Code, Doubt, DoubtReason, Rejection, Reply};
use crate::text::{Misgiving, Path};

/// Each layer may find items to leave out. A type's own `Deserialize` finds only one at a time, and
/// each check reads the whole answer.
const MOST_CHECKS: usize = 32;

/// What the calls about the chunks have brought.
pub(super) struct Harvest {
    pub(super) answer: Find,
    pub(super) attempts: Vec<Attempt>,
    pub(super) consultations: Vec<Attempt>,
    pub(super) failed: Vec<FailedChunk>,
    /// The error of the last call that failed, if its chunk did.
    pub(super) cause: Option<std::sync::Arc<Cause>>,
}

pub(in crate::extract) struct Assembly {
    harvest: Harvest,
    written: Written,
    /// With the place of each value that is written.
    source: Source,
    checks: usize,
    /// Set once a faulty value has been put back, after which the answer must not pass.
    lacked_value: Option<Rejection>,
}

impl Assembly {
    pub(super) fn new<T>(case: &Case<T>, mut harvest: Harvest) -> Self {
        leave_out_items(&mut harvest.answer, &case.source);
        leave_out_values(&mut harvest.answer, &case.source);
        let (written, source) = (Written::default(), case.source.clone());
        let mut assembly = Self { harvest, written, source, checks: 0, lacked_value: None };
        assembly.write(case);
        assembly
    }

    fn write<T>(&mut self, case: &Case<T>) {
        forget_faults(&mut self.harvest.answer);
        self.written = write(&self.harvest.answer, case.guard(0).plain_shape(), &case.source);
        self.source = case.source.pinned(std::mem::take(&mut self.written.pins));
        self.checks += 1;
    }

    pub(in crate::extract) fn conclude<T: DeserializeOwned>(
        mut self,
        case: &Case<T>,
    ) -> Result<Accepted<T>, Failure> {
        let guard = guard_of(case);
        loop {
            let verdict = guard.judge(&Reply::new(&self.written.json), Some(&self.source));
            if !self.mends(case, &verdict) {
                return self.end(case, &guard, verdict);
            }
        }
    }

    /// As [`conclude`](Self::conclude), and awaits the async rules.
    pub(in crate::extract) async fn conclude_async<T: DeserializeOwned>(
        mut self,
        case: &Case<T>,
    ) -> Result<Accepted<T>, Failure> {
        let guard = guard_of(case);
        loop {
            let reply = Reply::new(&self.written.json);
            let verdict = guard.judge_async(&reply, Some(&self.source)).await;
            if !self.mends(case, &verdict) {
                return self.end(case, &guard, verdict);
            }
        }
    }

    /// Leaves out the items that the verdict blames, and says whether it blames any.
    fn mends<T>(&mut self, case: &Case<T>, verdict: &Checked<T>) -> bool {
        let Some(rejection) = verdict.as_ref().err().filter(|_| self.checks < MOST_CHECKS) else {
            return false;
        };
        let faults = |is_wanted: fn(Code) -> bool| {
            let violations = rejection.violations().iter().filter(|it| is_wanted(it.code()));
            violations
                .map(|it| Doubt::of_violation(it, it.path().clone(), DoubtReason::Fault))
                .collect()
        };
        let answer = &mut self.harvest.answer;
        // A set has each value once, however often the source says it, so nothing is lost here.
        answer.attach(faults(|code| code == Code::Unique), 0);
        let mut has_changed = drop_repeats(answer);
        if !has_changed {
            answer.attach(faults(|code| code != Code::Undecided), 0);
            has_changed = leave_out_items(answer, &case.source);
        }
        // The failure must show the value's own fault, and not say that the source lacks it.
        if !has_changed && put_back(answer) {
            self.lacked_value = Some(rejection.clone());
            has_changed = true;
        }
        if has_changed {
            self.write(case);
        }
        has_changed
    }

    fn end<T: DeserializeOwned>(
        self,
        case: &Case<T>,
        guard: &Guard<T>,
        verdict: Checked<T>,
    ) -> Result<Accepted<T>, Failure> {
        let Self { harvest, written, source, lacked_value, .. } = self;
        let verdict = verdict.and_then(|accepted| lacked_value.map_or(Ok(accepted), Err));
        let (mut reading, mut failure) = match verdict {
            Ok(accepted) => (Some(accepted.reading), None),
            Err(rejection) => {
                let draft = guard.draft(&Reply::new(&written.json), &rejection, &source);
                (draft, Some(Failure::of_last_check(rejection).with_chunks(Vec::new())))
            }
        };
        if let Some(reading) = &mut reading {
            inform(reading, written, &harvest.failed);
        }
        if !harvest.failed.is_empty() {
            let incomplete = Failure::new(FailureKind::Incomplete, None);
            failure =
                Some(Failure { cause: harvest.cause, ..incomplete }.with_chunks(harvest.failed));
        }
        let (attempts, consultations) = (harvest.attempts, harvest.consultations);
        Standing { reading, failure, attempts, consultations, ..Standing::default() }.conclude(case)
    }
}

/// It reports every fault, since each may be an item to leave out.
fn guard_of<T>(case: &Case<T>) -> Guard<T> {
    let mut guard = case.guard(0).for_merged_answer();
    guard.settings.limits.violations = usize::MAX;
    guard
}

/// Gives the merged answer what was known of the replies that it came from.
fn inform(reading: &mut Reading, written: Written, failed: &[FailedChunk]) {
    // The merged text was checked with no prompt in mind.
    reading.forget(DoubtReason::Example);
    let unread = failed.iter().map(|chunk| {
        let (first_line, last_line) = chunk.lines().into_inner();
        let words = Misgiving::UnreadChunk { first_line, last_line };
        Doubt::new(Path::default(), 0, DoubtReason::Unread, words)
    });
    reading.doubt(written.doubts.into_iter().chain(unread).collect());
    reading.left_out = written.left_out;
}

/// The repeats are the items that have been marked as faults.
fn drop_repeats(find: &mut Find) -> bool {
    let mut has_changed = false;
    if let Content::List(items) = &mut find.content {
        has_changed = items.extract_if(.., |item| item.own_fault().is_some()).count() > 0;
    }
    find.inner_mut().into_iter().fold(has_changed, |any, inner| drop_repeats(inner) | any)
}
