//! Records and their audit, for a person at a terminal.

use contract_core::{Doubt, DoubtReason, Language, Value, json};
use contract_gate::{AuditEntry, Record, State, Store};
use jiff::Timestamp;

use crate::output::one_line;
use crate::table::table;

/// In a listing, where `show` has the rest.
const LONGEST_CELL: usize = 60;

pub(super) fn records(records: &[Record]) -> String {
    let row = |record: &Record| {
        let value = record.masked_json().or_else(|| record.masked_draft());
        vec![
            record.id().to_owned(),
            record.state().to_string(),
            time(record.created()),
            shortened(record.gate().unwrap_or("-")),
            shortened(record.contract()),
            shortened(record.actor()),
            shortened(record.key()),
            record.doubts().len().to_string(),
            shortened(&value.as_ref().map(Value::to_string).unwrap_or_default()),
        ]
    };
    let heads = ["id", "state", "created", "gate", "contract", "actor", "key", "doubts", "action"];
    table(&heads, heads.len(), records.iter().map(row))
}

pub(super) fn record(record: &Record, language: Language) -> String {
    let names = |names: &[String]| Some(names.join(", ")).filter(|_| !names.is_empty());
    let facts = [
        ("id", Some(record.id().to_owned())),
        ("state", Some(record.state().to_string())),
        ("reason", Some(record.reason().to_owned())),
        ("gate", record.gate().map(str::to_owned)),
        ("contract", Some(format!("{}, version {}", record.contract(), record.version()))),
        ("actor", Some(record.actor().to_owned())),
        ("key", Some(record.key().to_owned())),
        ("supplier", record.supplier().map(str::to_owned)),
        ("approvers", names(record.approvers())),
        ("approved", record.approved_by().map(|person| format!("by {person}"))),
        ("settlers", record.settlers().and_then(names)),
        ("created", Some(time(record.created()))),
        ("expires", record.expires().map(time)),
        ("digest", Some(record.digest().to_owned()).filter(|digest| !digest.is_empty())),
    ];
    let line =
        |(name, fact): (&str, Option<String>)| Some(format!("{name:<11}{}", one_line(&fact?)));
    let mut parts = vec![facts.into_iter().filter_map(line).collect::<Vec<_>>().join("\n")];
    parts.extend(record.masked_json().map(|action| format!("action\n{action:#}")));
    parts.extend(record.masked_draft().map(|draft| format!("the model's draft\n{draft:#}")));
    let (faults, doubts): (Vec<_>, Vec<_>) =
        record.doubts().iter().partition(|doubt| doubt.reason() == DoubtReason::Fault);
    for (heading, doubts) in [("faults", faults), ("doubts", doubts)] {
        if !doubts.is_empty() {
            let lines: Vec<_> =
                doubts.into_iter().map(|doubt| self::doubt(doubt, language)).collect();
            parts.push(format!("{heading}\n{}", lines.join("\n")));
        }
    }
    parts.join("\n\n")
}

/// A record serializes with its doubts in English.
pub(super) fn record_as_json(record: &Record, language: Language) -> String {
    let mut json = json!(record);
    let listed = json.get_mut("doubts").and_then(Value::as_array_mut).into_iter().flatten();
    for (listed, doubt) in listed.zip(record.doubts()) {
        listed["message"] = doubt.message(language).into();
    }
    json.to_string()
}

fn doubt(doubt: &Doubt, language: Language) -> String {
    let place =
        if doubt.path().is_root() { "the answer".to_owned() } else { doubt.path().to_string() };
    one_line(&match doubt.reason() {
        DoubtReason::Fault => format!("  {place}: {}", doubt.message(language)),
        reason => format!("  {place} ({reason}): {}", doubt.message(language)),
    })
}

pub(super) fn audit(entries: &[AuditEntry]) -> String {
    let row = |entry: &AuditEntry| {
        vec![
            time(entry.time()),
            entry.state().to_string(),
            entry.by().map_or_else(|| "(the gate)".to_owned(), one_line),
            entry.version().to_string(),
            one_line(entry.reason()),
        ]
    };
    let heads = ["time", "state", "by", "version", "reason"];
    table(&heads, heads.len(), entries.iter().map(row))
}

pub(super) fn judged(record: &Record) -> String {
    let next = match record.expires().filter(|_| record.state() == State::Approved) {
        Some(expiry) => format!("; its gate must carry it out before {}", time(expiry)),
        None => String::new(),
    };
    format!("{} is {}{next}", record.id(), record.state())
}

pub(super) fn purge(count: u64, as_json: bool) -> String {
    match count {
        _ if as_json => json!({"purged": count}).to_string(),
        1 => "purged 1 record".to_owned(),
        _ => format!("purged {count} records"),
    }
}

pub(super) fn migration(found: u32, as_json: bool) -> String {
    let format = Store::FORMAT;
    match found {
        _ if as_json => json!({"from": found, "to": format}).to_string(),
        0 => format!("created the gate's tables in format {format}"),
        Store::FORMAT => format!("the gate's tables already have format {format}"),
        _ => format!("migrated the gate's tables from format {found} to {format}"),
    }
}

fn time(time: Timestamp) -> String {
    format!("{time:.0}")
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}
