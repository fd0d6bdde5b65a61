//! The journal, lock file and gate database that the release wrote.

use std::fs::{self, File};
use std::path::Path;

use contract_core::telemetry::{Event, Fault, Journal, JournalError};
use contract_core::testing::{ScriptedModel, assert_locked};
use contract_core::{
    Code, Contract, Extractor, Finish, Guard, Layer, RejectionKind, RepairKind, Reply, Response,
    Shape, Usage, Value, json,
};
use contract_gate::{Filter, Store, block_on};

use crate::contracts::{
    Enums, Foreign, Holders, Payment, Percent, Refund, Scalars, Stay, Ticket, Tree,
};
use crate::{Outcome, gate};

const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "contracts.lock";
const DATABASE: &str = "gate.db";
/// What the release read from its own database.
const RECORDS: &str = "gate.json";
const FINGERPRINTS: &str = "fingerprints.json";

pub fn write(folder: &Path) -> Outcome {
    write_journal(&folder.join(JOURNAL))?;
    lock_all(&folder.join(LOCK));
    fs::write(folder.join(FINGERPRINTS), format!("{:#}\n", run_time_fingerprints()?))?;
    block_on(async {
        let store = Store::sqlite(folder.join(DATABASE)).await?;
        gate::fill(&store).await?;
        gate::interrupt(&store).await?;
        fs::write(folder.join(RECORDS), format!("{:#}\n", records(&store).await?))?;
        store.close().await;
        Ok(())
    })
}

pub fn open(folder: &Path) -> Outcome {
    let read = |name: &str| fs::read_to_string(folder.join(name));
    read_journal(&read(JOURNAL)?)?;
    assert_holds(&run_time_fingerprints()?, &read(FINGERPRINTS)?.parse()?);

    // Opening may migrate a file, so it gets a copy.
    let copies = tempfile::tempdir()?;
    let (lock, database) = (copies.path().join(LOCK), copies.path().join(DATABASE));
    fs::copy(folder.join(LOCK), &lock)?;
    fs::copy(folder.join(DATABASE), &database)?;
    lock_all(&lock);
    let contracts = |text: String| text.parse::<Value>().map(|lock| lock["contracts"].clone());
    assert_holds(&contracts(fs::read_to_string(lock)?)?, &contracts(read(LOCK)?)?);
    block_on(async {
        let store = Store::sqlite(database).await?;
        assert_holds(&records(&store).await?, &read(RECORDS)?.parse()?);
        gate::carry_on(&gate::gate(store, Guard::new())).await
    })
}

/// A later release may add members, and may lose or change none.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().for_each(|(name, then)| assert_holds(&now[name], then));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

fn write_journal(path: &Path) -> Outcome {
    let journal = Journal::new(File::create(path)?);
    let guard = Guard::<Ticket>::new().observer(journal.clone()).capture_raw();
    let faulty = Reply::new("Sure: {title: ' ', days: 45}").finish(Finish::Stop);
    let model = ScriptedModel::new([Response::new(faulty).usage(Usage::new(90, 12))])
        .then(r#"{"title": "给安娜打电话"}"#)
        .then(Err::<&str, _>("connection reset"));
    let extractor = Extractor::new(guard);
    extractor.extract(&model, "给安娜打电话。")?;
    assert!(extractor.extract(&model, "Call Ana.").is_err() && journal.take_error().is_none());
    Ok(())
}

fn read_journal(text: &str) -> Outcome {
    let events = text.lines().map(Event::from_line).collect::<Result<Vec<_>, JournalError>>()?;
    for (event, line) in events.iter().zip(text.lines()) {
        let mut written: Value = line.parse()?;
        written["format"] = json!(event)["format"].take();
        assert_holds(&json!(event), &written);
        assert_eq!((event.contract(), event.version()), ("Ticket", 1));
        assert_eq!(event.fingerprint(), Ticket::shape().fingerprint());
    }
    let [faulty, accepted, failed] = &events[..] else { return Err("a line is lost".into()) };
    assert_eq!(
        (faulty.rejected(), faulty.finish()),
        (Some(RejectionKind::Structure), Finish::Stop)
    );
    assert!(faulty.repairs().contains(&RepairKind::UnquotedKey));
    let fault: &Fault = &faulty.faults()[0];
    assert_eq!((fault.path(), fault.code()), ("/days", Code::Range));
    assert_eq!(faulty.usage(), Usage::new(90, 12));
    assert!(accepted.is_accepted() && accepted.attempt() == 2 && faulty.time() <= accepted.time());
    assert_eq!(accepted.source(), Some("给安娜打电话。"));
    assert_eq!((failed.layer(), failed.reply()), (Layer::Provider, None));
    Ok(())
}

fn lock_all(path: &Path) {
    assert_locked::<Ticket>(path);
    assert_locked::<Vec<Ticket>>(path);
    assert_locked::<Payment>(path);
    assert_locked::<Refund>(path);
    assert_locked::<Stay>(path);
    assert_locked::<Percent>(path);
    assert_locked::<Enums>(path);
    assert_locked::<Tree>(path);
    assert_locked::<Scalars>(path);
    assert_locked::<Holders>(path);
    assert_locked::<Foreign>(path);
}

/// Contracts that a lock file cannot hold, and that journals and gate databases still name.
fn run_time_fingerprints() -> Result<Value, Box<dyn std::error::Error>> {
    let imported = Shape::from_schema(&json!({
        "type": "object",
        "properties": {
            "row": {"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "number"}},
            "step": {"type": "number", "multipleOf": 0.5, "exclusiveMinimum": 0, "not": {"const": 1}},
            "either": {"oneOf": [{"type": "integer"}, {"type": "string", "format": "time"}]},
            "next": {"$ref": "#"},
        },
        "required": ["row"],
    }))?;
    let marked = Guard::from_shape(imported.clone()).ground("/row/*").sensitive("/step");
    let narrowed = Guard::<Ticket>::new().ground("/title").allow("/days", [1, 7]);
    Ok(json!({
        "imported": imported.fingerprint(),
        "marked": marked.shape().fingerprint(),
        "narrowed": narrowed.shape().fingerprint(),
    }))
}

async fn records(store: &Store) -> Result<Value, Box<dyn std::error::Error>> {
    let mut records = Vec::new();
    for record in store.list(&Filter::new()).await?.records() {
        assert_eq!(record.state().to_string(), record.key());
        records.push(json!({
            "listed": record,
            "json": record.json_text(),
            "fingerprint": record.fingerprint(),
            "result": record.result(),
            "source": record.source(),
            "audit": store.audit(record.id()).await?,
        }));
    }
    Ok(records.into())
}
