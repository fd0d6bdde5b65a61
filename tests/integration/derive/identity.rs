use contract_core::Contract;
use contract_core::testing::assert_locked;
use contract_examples::contracts::{Action, Invoice, Payment};
use serde::Deserialize;

use super::types::{Folder, Holders};
use crate::support::{panic_of, text};

macro_rules! order {
    ($name:ident, $version:literal, $($field:tt)*) => {
        #[derive(Deserialize, Contract)]
        #[contract(name = "order", version = $version)]
        struct $name { $($field)* }
    };
}

order!(First, 1, #[contract(range(max = 9))] count: u8, note: Option<String>);
order!(Reworded, 1, #[doc = "Anything."] #[contract(example = "a")] note: Option<String>, #[contract(range(max = 9))] count: u16);
order!(Widened, 1, #[contract(range(max = 10))] count: u8, note: Option<String>);
order!(Raised, 2, #[contract(range(max = 10))] count: u8, note: Option<String>);

#[test]
fn the_fingerprint_follows_the_accepted_data_alone() {
    assert_eq!(First::shape().fingerprint(), Reworded::shape().fingerprint());
    assert_ne!(First::shape().fingerprint(), Widened::shape().fingerprint());
    assert_eq!((Raised::shape().name(), Raised::shape().version()), ("order", 2));
}

#[test]
fn a_lock_fails_with_the_difference_until_the_version_is_raised() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("contracts.lock");
    assert_locked::<First>(&path);
    assert_locked::<Reworded>(&path);
    let message = panic_of(|| assert_locked::<Widened>(&path));
    assert!(
        message.contains("- $.\"count\": integer, <= 9, >= 0\n+ $.\"count\": integer, <= 10, >= 0"),
        "{message}"
    );
    assert_locked::<Raised>(&path);
    assert!(panic_of(|| assert_locked::<First>(&path)).contains("version 2 is locked"));
    std::fs::write(&path, r#"{"format": 2, "contracts": []}"#).unwrap();
    assert!(panic_of(|| assert_locked::<First>(&path)).contains("upgrade"));
}

#[test]
fn a_lock_file_of_format_1_still_holds_also_as_windows_checks_it_out() {
    let folder = tempfile::tempdir().unwrap();
    let (path, stored) = (
        folder.path().join("contracts.lock"),
        text("fixtures/contracts-1.lock").replace('\n', "\r\n"),
    );
    std::fs::write(&path, &stored).unwrap();
    for hold in [
        assert_locked::<Invoice>,
        assert_locked::<Action>,
        assert_locked::<Payment>,
        assert_locked::<Folder>,
        assert_locked::<Holders>,
        assert_locked::<super::rules::Ruled>,
    ] {
        hold(&path);
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), stored);
}
