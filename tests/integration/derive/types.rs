use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use contract_core::testing::assert_contract;
use contract_core::{Contract, Guard, Value, json};
use contract_examples::contracts::{Priority, Ticket};
use serde::{Deserialize, Serialize};

use crate::support::{faults, faults_of, read};

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Scalars {
    small: i8,
    wide: u64,
    size: usize,
    positive: NonZero<u8>,
    signed: NonZero<i16>,
    single: f32,
    double: f64,
    letter: char,
    flag: bool,
    nothing: (),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Holders {
    boxed: Box<u8>,
    counted: Rc<String>,
    shared: Arc<Option<bool>>,
    borrowed: Cow<'static, str>,
    array: [u8; 2],
    tuple: (u8, String),
    queue: VecDeque<i8>,
    set: BTreeSet<String>,
    hashed: HashSet<u8>,
    by_name: HashMap<String, u8>,
    by_number: BTreeMap<i8, bool>,
    by_level: BTreeMap<Level, u8>,
    anything: Value,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Contract)]
pub enum Level {
    Low,
    High,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Page<T> {
    #[contract(non_empty)]
    items: Vec<T>,
    next: Option<Box<Page<T>>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Folder {
    #[contract(non_empty)]
    name: String,
    entries: Vec<Entry>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(tag = "kind")]
pub enum Entry {
    Folder(Folder),
    File { size: u8 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Chain(Option<Box<(u8, Chain)>>);

#[test]
fn the_schema_has_every_constraint_and_description_in_declaration_order() {
    let expected = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "ticket", "description": "A support ticket.", "type": "object",
        "properties": {
            "title": {
                "description": "What is wrong, or has to be done.",
                "type": "string",
                "minLength": 1,
                "pattern": "\\S",
            },
            "priority": {"type": "string", "enum": ["low", "medium", "high"]},
            "due_date": {"type": "string", "format": "date"},
        },
        "required": ["title", "priority", "due_date"], "additionalProperties": false,
    });
    assert_eq!(Ticket::schema().as_value().to_string(), expected.to_string());
}

#[test]
fn numbers_are_bounded_by_their_own_type() {
    let reply = r#"{"small": 128, "wide": 18446744073709551616, "size": -1, "positive": 0, "signed": 0, "single": 1e39, "double": 1e309, "letter": "ab", "flag": 1, "nothing": 0}"#;
    let expected = [
        "/small range",
        "/wide range",
        "/size range",
        "/positive range",
        "/signed range",
        "/single range",
        "/double range",
        "/letter length",
        "/flag type",
        "/nothing type",
    ];
    assert_eq!(faults::<Scalars>(reply), expected);
    assert_eq!(
        read::<(u128, i128)>(&format!("[{}, {}]", u128::MAX, i128::MIN)),
        (u128::MAX, i128::MIN)
    );
    assert_eq!(
        read::<Vec<i64>>("[7.0, 7e2, -0, 9007199254740993.0]"),
        [7, 700, 0, 9_007_199_254_740_993]
    );
    assert_eq!(faults::<Vec<u8>>("[7.5, 7.0000000000000000001]"), ["/0 type", "/1 type"]);
    assert_eq!(read::<char>("\"🍵\""), '🍵');
}

#[test]
fn collections_report_each_fault_at_its_place() {
    assert_eq!(faults::<[u8; 2]>("[1, 2, 3]"), ["length"]);
    assert_eq!(faults::<(u8, String)>("[300, 4]"), ["/0 range", "/1 type"]);
    assert_eq!(faults::<BTreeSet<u8>>("[1, 2, 1.0]"), ["/2 unique"]);
    assert_eq!(
        faults::<BTreeMap<u8, bool>>(r#"{"01": true, "256": true, "3": 1}"#),
        ["/01 type", "/256 range", "/3 type"]
    );
    assert_eq!(faults::<BTreeMap<Level, u8>>(r#"{"Top": 1}"#), ["/Top enum"]);
    assert_eq!(faults::<HashMap<String, u8>>(r#"{"a/b~c": -1}"#), ["/a~1b~0c range"]);
    assert_eq!(read::<BTreeMap<i8, bool>>(r#"{"-3": true}"#), [(-3, true)].into());
}

#[test]
fn generic_and_recursive_types_keep_their_own_shapes() {
    assert_eq!(
        faults::<Page<u8>>(r#"{"items": [1], "next": {"items": ["a"], "next": {"items": []}}}"#),
        ["/next/items/0 type", "/next/next/items non_empty"]
    );
    assert!(faults::<Page<String>>(r#"{"items": ["a"]}"#).is_empty());
    let reply = r#"{"name": "a", "entries": [{"kind": "Folder", "name": "", "entries": [{"kind": "File", "size": 300}]}]}"#;
    assert_eq!(
        faults::<Folder>(reply),
        ["/entries/0/name non_empty", "/entries/0/entries/0/size range"]
    );
    assert_eq!(faults::<Chain>("[1, [300, null]]"), ["/1/0 range"]);
}

#[test]
fn types_are_found_by_trait_and_never_by_name() {
    mod one {
        #[derive(serde::Deserialize, contract_core::Contract)]
        pub struct Node(Vec<Node>, u8);
    }
    mod other {
        #[derive(serde::Deserialize, contract_core::Contract)]
        pub struct Node(Vec<Node>, bool);
        #[derive(serde::Deserialize, contract_core::Contract)]
        pub struct Option(bool);
    }
    type Maybe = Option<u8>;
    #[derive(Deserialize, Contract)]
    struct Both {
        one: one::Node,
        other: other::Node,
        #[contract(range(max = 5))]
        aliased: Maybe,
        shadowed: other::Option,
    }
    assert_eq!(
        faults::<Both>(r#"{"one": [[[[], true]], 1], "other": [[[[], 1]], true]}"#),
        ["/one/0/0/1 type", "/other/0/0/1 type", "/shadowed missing_field"]
    );
    assert_eq!(Both::schema().as_value()["$defs"].as_object().unwrap().len(), 2);
}

#[test]
fn types_of_other_crates_have_valid_examples_and_exact_faults() {
    #[derive(Deserialize, Contract)]
    struct Foreign {
        dates: (jiff::civil::Date, chrono::NaiveDate, time::Date),
        moments: (
            jiff::Timestamp,
            jiff::ZonedDateTime,
            chrono::DateTime<chrono::Utc>,
            chrono::DateTime<chrono::FixedOffset>,
            time::OffsetDateTime,
        ),
        local: (
            jiff::civil::DateTime,
            jiff::civil::Time,
            chrono::NaiveDateTime,
            chrono::NaiveTime,
            time::Time,
            time::PrimitiveDateTime,
        ),
        lengths: (jiff::Span, jiff::SignedDuration),
        names: (uuid::Uuid, url::Url, std::net::Ipv4Addr, std::net::Ipv6Addr),
        ordered: (indexmap::IndexMap<String, rust_decimal::Decimal>, indexmap::IndexSet<u8>),
    }
    assert_contract::<Foreign>();
    assert_eq!(
        faults::<(jiff::civil::Date, chrono::NaiveDate, uuid::Uuid, url::Url)>(
            r#"["20270301", "2027-02-30", "12", "a b"]"#
        ),
        ["/0 format", "/1 format", "/2 format", "/3 format"]
    );
    assert_eq!(faults::<Vec<jiff::civil::Time>>(r#"["25:00:00"]"#), ["/0 build"]);
}

#[test]
fn a_decimal_comes_from_the_numbers_own_text() {
    #[derive(Serialize, Deserialize, Contract)]
    #[serde(tag = "kind")]
    enum Priced {
        Sale {
            #[contract(range(min = 0))]
            price: rust_decimal::Decimal,
        },
    }
    let digits = "12345678901234567.123456789";
    let accepted = Priced::from_reply(format!(r#"{{"kind": "Sale", "price": {digits}}}"#)).unwrap();
    let Priced::Sale { price } = *accepted;
    assert_eq!(price.to_string(), digits);
    assert!(accepted.json_text().contains(digits));
    assert!(
        Guard::<Priced>::new().check_serialized(&*accepted).unwrap().json_text().contains(digits)
    );
    assert_eq!(
        faults::<Vec<rust_decimal::Decimal>>("[0.12345678901234567890123456789012, 1e2]"),
        ["/0 range"]
    );
}

#[test]
fn the_full_example_leaves_nothing_out_and_the_sparse_one_all_it_can() {
    #[derive(Deserialize, Contract)]
    struct Order {
        #[contract(example = "Ana")]
        customer: Option<String>,
        #[contract(unique, length(min = 3))]
        levels: Vec<Priority>,
        #[contract(inner(range(min = 5)))]
        counts: Vec<u8>,
    }
    assert_eq!(
        Order::example(),
        json!({"customer": "Ana", "levels": ["low", "medium", "high"], "counts": [5]})
    );
    assert_eq!(
        Order::sparse_example(),
        json!({"customer": null, "levels": ["high", "medium", "low"], "counts": []})
    );
}

#[test]
fn parsed_and_edited_values_are_checked_too() {
    let guard = Guard::<Ticket>::new();
    let mut ticket = guard.check_value(&Ticket::example()).unwrap().into_inner();
    assert!(guard.check_serialized(&ticket).is_ok());
    ticket.title = " ".into();
    assert_eq!(faults_of(guard.check_serialized(&ticket)), ["/title non_empty"]);
    assert_eq!(
        faults_of(guard.check_value(&json!({"title": "a", "priority": 1}))),
        ["/priority enum", "/due_date missing_field"]
    );
}

#[test]
fn a_float_that_json_cannot_hold_does_not_pass_as_null() {
    assert_eq!(
        faults_of(Guard::<Vec<Option<f64>>>::new().check_serialized(&[Some(f64::NAN)])),
        ["build"]
    );
}

#[test]
fn a_foreign_type_is_described_by_its_own_schema() {
    #[derive(Debug, PartialEq, Deserialize, schemars::JsonSchema)]
    struct Foreign {
        #[schemars(range(max = 9))]
        count: u8,
        children: Vec<Foreign>,
    }
    #[derive(Deserialize, Contract, schemars::JsonSchema)]
    struct Own {
        #[contract(schemars)]
        foreign: Foreign,
        #[contract(schemars)]
        wait: Option<std::time::Duration>,
    }
    assert_contract::<Own>();
    assert_eq!(
        faults::<Own>(r#"{"foreign": {"count": 1, "children": [{"count": 10, "children": []}]}}"#),
        ["/foreign/children/0/count range"]
    );
    assert_eq!(read::<Own>(r#"{"foreign": {"count": 7.0, "children": []}}"#).foreign.count, 7);
}
