//! `contract gate`.

mod arguments;
mod view;

use contract_core::json;
use contract_gate::{Error, ErrorKind, Filter, Judgement, Record, State, Store, block_on};

use arguments::{DATABASE_VARIABLE, Judge, Listing, RecordVerb, Verb};
pub(crate) use arguments::{Gate, without_address};

use crate::output::{self, Stop};

/// Why a verb did nothing.
enum Trouble {
    /// The call was sound, and the gate said no.
    Refused(String),
    Stopped(Stop),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        use ErrorKind::{NotAnApprover, NotFound, WrongDigest, WrongState};
        match error.kind() {
            NotFound | WrongState | WrongDigest | NotAnApprover => Self::Refused(error.to_string()),
            _ => Self::Stopped(error.into()),
        }
    }
}

/// Says whether the gate went along.
pub(crate) fn run(gate: Gate) -> Result<bool, Stop> {
    let from_environment =
        || std::env::var(DATABASE_VARIABLE).ok().filter(|address| !address.is_empty());
    let Some(address) = gate.database.or_else(from_environment) else {
        return Err(Stop(format!(
            "name the gate's database with --database, or in {DATABASE_VARIABLE}"
        )));
    };
    match block_on(answer(&address, gate.verb, gate.json)) {
        Ok(text) => output::data(&text).map(|_| true),
        Err(Trouble::Refused(message)) => {
            output::error(&message);
            Ok(false)
        }
        Err(Trouble::Stopped(stop)) => Err(stop),
    }
}

async fn answer(address: &str, verb: Verb, as_json: bool) -> Result<String, Trouble> {
    let verb = match verb {
        Verb::Migrate => return Ok(view::migration(Store::migrate(address).await?, as_json)),
        Verb::OnRecords(verb) => verb,
    };
    let store = Store::open_existing(address).await?;
    let answer = answer_from(&store, verb, as_json).await;
    store.close().await;
    answer
}

async fn answer_from(store: &Store, verb: RecordVerb, as_json: bool) -> Result<String, Trouble> {
    let (judge, judgement) = match verb {
        RecordVerb::Approve(judge) => (judge, Judgement::approve()),
        RecordVerb::Decline(judge) => (judge, Judgement::decline()),
        RecordVerb::Settle { judge, outcome, without_settlers } => {
            let judgement = Judgement::settle(outcome);
            if without_settlers {
                (judge, judgement.without_settlers())
            } else {
                require_settlers(&find(store, &judge.id).await?)?;
                (judge, judgement)
            }
        }
        RecordVerb::List(listing) => return list(store, listing, as_json).await,
        RecordVerb::Show { id, language } => {
            let record = find(store, &id).await?;
            return Ok(if as_json {
                view::record_as_json(&record, language.into())
            } else {
                view::record(&record, language.into())
            });
        }
        RecordVerb::Audit { id } => {
            let entries = store.audit(find(store, &id).await?.id()).await?;
            return Ok(if as_json { json!(entries).to_string() } else { view::audit(&entries) });
        }
        RecordVerb::Purge { older_than } => {
            return Ok(view::purge(store.purge(older_than).await?, as_json));
        }
    };
    let record = record_judgement(store, judge, judgement).await?;
    Ok(if as_json { json!(record).to_string() } else { view::judged(&record) })
}

async fn list(store: &Store, listing: Listing, as_json: bool) -> Result<String, Trouble> {
    let mut filter = Filter::new().after(listing.after).limit(listing.limit);
    if let Some(state) = listing.state {
        filter = filter.state(state);
    }
    if let Some(name) = listing.contract {
        filter = filter.contract(name);
    }
    let page = store.list(&filter).await?;
    if as_json {
        return Ok(json!(page).to_string());
    }
    if let Some(cursor) = page.next() {
        output::note(format_args!(
            "note: more records follow; add --after {cursor} for the next page"
        ));
    }
    Ok(view::records(page.records()))
}

async fn record_judgement(
    store: &Store,
    judge: Judge,
    judgement: Judgement,
) -> Result<Record, Trouble> {
    let judgement = match judge.reason {
        Some(reason) => judgement.because(reason),
        None => judgement,
    };
    // Only a hand-over of format 1 has no digest.
    let digest = match judge.digest {
        Some(digest) => digest,
        None if find(store, &judge.id).await?.digest().is_empty() => String::new(),
        None => {
            let hint = "give the record's digest with --digest; `contract gate show` prints it beside the action";
            return Err(Trouble::Stopped(Stop(hint.to_owned())));
        }
    };
    Ok(store.judge(&judge.id, &digest, &judge.person, &judgement).await?)
}

/// The store refuses this too, but cannot name the flag.
fn require_settlers(record: &Record) -> Result<(), Trouble> {
    if record.settlers().is_some() || !matches!(record.state(), State::InDoubt | State::Unverified)
    {
        return Ok(());
    }
    let hint = "the record's gate names nobody who may settle it; if that is for you to do, add --without-settlers";
    Err(Trouble::Refused(hint.to_owned()))
}

async fn find(store: &Store, id: &str) -> Result<Record, Trouble> {
    let absent = || Trouble::Refused("no record has this id; it may have been purged".to_owned());
    store.get(id).await?.ok_or_else(absent)
}
