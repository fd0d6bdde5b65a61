//! Which layers do the work, which fields fail, and what to mend.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Event, Fault, Observer};
use crate::outcome::{Code, Layer, Purpose, RejectionKind, Usage};
use crate::text::{LONGEST_PATH, excerpt};

/// Advice needs this many cases, which are a fifth of the attempts or more.
const FEWEST_CASES: usize = 3;

/// Adds events up. Clones share the counts, across threads too.
#[derive(Debug, Clone, Default)]
pub struct Statistics(Arc<Mutex<Report>>);

impl Statistics {
    /// Starts with all counts at zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// The counts so far.
    pub fn report(&self) -> Report {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Observer for Statistics {
    fn observe(&self, event: &Event) {
        let mut report = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        report.usage = [report.usage, event.usage()].into_iter().sum();
        if event.purpose() != Purpose::Answer {
            return;
        }
        *report.layers.entry(event.layer()).or_default() += 1;
        report.accepted += usize::from(event.is_accepted());
        report.cleaned += usize::from(event.repairs().iter().any(|kind| kind.is_cleanup()));
        report.repaired += usize::from(event.repairs().iter().any(|kind| !kind.is_cleanup()));
        report.truncated += usize::from(event.rejected() == Some(RejectionKind::Truncated));
        report.echoes +=
            usize::from(event.faults().iter().any(|fault| fault.code() == Code::SchemaEcho));
        for path in event
            .faults()
            .iter()
            .map(Fault::path)
            .filter(|path| !path.is_empty())
            .collect::<BTreeSet<_>>()
        {
            *report.fields.entry(format!("{} {path}", event.contract())).or_default() += 1;
        }
    }
}

/// What [`Statistics`] has counted. It displays as a plain-text report with bars.
#[derive(Debug, Clone, Default)]
pub struct Report {
    layers: BTreeMap<Layer, usize>,
    fields: BTreeMap<String, usize>,
    accepted: usize,
    cleaned: usize,
    repaired: usize,
    truncated: usize,
    echoes: usize,
    usage: Usage,
}

impl Report {
    /// How many attempts there were.
    pub fn attempts(&self) -> usize {
        self.layers.values().sum()
    }

    /// How many attempts were accepted.
    pub fn accepted(&self) -> usize {
        self.accepted
    }

    /// In how many attempts `layer` decided the outcome.
    pub fn hits(&self, layer: Layer) -> usize {
        self.layers.get(&layer).copied().unwrap_or(0)
    }

    /// The share of attempts in which `layer` decided the outcome, from 0 to 1.
    #[expect(clippy::cast_precision_loss, reason = "a share needs few digits")]
    pub fn hit_rate(&self, layer: Layer) -> f64 {
        self.hits(layer) as f64 / self.attempts().max(1) as f64
    }

    /// The fields that had faults, worst first. Each is written as `contract /path`, and comes with
    /// the number of attempts in which it had a fault.
    pub fn worst_fields(&self) -> Vec<(&str, usize)> {
        let mut fields: Vec<_> =
            self.fields.iter().map(|(field, count)| (field.as_str(), *count)).collect();
        fields.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        fields
    }

    /// The tokens of all calls, including second opinions, escalations and transcripts.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Suggests a fix for each problem that occurs in at least a fifth of the attempts, and in at
    /// least three attempts.
    pub fn advice(&self) -> Vec<String> {
        let general = [
            (
                self.cleaned,
                "needed cleanup: change the prompt, so that it asks for the JSON alone".to_owned(),
            ),
            (self.repaired, "needed repair: use the provider's schema or JSON mode".to_owned()),
            (
                self.truncated,
                "were cut off: raise the output tokens, or simplify the contract".to_owned(),
            ),
            (self.echoes, "repeated the schema: show the model an example in its place".to_owned()),
        ];
        let fields = self.worst_fields().into_iter().map(|(field, count)| {
            (
                count,
                format!(
                    "failed at {}: improve that field's description or example",
                    excerpt(field, LONGEST_PATH)
                ),
            )
        });
        let common = general
            .into_iter()
            .chain(fields)
            .filter(|(count, _)| *count >= FEWEST_CASES && count * 5 >= self.attempts());
        common
            .map(|(count, advice)| format!("{count} of {} replies {advice}.", self.attempts()))
            .collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BAR: usize = 30;
        const MOST_FIELDS: usize = 5;
        write!(
            formatter,
            "{}, {} accepted",
            crate::text::counted(self.attempts(), "attempt"),
            self.accepted
        )?;
        if self.usage != Usage::default() {
            write!(formatter, "; {}", self.usage)?;
        }
        write!(formatter, "\n\nSettled by")?;
        for (layer, hits) in &self.layers {
            let bar = "█".repeat((hits * BAR).div_ceil(self.attempts()));
            write!(
                formatter,
                "\n  {layer:<10}{hits:>6} {:>4.0}%  {bar}",
                self.hit_rate(*layer) * 100.0
            )?;
        }
        let fields = self
            .worst_fields()
            .into_iter()
            .take(MOST_FIELDS)
            .map(|(field, count)| format!("{count:>6}  {}", excerpt(field, LONGEST_PATH)));
        for (heading, lines) in
            [("Fields that fail most", fields.collect()), ("Advice", self.advice())]
        {
            if !lines.is_empty() {
                write!(formatter, "\n\n{heading}\n  {}", lines.join("\n  "))?;
            }
        }
        Ok(())
    }
}
