//! Several contracts that a model may choose from, and the turn in which it calls them.
//!
//! ```text
//! start ─> waiting calls ─ still waiting ───────────────────────────> paused
//!              │
//!              v           ┌─ words, or a checked answer ───────────> ended
//!             ask ─ reply ─┼─ calls ─> check ─> run ─┬─ one waits ──> paused
//!              ^           └─ at fault ─┐            │
//!              └────────────────────────┴────────────┘
//! ```

mod action;
mod arguments;
mod booking;
mod catalog;
mod copied;
mod counter;
mod drive;
mod gated;
mod open_turn;
mod perform;
mod prompt;
mod repeat;
mod reply;
mod result;
mod tool;
mod toolbox;
mod turn;
mod wait;
mod wish;

pub use booking::{Booking, Ledger, Slot};
pub use open_turn::OpenTurn;
pub use tool::Tool;
pub use toolbox::Toolbox;
pub use turn::Turn;
