//! What only a PostgreSQL server can do to the gate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_core::Guard;
use contract_gate::{ErrorKind, Filter, State, Store};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::desk::{Place, end, history, refund};
use super::place::Setup;

/// Passes a connection on. At the commit of a change that `losses` has left, it lets the server
/// commit, and hangs up in place of the answer.
async fn lose_commits(mut client: TcpStream, mut server: TcpStream, losses: Arc<[AtomicBool; 2]>) {
    let (mut asked, mut answered) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let (mut writes_entry, mut is_doomed, mut is_lost) = (false, false, false);
    loop {
        tokio::select! {
            Ok(length @ 1..) = client.read(&mut asked) => {
                let text = String::from_utf8_lossy(&asked[..length]);
                if writes_entry {
                    let change = usize::from(text.contains(r#""state":"done""#));
                    is_doomed = losses[change].swap(false, Ordering::SeqCst);
                }
                writes_entry = text.contains("INSERT INTO contract_gate_audit");
                is_lost = is_doomed && text.contains("COMMIT");
                server.write_all(&asked[..length]).await.unwrap();
            }
            Ok(length @ 1..) = server.read(&mut answered) => {
                if is_lost || client.write_all(&answered[..length]).await.is_err() {
                    return;
                }
            }
            else => return,
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL"]
async fn a_claim_and_an_outcome_whose_commits_get_no_answer_count_once() {
    let mut place = Place::new(Setup::Direct).await;
    let mut url = url::Url::parse(&place.address).unwrap();
    let server = url.socket_addrs(|| Some(5432)).unwrap()[0];
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    url.set_query(Some("sslmode=disable"));
    place.address = url.into();
    let losses = Arc::new([AtomicBool::new(true), AtomicBool::new(true)]);
    let shared = losses.clone();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(lose_commits(
                client,
                TcpStream::connect(server).await.unwrap(),
                shared.clone(),
            ));
        }
    });

    let (gate, ran) = place.gate(Guard::new()).await;
    let record = gate.propose(&refund(7), "agent", "a").await.unwrap();
    assert!(losses.iter().all(|is_left| !is_left.load(Ordering::SeqCst)));
    assert_eq!((record.state(), record.is_repeat(), ran.keys().len()), (State::Done, false, 1));
    assert_eq!(history(gate.store(), record.id()).await, ["running agent", "done gate"]);
    place.remove().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_gate_goes_on_after_the_server_has_ended_its_connections() {
    let place = Place::new(Setup::Direct).await;
    let gate = place.gate(Guard::new()).await.0;
    place
        .run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
        .await;
    assert_eq!(end(gate.propose(&refund(7), "agent", "a").await), Ok(State::Done));
    place.remove().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_role_that_may_not_create_the_tables_is_told_who_can() {
    let place = Place::new(Setup::DataRights).await;
    place.run("DROP TABLE contract_gate_audit, contract_gate_records, contract_gate_format").await;
    let error = place.open().await.unwrap_err();
    assert!(
        error.kind() == ErrorKind::NeedsMigration && error.to_string().contains("gate migrate"),
        "{error}"
    );
    place.remove().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_schema_at_the_head_of_a_search_path_gets_its_own_tables() {
    let place = Place::new(Setup::Direct).await;
    place.gate(Guard::new()).await.0.propose(&refund(7), "agent", "a").await.unwrap();
    place.run("CREATE SCHEMA tenant").await;
    let tenant = Store::postgres(&format!("{}?options[search_path]=tenant,public", place.address))
        .await
        .unwrap();
    assert!(tenant.list(&Filter::new()).await.unwrap().records().is_empty());
    place.remove().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_page_reads_about_as_many_rows_as_it_holds() {
    let place = Place::new(Setup::Direct).await;
    let gate = place.gate(Guard::new()).await.0;
    gate.propose(&refund(500), "agent", "a").await.unwrap();
    gate.store().close().await;
    // What the filters ask for is common, and all of it is at the end of the table.
    place
        .run(
            "INSERT INTO contract_gate_records (id, contract, state, revision, deadline, changed, body)
            SELECT id || n, CASE WHEN n > 10000 THEN 'new' ELSE 'old' END,
                CASE WHEN n > 10000 THEN 'pending' ELSE 'done' END, 1, CASE WHEN n > 10000 THEN deadline END, 0, body
            FROM contract_gate_records, generate_series(1, 20000) AS n ORDER BY n;
            ALTER TABLE contract_gate_records SET (autovacuum_enabled = off); ANALYZE",
        )
        .await;
    // A server process hands in its counts when it ends.
    let rows_read = async || {
        let others = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
        while place.count(others).await > 0 {}
        let read = "SELECT (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes)::bigint \
            + (SELECT SUM(seq_tup_read) FROM pg_stat_user_tables)::bigint";
        place.count(read).await
    };
    let of = |state| Filter::new().state(state);
    for filter in [
        of(State::Pending),
        of(State::Expired),
        of(State::Pending).contract("new"),
        Filter::new().contract("new"),
    ] {
        let (before, store) = (rows_read().await, place.open().await.unwrap());
        store.list(&filter).await.unwrap();
        store.close().await;
        let read = rows_read().await - before;
        assert!((1..300).contains(&read), "{filter:?} read {read} rows");
    }
    place.remove().await;
}
