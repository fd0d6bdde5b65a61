//! Judges a reply's candidates by their fit to the contract, and settles on one.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use super::locate::{Candidate, Locator, Step};
use super::scan::{Input, Scanner, Stop};
use super::{Answer, Reader, Unread, cleanup, coerce, echo, fit, unread};
use crate::json::{Canonical, Document, Kind, Tree};
use crate::outcome::{Finish, RejectionKind, Repair, RepairKind, Violation, Violations};
use crate::read::Policy;
use crate::shape::wording;
use crate::text::SyntaxFault;
use crate::validate::validate;

enum Judgement {
    Valid(Answer),
    Invalid(Answer, usize),
    Cut(Answer),
    Broken(SyntaxFault, Range<usize>),
    /// The judgement on the text inside a reply that is one JSON string.
    Encoded(Box<Unread>),
}

/// How much a candidate that is not valid looks like the answer. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    named_fields: usize,
    opens_like_answer: bool,
    is_alone: bool,
    faults: Reverse<usize>,
}

struct Closest {
    fit: Fit,
    judgement: Judgement,
    span: Range<usize>,
}

#[derive(Default)]
struct Tally {
    valid: Option<(Answer, Range<usize>)>,
    repeats: Vec<Repair>,
    rival: Option<Range<usize>>,
    closest: Option<Closest>,
}

struct Chooser<'a> {
    reader: Reader<'a>,
    text: &'a str,
    finish: Finish,
    /// How many JSON strings the text stands in.
    encodings: usize,
    last_brace: OnceCell<Option<usize>>,
}

pub(super) fn choose(
    reader: Reader<'_>,
    text: &str,
    finish: Finish,
) -> Result<Answer, Box<Unread>> {
    Chooser { reader, text, finish, encodings: 0, last_brace: OnceCell::new() }.choose()
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Answer, Box<Unread>> {
        let mut locator = Locator::new(self.reader.limits.depth);
        // About what indented JSON needs, so that the list seldom moves.
        locator.scanner.tree.entries.reserve(self.text.len() / 12 + 8);
        let mut tally = Tally::default();
        loop {
            match locator.next(Input::whole(self.text)) {
                Step::Candidate(Candidate { stop: Stop::TooDeep, .. }) => {
                    return Err(unread::too_deep(locator.scanner.position, self.reader.limits));
                }
                Step::Candidate(candidate) if tally.rival.is_none() => {
                    self.weigh(&candidate, &mut locator.scanner, &mut tally)
                }
                Step::Candidate(_) => {}
                Step::Drafts => tally = Tally::default(),
                Step::Waiting | Step::End => return self.settle(tally, locator),
            }
        }
    }

    fn weigh(&self, candidate: &Candidate, scanner: &mut Scanner, tally: &mut Tally) {
        let (shape, span) = (self.reader.shape, candidate.span.clone());
        if candidate.stop == Stop::Done && !candidate.is_alone && self.is_slight(&scanner.tree) {
            return;
        }
        let written = self.text.get(span.clone()).unwrap_or_default();
        let is_committed = scanner.is_committed;
        match (self.judge(candidate, scanner), &tally.valid) {
            (Judgement::Valid(answer), None) => tally.valid = Some((answer, span)),
            (Judgement::Valid(answer), Some((first, _)))
                if self.are_equal(&first.tree, &answer.tree) =>
            {
                tally.repeats.push(Repair::new(RepairKind::RepeatedAnswer, span));
            }
            (Judgement::Valid(_), Some(_)) => tally.rival = Some(span),
            (judgement, Some(_)) => {
                let was_cut_early = matches!(judgement, Judgement::Cut(_))
                    && !written.contains([':', '：'])
                    && self.finish != Finish::Stop;
                let is_like_answer = fit::opens_like_answer(shape, written)
                    && (was_cut_early
                        || (fit::may_lack_names(shape) && (is_committed || written.len() > 2)));
                if is_like_answer || fit::named_fields(shape, written) > 0 {
                    tally.rival = Some(span);
                }
            }
            (judgement, None) => {
                let faults = if let Judgement::Invalid(_, faults) = judgement { faults } else { 1 };
                let fit = Fit {
                    named_fields: fit::named_fields(shape, written),
                    opens_like_answer: fit::opens_like_answer(shape, written),
                    is_alone: candidate.is_alone,
                    faults: Reverse(faults),
                };
                // A later one wins a tie.
                if tally.closest.as_ref().is_none_or(|closest| fit >= closest.fit) {
                    tally.closest = Some(Closest { fit, judgement, span });
                }
            }
        }
    }

    /// Whether prose may hold such a value without meaning it as an answer.
    fn is_slight(&self, tree: &Tree) -> bool {
        tree.entries.len() == 1
            || fit::is_footnote(self.text, Document { reply: self.text, tree }.root())
    }

    fn are_equal(&self, first: &Tree, second: &Tree) -> bool {
        let [first, second] = [first, second].map(|tree| Document { reply: self.text, tree });
        Canonical::from(first.root()) == Canonical::from(second.root())
    }

    fn judge(&self, candidate: &Candidate, scanner: &mut Scanner) -> Judgement {
        let repairs = std::mem::take(&mut scanner.repairs);
        match &candidate.stop {
            Stop::Broken(fault, span) => Judgement::Broken(*fault, span.clone()),
            Stop::Done
                if self.finish == Finish::Length
                    && candidate.span.end == self.text.len()
                    && scanner.tree.entries[0].kind == Kind::Number =>
            {
                Judgement::Cut(Answer { tree: Tree::default(), repairs })
            }
            Stop::Done => {
                match self.validate(Answer { tree: std::mem::take(&mut scanner.tree), repairs }) {
                    Judgement::Invalid(answer, faults) => {
                        self.decode(&answer).unwrap_or(Judgement::Invalid(answer, faults))
                    }
                    judgement => judgement,
                }
            }
            _ => {
                let (tree, open) = scanner.closed_tree();
                let mut answer = Answer { tree, repairs };
                let is_whole = self.finish == Finish::Stop
                    && scanner.lacks_only_braces()
                    && !self.has_brace_after(&scanner.tree)
                    && fit::has_every_field(
                        self.reader.shape,
                        Document { reply: self.text, tree: &answer.tree }.root(),
                        &open,
                    );
                if !is_whole {
                    return Judgement::Cut(answer);
                }
                answer.repairs.push(Repair::new(
                    RepairKind::MissingBrace,
                    scanner.position..scanner.position,
                ));
                self.validate(answer)
            }
        }
    }

    /// Such a brace may be the answer's own, behind text that was taken for a comment or a fence.
    fn has_brace_after(&self, tree: &Tree) -> bool {
        let end = tree.entries.iter().map(|entry| entry.span.1 as usize).max();
        *self.last_brace.get_or_init(|| self.text.rfind(['}', '｝'])) >= end
    }

    fn validate(&self, mut answer: Answer) -> Judgement {
        let findings = |tree: &Tree| {
            validate(self.reader.shape, Document { reply: self.text, tree }.root(), 0)
        };
        let mut found = findings(&answer.tree);
        if !found.violations.is_empty() && self.reader.policy == Policy::Coerce {
            answer = coerce::coerce(self.reader, self.text, answer);
            found = findings(&answer.tree);
        }
        answer
            .repairs
            .extend(found.repeats.into_iter().map(|key| Repair::new(RepairKind::RepeatedKey, key)));
        match found.violations.count {
            // A schema's `"type": "object"` looks like a tag that only the fallback takes.
            0 if found.has_foreign_members && self.echo(&answer).is_some() => {
                Judgement::Invalid(answer, 1)
            }
            0 => Judgement::Valid(answer),
            faults => Judgement::Invalid(answer, faults),
        }
    }

    /// Reads the JSON inside a reply that is one JSON string. All of it gets that string's span.
    fn decode(&self, outer: &Answer) -> Option<Judgement> {
        const MOST_ENCODINGS: usize = 2;
        let document = Document { reply: self.text, tree: &outer.tree };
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
        let inner = Chooser {
            text: root.text(),
            encodings: self.encodings + 1,
            last_brace: OnceCell::new(),
            ..*self
        };
        Some(match inner.choose() {
            Ok(answer) => self.validate(moved(answer)),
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

    fn settle(&self, tally: Tally, mut locator: Locator) -> Result<Answer, Box<Unread>> {
        let (shape, is_reasoning) = (self.reader.shape, locator.is_reasoning());
        locator.cleanups.extend(tally.repeats);
        let cleaned = |mut answer: Answer, span: &Range<usize>| {
            let cleanups = cleanup::around(self.text, span, locator.cleanups);
            cleanup::add(&mut answer.repairs, span, cleanups);
            answer
        };
        if let Some(rival) = tally.rival {
            return Err(unread::ambiguous(rival));
        }
        if let Some((answer, span)) = tally.valid {
            return Ok(cleaned(answer, &span));
        }
        let Some(Closest { judgement, span, .. }) = tally.closest else {
            let was_about_to_start =
                self.finish == Finish::Length || (is_reasoning && self.finish != Finish::Stop);
            return Err(if was_about_to_start {
                unread::truncated(self.text.len(), None)
            } else {
                unread::no_json(wording::expected(shape, shape.root()))
            });
        };
        match judgement {
            Judgement::Valid(answer) => Ok(cleaned(answer, &span)),
            Judgement::Invalid(answer, _) => Err(self.structure(cleaned(answer, &span))),
            Judgement::Cut(answer) => Err(self.cut_off(answer, span.end)),
            Judgement::Broken(fault, span) => Err(unread::syntax(shape, fault, self.text, span)),
            Judgement::Encoded(unread) => Err(unread),
        }
    }

    fn cut_off(&self, answer: Answer, end: usize) -> Box<Unread> {
        let echo = self.echo(&answer);
        let partial = (self.reader.policy != Policy::Strict).then_some(answer);
        let mut cut = unread::truncated(end, partial);
        if let Some(echo) = echo {
            cut.violations.lead_with(echo);
        }
        cut
    }

    fn structure(&self, answer: Answer) -> Box<Unread> {
        let document = Document { reply: self.text, tree: &answer.tree };
        let violations = match self.echo(&answer) {
            Some(echo) => Violations::from(echo),
            None => {
                validate(self.reader.shape, document.root(), self.reader.limits.violations)
                    .violations
            }
        };
        Box::new(Unread { kind: RejectionKind::Structure, violations, answer: Some(answer) })
    }

    fn echo(&self, answer: &Answer) -> Option<Violation> {
        let document = Document { reply: self.text, tree: &answer.tree };
        let may_be_data = ["properties", "oneof", "anyof"]
            .iter()
            .any(|keyword| fit::field_names(self.reader.shape).contains(*keyword));
        let root = (!answer.tree.entries.is_empty()).then(|| document.root())?;
        (echo::is_schema(root) && (!may_be_data || root.member("$schema").is_some()))
            .then(|| echo::violation(root))
    }
}
