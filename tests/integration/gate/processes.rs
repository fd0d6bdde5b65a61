//! With `CONTRACT_CASES=10` these are 1,000 keys and 100 kills.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use contract_gate::{Filter, State};

use super::desk::Place;
use crate::support::scale;

fn worker(place: &Place, keys: std::ops::Range<u32>, lease_milliseconds: u32) -> Child {
    worker_at(&place.address, place, keys, lease_milliseconds)
}

pub fn worker_at(
    address: &str,
    place: &Place,
    keys: std::ops::Range<u32>,
    lease_milliseconds: u32,
) -> Child {
    let numbers = [keys.start, keys.end, lease_milliseconds].map(|number| number.to_string());
    Command::new(env!("CARGO_BIN_EXE_gate-worker"))
        .arg(address)
        .arg(place.folder.path().join("ledger"))
        .args(numbers)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The keys that ran, none of them twice.
fn ledger(place: &Place) -> BTreeSet<u32> {
    let text = std::fs::read_to_string(place.folder.path().join("ledger")).unwrap();
    let keys: BTreeSet<_> = text.lines().map(|key| key.parse().unwrap()).collect();
    assert_eq!(keys.len(), text.lines().count(), "an action ran twice");
    keys
}

async fn states(place: &Place) -> BTreeMap<u32, State> {
    let page = place.open().await.unwrap().list(&Filter::new().limit(u16::MAX)).await.unwrap();
    page.records().iter().map(|record| (record.key().parse().unwrap(), record.state())).collect()
}

pub async fn four_racing_processes_run_each_action_once(place: &Place) {
    let (keys, start) = (0..100 * scale(), Instant::now());
    for worker in [(); 4].map(|()| worker(place, keys.clone(), 30_000)) {
        assert!(worker.wait_with_output().unwrap().status.success());
    }
    println!(
        "4 processes on {} keys: {:.0} actions a second",
        keys.end,
        f64::from(keys.end) / start.elapsed().as_secs_f64()
    );
    assert_eq!(ledger(place), keys.clone().collect());
    assert_eq!(states(place).await, keys.map(|key| (key, State::Done)).collect());
}

pub async fn kills_lose_no_proposal_and_run_nothing_twice(place: &Place) {
    const LEASE: u32 = 60;
    let (mut random, mut acknowledged, kills) =
        (fastrand::Rng::with_seed(7), BTreeSet::new(), 10 * scale());
    for _ in 0..kills {
        // Each worker proposes again what the last one was killed in.
        let mut child = worker(place, acknowledged.last().copied().unwrap_or(0)..u32::MAX, LEASE);
        let mut keys = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(|key| key.unwrap().parse::<u32>().unwrap());
        acknowledged.extend(keys.by_ref().take(3));
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        child.kill().unwrap();
        assert_eq!(
            child.wait().unwrap().code().filter(|_| cfg!(unix)),
            None,
            "the worker ended by itself"
        );
        acknowledged.extend(keys);
    }
    std::thread::sleep(Duration::from_millis(u64::from(LEASE) * 2));
    let (ran, states) = (ledger(place), states(place).await);
    assert!(
        acknowledged.iter().chain(&ran).all(|key| states.contains_key(key)),
        "a proposal was lost"
    );
    for (key, state) in &states {
        assert!(
            matches!(
                (state, ran.contains(key)),
                (State::Done, true)
                    | (State::Pending | State::Approved, false)
                    | (State::InDoubt, _)
            ),
            "{key} is {state}"
        );
    }
    println!(
        "{kills} kills: {} acknowledged, {} in doubt",
        acknowledged.len(),
        states.values().filter(|state| **state == State::InDoubt).count()
    );
}
