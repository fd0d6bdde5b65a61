//! The line of JSON that says what came of one text.

use contract_client::Error;
use contract_core::{
    Accepted, Attempt, Doubt, Failure, FailureKind, Language, Repair, Usage, Value, Violation, json,
};

pub(crate) type Outcome = Result<Accepted<Value>, Failure>;

/// An object that is built as text, so that each number keeps its digits.
#[derive(Default)]
struct Line(Vec<String>);

impl Line {
    fn of(id: Option<&Value>) -> Self {
        let mut line = Self::default();
        if let Some(id) = id {
            line.add("id", id);
        }
        line
    }

    /// `json` must display as JSON.
    fn add(&mut self, name: &str, json: impl std::fmt::Display) {
        self.0.push(format!("\"{name}\":{json}"));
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

    fn finish(self) -> String {
        format!("{{{}}}", self.0.join(","))
    }
}

pub(crate) fn line(id: Option<&Value>, outcome: &Outcome, language: Language) -> String {
    match outcome {
        Ok(value) => accepted(id, value, language),
        Err(failure) => failed(id, failure, language),
    }
}

pub(crate) fn accepted(
    id: Option<&Value>,
    accepted: &Accepted<Value>,
    language: Language,
) -> String {
    let mut line = Line::of(id);
    line.add("accepted", accepted.json_text());
    line.add("repairs", json!(accepted.repairs().iter().map(Repair::kind).collect::<Vec<_>>()));
    line.add("evidence", json!(accepted.evidence()));
    line.add_doubts(accepted.doubts(), language);
    line.add_calls(accepted.attempts(), accepted.consultations());
    line.finish()
}

fn failed(id: Option<&Value>, failure: &Failure, language: Language) -> String {
    let rejection = failure.rejection().filter(|_| failure.kind() != FailureKind::Transport);
    let violations = rejection.iter().flat_map(|rejection| rejection.violations());
    let kind = rejection.map_or(failure.kind().as_str(), |rejection| rejection.kind().as_str());
    let mut line = Line::of(id);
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
    line.add_calls(failure.attempts(), failure.consultations());
    line.finish()
}
