//! The changes as text for a person, and as JSON for a program.

use contract_core::json;

use super::change::{Change, Effect};
use super::prompt::Difference;
use crate::output::one_line;

pub(super) struct Report {
    pub(super) contracts: Vec<Compared>,
}

#[derive(Default)]
pub(super) struct Compared {
    pub(super) name: String,
    pub(super) changes: Vec<Change>,
    /// `None` unless both sides are schemas.
    pub(super) prompt: Option<Difference>,
}

const LOCK_NOTE: &str =
    "A lock file holds no descriptions, examples or order, so prompts were not compared.";

impl Report {
    pub(super) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.contracts.iter().flat_map(|contract| &contract.changes)
    }

    /// The worst of them.
    pub(super) fn effect(&self) -> Effect {
        self.changes().map(|change| change.effect).max().unwrap_or(Effect::Passes)
    }

    pub(super) fn may_change_prompt(&self) -> bool {
        self.changes().any(|change| change.changes_prompt != Some(false))
    }

    /// Only two schemas have prompts, and they are one contract.
    fn prompt(&self) -> Option<&Difference> {
        self.contracts.first()?.prompt.as_ref()
    }

    pub(super) fn json(&self) -> String {
        let mut changes = Vec::new();
        for contract in &self.contracts {
            changes.extend(contract.changes.iter().map(|change| {
                json!({
                    "contract": contract.name,
                    "path": change.path,
                    "change": change.what,
                    "effect": change.effect,
                    "changes_prompt": change.changes_prompt,
                })
            }));
        }
        let report = json!({
            "effect": self.effect(),
            "changes_prompt": self.prompt().map(|prompt| prompt.is_changed),
            "changes": changes,
            "prompt_lines": self.prompt(),
        });
        report.to_string()
    }

    pub(super) fn text(&self, shows_prompt: bool) -> String {
        let mut sections = Vec::new();
        for contract in self.contracts.iter().filter(|contract| !contract.changes.is_empty()) {
            let heading = match contract.prompt {
                Some(_) => "answers    prompt   change".to_owned(),
                None => one_line(&format!("{}:", contract.name)),
            };
            let rows = contract.changes.iter().map(row);
            sections.push([heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n"));
        }
        if let Some(prompt) = self.prompt().filter(|prompt| shows_prompt && prompt.is_changed) {
            let removed = prompt.removed.iter().map(|line| format!("- {line}"));
            let added = prompt.added.iter().map(|line| format!("+ {line}"));
            sections.push(removed.chain(added).collect::<Vec<_>>().join("\n"));
        }
        sections.push(self.summary());
        sections.retain(|section| !section.is_empty());
        sections.join("\n\n")
    }

    fn summary(&self) -> String {
        let count = |effect| self.changes().filter(|change| change.effect == effect).count();
        let (all, breaking, open) =
            (self.changes().count(), count(Effect::Breaks), count(Effect::MayBreak));
        let changes = if all == 1 { "1 change".to_owned() } else { format!("{all} changes") };
        let breaks = if breaking == 1 { "breaks" } else { "break" };
        let answers = match (breaking, open) {
            _ if all == 0 => "No changes.".to_owned(),
            (0, 0) => format!("{changes}. Stored answers still pass."),
            (0, _) => format!("{changes}, of which {open} may break stored answers."),
            (_, 0) => format!("{changes}, of which {breaking} {breaks} stored answers."),
            _ => format!("{changes}, of which {breaking} {breaks} stored answers and {open} may."),
        };
        match self.prompt() {
            Some(prompt) if prompt.is_changed => format!("{answers} The prompt changes."),
            Some(_) => format!("{answers} The prompt is the same."),
            None => format!("{answers}\n{LOCK_NOTE}"),
        }
    }
}

fn row(change: &Change) -> String {
    let answers = match change.effect {
        Effect::Passes => "pass",
        Effect::MayBreak => "may break",
        Effect::Breaks => "break",
    };
    let prompt = match change.changes_prompt {
        Some(true) => "changes  ",
        Some(false) => "same     ",
        None => "",
    };
    let path = if change.path.is_empty() { "(root)" } else { &change.path };
    one_line(&format!("{answers:<11}{prompt}{path}: {}", change.what))
}
