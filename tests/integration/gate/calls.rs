//! Blocking calls, and the causes of errors.

use std::error::Error;

use contract_core::{Guard, Rejection};
use contract_gate::{Store, block_on};

use super::desk::{Place, refund};

#[cfg(feature = "client")]
#[test]
fn the_clients_block_on_works_inside_the_gates_and_the_other_way_round() {
    use crate::providers::server::{Server, chat};
    let server = Server::new([chat("[4]")]);
    let client = contract_client::Client::new("compatible/m").unwrap().base_url(&server.url);
    let ask = move || {
        let extractor = contract_core::Extractor::<Vec<u8>>::default();
        contract_client::block_on(client.extract(&extractor, "Seat 4")).unwrap().into_inner()
    };
    assert_eq!(block_on(async { ask() }), [4]);
    assert_eq!(block_on(async { tokio::spawn(async move { ask() }).await }).unwrap(), [4]);
    let in_own_runtime = || {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(async { contract_client::block_on(async { block_on(async { 1 }) }) })
    };
    assert_eq!(block_on(async { tokio::task::spawn_blocking(in_own_runtime).await }).unwrap(), 1);
    let place = Place::sqlite();
    assert!(contract_client::block_on(async { block_on(place.open()) }).is_ok());
}

#[test]
fn an_error_has_its_cause_as_its_source() {
    let place = Place::sqlite();
    let error = block_on(Store::sqlite(place.folder.path().join("no/such/folder"))).unwrap_err();
    assert!(error.source().unwrap().is::<sqlx::Error>() && error.rejection().is_none());
    let error = block_on(async {
        let (gate, _) = place.gate(Guard::new().rule(|_| Err("we are closed"))).await;
        gate.propose(&refund(1), "agent", "a").await.unwrap_err()
    });
    assert!(error.source().unwrap().is::<Rejection>() && error.rejection().is_some());
}
