//! Tells a model what to correct.

use super::violation::{Advice, Code, Violation, Violations};
use crate::text::{Cue, Language, Path, Sentence, excerpt};

const MOST_FAULTS: usize = 10;
const LONGEST_PATH: usize = 120;

pub(crate) fn line(violation: &Violation, language: Language) -> String {
    labelled(violation.path(), &violation.message(language), language)
}

pub(crate) fn labelled(path: &Path, message: &str, language: Language) -> String {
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
            | Code::Doubted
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
    let not_stored = violations.count - violations.stored.len();
    let mut lines = vec![language.say(Sentence::NotAccepted)];
    lines.extend(listed(shown, not_stored + correctable.len(), language));
    lines.extend(advice(shown, language));
    lines.push(language.say(Sentence::ReplyCorrected));
    lines.join("\n")
}

fn listed(shown: &[&Violation], count: usize, language: Language) -> Vec<String> {
    let more =
        (count > shown.len()).then(|| language.say(Sentence::MoreFaults(count - shown.len())));
    let lines = shown.iter().map(|violation| line(violation, language)).chain(more);
    lines.map(|line| format!("- {line}")).collect()
}

/// Whether a call is turned down for what it asks, and not for how the model wrote it.
pub(crate) fn is_refusal(violation: &Violation) -> bool {
    !can_be_corrected(violation)
        || (violation.code() == Code::Business && !violation.0.asks_for_retry)
}

/// The result of a call that was not run. Unlike in an extraction, there is a user to ask or to tell.
pub(crate) fn write_for_call(violations: &Violations, language: Language) -> String {
    let shown: Vec<_> = violations.stored.iter().take(MOST_FAULTS).collect();
    let mut lines = vec![language.say(Cue::NotRun)];
    lines.extend(listed(&shown, violations.count, language));
    if shown.iter().any(|violation| violation.code() == Code::Doubted) {
        lines.push(language.say(Cue::Confirm));
    } else if violations.stored.iter().any(is_refusal) {
        lines.push(language.say(Cue::TellUser));
    } else {
        let of_extraction = [Sentence::NeverInvent, Sentence::LookAgain].map(|it| language.say(it));
        lines.extend(advice(&shown, language).into_iter().filter(|it| !of_extraction.contains(it)));
        lines.extend(
            shown.iter().copied().any(tempts_invention).then(|| language.say(Cue::AskUser)),
        );
        lines.push(language.say(Cue::CallAgain));
    }
    lines.join("\n")
}
