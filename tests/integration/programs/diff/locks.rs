//! Lock files, against one another and against schemas.

use std::collections::BTreeMap;

use contract_core::testing::assert_locked;
use contract_core::{Contract, Value, json};
use serde::Deserialize;

use super::{changes, diff};
use crate::support::text;

fn locked<T: Contract>() -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_locked::<T>(file.path());
    std::fs::read_to_string(file.path()).unwrap().parse().unwrap()
}

fn lock_of(version: u32, shape: &[&str]) -> Value {
    json!({"format": 1, "contracts": {"a": {"version": version, "fingerprint": "", "shape": shape}}})
}

#[derive(Deserialize, Contract)]
#[contract(name = "order")]
struct First {
    code: String,
    count: u16,
    note: Option<String>,
    stock: BTreeMap<u8, u8>,
    total: f64,
    way: FirstWay,
}

#[derive(Deserialize, Contract)]
enum FirstWay {
    Post { days: u8 },
    Pickup,
}

#[derive(Deserialize, Contract)]
#[contract(name = "order", version = 2)]
struct Second {
    #[serde(alias = "code")]
    reference: String,
    count: u8,
    note: String,
    stock: BTreeMap<String, u16>,
    #[contract(grounded)]
    total: f64,
    way: SecondWay,
    gift: Option<bool>,
}

#[derive(Deserialize, Contract)]
enum SecondWay {
    Post { days: u32 },
    Pickup,
    Courier,
}

#[test]
fn two_versions_of_a_type_are_compared_by_their_lock_files() {
    let outcome = diff(&locked::<First>(), &locked::<Second>(), "");
    assert_eq!(outcome.status, 1);
    insta::assert_snapshot!(outcome.data);
}

#[test]
fn a_schema_is_compared_with_the_locked_contract_of_its_name() {
    let (mut lock, mut schema) = (locked::<FirstWay>(), FirstWay::shape().schema().to_value());
    assert_eq!([changes(&lock, &schema, ""), changes(&schema, &lock, "")], ["", ""]);
    lock["contracts"]["other"] = lock_of(1, &["$: text"])["contracts"]["a"].clone();
    assert_eq!(changes(&lock, &schema, ""), "");
    schema["title"] = json!("unknown");
    assert!(diff(&lock, &schema, "").notes.contains("--contract: FirstWay, other"));
    assert_eq!(diff(&lock, &schema, "--contract other").status, 1);
}

#[test]
fn every_line_that_a_release_wrote_is_understood() {
    for name in ["fixtures/contracts-1.lock", "../compatibility/503331d/stored/contracts.lock"] {
        let old: Value = text(name).parse().unwrap();
        // A definition that nothing refers to makes the listings differ, and changes nothing.
        let mut new = old.clone();
        for contract in new["contracts"].as_object_mut().unwrap().values_mut() {
            contract["shape"].as_array_mut().unwrap().push(json!("#99: text"));
        }
        assert_eq!(changes(&old, &new, ""), "");
    }
}

#[test]
fn a_new_version_with_no_other_change_may_have_another_check() {
    let raised = |line| changes(&lock_of(1, &[line]), &lock_of(2, &[line]), "");
    assert_eq!([raised("$: text"), raised("$: text, checked")], ["passes", "may"]);
}

#[test]
fn a_damaged_lock_file_is_an_error_and_never_a_pass() {
    let sound = lock_of(1, &["$: text"]);
    let shapes: [&[&str]; 6] =
        [&[], &["中"], &["$: novel"], &["$: as #0"], &["$.\"a\": text"], &["$: text", "$[]: text"]];
    let later = json!({"format": 2, "contracts": []});
    for damaged in shapes.iter().map(|shape| lock_of(1, shape)).chain([later]) {
        assert_eq!(diff(&sound, &damaged, "").status, 2, "{damaged}");
    }
    assert_eq!(changes(&sound, &lock_of(1, &["$: as #0", "#0: as #0"]), ""), "may");
}
