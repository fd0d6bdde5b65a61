//! Decides whether a model's answer may cause a side effect, and runs that action at most once.
//!
//! A valid refund is not yet a refund that should be paid. A [`Gate`] validates the proposed action
//! and asks your *policy* whether it may run. If the policy asks for approval, the action waits for
//! a person. The gate then calls your *executor*, which carries the action out, and can verify the
//! result. A [`Store`] keeps a [`Record`] of each action in SQLite or PostgreSQL.
//!
//! Each action has an *actor*, on whose behalf it runs, and an idempotency key. In this example the
//! actor is `support-bot` and the key is `order-17`:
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
//! | To | Use |
//! |---|---|
//! | open the database | [`Store`] |
//! | write a policy | [`Gate::policy`], [`Proposal`], [`Decision`] |
//! | propose an action, and see what became of it | [`Gate::propose`], [`Record`], [`State`] |
//! | let a person decide | [`Gate::approve`], [`Gate::decline`], [`Judgement`] |
//! | pass a failed extraction to a person | [`Gate::hand_over`] |
//! | let a model propose actions in a conversation | [`Gate::as_tool`] |
//! | list records, and read their history | [`Store::list`], [`Store::audit`] |
//!
//! The async calls need Tokio. In a program that has no runtime, run them with [`block_on`].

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

/// Runs an async call of this crate to completion, on the calling thread.
///
/// One background thread serves all these calls, so connections are reused. You may call this
/// function inside the `block_on` of `contract-client`.
///
/// Inside a runtime of your own, await the call instead. Blocking would stop that runtime's tasks
/// on this thread, and the call may need one of those tasks.
///
/// # Panics
/// The system refuses to start the background thread.
pub fn block_on<F: Future>(future: F) -> F::Output {
    contract_io::runtime::block_on(future)
}
