//! Calls a language model at its provider, and returns a checked value.
//!
//! You describe an acceptable answer with a contract from `contract-core`. This crate sends the
//! prompt to the provider, checks the reply and asks for corrections. The shortest way needs only a
//! model's name and a source text:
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
//! For more control, create a [`Client`].
//!
//! | To | Use |
//! |---|---|
//! | choose a provider, and see which are supported | [`Client::new`] |
//! | extract a value, or show it as it arrives | [`Client::extract`], [`Client::stream`] |
//! | hold a conversation with tools | [`Client::run`] |
//! | extract from many sources | [`Client::extract_all`], [`Batch`] |
//! | ask another model when the first fails | [`Client::fallback`] |
//! | limit what calls cost | [`Budget`], [`Prices`] |
//! | replay calls in tests | [`Recording`] |
//! | find out why a call failed | [`Error::of`], [`ErrorKind`] |
//!
//! The async calls need Tokio. In a program that has no runtime, run them with [`block_on`].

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
/// Fails in the same cases as [`Client::extract`].
pub async fn extract<T: Contract>(
    model: &str,
    source: impl Into<Source>,
) -> Result<Accepted<T>, Failure> {
    Client::new(model).map_err(Failure::setup)?.extract(&Extractor::default(), source).await
}

/// Extracts a `T` like [`extract`], and blocks the calling thread until the extraction ends.
///
/// # Errors
/// Fails in the same cases as [`Client::extract`].
pub fn extract_blocking<T: Contract>(
    model: &str,
    source: impl Into<Source>,
) -> Result<Accepted<T>, Failure> {
    block_on(extract(model, source))
}

/// Runs an async call of this crate to completion, on the calling thread.
///
/// One background thread serves all these calls, so connections are reused. You may call this
/// function inside the `block_on` of `contract-gate`.
///
/// Inside a runtime of your own, await the call instead. Blocking would stop that runtime's tasks
/// on this thread, and the call may need one of those tasks.
///
/// # Panics
/// The system refuses to start the background thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    contract_io::runtime::block_on(future)
}
