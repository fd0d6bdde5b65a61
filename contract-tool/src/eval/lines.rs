//! Reads the gold answers and the verdicts of a run.

use super::joining;
use crate::complaints::Complaints;
use crate::input::{self, Lines};
use crate::output::Stop;
use crate::source_line::GoldLine;
use crate::stamp::BadLine;
use crate::verdict::Verdict;

pub(super) fn gold(file: &Lines<'_>, troubles: &mut Vec<Stop>) -> Result<Vec<GoldLine>, Stop> {
    let (mut texts, mut complaints) = (Vec::new(), Complaints::default());
    for (number, line) in file.iter() {
        match line.and_then(|line| GoldLine::read(&line, number)) {
            Ok(text) => texts.push(text),
            Err(trouble) => complaints.add(file.path, number, &trouble),
        }
    }
    let loss = complaints.loss(file.path, texts.len());
    if texts.is_empty() {
        return Err(loss.unwrap_or_else(|| input::about(file.path, "there is no text in it")));
    }
    troubles.extend(loss);
    Ok(texts)
}

/// The verdict for each of `texts`.
pub(super) fn verdicts(
    file: &Lines<'_>,
    texts: &[GoldLine],
    troubles: &mut Vec<Stop>,
) -> Result<Vec<Option<Verdict>>, Stop> {
    const EXPECTED: &str = "expected one object with the members of a verdict";
    const NO_RUN: &str = r#"it has neither "accepted" nor "rejected", so this is no run"#;
    let (mut verdicts, mut complaints) = (Vec::new(), Complaints::default());
    for (number, line) in file.iter() {
        let Ok(line) = line.inspect_err(|trouble| complaints.add(file.path, number, trouble))
        else {
            continue;
        };
        match Verdict::read(line.as_bytes()) {
            Ok(Some(verdict)) if verdict.id.is_null() => {
                verdicts.push(Verdict { id: number.into(), ..verdict })
            }
            Ok(Some(verdict)) => verdicts.push(verdict),
            Ok(None) => return Err(input::about_line(file.path, number, NO_RUN)),
            Err(newer @ BadLine::Newer(_)) => {
                return Err(input::about_line(file.path, number, newer.complaint(EXPECTED)));
            }
            Err(bad) => complaints.add(file.path, number, &bad.complaint(EXPECTED)),
        }
    }
    troubles.extend(complaints.loss(file.path, verdicts.len()));
    let joined = joining::join(texts, verdicts);
    troubles.extend(joined.trouble.map(|trouble| input::about(file.path, trouble)));
    Ok(joined.verdicts)
}
