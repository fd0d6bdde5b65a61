//! `contract check` on JSON Lines of sources and their gold values.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use contract_core::{Language, Shape, Value};
use contract_io::files;

use super::gold::{Checked, Checker};
use crate::arguments::Origin;
use crate::complaints::Complaints;
use crate::input;
use crate::output::{self, Stop};
use crate::source_line::GoldLine;
use crate::stamp::{self, BadLine};
use crate::subschemas::Subschemas;
use crate::verdict::Line;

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
    let fits = |line: files::Line| line.text.is_ok_and(|text| is_gold(&text));
    let sample: Vec<_> = lines.take(SAMPLED_LINES).map(fits).collect();
    let fitting = sample.iter().filter(|fits| **fits).count();
    fitting > 0 && 2 * fitting >= sample.len()
}

/// A line of a later format counts, so that the user is told to upgrade.
fn is_gold(line: &str) -> bool {
    GoldLine::read(line, 0).is_ok()
        || matches!(stamp::parse::<Value>(line.as_bytes()), Err(BadLine::Newer(_)))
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
    let (mut done, mut accepted, mut partly) = (0, 0, 0);
    let mut complaints = Complaints::default();
    let mut flow = Ok(ControlFlow::Continue(()));
    input::each_line(path, |number, line| {
        if !matches!(flow, Ok(ControlFlow::Continue(()))) {
            return;
        }
        let mut item = match line.and_then(|line| GoldLine::read(line, number)) {
            Ok(item) => item,
            Err(error) => return complaints.add(path, number, &error),
        };
        let source = origin.source(std::mem::take(&mut item.source));
        let outcome = checker.check(&item.gold, &item.unscored, &source);
        if matches!(outcome, Checked::Excused { was_grounded: false }) {
            output::note(format_args!(
                "note: line {number}: an unscored value does not fit the schema, \
                 so the others were not looked for in the source"
            ));
        }
        done += 1;
        accepted += usize::from(!matches!(outcome, Checked::Rejected { .. }));
        partly += usize::from(!item.unscored.is_empty());
        flow = output::data(&verdict_line(&item, &outcome, language));
    })?;
    _ = flow?;
    let partly =
        if partly == 0 { String::new() } else { format!("; {partly} with unscored values") };
    output::note(format_args!("{accepted} of {done} accepted{partly}"));
    complaints.loss(path, done).map_or(Ok(accepted == done), Err)
}

fn verdict_line(item: &GoldLine, checked: &Checked, language: Language) -> String {
    let id = &item.id;
    let mut line = match checked {
        Checked::Accepted(accepted) => Line::of_accepted(Some(id), accepted, language),
        Checked::Excused { .. } => Line::of_excused(id, &item.gold),
        Checked::Rejected { kind, violations, feedback } => {
            Line::of_rejected(Some(id), *kind, violations, feedback.as_deref(), language)
        }
    };
    line.add_unscored(&item.unscored);
    line.finish()
}
