//! Types of the standard library and of date crates.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::fmt::Debug;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::Wrapping;
use std::ops::{Bound, Range};
use std::time::{Duration, SystemTime};

use contract_core::testing::assert_contract;
use contract_core::{Contract, Guard, Language, json};
use serde::{Deserialize, Serialize};

use crate::support::{faults, read};

#[track_caller]
fn reads_what_serde_writes<T: Contract + Serialize + PartialEq + Debug>(value: &T) {
    assert_contract::<T>();
    assert_eq!(read::<T>(&json!(value).to_string()), *value);
    assert!(jsonschema::is_valid(T::schema().as_value(), &json!(value)));
}

#[test]
fn each_has_the_contract_of_its_serde_form() {
    reads_what_serde_writes(&(
        Duration::new(90, 5),
        SystemTime::UNIX_EPOCH + Duration::from_hours(9),
    ));
    reads_what_serde_writes(&(1..5_u8, 1.5..=2.5_f64, 3_i8.., ..'z'));
    reads_what_serde_writes(&[Bound::Included(1_u8), Bound::Excluded(2), Bound::Unbounded]);
    reads_what_serde_writes(&vec![Ok(1_u8), Err("no".to_owned())]);
    reads_what_serde_writes(&(Reverse(1_u8), Wrapping(2_u8), RefCell::new(3_u8)));
    let addresses = ["10.0.0.1", "::", "2001:db8::1", "::ffff:10.0.0.1"];
    reads_what_serde_writes(&addresses.map(|address| address.parse::<IpAddr>().unwrap()));
    let v4: SocketAddrV4 = "10.0.0.1:80".parse().unwrap();
    let v6 = SocketAddrV6::new(Ipv6Addr::LOCALHOST, 443, 0, 3);
    reads_what_serde_writes(&(v4, v6, SocketAddr::from(v4), SocketAddr::from(v6)));
    reads_what_serde_writes(&(chrono::Weekday::Wed, chrono::Month::May, chrono::Month::June));
    reads_what_serde_writes(&(time::Weekday::Sunday, time::Month::December));
    assert_eq!(read::<chrono::Weekday>(r#""Friday""#), chrono::Weekday::Fri);
}

#[test]
fn each_refuses_what_its_type_cannot_hold() {
    assert_eq!(
        faults::<Duration>(r#"{"secs": -1, "nanos": 1000000000}"#),
        ["/secs range", "/nanos range"]
    );
    let far = json!({"secs_since_epoch": u64::MAX, "nanos_since_epoch": 0});
    assert_eq!(faults::<SystemTime>(&far.to_string()), ["build"]);
    assert_eq!(faults::<Range<u8>>(r#"{"start": 300}"#), ["/start range", "/end missing_field"]);
    assert_eq!(faults::<Vec<IpAddr>>(r#"["localhost", "300.0.0.1"]"#), ["/0 pattern", "/1 build"]);
    assert_eq!(
        faults::<Vec<SocketAddr>>(r#"["10.0.0.1", "10.0.0.1:70000"]"#),
        ["/0 pattern", "/1 build"]
    );
    assert_eq!(faults::<chrono::Weekday>(r#""Someday""#), ["enum"]);
}

#[test]
fn a_time_is_asked_for_in_words_and_with_an_example() {
    #[track_caller]
    fn holds<T: Contract + Debug>() {
        let rejection = Option::<T>::from_reply(r#""10:00""#).unwrap_err();
        for language in [Language::English, Language::Chinese] {
            let feedback = rejection.feedback_in(language);
            assert!(feedback.contains(&T::example().to_string()), "{feedback}");
            let prompt = Guard::<T>::new().language(language).prompt();
            assert!(!feedback.contains('^') && !prompt.system().contains('^'), "{feedback}");
        }
    }
    holds::<chrono::NaiveTime>();
    holds::<chrono::NaiveDateTime>();
    holds::<jiff::civil::Time>();
    holds::<jiff::ZonedDateTime>();
    holds::<jiff::Span>();
    holds::<jiff::SignedDuration>();
    holds::<time::Time>();
    holds::<time::PrimitiveDateTime>();
    holds::<time::OffsetDateTime>();
    holds::<SocketAddr>();
    let rejection = chrono::NaiveTime::from_reply(r#""10:00""#).unwrap_err();
    let expected = r#"a time as hh:mm:ss, with no offset (such as "09:30:00")"#;
    assert_eq!(rejection.violations()[0].expected(), expected);
}

#[test]
fn the_feedback_on_a_pattern_shows_its_example() {
    #[derive(Debug, Deserialize, Contract)]
    struct Booking(#[contract(pattern = r"^B-\d+$", example = "B-17")] Option<String>);
    let feedback = Booking::from_reply(r#""17""#).unwrap_err().feedback();
    assert!(feedback.contains(r#"text matching ^B-\d+$, or null (such as "B-17")"#), "{feedback}");
}
