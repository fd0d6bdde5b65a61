//! Goes through a reply's candidates, and settles on one.

use std::cmp::Reverse;
use std::ops::Range;

use super::contender::{Contender, Other};
use super::judge::{Judge, Judgement};
use super::locate::{Candidate, Fence, Locator, Step};
use super::scan::{Input, Scanner, Stop};
use super::standing::Position;
use super::{Answer, Reader, Unread, cleanup, fit, heading, unread};
use crate::json::{Document, Kind, Tree};
use crate::outcome::{Finish, Repair, RepairKind};
use crate::shape::wording;
use crate::text::SyntaxFault;

/// How much a candidate that is not valid looks like the answer. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    named_fields: usize,
    opens_like_answer: bool,
    is_alone: bool,
    faults: Reverse<usize>,
}

struct Closest {
    likeness: Likeness,
    judgement: Judgement,
    span: Range<usize>,
}

#[derive(Default)]
struct Tally {
    valid: Option<Contender>,
    repeats: Vec<Repair>,
    rival: Option<Range<usize>>,
    closest: Option<Closest>,
    /// Of the other data before the valid answer, what has the best standing.
    earlier: Option<Other>,
    /// The same after it.
    later: Option<Other>,
    /// Where the last candidate ended.
    reached: usize,
    /// Whether the reply opened with a heading for reasoning, and none for the answer has come.
    is_under_heading: bool,
}

impl Tally {
    /// Reads the prose up to `end`. A heading for the answer makes drafts of all before it.
    fn pass_prose(&mut self, text: &str, end: usize) {
        if self.is_under_heading && text.get(self.reached..end).is_some_and(heading::opens_answer) {
            *self = Self { reached: self.reached, ..Self::default() };
        }
    }
}

struct Chooser<'a> {
    judge: Judge<'a>,
    /// How many JSON strings the text stands in.
    encodings: usize,
}

pub(super) fn choose(
    reader: Reader<'_>,
    text: &str,
    finish: Finish,
) -> Result<Answer, Box<Unread>> {
    Chooser { judge: Judge::new(reader, text, finish), encodings: 0 }.choose()
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Answer, Box<Unread>> {
        let Judge { reader, text, .. } = self.judge;
        let mut scanner = Scanner::for_reply(reader.limits.depth, text.len());
        // Most replies are valid JSON and nothing else, and leave nothing to choose.
        if scanner.run_plain_reply(text) && self.judge.is_flawless(&scanner) {
            return Ok(Answer { tree: scanner.tree, repairs: Vec::new() });
        }
        let mut locator = Locator::going_on_with(scanner);
        let mut fits = |reading: &mut Scanner, stop: &Stop| {
            matches!(self.judge.judge(reading, stop), Judgement::Valid(_))
        };
        let mut tally =
            Tally { is_under_heading: heading::opens_reasoning(text), ..Tally::default() };
        loop {
            match locator.next(Input::whole(text), &mut fits) {
                Step::Candidate(Candidate { stop: Stop::TooDeep, .. }) => {
                    return Err(unread::too_deep(locator.scanner.position, reader.limits));
                }
                Step::Candidate(candidate) if tally.rival.is_none() || tally.is_under_heading => {
                    self.weigh(&candidate, &mut locator.scanner, &mut tally)
                }
                Step::Candidate(_) => {}
                Step::Drafts => tally = Tally { reached: locator.reached(), ..Tally::default() },
                Step::Waiting | Step::End => return self.settle(&mut tally, &mut locator),
            }
        }
    }

    fn weigh(&self, candidate: &Candidate, scanner: &mut Scanner, tally: &mut Tally) {
        let (text, span) = (self.judge.text, candidate.span.clone());
        let position = Position { since: tally.reached, span: span.clone() };
        if self.is_slight(candidate, &position, &scanner.tree) {
            if matches!(&text[span], "[]" | "{}") {
                self.note_other_data(position, tally);
            }
            return;
        }
        tally.pass_prose(text, span.start);
        tally.reached = span.end;
        let is_data = scanner.is_committed || candidate.stop == Stop::Done;
        let is_committed = scanner.is_committed;
        match self.judgement(candidate, &position, scanner) {
            Judgement::Valid(answer) => {
                let contender = Contender::new(answer, candidate, position, text);
                let Some(first) = &mut tally.valid else { return tally.valid = Some(contender) };
                if first.absorb(contender, text) {
                    tally.repeats.push(Repair::new(RepairKind::RepeatedAnswer, span));
                } else {
                    tally.rival = Some(span);
                }
            }
            judgement => {
                let is_echo = matches!(&judgement, Judgement::Invalid(answer, _) if self.judge.echo(answer).is_some());
                if is_data && !is_echo {
                    self.note_other_data(position, tally);
                }
                self.count_faulty(candidate, judgement, is_committed, tally);
            }
        }
    }

    /// Whether prose may hold such a value without meaning it as an answer.
    fn is_slight(&self, candidate: &Candidate, position: &Position, tree: &Tree) -> bool {
        let text = self.judge.text;
        if candidate.stop != Stop::Done || candidate.is_alone || candidate.is_escaped {
            return false;
        }
        if tree.entries.len() == 1 {
            let is_list_wanted = || fit::opens_like_answer(self.judge.reader.shape, "[");
            return !(&text[position.span.clone()] == "[]"
                && position.fills_line(text)
                && is_list_wanted());
        }
        fit::is_footnote(text, Document { reply: text, tree }.root())
    }

    fn judgement(
        &self,
        candidate: &Candidate,
        position: &Position,
        scanner: &mut Scanner,
    ) -> Judgement {
        let judgement = self.judge.judge(scanner, &candidate.stop);
        let encoded = match &judgement {
            Judgement::Valid(answer) if candidate.is_escaped => Some(answer),
            Judgement::Invalid(answer, _) => Some(answer),
            _ => None,
        };
        let is_code =
            || candidate.context.fence == Some(Fence::Code) || position.is_in_code(self.judge.text);
        match encoded.and_then(|answer| self.decode(answer)) {
            Some(inner) => inner,
            None if candidate.is_escaped => {
                Judgement::Broken(SyntaxFault::Key, position.span.clone())
            }
            None => self.judge.refuse_second_readings(judgement, is_code),
        }
    }

    fn count_faulty(
        &self,
        candidate: &Candidate,
        judgement: Judgement,
        is_committed: bool,
        tally: &mut Tally,
    ) {
        let (shape, span) = (self.judge.reader.shape, candidate.span.clone());
        let written = self.judge.text.get(span.clone()).unwrap_or_default();
        let faults = if let Judgement::Invalid(_, faults) = judgement { faults } else { 1 };
        let likeness = Likeness {
            named_fields: fit::named_fields(shape, written),
            opens_like_answer: fit::opens_like_answer(shape, written),
            is_alone: candidate.is_alone,
            faults: Reverse(faults),
        };
        if tally.valid.is_some() {
            // It may be a correction of the valid one.
            let was_cut_early = matches!(judgement, Judgement::Cut(_))
                && !written.contains([':', '：'])
                && self.judge.finish != Finish::Stop;
            let is_like_answer = likeness.opens_like_answer
                && (was_cut_early
                    || (fit::may_lack_names(shape) && (is_committed || written.len() > 2)));
            if is_like_answer || likeness.named_fields > 0 {
                return tally.rival = Some(span);
            }
        }
        // A later one wins a tie.
        if tally.closest.as_ref().is_none_or(|closest| likeness >= closest.likeness) {
            tally.closest = Some(Closest { likeness, judgement, span });
        }
    }

    fn note_other_data(&self, position: Position, tally: &mut Tally) {
        let text = self.judge.text;
        let best = if tally.valid.is_some() { &mut tally.later } else { &mut tally.earlier };
        if fit::opens_like_answer(self.judge.reader.shape, &text[position.span.clone()]) {
            let standing = position.standing(text);
            if best.as_ref().is_none_or(|best| standing > best.standing) {
                *best = Some(Other { standing, span: position.span });
            }
        }
    }

    /// Reads the JSON inside a reply that is one JSON string. All of it gets that string's span.
    fn decode(&self, outer: &Answer) -> Option<Judgement> {
        const MOST_ENCODINGS: usize = 2;
        let document = Document { reply: self.judge.text, tree: &outer.tree };
        let (root, span) = (document.root(), document.root().span());
        if root.kind() != Kind::Text
            || self.encodings == MOST_ENCODINGS
            || !root.text().trim_start().starts_with(['{', '[', '`', '"'])
        {
            return None;
        }
        let moved = |inner: Answer| {
            let mut tree = Tree::default();
            if !inner.tree.entries.is_empty() {
                tree.push_copy(
                    Document { reply: root.text(), tree: &inner.tree }.root(),
                    Some(&span),
                );
            }
            let mut kinds: Vec<_> = inner
                .repairs
                .iter()
                .chain(&outer.repairs)
                .map(Repair::kind)
                .chain([RepairKind::DoubleEncoded])
                .collect();
            kinds.sort_unstable();
            kinds.dedup();
            Answer {
                tree,
                repairs: kinds.into_iter().map(|kind| Repair::new(kind, span.clone())).collect(),
            }
        };
        let judge = Judge::new(self.judge.reader, root.text(), self.judge.finish);
        Some(match (Chooser { judge, encodings: self.encodings + 1 }).choose() {
            Ok(answer) => self.judge.validate(moved(answer)),
            Err(mut unread) => {
                unread
                    .violations
                    .stored
                    .iter_mut()
                    .for_each(|violation| violation.0.span = Some(span.clone()));
                unread.answer = unread.answer.take().map(moved);
                Judgement::Encoded(unread)
            }
        })
    }

    fn settle(&self, tally: &mut Tally, locator: &mut Locator) -> Result<Answer, Box<Unread>> {
        let Judge { reader: Reader { shape, .. }, text, finish, .. } = self.judge;
        tally.pass_prose(text, text.len());
        let is_reasoning = locator.is_reasoning();
        let cleanups = &mut locator.cleanups;
        cleanups.append(&mut tally.repeats);
        if let Some(rival) = tally.rival.take() {
            return Err(unread::ambiguous(rival));
        }
        if let Some(valid) = tally.valid.as_mut().filter(|valid| !valid.is_only_mentioned(text)) {
            if let Some(rival) = valid.outranked_by(text, tally.earlier.take(), tally.later.take())
            {
                return Err(unread::ambiguous(rival));
            }
            // What was cut off may have been reasoning, with this as its draft.
            if finish == Finish::Length && (!valid.is_framed || tally.is_under_heading) {
                return Err(unread::truncated(text.len(), None));
            }
            cleanup::add(&mut valid.answer.repairs, text, &valid.span, cleanups);
            return Ok(std::mem::take(&mut valid.answer));
        }
        let Some(Closest { judgement, span, .. }) = tally.closest.take() else {
            let was_about_to_start =
                finish == Finish::Length || (is_reasoning && finish != Finish::Stop);
            return Err(if was_about_to_start {
                unread::truncated(text.len(), None)
            } else {
                unread::no_json(wording::expected(shape, shape.root()))
            });
        };
        let mut cleaned = |mut answer: Answer, span: &Range<usize>| {
            cleanup::add(&mut answer.repairs, text, span, cleanups);
            answer
        };
        match judgement {
            Judgement::Valid(answer) => Ok(cleaned(answer, &span)),
            Judgement::Invalid(answer, _) => Err(self.judge.structure(cleaned(answer, &span))),
            Judgement::Cut(answer) => Err(self.judge.cut_off(answer, span.end)),
            Judgement::Broken(fault, span) => Err(unread::syntax(shape, fault, text, span)),
            Judgement::Encoded(unread) => Err(unread),
        }
    }
}
