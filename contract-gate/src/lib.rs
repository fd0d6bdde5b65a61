//! A valid answer is still only a proposal. The gate takes it through validation, permission,
//! approval where the risk asks for it, execution once, and verification of the result.
//!
//! ```
//! use contract_core::{Contract, Guard};
//! use contract_gate::{Decision, Gate, Proposal, State, Store};
//!
//! #[derive(serde::Deserialize, Contract)]
//! struct Refund {
//!     cents: u32,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("gate.db");
//! contract_gate::block_on(async {
//!     let pay = |refund: Proposal<Refund>| async move { Ok::<_, String>(refund.action().cents) };
//!     let gate = Gate::new(Store::sqlite(path).await?, Guard::new(), pay)
//!         .named("refunds")
//!         .separate_duties(["on-call"])
//!         .policy(|refund| async move {
//!             let is_routine = refund.action().cents < 5_000 && refund.doubts().is_empty();
//!             if is_routine { Decision::allow() } else { Decision::needs_approval(["finance"]) }
//!         });
//!
//!     let refund = Refund::from_reply(r#"{"cents": 90000}"#)?;
//!     let record = gate.propose(&refund, "support-bot", "order-17").await?;
//!     assert_eq!(record.state(), State::Pending);
//!     let record = gate.approve(record.id(), record.digest(), "finance").await?;
//!     assert_eq!(record.state(), State::Done);
//!     Ok::<(), Box<dyn std::error::Error>>(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The calls need Tokio; [`block_on`] runs them from a program that has no runtime.

mod action;
mod audit;
mod backoff;
mod decision;
mod doubts;
mod error;
mod gate;
mod judgement;
mod listing;
mod owner;
mod ownership;
mod proposal;
mod record;
mod rights;
mod state;
mod store;

pub use audit::AuditEntry;
pub use decision::{Decision, IntoDecision};
pub use error::{Error, ErrorKind};
pub use gate::Gate;
pub use judgement::Judgement;
pub use listing::{Filter, Page};
pub use proposal::Proposal;
pub use record::Record;
pub use state::State;
pub use store::Store;

/// Runs a call of this crate to its end, on the calling thread. One background thread serves all
/// such calls, so connections are reused. You may call it inside the `block_on` of `contract-client`.
/// Inside a runtime of your own, await the call instead: this would stop that runtime's tasks on
/// the thread, and the call may need one of them.
///
/// # Panics
/// The system refuses to start that thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    contract_io::runtime::block_on(future)
}
