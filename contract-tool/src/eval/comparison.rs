//! Two runs on the same texts.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::interval::{self, Estimate, float};
use super::marking::{Mark, Sheet};
use super::score::Score;

/// Five texts that all change one way are still a one-in-sixteen chance.
const FEWEST_CHANGED: usize = 6;

/// It covers only the texts that both runs have.
#[derive(Serialize)]
pub(super) struct Comparison {
    pub(super) baseline: Score,
    pub(super) run: Score,
    pub(super) fields: Vec<Change>,
    pub(super) all: Change,
}

/// What changed in one field, or in all.
#[derive(Serialize)]
pub(super) struct Change {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) path: Option<String>,
    /// The texts with fewer wrong or missing values than in the baseline, and those with more.
    pub(super) better: usize,
    pub(super) worse: usize,
    /// How many fewer values are wrong or missing.
    pub(super) errors_removed: Option<Estimate>,
    /// Whether the interval leaves out no change, and enough texts changed for it to hold.
    #[serde(rename = "clear")]
    pub(super) is_clear: bool,
}

impl Comparison {
    pub(super) fn new(baseline: &[Option<Sheet<'_>>], run: &[Option<Sheet<'_>>]) -> Self {
        let pairs: Vec<_> = baseline
            .iter()
            .zip(run)
            .filter_map(|(old, new)| old.as_ref().zip(new.as_ref()))
            .collect();
        let (mut by_field, mut in_all) = (HashMap::<&str, Vec<f64>>::new(), Vec::new());
        for (old, new) in &pairs {
            let mut gains = HashMap::<&str, f64>::new();
            for (sheet, weight) in [(old, 1.0), (new, -1.0)] {
                let errors = sheet
                    .values
                    .iter()
                    .filter(|value| matches!(value.mark, Mark::Wrong | Mark::Missing));
                errors.for_each(|value| *gains.entry(&value.shown).or_default() += weight);
            }
            in_all.push(gains.values().fold(0.0, |sum, gain| sum + gain));
            for (field, gain) in gains {
                by_field.entry(field).or_default().push(gain);
            }
        }
        let (baseline, run) = (
            Score::new(pairs.iter().map(|pair| pair.0)),
            Score::new(pairs.iter().map(|pair| pair.1)),
        );
        let mut seen = HashSet::new();
        let paths = run.fields.iter().chain(&baseline.fields).map(|field| field.path.as_str());
        let fields = paths.filter(|path| seen.insert(*path)).map(|path| {
            let mut gains = by_field.remove(path).unwrap_or_default();
            gains.resize(pairs.len(), 0.0);
            Change::new(Some(path.to_owned()), &gains)
        });
        let fields = fields.collect();
        Self { baseline, run, fields, all: Change::new(None, &in_all) }
    }
}

impl Change {
    /// `gains` has a number for each text.
    fn new(path: Option<String>, gains: &[f64]) -> Self {
        let count = |is: fn(f64) -> bool| gains.iter().filter(|gain| is(**gain)).count();
        let (better, worse) = (count(|gain| gain > 0.0), count(|gain| gain < 0.0));
        let texts = float(gains.len());
        let gain = interval::mean(gains).map(|Estimate { value, low, high }| Estimate {
            value: (value * texts).round(),
            low: low * texts,
            high: high * texts,
        });
        let is_clear = better + worse >= FEWEST_CHANGED
            && gain.is_some_and(|gain| gain.low > 0.0 || gain.high < 0.0);
        Self { path, better, worse, errors_removed: gain, is_clear }
    }
}
