//! Events as counters of the `metrics` crate.

use metrics::counter;

use super::{Event, Observer};
use crate::outcome::Purpose;

/// Counts events with the installed `metrics` recorder. Each counter has the labels `contract` and
/// `version`, and:
///
/// | Counter | Labels |
/// |---|---|
/// | `contract_attempts_total` | `layer`, `accepted` |
/// | `contract_faults_total` | `path`, `code` |
/// | `contract_repairs_total` | `kind` |
/// | `contract_tokens_total` | `direction` |
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Metrics;

impl Metrics {
    /// An observer for [`Guard::observer`](crate::Guard::observer).
    pub fn new() -> Self {
        Self
    }
}

impl Observer for Metrics {
    fn observe(&self, event: &Event) {
        let add = |name: &'static str, labels: &[(&'static str, &str)], amount: u64| {
            let version = event.version().to_string();
            let common = [("contract", event.contract()), ("version", &version)];
            let labels: Vec<_> = common
                .iter()
                .chain(labels)
                .map(|(key, value)| (*key, (*value).to_owned()))
                .collect();
            counter!(name, &labels).increment(amount);
        };
        add("contract_tokens_total", &[("direction", "input")], event.usage().input_tokens());
        add("contract_tokens_total", &[("direction", "output")], event.usage().output_tokens());
        if event.purpose() != Purpose::Answer {
            return;
        }
        add(
            "contract_attempts_total",
            &[("layer", event.layer().as_str()), ("accepted", &event.is_accepted().to_string())],
            1,
        );
        for fault in event.faults() {
            add(
                "contract_faults_total",
                &[("path", fault.path()), ("code", fault.code().as_str())],
                1,
            );
        }
        for kind in event.repairs() {
            add("contract_repairs_total", &[("kind", kind.as_str())], 1);
        }
    }
}
