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
//!
//! | Type | Is |
//! |---|---|
//! | `Case` | all that stays the same through one extraction: its source, `Allowance` and `Panel` |
//! | `Panel` | a `Brief` for each model, which is the guard and the prompt in that model's dialect |
//! | `Dialogue` | the calls for the answer and its corrections |
//! | `Consultation` | one further call about an answer that is in |
//! | `Standing` | the outcome so far, which a consultation may still change |
//! | `Course` | a dialogue and then its consultations, one call at a time |
//! | `Errand` | a call that may be in flight beside others, for a chunk or a transcript |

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
mod output_tokens;
mod request;
mod standing;
mod transcription;
mod unfinished;

pub use conversation::Conversation;
pub(crate) use conversation::{Author, Deed, Entry, Status};
pub use extraction::{Extraction, Next};
pub use extractor::Extractor;
pub use failed_chunk::FailedChunk;
pub use failure::{Failure, FailureKind};
pub use lineup::{Lineup, Setback};
pub(crate) use message::{EMPTY, shown_name};
pub use message::{Message, Role, ToolCall};
pub(crate) use model::Cause;
pub use model::{IntoResponse, Model, Response};
pub(crate) use offer::Offer;
pub use offer::ToolChoice;
pub(crate) use output_tokens::OutputTokens;
pub use request::Request;
pub(crate) use unfinished::unfinished;
