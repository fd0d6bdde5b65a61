//! `contract check` on JSON Lines of sources and their gold values.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use contract_core::{Language, Shape, Value, Violation, json};
use contract_io::files;

use super::gold::{Checker, Verdict};
use crate::arguments::Origin;
use crate::exact::{self, Json};
use crate::output::{self, Stop};
use crate::source_line::SourceLine;
use crate::subschemas::Subschemas;
use crate::{input, verdict};

struct Item {
    id: Value,
    source: String,
    gold: Json,
    unscored: Vec<String>,
}

impl Item {
    fn read(line: &str, number: usize) -> Result<Self, String> {
        const EXPECTED: &str = "expected one object with a \"source\" text and a \"gold\" value";
        match serde_json::from_str(line) {
            Ok(SourceLine { id, source, gold: Some(gold), unscored, .. })
                if line.starts_with('{') =>
            {
                let id = id.unwrap_or(number.into());
                Ok(Self { id, source, gold, unscored: unscored.unwrap_or_default() })
            }
            Ok(_) => Err(EXPECTED.to_owned()),
            Err(error) => Err(exact::complaint(EXPECTED, &error)),
        }
    }
}

/// A model's reply may be JSON Lines too, even with these members if its schema asks for them.
pub(super) fn is_implied(path: &Path, shape: &Shape) -> bool {
    const SAMPLED_LINES: usize = 10;
    let is_lines = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"));
    // A pipe can be read only once.
    if !is_lines || !path.is_file() || asks_for_gold(shape) {
        return false;
    }
    let Ok(file) = files::open(path) else { return false };
    let lines = files::lines(file.take(input::MOST_MEBIBYTES << 20)).map_while(Result::ok);
    let fits = |line: files::Line| line.text.is_ok_and(|text| Item::read(&text, 0).is_ok());
    let sample: Vec<_> = lines.take(SAMPLED_LINES).map(fits).collect();
    let fitting = sample.iter().filter(|fits| **fits).count();
    fitting > 0 && 2 * fitting >= sample.len()
}

fn asks_for_gold(shape: &Shape) -> bool {
    let schema = shape.schema().to_value();
    let root = Subschemas::of_root(&schema);
    let has = |schema: &Value, name| schema["properties"].get(name).is_some();
    [root.child("*"), root]
        .iter()
        .flat_map(Subschemas::all)
        .any(|schema| has(schema, "gold") && (has(schema, "source") || has(schema, "text")))
}

pub(super) fn run(
    path: &Path,
    mut checker: Checker,
    origin: &Origin,
    language: Language,
) -> Result<bool, Stop> {
    let (mut done, mut accepted, mut partly, mut unread) = (0, 0, 0, 0);
    let mut flow = Ok(ControlFlow::Continue(()));
    input::each_line(path, |number, line| {
        if !matches!(flow, Ok(ControlFlow::Continue(()))) {
            return;
        }
        let mut item = match line.and_then(|line| Item::read(line, number)) {
            Ok(item) => item,
            Err(error) => {
                unread += 1;
                return output::error(&input::about(path, format!("line {number}: {error}")).0);
            }
        };
        let source = origin.source(std::mem::take(&mut item.source));
        let verdict = checker.check(&item.gold, &item.unscored, &source);
        if matches!(verdict, Verdict::Excused { was_grounded: false }) {
            output::note(format_args!(
                "note: line {number}: an unscored value does not fit the schema, \
                 so the others were not looked for in the source"
            ));
        }
        done += 1;
        accepted += usize::from(!matches!(verdict, Verdict::Rejected { .. }));
        partly += usize::from(!item.unscored.is_empty());
        flow = output::data(&verdict_line(&item, &verdict, language));
    })?;
    _ = flow?;
    let partly =
        if partly == 0 { String::new() } else { format!("; {partly} with unscored values") };
    output::note(format_args!("{accepted} of {done} accepted{partly}"));
    if unread > 0 {
        let lines = unread + done;
        return Err(input::about(path, format!("{unread} of {lines} lines could not be read")));
    }
    Ok(accepted == done)
}

fn verdict_line(
    Item { id, gold, unscored, .. }: &Item,
    verdict: &Verdict,
    language: Language,
) -> String {
    let line = match verdict {
        Verdict::Accepted(accepted) => {
            verdict::Line::of_accepted(Some(id), accepted, language).finish()
        }
        Verdict::Excused { .. } => {
            format!(r#"{{"id":{id},"accepted":{gold},"repairs":[],"evidence":[],"doubts":[]}}"#)
        }
        Verdict::Rejected { kind, violations } => {
            let paths: Vec<_> = violations.iter().map(Violation::path).collect();
            let said = |violation: &Violation| {
                let colon = if violation.path().is_root() { "" } else { ": " };
                format!("{}{colon}{}", violation.path(), violation.message(language))
            };
            let message = violations.iter().map(said).collect::<Vec<_>>().join("\n");
            json!({
                "id": id,
                "rejected": kind,
                "paths": paths,
                "violations": violations,
                "message": message,
            })
            .to_string()
        }
    };
    match line.strip_suffix('}') {
        // Spliced as text, so that each number keeps its digits.
        Some(open) if !unscored.is_empty() => format!(r#"{open},"unscored":{}}}"#, json!(unscored)),
        _ => line,
    }
}
