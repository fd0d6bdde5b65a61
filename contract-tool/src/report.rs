//! `contract report`.

use std::path::Path;

use contract_core::telemetry::{Event, Observer, Statistics};

use crate::input;
use crate::output::{self, Stop};

const MOST_COMPLAINTS: usize = 10;

pub(crate) fn run(journal: &Path) -> Result<bool, Stop> {
    let (statistics, mut unread) = (Statistics::new(), 0);
    input::each_line(journal, |number, line| {
        match line.and_then(|line| Event::from_line(line).map_err(|error| error.to_string())) {
            Ok(event) => statistics.observe(&event),
            Err(error) => {
                unread += 1;
                if unread <= MOST_COMPLAINTS {
                    output::error(&input::about(journal, format!("line {number}: {error}")).0);
                }
            }
        }
    })?;
    let report = statistics.report();
    if report.attempts() > 0 || unread == 0 {
        _ = output::data(&report.to_string())?;
    }
    if unread == 0 {
        Ok(true)
    } else {
        Err(input::about(
            journal,
            format!("{unread} of {} lines could not be read", unread + report.attempts()),
        ))
    }
}
