//! Reports each attempt as an event, which you can log, count or store.
//!
//! An event holds names, codes and counts. It holds no source, reply, value or key that a model
//! wrote, unless the guard has [`capture_raw`](crate::Guard::capture_raw). Every event also goes to
//! `tracing`, at the `INFO` level, inside an `extraction` span where there is one.
//!
//! ```
//! use contract_core::telemetry::Statistics;
//! use contract_core::{Guard, Layer};
//!
//! let statistics = Statistics::new();
//! let guard = Guard::<Vec<u8>>::new().observer(statistics.clone());
//! assert!(guard.check("Here: [1, 2]").is_ok());
//! assert_eq!(statistics.report().hit_rate(Layer::Cleanup), 1.0);
//! ```

mod event;
mod journal;
#[cfg(feature = "metrics")]
mod metrics;
mod observer;
mod statistics;

pub use event::{Event, Fault, JournalError};
pub use journal::Journal;
#[cfg(feature = "metrics")]
pub use metrics::Metrics;
pub use observer::Observer;
pub(crate) use observer::Observers;
pub use statistics::{Report, Statistics};
