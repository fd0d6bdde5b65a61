//! Writes a verdict line.

use contract_client::{Error, ErrorKind};
use contract_core::{
    Accepted, Attempt, Doubt, Draft, Failure, FailureKind, Language, RejectionKind, Repair, Source,
    Usage, Value, Violation, json,
};
use serde::Serialize;

use crate::exact::Json;
use crate::stamp::Stamp;

pub(crate) type Outcome = Result<Accepted<Value>, Failure>;

/// Why a file, a row or a message gave no source.
#[derive(Clone, Copy)]
pub(crate) enum Unread {
    File(contract_document::ErrorKind),
    /// No text was read from its pictures.
    Pictures,
}

/// An object that is built as text, so that each number keeps its digits.
#[derive(Default)]
pub(crate) struct Line(Vec<String>);

impl Line {
    fn of(id: Option<&Value>) -> Self {
        let mut line = Self::default();
        if let Some(id) = id {
            line.add("id", id);
        }
        line
    }

    pub(crate) fn about(
        id: Option<&Value>,
        outcome: &Outcome,
        source: &Source,
        repeats_source: bool,
        language: Language,
    ) -> Self {
        let (mut line, transcript) = match outcome {
            Ok(value) => (Self::of_accepted(id, value, language), value.transcribed_source()),
            Err(failure) => (
                Self::of_failure(id, failure, language),
                failure.draft().and_then(Draft::transcribed_source),
            ),
        };
        // Evidence says so only of the values that are grounded.
        if source.has_transcript() || transcript.is_some() {
            line.add("transcript", true);
        }
        // It is the text that the evidence points into.
        if repeats_source {
            line.add("source", json!(transcript.unwrap_or(source.text())));
        }
        line
    }

    pub(crate) fn of_unread(id: &Value, cause: Unread, message: &str) -> Self {
        let (failure, error) = match cause {
            Unread::File(kind) => ("unreadable", Some(kind)),
            Unread::Pictures => (FailureKind::NoTranscript.as_str(), None),
        };
        let mut line = Self::of(Some(id));
        line.add("rejected", json!(failure));
        line.add("paths", "[]");
        line.add("failure", json!(failure));
        line.add("message", json!(message));
        if let Some(kind) = error {
            line.add("error", json!(kind.as_str()));
        }
        line.add("doubts", "[]");
        line.add("source", json!(""));
        line
    }

    /// For a value that `check` rejects. Without `feedback`, the message serves as that too.
    pub(crate) fn of_rejected(
        id: Option<&Value>,
        kind: RejectionKind,
        violations: &[Violation],
        feedback: Option<&str>,
        language: Language,
    ) -> Self {
        let said = |violation: &Violation| {
            let colon = if violation.path().is_root() { "" } else { ": " };
            format!("{}{colon}{}", violation.path(), violation.message(language))
        };
        let message = violations.iter().map(said).collect::<Vec<_>>().join("\n");
        let mut line = Self::of(id);
        line.add("rejected", json!(kind));
        line.add("paths", json!(violations.iter().map(Violation::path).collect::<Vec<_>>()));
        line.add("violations", json!(violations));
        line.add("feedback", json!(feedback.unwrap_or(&message)));
        line.add("message", json!(message));
        line
    }

    /// For a gold answer whose only faults are in its unscored values.
    pub(crate) fn of_excused(id: &Value, gold: &Json) -> Self {
        let mut line = Self::of(Some(id));
        line.add("accepted", gold);
        for name in ["repairs", "evidence", "doubts"] {
            line.add(name, "[]");
        }
        line
    }

    /// A line of an earlier run, under another id.
    pub(crate) fn copy_of(earlier: &Json, id: &Value) -> Self {
        let mut line = Self::of(Some(id));
        for (name, value) in
            earlier.children().iter().filter(|(name, _)| name != "id" && name != "stamp")
        {
            line.add(name, value);
        }
        line
    }

    pub(crate) fn add_stamp(&mut self, stamp: Option<&Stamp>) {
        if let Some(stamp) = stamp {
            self.add("stamp", json!(stamp));
        }
    }

    pub(crate) fn add_gold(&mut self, gold: &Json) {
        self.add("gold", gold);
    }

    pub(crate) fn add_unscored(&mut self, pointers: &[String]) {
        self.add_unless_empty("unscored", pointers);
    }

    pub(crate) fn add_outage(&mut self, outage: &Error) {
        self.add("outage", json!(outage.to_string()));
    }

    fn add_unless_empty(&mut self, name: &str, list: &[impl Serialize]) {
        if let Some(json) = serde_json::to_string(list).ok().filter(|_| !list.is_empty()) {
            self.add(name, json);
        }
    }

    /// `json` must display as JSON.
    fn add(&mut self, name: &str, json: impl std::fmt::Display) {
        self.0.push(format!("{}:{json}", json!(name)));
    }

    fn add_doubts(&mut self, doubts: &[Doubt], language: Language) {
        let doubt = |it: &Doubt| json!({"path": it.path(), "reason": it.reason(), "message": it.message(language)});
        self.add("doubts", doubts.iter().map(doubt).collect::<Value>());
    }

    fn add_calls(&mut self, attempts: &[Attempt], consultations: &[Attempt]) {
        if let Some(model) = attempts.last().and_then(Attempt::model) {
            let usage: Usage = attempts.iter().chain(consultations).map(Attempt::usage).sum();
            self.add("model", json!(model));
            self.add("usage", json!(usage));
            self.add("calls", attempts.len() + consultations.len());
        }
    }

    pub(crate) fn finish(self) -> String {
        format!("{{{}}}", self.0.join(","))
    }

    pub(crate) fn of_accepted(
        id: Option<&Value>,
        accepted: &Accepted<Value>,
        language: Language,
    ) -> Self {
        let mut line = Self::of(id);
        line.add("accepted", accepted.json_text());
        line.add("repairs", json!(accepted.repairs().iter().map(Repair::kind).collect::<Vec<_>>()));
        line.add("evidence", json!(accepted.evidence()));
        line.add_doubts(accepted.doubts(), language);
        line.add_unless_empty("left_out", accepted.left_out());
        line.add_calls(accepted.attempts(), accepted.consultations());
        line
    }

    fn of_failure(id: Option<&Value>, failure: &Failure, language: Language) -> Self {
        let rejection = failure.rejection().filter(|_| failure.kind() != FailureKind::Transport);
        let violations = rejection.iter().flat_map(|rejection| rejection.violations());
        let kind = rejection.map_or(failure.kind().as_str(), |rejection| rejection.kind().as_str());
        let mut line = Self::of(id);
        line.add("rejected", json!(kind));
        line.add("paths", json!(violations.map(Violation::path).collect::<Vec<_>>()));
        line.add("failure", json!(failure.kind()));
        line.add("message", json!(failure.to_string()));
        if let Some(error) = Error::of(failure) {
            line.add("error", json!(error.kind()));
        }
        if let Some(draft) = failure.draft() {
            line.add("draft", draft.json_text());
            line.add("evidence", json!(draft.evidence()));
        }
        line.add_doubts(failure.draft().map_or(&[], |draft| draft.doubts()), language);
        line.add_unless_empty("left_out", failure.draft().map_or(&[], Draft::left_out));
        line.add_unless_empty("failed_chunks", failure.failed_chunks());
        line.add_calls(failure.attempts(), failure.consultations());
        line
    }
}

/// The library's message cannot name the command's flags.
pub(crate) fn advice_on_pictures(outcome: &Outcome, source: &Source) -> Option<&'static str> {
    let error = Error::of(outcome.as_ref().err()?)?;
    (error.kind() == ErrorKind::Setup && source.pictures().next().is_some()).then_some(
        "note: for a model that takes no pictures, add --transcriber MODEL or --ocr COMMAND; \
         --skip-pictures goes on with the pages that have text",
    )
}
