//! `contract report`.

use std::path::Path;

use contract_core::telemetry::{Event, Observer, Statistics};

use crate::complaints::Complaints;
use crate::input;
use crate::output::{self, Stop};

pub(crate) fn run(journal: &Path) -> Result<bool, Stop> {
    let (statistics, mut complaints) = (Statistics::new(), Complaints::default());
    input::each_line(journal, |number, line| {
        match line.and_then(|line| Event::from_line(line).map_err(|error| error.to_string())) {
            Ok(event) => statistics.observe(&event),
            Err(error) => complaints.add(journal, number, &error),
        }
    })?;
    let report = statistics.report();
    if report.attempts() > 0 || complaints.count == 0 {
        _ = output::data(&report.to_string())?;
    }
    complaints.loss(journal, report.attempts()).map_or(Ok(true), Err)
}
