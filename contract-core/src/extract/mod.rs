//! Ask, check, correct: a state machine with no I/O, and two thin loops around it.
//!
//! ```text
//! start ─> Ask ─ reply ─┬─ accepted ──────────────────────────> Done(Ok)
//!           ^           ├─ refused, missing, final, repeated ─> Done(Err)
//!           ├───────────┴─ cut off: more tokens; at fault: feedback
//!           └─ outage, or no correction left: the next model of the lineup
//! ```
//!
//! Before it is done, it may ask for a second opinion, and then send the doubted fields to a stronger
//! model. Before it starts, it may ask for transcripts of pictures. A long source goes through all this
//! once for each chunk.

mod allowance;
mod brief;
mod case;
mod chunk;
mod consultation;
mod conversation;
mod course;
mod dialogue;
mod difference;
mod errand;
mod escalation;
mod extraction;
mod extractor;
mod failed_chunk;
mod failure;
mod lineup;
mod message;
mod model;
mod offer;
pub(crate) mod output_tokens;
mod request;
mod standing;
mod transcription;

pub use conversation::Conversation;
pub(crate) use conversation::{Author, Deed, Entry, Status};
pub use extraction::{Extraction, Next};
pub use extractor::Extractor;
pub use failed_chunk::FailedChunk;
pub use failure::{Failure, FailureKind};
pub use lineup::{Lineup, Setback};
pub use message::{Message, Role, ToolCall};
pub(crate) use model::Cause;
pub use model::{IntoResponse, Model, Response};
pub(crate) use offer::Offer;
pub use offer::ToolChoice;
pub use request::Request;
