//! From a model's name and a text to a checked value, in one statement.
//!
//! ```no_run
//! use contract_core::Contract;
//!
//! #[derive(serde::Deserialize, Contract)]
//! struct Payment {
//!     #[contract(grounded)]
//!     payee: String,
//!     #[contract(grounded)]
//!     amount: f64,
//! }
//!
//! let payment = contract_client::extract_blocking::<Payment>("ollama/qwen3", "Pay Acme $1,200.")?;
//! assert_eq!(payment.amount, 1200.0);
//! # Ok::<(), contract_core::Failure>(())
//! ```
//!
//! A [`Client`] adds settings, [conversations with tools](Client::run), [many texts at once](Batch),
//! streaming, fallbacks, a [`Budget`], and a
//! [`Recording`] for tests. The async calls need Tokio; [`block_on`] runs any of them from a program
//! that has no runtime.

mod address;
mod answer;
mod backoff;
mod batch;
mod call;
mod client;
mod complaint;
mod converse;
mod credentials;
mod endpoint;
mod error;
mod estimate;
mod extract;
mod interrupt;
mod lane;
mod listener;
mod model;
mod net;
mod picture;
mod provider;
mod recording;
mod secrets;
mod settings;
mod shutdown;
mod span;
mod spending;
mod wire;

pub use batch::Batch;
pub use client::Client;
use contract_core::{Accepted, Contract, Extractor, Failure, Source};
pub use error::{Error, ErrorKind};
pub use interrupt::Interrupt;
pub use model::Call;
pub use provider::Mode;
pub use recording::Recording;
pub use spending::{Budget, Prices};

/// Extracts a `T` from `source` with the model `provider/model`, and default settings.
///
/// # Errors
/// As [`Client::extract`].
pub async fn extract<T: Contract>(
    model: &str,
    source: impl Into<Source>,
) -> Result<Accepted<T>, Failure> {
    Client::new(model).map_err(Failure::setup)?.extract(&Extractor::default(), source).await
}

/// As [`extract`], on the calling thread.
///
/// # Errors
/// As [`Client::extract`].
pub fn extract_blocking<T: Contract>(
    model: &str,
    source: impl Into<Source>,
) -> Result<Accepted<T>, Failure> {
    block_on(extract(model, source))
}

/// Runs a call of this crate to its end, on the calling thread. One background thread serves all
/// such calls, so connections are reused. You may call it inside the `block_on` of `contract-gate`.
/// Inside a runtime of your own, await the call instead: this would stop that runtime's tasks on
/// the thread, and the call may need one of them.
///
/// # Panics
/// The system refuses to start that thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    contract_io::runtime::block_on(future)
}
