//! The records as the page's script takes them. `page/script/run.js` has their types.

use std::collections::HashMap;

use contract_core::{Value, json};

use crate::exact::Json;
use crate::review::record::{Note, Record};

/// In the order of the run. Values and ids are JSON text, since a script would round their numbers.
pub(super) fn of(records: &[Record]) -> Vec<Value> {
    let mut copies: HashMap<u64, usize> = HashMap::new();
    let data = |record: &Record| {
        let (id, value) = (record.id.to_string(), record.value.as_ref().map(Json::to_string));
        let hash = hash(&json!([id, record.source, value]).to_string());
        let copy = copies.entry(hash).and_modify(|count| *count += 1).or_default();
        let mut notes: Vec<&Note> = record.notes.iter().collect();
        notes.sort_by_key(|note| !note.is_fault());
        json!({
            "key": format!("{hash:016x}-{copy}"),
            "id": id,
            "status": record.status,
            "failure": record.failure,
            "message": record.message,
            "model": record.model,
            "source": record.source,
            "value": value,
            "is_transcript": record.has_transcript,
            "hidden": record.hidden,
            "notes": notes,
            "evidence": evidence(record),
        })
    };
    records.iter().map(data).collect()
}

/// A script counts in UTF-16 code units.
fn evidence(record: &Record) -> Vec<Value> {
    let source = record.source.as_deref().unwrap_or_default();
    let mut offsets: Vec<_> =
        record.evidence.iter().flat_map(|it| [it.span.start, it.span.end]).collect();
    offsets.sort_unstable();
    let (mut units, mut counted_to, mut count) = (HashMap::new(), 0, 0);
    for offset in offsets {
        count += source.get(counted_to..offset).unwrap_or_default().encode_utf16().count();
        counted_to = offset;
        units.insert(offset, count);
    }
    let spans = record.evidence.iter();
    spans
        .map(|it| json!({"path": it.path, "start": units[&it.span.start], "end": units[&it.span.end]}))
        .collect()
}

/// FNV-1a. Saved work is kept under it, so it must not change with the compiler.
fn hash(text: &str) -> u64 {
    const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    text.bytes().fold(OFFSET, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}
