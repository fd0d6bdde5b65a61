//! Counts what became of the texts of a batch, and shows it as the run goes.

use std::fmt;

use contract_core::Usage;
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::Stop;
use crate::verdict::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Sound,
    Doubted,
    Draft,
    Failed,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) done: usize,
    pub(crate) accepted: usize,
    /// Of the accepted.
    doubted: usize,
    drafts: usize,
    /// Of those that are done: how many an earlier run did.
    earlier: usize,
    /// Whether the input was read to its end.
    pub(crate) has_read_all: bool,
}

impl Standing {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        match outcome {
            Ok(accepted) if accepted.doubts().is_empty() => Self::Sound,
            Ok(_) => Self::Doubted,
            Err(failure) if failure.draft().is_some() => Self::Draft,
            Err(_) => Self::Failed,
        }
    }
}

impl Tally {
    pub(crate) fn count(&mut self, standing: Standing) {
        self.done += 1;
        self.accepted += usize::from(matches!(standing, Standing::Sound | Standing::Doubted));
        self.doubted += usize::from(standing == Standing::Doubted);
        self.drafts += usize::from(standing == Standing::Draft);
    }

    pub(crate) fn count_earlier(&mut self, standing: Standing) {
        self.count(standing);
        self.earlier += 1;
    }

    /// Without prices, the cost is told in tokens.
    pub(crate) fn show(&self, bar: &ProgressBar, spent: Usage) {
        let tokens = spent.input_tokens().saturating_add(spent.output_tokens());
        let cost = spent.cost().map_or_else(|| format!("{tokens} tokens"), |it| format!("{it:.4}"));
        let (failed, doubted) = (self.done - self.accepted, self.doubted);
        bar.set_message(format!("{failed} failed, {doubted} doubted, cost {cost}"));
        bar.set_position(self.done as u64);
    }
}

/// It is drawn only on a terminal.
pub(crate) fn progress_bar(expected: usize) -> Result<ProgressBar, Stop> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} done, {msg}, {eta} left")?;
    let bar = ProgressBar::new(expected as u64).with_style(style);
    Tally::default().show(&bar, Usage::default());
    Ok(bar)
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} accepted", self.accepted, self.done)?;
        if self.doubted > 0 {
            write!(formatter, ", {} of them with doubts", self.doubted)?;
        }
        if self.drafts > 0 {
            write!(formatter, "; {} failed with a draft", self.drafts)?;
        }
        if self.earlier > 0 {
            write!(formatter, "; {} had been done before", self.earlier)?;
        }
        Ok(())
    }
}
