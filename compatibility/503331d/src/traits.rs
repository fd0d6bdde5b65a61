//! The traits of each public type, and the stable name of each case.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use contract_core::telemetry::{Event, Fault, Journal, JournalError, Metrics, Report, Statistics};
use contract_core::testing::{ScriptedModel, ScriptedResponse};
use contract_core::*;
use contract_gate::{AuditEntry, Decision, Filter, Gate, Page, Proposal, Record, State, Store};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! implement {
    ($([$($bounds:tt)*] $($type:ty),*;)*) => {$({
        fn implements<T: $($bounds)*>() {}
        $(implements::<$type>();)*
    })*};
}

macro_rules! named {
    ($($enum:ident: $($case:ident)*;)*) => {$($(
        assert_eq!($enum::$case.to_string(), snake_case(stringify!($case)));
        assert_eq!(json!($enum::$case), snake_case(stringify!($case)));
    )*)*};
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

pub fn hold() {
    implement! {
        [Send + Sync + Unpin + Debug + Clone + 'static]
            Accepted<u8>, Attempt, Enforced<u8>, Extractor<u8>, Guard<u8>, Items<u8>, Part, Partial,
            Prompt, Repaired, Request, Response, Shape, Source, Event, Journal, Metrics, Report,
            Statistics, contract_client::Client, Filter, Gate<u8>, Page, Proposal<u8>, Record, Store;
        [Send + Sync + Debug]
            Extraction<'_, u8>, Next<'_, u8>, Preview<'_>, Stream<'_, u8>, Types, ScriptedModel,
            ScriptedResponse;
        [Send + Sync + Unpin + Error + 'static]
            DialectError, Failure, Rejection, SchemaError, Violation, JournalError,
            contract_client::Error, contract_gate::Error;
        [UnwindSafe + RefUnwindSafe]
            DialectError, Rejection, SchemaError, Violation, JournalError, contract_client::Error,
            contract_gate::Error, Attempt, Event, Record, Source;
        [Clone] DialectError, Failure, Rejection, SchemaError, contract_client::Error;
        [Clone + Debug + Eq] Evidence, Message, Path, Repair, Reply<'_>, Violation, Fault, Decision;
        [Clone + Debug + PartialEq + Serialize + DeserializeOwned] Event, Fault, Usage, AuditEntry;
        [Serialize] Attempt, Evidence, Failure, Message, Page, Path, Record, Rejection, Repair;
        [Copy + Debug + Eq + Default] Finish, Language, Limits, Policy, Usage;
        [Copy + Debug + Eq + Hash]
            Finish, Language, Passage, Policy, contract_client::ErrorKind, contract_client::Mode,
            contract_gate::ErrorKind, State;
        [Copy + Debug + Display + Ord + Hash + Serialize + DeserializeOwned]
            Code, Dialect, FailureKind, Layer, Match, PreviewKind, RejectionKind, RepairKind, Role;
        [Default] Path, Metrics, Report, Statistics, ScriptedModel;
    }
    named! {
        Code: NoJson Ambiguous Syntax Truncated Refused Limit SchemaEcho Type Null MissingField
            UnknownField DuplicateKey Enum Variant NonEmpty Length Range Format Pattern Unique Check
            Build Ungrounded CopiedExample NoSource Past Business AsyncRule InvalidContract;
        FailureKind: Exhausted Repeated Missing Refused Business OutputLimit Limit Transport Setup;
        Layer: Prompt Cleanup Repair Structure Grounding Business Retry Provider;
        Match: Exact Folded Number Date;
        PreviewKind: Text Field Item Violation Replaced;
        RejectionKind: NoJson Ambiguous Syntax Truncated Refused Limit Structure Ungrounded Business;
        RepairKind: Fence Prose Reasoning Tag EndToken Invisible RepeatedAnswer TrailingComma
            MissingComma SingleQuotes CurlyQuotes FullWidthPunctuation UnquotedKey UnquotedValue
            Comment PythonLiteral ControlCharacter InvalidEscape InnerQuote DoubledBraces
            DoubleEncoded SurplusCloser MissingBrace RepeatedKey CoercedNumber CoercedBoolean
            CoercedCase CoercedDate CoercedJson Unwrapped;
        Role: System User Assistant;
        State: HandedOver Pending Running InDoubt Unverified Done Failed Denied Declined Expired
            Rejected;
    }
    assert_eq!((Dialect::OpenAi.as_str(), Dialect::JsonMode.as_str()), ("openai", "json"));
    {
        use contract_client::ErrorKind::*;
        use contract_client::Mode;
        _ = [
            Setup, Auth, Quota, RateLimit, Request, Server, Connection, Timeout, Protocol, Stopped,
        ];
        _ = [Mode::Schema, Mode::Json, Mode::Prompt];
    }
    {
        use contract_gate::ErrorKind::*;
        _ = [Rejected, KeyReused, NotFound, WrongState, WrongDigest, NotAnApprover, Policy];
        _ = [Argument, NewerDatabase, Storage];
    }
}

/// A server spawns these futures, so they must stay `Send`.
#[allow(dead_code, reason = "it only has to compile")]
fn futures_are_send(
    (guard, extractor): (&Guard<u8>, &Extractor<u8>),
    (client, gate): (&contract_client::Client, &Gate<u8>),
    (action, failure, source): (&Accepted<u8>, &Failure, &Source),
) {
    fn send(_: impl Future + Send) {}
    send(guard.check_async(""));
    send(guard.stream().finish_async(Finish::Stop));
    send(extractor.extract_async(|_: Request| async { "" }, ""));
    send(client.extract(extractor, ""));
    send(client.extract_all(extractor, [""]));
    send(client.stream(extractor, "", |_, _| std::ops::ControlFlow::Continue(())));
    send(gate.propose(action, "", ""));
    send(gate.approve("", "", ""));
    send(gate.decline("", "", ""));
    send(gate.settle("", State::Done, "", ""));
    send(gate.hand_over(failure, source, "", ""));
    send(gate.supply("", "", ""));
    send(gate.store().list(&Filter::new()));
}
