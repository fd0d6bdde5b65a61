//! Numbers that a float cannot hold.

use std::collections::BTreeMap;

use contract_core::{Contract, Enforced, Guard, Policy, Shape, Value, json, repair};
use rust_decimal::Decimal;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::support::{faults, faults_of, for_all};

const PAST_64_BITS: &str = "18446744073709551617";
const LONG_DECIMAL: &str = "12345678901234567.89";

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
struct Invoice {
    total: Decimal,
    lines: Vec<Option<Decimal>>,
    note: String,
}

#[test]
fn enforced_takes_every_digit_from_json_text() {
    let number: Enforced<u128> = serde_json::from_str(PAST_64_BITS).unwrap();
    assert_eq!(number.to_string(), PAST_64_BITS);
    let number: Enforced<u128> = serde_json::from_reader(PAST_64_BITS.as_bytes()).unwrap();
    assert_eq!(number.to_string(), PAST_64_BITS);
    let number: Enforced<i128> = serde_json::from_str("-9223372036854775809").unwrap();
    assert_eq!(*number, i128::from(i64::MIN) - 1);
    for digits in [LONG_DECIMAL, "0.1234567890123456", "12.50"] {
        let (_, decimal): (u8, Enforced<Decimal>) =
            serde_json::from_str(&format!("[1, {digits}]")).unwrap();
        assert_eq!(decimal.to_string(), digits);
        let decimal: Enforced<Decimal> = serde_json::from_reader(digits.as_bytes()).unwrap();
        assert_eq!(decimal.to_string(), digits);
    }
}

#[test]
fn a_number_that_a_parser_has_seen_first_is_whole_or_refused() {
    #[derive(Deserialize)]
    #[serde(tag = "type")]
    enum Buffered {
        Count { count: Enforced<u128> },
    }
    for_all(200, (0..128_u32, 1..99_u128), |(bits, more)| {
        let number = (1_u128 << bits) + more;
        let value: Value = number.to_string().parse().unwrap();
        let buffered = serde_json::from_str(&format!(r#"{{"type": "Count", "count": {number}}}"#));
        for read in [
            serde_json::from_value::<Enforced<u128>>(value.clone()).ok().map(Enforced::into_inner),
            Guard::<u128>::new().check_value(&value).ok().map(|number| *number),
            buffered.ok().map(|Buffered::Count { count }| *count),
        ] {
            assert!(
                read == Some(number) || (read.is_none() && number > u64::MAX.into()),
                "{read:?}"
            );
        }
    });
    let guard = Guard::<Vec<Decimal>>::new();
    assert_eq!(
        faults_of(guard.check_value(&json!([12.5, 12_345_678_901_234_567.89]))),
        ["/1 range"]
    );
    assert!(guard.policy(Policy::Coerce).check_value(&json!(["0.1234567890123456"])).is_ok());
    assert_eq!(*Guard::<f64>::new().check_value(&json!(0.1 + 0.2)).unwrap(), 0.1 + 0.2);

    let from_float = |float: f64| {
        Enforced::<Option<u128>>::deserialize(
            IntoDeserializer::<serde::de::value::Error>::into_deserializer(float),
        )
    };
    assert_eq!(*from_float(7.0).unwrap(), Some(7));
    assert!(from_float(1e20).is_err() && from_float(f64::NAN).is_err());
}

#[test]
fn a_serialized_answer_keeps_its_digits() {
    let text = format!("[{LONG_DECIMAL},{PAST_64_BITS},1.5]");
    let accepted = <(Decimal, u128, f64)>::from_reply(&text).unwrap();
    assert_eq!(serde_json::to_string(&accepted).unwrap(), text);
    assert!(
        serde_json::to_string_pretty(&Enforced::from(accepted.clone()))
            .unwrap()
            .contains(LONG_DECIMAL)
    );
    assert_eq!(accepted.masked_json(), json!([LONG_DECIMAL, PAST_64_BITS, 1.5]));

    assert_eq!(json!(Decimal::from_reply(LONG_DECIMAL).unwrap()), LONG_DECIMAL);
    assert_eq!(json!(Decimal::from_reply("12.50").unwrap()), json!(12.5));
    let run_time = Guard::from_shape(Shape::from_schema(&json!({"type": "integer"})).unwrap());
    assert_eq!(json!(u128::from_reply(PAST_64_BITS).unwrap()), PAST_64_BITS);
    assert_eq!(json!(run_time.check(PAST_64_BITS).unwrap()), PAST_64_BITS);
    // The value is a float, so nothing more is lost.
    assert_eq!(json!(f64::from_reply(PAST_64_BITS).unwrap()), json!(2_f64.powi(64)));
}

#[test]
fn a_value_inside_a_type_takes_no_integer_that_it_would_round() {
    #[derive(Deserialize, Contract)]
    struct Event {
        count: serde_json::Number,
        #[serde(flatten)]
        others: Value,
    }
    let reply = format!(
        r#"{{"count": {PAST_64_BITS}, "ids": [1, {PAST_64_BITS}], "pi": 3.14159265358979323846}}"#
    );
    assert_eq!(faults::<Event>(&reply), ["/count range"]);
    assert_eq!(faults::<Event>(&reply.replacen(PAST_64_BITS, "1e30", 1)), ["/ids/1 range"]);
    assert!(Option::<Value>::from_reply(PAST_64_BITS).unwrap_err().feedback().contains("64 bits"));
    assert_eq!(repair(PAST_64_BITS).unwrap().json_text(), PAST_64_BITS);
}

#[test]
fn a_key_that_serde_json_reserves_never_changes_a_value() {
    let reply = r#"{"$serde_json::private::RawValue": "[1]"}"#;
    assert!(Value::from_reply(reply).is_err());
    assert!(serde_json::from_str::<Enforced<Vec<u8>>>(reply).is_err());
}

#[test]
fn enforced_reads_what_its_type_writes() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
    #[serde(untagged)]
    enum Price {
        Fixed(Decimal),
        Tiers { by_size: BTreeMap<u8, Decimal> },
    }
    let decimal = |digits: &str| digits.parse::<Decimal>().unwrap();
    let invoice = Invoice {
        total: decimal(LONG_DECIMAL),
        lines: vec![Some(decimal("12.50")), None, Some(decimal("0.1234567890123456"))],
        note: "12.50".to_owned(),
    };
    let text = serde_json::to_string_pretty(&invoice).unwrap();
    let read: Enforced<Invoice> = serde_json::from_str(&text).unwrap();
    assert_eq!((&*read, read.lines[0].unwrap().to_string().as_str()), (&invoice, "12.50"));
    assert_eq!(*serde_json::from_value::<Enforced<Invoice>>(json!(invoice)).unwrap(), invoice);
    assert_eq!(*Guard::<Invoice>::new().check_serialized(&invoice).unwrap(), invoice);
    assert_eq!(faults::<Invoice>(&text), ["/total type", "/lines/0 type", "/lines/2 type"]);

    let prices =
        vec![Price::Fixed(decimal("1.0")), Price::Tiers { by_size: [(1, decimal("2.0"))].into() }];
    assert_eq!(*serde_json::from_value::<Enforced<Vec<Price>>>(json!(prices)).unwrap(), prices);

    for wrong in [r#""total": "1,5""#, r#""total": "1", "total": "2""#, r#""total": "1e99""#] {
        let text = format!(r#"{{{wrong}, "lines": ["1"], "note": ""}}"#);
        assert!(serde_json::from_str::<Enforced<Invoice>>(&text).is_err(), "{wrong}");
    }
}

#[test]
fn white_space_does_not_count_against_the_limit_of_enforced() {
    let text = format!("[1,{}2]", " ".repeat(9 << 20));
    assert_eq!(*serde_json::from_str::<Enforced<Vec<u8>>>(&text).unwrap(), [1, 2]);
}
