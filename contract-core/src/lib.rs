//! Makes a language model's output safe for a program to use.
//!
//! You describe an acceptable answer with a *contract*: a type that derives
//! [`Contract`](trait@Contract), or a JSON Schema. The derive generates the type's JSON Schema, an
//! example for the prompt, and a validator that reports every fault.
//!
//! A [`Guard`] checks a model's reply against the contract. If a malformed reply has only one
//! possible meaning, the guard repairs it. Otherwise the guard rejects the reply, with feedback
//! that you can send to the model. It never guesses a value. An [`Extractor`] runs the whole loop:
//! it prompts a model, checks the reply and asks for corrections.
//!
//! ```
//! use contract_core::Contract;
//! use serde::Deserialize;
//!
//! /// A to-do taken from one sentence.
//! #[derive(Debug, Deserialize, Contract)]
//! struct Ticket {
//!     #[contract(non_empty, length(max = 80))]
//!     title: String,
//!     #[contract(range(min = 1, max = 30))]
//!     days: Option<u8>,
//! }
//!
//! let ticket = Ticket::from_reply("Sure! {'title': 'Call Ana', days: 2,}")?;
//! assert_eq!(ticket.days, Some(2));
//!
//! let rejection = Ticket::from_reply(r#"{"title": " ", "days": 45}"#).unwrap_err();
//! assert_eq!(rejection.violations().len(), 2);
//! assert!(rejection.feedback().contains("from 1 to 30"));
//! # Ok::<(), contract_core::Rejection>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe the answer | [`Contract`](trait@Contract), or [`Shape::from_schema`] at run time |
//! | tell a model about the contract | [`Prompt`], [`Dialect`] |
//! | check a reply | [`Guard`], which returns [`Accepted`] or a [`Rejection`] |
//! | check that values occur in a source text | [`Source`], [`Guard::check_against`] |
//! | prompt, check and ask for corrections | [`Extractor`], with any [`Model`] |
//! | read a long source, or a picture | [`Extractor::chunks`], [`SourcePage`] |
//! | hold a conversation with tools | [`Conversation`], [`Toolbox`] |
//! | find the values that deserve a second look | [`Doubt`], [`Draft`] |
//! | follow a reply as it arrives | [`Guard::stream`] |
//! | monitor checks in production | [`telemetry`] |
//! | keep secrets out of your own messages | [`Redactor`] |
//! | test your own contracts | [`testing`] |
//!
//! This crate has no network code and no async runtime. To call a provider, add `contract-client`.
//!
//! The crate turns on three features of `serde_json`. It needs `preserve_order` because models
//! answer in the order of the schema, and `float_roundtrip` and `raw_value` so that numbers keep
//! their digits.

// In the order of the pipeline. Each imports only from those above it.
mod text;

mod json;

mod outcome;

mod shape;

mod validate;

mod tell;

mod read;

mod ground;

pub mod telemetry;

mod guard;

mod define;

mod extract;

mod tools;

pub mod testing;

pub use contract_derive::Contract;
#[doc(hidden)]
pub use define::private as __private;
pub use define::{Contract, Enforced, SchemaError, Types};
pub use extract::{
    Conversation, Extraction, Extractor, FailedChunk, Failure, FailureKind, IntoResponse, Lineup,
    Message, Model, Next, Request, Response, Role, Setback, ToolCall, ToolChoice,
};
pub use ground::{Evidence, Locale, LocaleError, Match, Picture, PictureError, Source, SourcePage};
pub use guard::{Accepted, Draft, Guard, Items, Preview, PreviewKind, Repaired, Stream, repair};
pub use jiff::civil::Date;
pub use outcome::{
    Attempt, Code, Doubt, DoubtReason, Finish, IntoViolations, Layer, LeftOut, Partial, Purpose,
    Rejection, RejectionKind, Repair, RepairKind, Reply, Token, Usage, Violation,
};
pub use read::{Limits, Policy};
pub use schemars::Schema;
pub use serde_json::{Value, json};
pub use shape::{Part, Shape, Unenforced};
pub use tell::{Dialect, DialectError, ExampleError, Prompt, ToolDefinition};
pub use text::{Language, Passage, Path, Redactor, Unit};
pub use tools::{Booking, Ledger, OpenTurn, Slot, Tool, Toolbox, Turn};
