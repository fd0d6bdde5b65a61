//! The verbs and flags of `contract gate`.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Args, Subcommand};
use contract_core::Value;
use contract_gate::State;
use jiff::{Span, SpanRelativeTo};

use crate::arguments::Tongue;
use crate::output::MASK;

pub(super) const DATABASE_VARIABLE: &str = "CONTRACT_GATE_DATABASE";

const STATES: [&str; 12] = [
    "handed_over",
    "pending",
    "approved",
    "running",
    "in_doubt",
    "unverified",
    "done",
    "failed",
    "denied",
    "declined",
    "expired",
    "rejected",
];

#[derive(Args)]
#[command(
    after_help = "This command trusts whoever can write to the database. It does not check that you \
    are the person whom --as names.\n\n\
    Exit status: 0 done, 1 refused by the gate, 2 wrong arguments or a database that cannot be used."
)]
pub(crate) struct Gate {
    /// A postgres:// URL or the path of a SQLite file; by default the command reads
    /// CONTRACT_GATE_DATABASE, which keeps a password out of the list of processes
    #[arg(long, global = true, value_name = "URL|FILE")]
    #[expect(clippy::doc_markdown, reason = "it is the text of --help")]
    pub(super) database: Option<String>,
    /// Print one line of JSON instead of text
    #[arg(long, global = true)]
    pub(super) json: bool,
    #[command(subcommand)]
    pub(super) verb: Verb,
}

#[derive(Subcommand)]
pub(super) enum Verb {
    #[command(flatten)]
    OnRecords(RecordVerb),
    /// Create the gate's tables, or bring them up to date; connect as the tables' owner
    Migrate,
}

#[derive(Subcommand)]
pub(super) enum RecordVerb {
    /// List one page of records, oldest first
    List(Listing),
    /// Show a record: its digest, its action or else the draft of a failed extraction, and any
    /// faults and doubts
    Show {
        /// The record's id
        #[arg(value_parser = hex::<32>)]
        id: String,
        /// The language of faults and doubts
        #[arg(long, default_value = "en")]
        language: Tongue,
    },
    /// Print every change of a record: when, by whom and why
    Audit {
        /// The record's id
        #[arg(value_parser = hex::<32>)]
        id: String,
    },
    /// Approve a pending action; your service's gate then checks it again and carries it out
    Approve(Judge),
    /// Decline a pending action, or close a hand-over: a case in which the model gave no acceptable
    /// answer
    Decline(Judge),
    /// Record what really happened to an action whose state is `in_doubt` or `unverified`
    Settle {
        #[command(flatten)]
        judge: Judge,
        /// Whether the action took effect (done) or did not (failed)
        #[arg(value_parser = states(&["done", "failed"]))]
        outcome: State,
        /// Settle the record even though its gate names no settlers, the people who may settle
        #[arg(long)]
        without_settlers: bool,
    },
    /// Delete finished records with their audit trail, and forget their idempotency keys
    Purge {
        /// How long a record must have been finished, such as 90d or 12h
        #[arg(long, value_name = "AGE", value_parser = age)]
        older_than: Duration,
    },
}

#[derive(Args)]
pub(super) struct Listing {
    /// Only records in this state
    #[arg(long, value_parser = states(&STATES))]
    pub(super) state: Option<State>,
    /// Only records of the contract with this name
    #[arg(long, value_name = "NAME")]
    pub(super) contract: Option<String>,
    /// Continue after this cursor, which the previous page printed
    #[arg(long, value_name = "CURSOR", default_value_t = 0)]
    pub(super) after: i64,
    /// How many records a page holds
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) limit: u16,
}

#[derive(Args)]
pub(super) struct Judge {
    /// The record's id
    #[arg(value_parser = hex::<32>)]
    pub(super) id: String,
    /// The digest that `show` printed, so that you approve, decline or settle only what you saw;
    /// required if the record has a digest
    #[arg(long, value_parser = hex::<64>)]
    pub(super) digest: Option<String>,
    /// Your name, as the policy knows it
    #[arg(long = "as", value_name = "NAME")]
    pub(super) person: String,
    /// Your reason, for the audit trail
    #[arg(long)]
    pub(super) reason: Option<String>,
}

/// clap quotes an argument that it cannot place. In a call of `gate`, that may be the database's
/// address with its password.
pub(crate) fn without_address(mut error: clap::Error) -> clap::Error {
    if !std::env::args_os().any(|argument| argument == "gate") {
        return error;
    }
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if matches!(error.get(kind), Some(ContextValue::String(text)) if text.contains([':', '=']))
        {
            error.insert(kind, ContextValue::String(MASK.to_owned()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

fn hex<const DIGITS: usize>(text: &str) -> Result<String, String> {
    let text = text.trim();
    if text.len() == DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text.to_ascii_lowercase());
    }
    Err(format!("expected all {DIGITS} hexadecimal digits, as `show` prints them"))
}

fn states(names: &'static [&'static str]) -> impl TypedValueParser<Value = State> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(Value::String(name)))
}

fn age(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str =
        "expected weeks, days, hours, minutes or seconds, such as 90d, 12h or 30min";
    let span: Span = text.parse().map_err(|_| EXPECTED)?;
    // Someone who means three months would lose all but the last three minutes.
    if text
        .trim_end()
        .strip_suffix(['m', 'M'])
        .is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
    {
        return Err("`m` may mean minutes or months; write min, or give days, such as 90d");
    }
    let age = span.to_duration(SpanRelativeTo::days_are_24_hours()).map_err(|_| EXPECTED)?;
    age.try_into().map_err(|_| EXPECTED)
}
