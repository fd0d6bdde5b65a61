//! Two spellings of one value never become one item without a word.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use contract_core::{Contract, json};
use serde::Deserialize;
use uuid::Uuid;

use crate::support::faults;

const ID: &str = "3f2b8c1e-5d47-4a9b-8e60-7c1d2e3f0000";

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize, Contract)]
enum Level {
    #[serde(alias = "Urgent")]
    High,
    Low,
}

#[test]
fn a_set_refuses_one_value_in_two_spellings() {
    #[derive(Deserialize, Contract)]
    struct Pair {
        #[contract(length(min = 2))]
        ids: BTreeSet<Uuid>,
    }
    assert_eq!(
        faults::<Pair>(&json!({"ids": [ID, ID.to_uppercase()]}).to_string()),
        ["/ids/1 unique"]
    );
    assert!(faults::<Pair>(&json!({"ids": [ID, ID.replace('7', "8")]}).to_string()).is_empty());
    let moments = r#"["2030-01-15T09:00:00Z", "2030-01-15T17:00:00+08:00"]"#;
    assert_eq!(faults::<HashSet<jiff::Timestamp>>(moments), ["/1 unique"]);
    assert_eq!(faults::<indexmap::IndexSet<std::net::IpAddr>>(r#"["::1", "0::1"]"#), ["/1 unique"]);
    assert_eq!(faults::<BTreeSet<Level>>(r#"["High", "Low", "Urgent"]"#), ["/2 unique"]);
    assert_eq!(faults::<BTreeMap<PathBuf, u8>>(r#"{"a/b": 1, "a//b": 2}"#), ["duplicate_key"]);
}

#[test]
fn unique_goes_by_the_equality_of_the_items() {
    #[derive(Deserialize, Contract)]
    struct Lists<T> {
        #[contract(unique)]
        ids: Option<Vec<Uuid>>,
        #[contract(inner(unique))]
        levels: Vec<Vec<Level>>,
        #[contract(unique)]
        others: Vec<T>,
    }
    let reply = json!({"ids": [ID, ID.to_uppercase()], "levels": [["High", "Low", "Urgent"]], "others": [1, 1.0]});
    assert_eq!(
        faults::<Lists<f64>>(&reply.to_string()),
        ["/ids/1 unique", "/levels/0/2 unique", "/others/1 unique"]
    );
    assert!(
        faults::<Lists<f64>>(r#"{"ids": null, "levels": [["Low"], ["Low"]], "others": []}"#)
            .is_empty()
    );
}

#[test]
fn items_of_one_rank_are_not_for_that_reason_equal() {
    #[derive(PartialEq, Eq, Deserialize, Contract)]
    struct Job(u8, String);
    impl Ord for Job {
        fn cmp(&self, other: &Self) -> std::cmp::Ordering {
            self.0.cmp(&other.0)
        }
    }
    impl PartialOrd for Job {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            Some(self.cmp(other))
        }
    }
    #[derive(Deserialize, Contract)]
    struct Queue(#[contract(unique)] Vec<Job>);
    let reply = r#"[[1, "a"], [1, "b"]]"#;
    assert!(faults::<Queue>(reply).is_empty());
    assert_eq!(faults::<BTreeSet<Job>>(reply), ["/1 unique"]);
}
