//! The shares under which a run fails.

use std::str::FromStr;

use super::marking::Sheet;
use super::score::{Score, Values};
use crate::output::{self, Stop};
use crate::values::share;

#[derive(Clone)]
pub(super) struct Threshold {
    measure: Measure,
    least: f64,
}

#[derive(Clone)]
enum Measure {
    Accuracy,
    Precision,
    Coverage,
    /// The accuracy of one field.
    Field(String),
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, least) = text.rsplit_once('=').unwrap_or(("accuracy", text));
        let measure = match name.trim() {
            "accuracy" => Measure::Accuracy,
            "precision" => Measure::Precision,
            "coverage" => Measure::Coverage,
            path if path.starts_with('/') => Measure::Field(path.to_owned()),
            _ => {
                return Err(
                    "before the =, write accuracy, precision, coverage or a field such as /total",
                );
            }
        };
        Ok(Self { measure, least: share(least)? })
    }
}

/// Whether the score meets every threshold. Each that it misses is named.
pub(super) fn hold(
    thresholds: &[Threshold],
    score: &Score,
    sheets: &[Option<Sheet<'_>>],
) -> Result<bool, Stop> {
    /// `85%` and 17 of 20 differ in a float's last digit.
    const ROUNDING: f64 = 1e-12;
    let mut are_met = true;
    for Threshold { measure, least } in thresholds {
        let (name, estimate) = match measure {
            Measure::Accuracy => ("accuracy", score.all.accuracy),
            Measure::Precision => ("precision", score.all.precision),
            Measure::Coverage => ("coverage", score.all.coverage),
            Measure::Field(path) => {
                let unknown =
                    || Stop(format!("--fail-under names {path}, which is no scored field"));
                (path.as_str(), Some(Values::within(path, sheets).accuracy.ok_or_else(unknown)?))
            }
        };
        // A share of no values proves nothing.
        let value = estimate.map_or(0.0, |estimate| estimate.value);
        if value + ROUNDING < *least {
            are_met = false;
            output::note(format_args!(
                "failed: {name} is {:.1}%, under {:.1}%",
                value * 100.0,
                least * 100.0
            ));
        }
    }
    Ok(are_met)
}
