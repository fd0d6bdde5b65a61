//! Tells a model what to correct.

use super::violation::{Advice, Code, Violation, Violations};
use crate::text::{Language, Path, Sentence, excerpt};

const MOST_FAULTS: usize = 10;
const LONGEST_PATH: usize = 120;

pub(crate) fn line(violation: &Violation, language: Language) -> String {
    labelled(violation.path(), &violation.message(language), language)
}

pub(super) fn labelled(path: &Path, message: &str, language: Language) -> String {
    if path.is_root() {
        return message.to_owned();
    }
    let label = excerpt(&path.to_string(), LONGEST_PATH);
    language.say(Sentence::Labelled { label: &label, text: message })
}

/// A model that hears that its date is past makes up another, one that hears of a doubt changes a
/// value that may be right, and the rest are not its doing.
fn can_be_corrected(violation: &Violation) -> bool {
    !matches!(
        violation.code(),
        Code::Past
            | Code::Doubt
            | Code::Undecided
            | Code::NoSource
            | Code::AsyncRule
            | Code::InvalidContract
    )
}

/// Whether the easy way to obey would be to make a value up.
fn tempts_invention(violation: &Violation) -> bool {
    use Code::{CopiedExample, Format, MissingField, NonEmpty, Null, Pattern, Range, Ungrounded};
    matches!(
        violation.code(),
        Null | MissingField | NonEmpty | Format | Pattern | Range | Ungrounded | CopiedExample
    )
}

/// A model that is offered `null` takes it, so the offer is left out if the source may hold any of
/// the values that were not found.
fn advice(violations: &[&Violation], language: Language) -> Vec<String> {
    let (mut lines, mut may_be_stated) = (Vec::new(), false);
    for violation in violations {
        let line = match &violation.0.advice {
            Advice::Usual => continue,
            Advice::LookAgain => language.say(Sentence::LookAgain),
            Advice::Choose(candidates) => candidates.get(language).to_owned(),
            Advice::SourceBreaksCheck { .. } => language.say(Sentence::KeepStatedValues),
        };
        may_be_stated = true;
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if !may_be_stated && violations.iter().copied().any(tempts_invention) {
        lines.push(language.say(Sentence::NeverInvent));
    }
    lines
}

pub(crate) fn write(violations: &Violations, language: Language) -> String {
    let correctable: Vec<_> =
        violations.stored.iter().filter(|violation| can_be_corrected(violation)).collect();
    if correctable.is_empty() {
        return String::new();
    }
    let shown = &correctable[..correctable.len().min(MOST_FAULTS)];
    let mut lines = vec![language.say(Sentence::NotAccepted)];
    lines.extend(shown.iter().map(|violation| format!("- {}", line(violation, language))));
    let not_stored = violations.count - violations.stored.len();
    let more = not_stored + correctable.len() - shown.len();
    if more > 0 {
        lines.push(format!("- {}", language.say(Sentence::MoreFaults(more))));
    }
    lines.extend(advice(shown, language));
    lines.push(language.say(Sentence::ReplyCorrected));
    lines.join("\n")
}
