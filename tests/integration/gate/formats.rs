//! Databases of each format, and their migration.

use std::time::Duration;

use contract_core::{Guard, Value, json};
use contract_gate::{ErrorKind, Filter, Record, State, Store};
use sqlx::Connection;

use super::desk::{Place, end, refund};
use super::place::Setup;
use super::processes::worker_at;
use crate::support::{file, text};

const FORMAT: &str = "SELECT MAX(version) FROM contract_gate_format";

/// What the version that wrote the fixture read from it must be what is read now.
async fn assert_whole(place: &Place, store: &Store, fixture: &str) {
    let mut contents = Vec::new();
    for record in store.list(&Filter::new()).await.unwrap().records() {
        contents.push(json!({
            "record": record,
            "json": record.json_text(),
            "result": record.result(),
            "source": record.source(),
            "audit": store.audit(record.id()).await.unwrap(),
        }));
    }
    let own = format!("fixtures/{fixture}.postgres.json");
    let name = if place.is_postgres() && file(&own).exists() {
        own
    } else {
        format!("fixtures/{fixture}.json")
    };
    assert_eq!(Value::from(contents), text(&name).parse::<Value>().unwrap());
}

async fn first(store: &Store, state: State) -> Record {
    store.list(&Filter::new().state(state)).await.unwrap().records()[0].clone()
}

pub async fn a_newer_database_is_refused(place: &Place) {
    place.open().await.unwrap().close().await;
    place.run("INSERT INTO contract_gate_format VALUES (99)").await;
    let errors = [
        place.open().await.unwrap_err(),
        Store::open_existing(&place.address).await.unwrap_err(),
        Store::migrate(&place.address).await.unwrap_err(),
    ];
    for error in errors {
        assert!(
            error.kind() == ErrorKind::NewerDatabase && error.to_string().contains("format 99"),
            "{error}"
        );
    }
}

pub async fn a_database_of_format_1_opens_whole(place: &Place) {
    place.load("gate-1").await;
    place.migrate_for_role().await;
    let (gate, ran) = place.gate(Guard::new()).await;
    assert_whole(place, gate.store(), "gate-1").await;
    assert!(gate.propose(&refund(7), "agent", "done").await.unwrap().is_repeat());
    let draft = first(gate.store(), State::Pending).await;
    gate.approve(draft.id(), draft.digest(), "lead").await.unwrap();
    gate.propose(&refund(7), "agent", "new").await.unwrap();
    assert_eq!(ran.keys(), ["draft", "new"]);
}

pub async fn every_state_of_format_1_migrates_whole_and_goes_on(place: &Place) {
    place.load("gate-1-states").await;
    assert_eq!(
        Store::open_existing(&place.address).await.unwrap_err().kind(),
        ErrorKind::NeedsMigration
    );
    if place.setup == Setup::DataRights {
        let refusal = place.open().await.unwrap_err();
        assert!(
            refusal.kind() == ErrorKind::NeedsMigration
                && refusal.to_string().contains("gate migrate")
        );
        assert_eq!(Store::migrate(&place.owners_address).await.unwrap(), 1);
    }
    let (gate, ran) = place.gate(Guard::new()).await;
    let (gate, store) = (gate.clone().named("refunds").separate_duties(["on-call"]), gate.store());
    assert_whole(place, store, "gate-1-states").await;

    let draft = first(store, State::Pending).await;
    assert_eq!(end(gate.approve(draft.id(), draft.digest(), "lead").await), Ok(State::Done));
    let waiting = first(store, State::HandedOver).await;
    let answer = refund(9).json_text();
    assert_eq!(
        end(gate.correct(waiting.id(), waiting.digest(), &answer, "clerk").await),
        Ok(State::Done)
    );
    let doubted = first(store, State::InDoubt).await;
    for (person, outcome) in
        [("lead", Err(ErrorKind::NotAnApprover)), ("on-call", Ok(State::Failed))]
    {
        assert_eq!(end(gate.settle(doubted.id(), State::Failed, person, "").await), outcome);
    }
    assert_eq!(ran.keys(), ["pending", "handed_over"]);
}

pub async fn a_database_of_format_2_opens_whole(place: &Place) {
    place.load("gate-2").await;
    assert_whole(place, &Store::open_existing(&place.address).await.unwrap(), "gate-2").await;
    let (gate, ran) = place.gate(Guard::new()).await;
    let gate = gate.named("refunds").policy(|_| async { contract_gate::Decision::allow() });
    assert_eq!(
        (gate.carry_out().await.unwrap().len(), ran.keys()),
        (1, vec!["approved".to_owned()])
    );
}

fn migrating_address(place: &Place) -> &str {
    if place.setup == Setup::DataRights { &place.owners_address } else { &place.address }
}

pub async fn processes_that_start_together_migrate_once(place: &Place) {
    place.load("gate-1-states").await;
    for mut worker in [(); 4].map(|()| worker_at(migrating_address(place), place, 0..0, 1000)) {
        assert!(worker.wait().unwrap().success());
    }
    assert_whole(place, &Store::open_existing(&place.address).await.unwrap(), "gate-1-states")
        .await;
}

/// A trigger stalls the last statement, by which time the indexes have been replaced.
pub async fn a_migration_that_is_killed_halfway_changes_nothing(place: &Place) {
    place.load("gate-1-states").await;
    let trigger = "CREATE TRIGGER stall BEFORE INSERT ON contract_gate_format";
    let stall = if place.is_postgres() {
        format!(
            "CREATE TABLE go_on (); CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            WHILE NOT EXISTS (SELECT FROM go_on) LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN NULL; END $$;
            {trigger} EXECUTE FUNCTION stall()"
        )
    } else {
        let tables = (0..12)
            .map(|copy| format!("contract_gate_audit AS a{copy}"))
            .collect::<Vec<_>>()
            .join(", ");
        format!("{trigger} BEGIN SELECT COUNT(*) FROM {tables}; END")
    };
    place.run(&stall).await;
    let mut worker = worker_at(migrating_address(place), place, 0..0, 1000);
    while !is_stalled(place).await {
        assert!(worker.try_wait().unwrap().is_none(), "the worker ended by itself");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    tokio::time::sleep(Duration::from_millis(100)).await;
    worker.kill().and(worker.wait()).unwrap();
    if place.is_postgres() {
        place.run("INSERT INTO go_on DEFAULT VALUES").await;
    }
    place
        .run(if place.is_postgres() { "DROP FUNCTION stall CASCADE" } else { "DROP TRIGGER stall" })
        .await;

    assert_eq!(place.count(FORMAT).await, 1);
    assert_eq!(Store::migrate(migrating_address(place)).await.unwrap(), 1);
    assert_whole(place, &Store::open_existing(&place.address).await.unwrap(), "gate-1-states")
        .await;
}

async fn is_stalled(place: &Place) -> bool {
    if place.is_postgres() {
        let asleep = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
        return place.count(asleep).await > 0;
    }
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(&place.address);
    let Ok(mut rival) =
        sqlx::SqliteConnection::connect_with(&options.busy_timeout(Duration::from_millis(200)))
            .await
    else {
        return false;
    };
    let is_locked = sqlx::raw_sql("BEGIN IMMEDIATE; ROLLBACK").execute(&mut rival).await.is_err();
    rival.close().await.unwrap();
    is_locked
}
