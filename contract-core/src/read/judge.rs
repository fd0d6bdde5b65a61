//! Judges one candidate against the contract.

use std::cell::OnceCell;
use std::ops::Range;

use super::scan::{Scanner, Stop};
use super::settings::Policy;
use super::{Answer, Reader, Unread, backslash, coerce, echo, fit, merged, unquoted, unread};
use crate::json::{Document, Kind, Tree};
use crate::outcome::{Finish, RejectionKind, Repair, RepairKind, Violation, Violations};
use crate::text::SyntaxFault;
use crate::validate::validate;

pub(super) enum Judgement {
    Valid(Answer),
    /// With the count of its faults.
    Invalid(Answer, usize),
    Cut(Answer),
    Broken(SyntaxFault, Range<usize>),
    /// The judgement on the text inside a reply that is one JSON string.
    Encoded(Box<Unread>),
}

pub(super) struct Judge<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) text: &'a str,
    pub(super) finish: Finish,
    last_brace: OnceCell<Option<usize>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(reader: Reader<'a>, text: &'a str, finish: Finish) -> Self {
        Self { reader, text, finish, last_brace: OnceCell::new() }
    }

    /// Whether `scanner` holds a value that is valid just as it is written.
    pub(super) fn is_flawless(&self, scanner: &Scanner) -> bool {
        let document = Document { reply: self.text, tree: &scanner.tree };
        if !scanner.repairs.is_empty() || self.text_with_second_reading(document, &[]).is_some() {
            return false;
        }
        let found = validate(self.reader.shape, document.root(), 0);
        found.violations.is_empty() && found.repeats.is_empty() && !found.has_foreign_members
    }

    #[inline]
    fn text_with_second_reading(
        &self,
        document: Document<'_>,
        repairs: &[Repair],
    ) -> Option<(SyntaxFault, Range<usize>)> {
        if !self.reader.questions_valid_json {
            return None;
        }
        if !document.tree.decoded.is_empty()
            && let Some(span) =
                backslash::first_with_second_reading(self.text, document.root(), repairs)
        {
            return Some((SyntaxFault::Backslash, span));
        }
        merged::first_with_second_reading(self.text, document.tree, repairs)
            .map(|span| (SyntaxFault::Quote, span))
    }

    /// Takes what `scanner` has read.
    pub(super) fn judge(&self, scanner: &mut Scanner, stop: &Stop) -> Judgement {
        let repairs = std::mem::take(&mut scanner.repairs);
        match stop {
            Stop::Broken(fault, span) => Judgement::Broken(*fault, span.clone()),
            Stop::Done
                if self.finish == Finish::Length
                    && scanner.position == self.text.len()
                    && scanner.tree.entries[0].kind == Kind::Number =>
            {
                Judgement::Cut(Answer { tree: Tree::default(), repairs })
            }
            Stop::Done => {
                self.validate(Answer { tree: std::mem::take(&mut scanner.tree), repairs })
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

    pub(super) fn validate(&self, mut answer: Answer) -> Judgement {
        let findings = |tree: &Tree| {
            validate(self.reader.shape, Document { reply: self.text, tree }.root(), 0)
        };
        let mut found = findings(&answer.tree);
        let converts = self.reader.policy == Policy::Coerce || self.reader.recases_enums;
        if !found.violations.is_empty() && converts {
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

    /// Rejects an answer in which a text or a word without quotes has a second reading.
    /// `is_code` says whether the answer stands in a program.
    pub(super) fn refuse_second_readings(
        &self,
        judgement: Judgement,
        is_code: impl Fn() -> bool,
    ) -> Judgement {
        let (Judgement::Valid(answer) | Judgement::Invalid(answer, _)) = &judgement else {
            return judgement;
        };
        let document = Document { reply: self.text, tree: &answer.tree };
        if let Some((fault, span)) = self.text_with_second_reading(document, &answer.repairs) {
            return Judgement::Broken(fault, span);
        }
        let has_words =
            answer.repairs.iter().any(|repair| repair.kind() == RepairKind::UnquotedValue);
        if has_words
            && matches!(judgement, Judgement::Valid(_))
            && let Some(span) = unquoted::first_with_second_reading(
                self.reader.shape,
                self.text,
                document.root(),
                &answer.repairs,
                is_code(),
            )
        {
            return Judgement::Broken(SyntaxFault::Value, span);
        }
        judgement
    }

    pub(super) fn cut_off(&self, answer: Answer, end: usize) -> Box<Unread> {
        let echo = self.echo(&answer);
        let partial = (self.reader.policy != Policy::Strict).then_some(answer);
        let mut cut = unread::truncated(end, partial);
        if let Some(echo) = echo {
            cut.violations.lead_with(echo);
        }
        cut
    }

    pub(super) fn structure(&self, answer: Answer) -> Box<Unread> {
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

    pub(super) fn echo(&self, answer: &Answer) -> Option<Violation> {
        let document = Document { reply: self.text, tree: &answer.tree };
        let may_be_data = ["properties", "oneof", "anyof"]
            .iter()
            .any(|keyword| fit::field_names(self.reader.shape).contains(*keyword));
        let root = (!answer.tree.entries.is_empty()).then(|| document.root())?;
        (echo::is_schema(root) && (!may_be_data || root.member("$schema").is_some()))
            .then(|| echo::violation(root))
    }
}
