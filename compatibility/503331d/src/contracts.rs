//! Every attribute, every way to write an enum, and every type that has a contract.
#![allow(dead_code, clippy::type_complexity, reason = "most fields only feed a fingerprint")]

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use contract_core::{Contract, Date, Part, Types, Value, Violation};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A to-do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
pub struct Ticket {
    /// What is to be done.
    #[contract(non_empty, length(min = 1, max = 80))]
    pub title: String,
    #[contract(range(min = 1, max = 30))]
    pub days: Option<u8>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Contract)]
#[contract(name = "payment", version = 2)]
pub struct Payment {
    #[contract(grounded)]
    pub payee: String,
    #[contract(grounded, range(exclusive_min = 0, exclusive_max = 1e9))]
    pub amount: f64,
    #[contract(sensitive)]
    pub card: Option<String>,
    #[contract(not_past)]
    pub due: Option<Date>,
}

#[derive(Debug, Clone, Deserialize, Contract)]
pub struct Refund {
    pub cents: u32,
    #[contract(sensitive)]
    pub account: String,
}

const MOST_GUESTS: usize = 4;

#[derive(Debug, Deserialize, Contract)]
#[contract(check = ends_after_start, allow_unknown_fields, crate = contract_core)]
#[serde(rename_all = "camelCase")]
pub struct Stay {
    #[contract(pattern = r"^B-\d+$", example = "B-17")]
    #[serde(alias = "reference")]
    booking_code: String,
    #[contract(non_empty, unique, length(max = MOST_GUESTS), inner(email, check = is_lower_case))]
    guests: Vec<String>,
    #[contract(iso_date)]
    start: String,
    #[contract(iso_date, example = "2030-02-01")]
    end: String,
    #[contract(iso_date_time)]
    booked: Option<String>,
    #[contract(url)]
    page: Option<String>,
    #[contract(uuid)]
    id: Option<String>,
    #[contract(check = is_even, example = 2)]
    #[serde(default)]
    beds: u8,
    #[contract(as = String, example = "7")]
    #[serde(deserialize_with = "number_in_text")]
    floor: u8,
    #[contract(schemars)]
    room: Room,
    discount: Percent,
    #[serde(skip)]
    seen: bool,
}

#[derive(Debug, Deserialize, schemars::JsonSchema)]
struct Room {
    number: u16,
}

fn ends_after_start(stay: &Stay) -> Result<(), Violation> {
    if stay.end > stay.start { Ok(()) } else { Err(Violation::new("is too early").at("/end")) }
}

fn is_lower_case(text: &str) -> Result<(), String> {
    if text == text.to_lowercase() { Ok(()) } else { Err("write it in lower case".to_owned()) }
}

fn is_even(count: &u8) -> Vec<Violation> {
    if count.is_multiple_of(2) { Vec::new() } else { vec![Violation::new("must be even")] }
}

fn number_in_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

#[derive(Debug)]
pub struct Percent(u8);

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let number = text.strip_suffix('%').and_then(|digits| digits.parse().ok());
        number.map(Self).ok_or_else(|| de::Error::custom("write a percentage"))
    }
}

impl Contract for Percent {
    const NAME: Option<&'static str> = Some("percent");
    const VERSION: u32 = 3;

    fn describe(types: &mut Types) -> Part {
        types.written_as::<Self, String>().description("A percentage.").example("15%")
    }
}

#[derive(Debug, Deserialize, Contract)]
pub struct Enums {
    unit: Priority,
    external: External,
    internal: Internal,
    adjacent: Adjacent,
    untagged: Untagged,
    #[serde(flatten)]
    extra: Page<Priority>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Contract)]
#[serde(rename_all = "snake_case")]
enum Priority {
    /// It can wait.
    Low,
    #[serde(alias = "urgent")]
    High,
}

#[derive(Debug, Deserialize, Contract)]
enum External {
    Nothing,
    One(u8),
    Two(u8, String),
    Named {
        size: f32,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize, Contract)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Internal {
    Card {
        last_four: String,
    },
    Ticket(Ticket),
    Cash,
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize, Contract)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Count(u32),
    Empty,
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize, Contract)]
#[serde(untagged)]
enum Untagged {
    Count(i64),
    Words(String),
}

#[derive(Debug, Deserialize, Contract)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    name: Name,
    size: Size,
    children: Vec<Tree>,
}

#[derive(Debug, Deserialize, Contract)]
struct Page<T> {
    items: Vec<T>,
}

#[derive(Debug, Deserialize, Contract)]
#[serde(transparent)]
struct Name(String);

#[derive(Debug, Deserialize, Contract)]
#[serde(try_from = "u32")]
struct Size(u16);

impl TryFrom<u32> for Size {
    type Error = std::num::TryFromIntError;

    fn try_from(size: u32) -> Result<Self, Self::Error> {
        size.try_into().map(Self)
    }
}

#[derive(Debug, Deserialize, Contract)]
pub struct Scalars {
    unsigned: (u8, u16, u32, u64, u128, usize),
    signed: (i8, i16, i32, i64, i128, isize),
    non_zero: (NonZero<u8>, NonZero<i32>),
    floats: (f32, f64, serde_json::Number),
    texts: (char, String, Cow<'static, str>, PathBuf),
    shared_texts: (Box<str>, Rc<str>, Arc<str>),
    others: ((), bool, Value, PhantomData<u8>),
    addresses: (Ipv4Addr, Ipv6Addr),
}

#[derive(Debug, Deserialize, Contract)]
pub struct Holders {
    pointers: (Box<u8>, Rc<u8>, Arc<u8>),
    lists: (VecDeque<u8>, LinkedList<u8>, BinaryHeap<u8>, [u8; 2]),
    slices: (Box<[u8]>, Rc<[u8]>, Arc<[u8]>),
    sets: (BTreeSet<String>, HashSet<u8>, BTreeSet<Priority>),
    ids: BTreeSet<uuid::Uuid>,
    #[contract(unique)]
    unique_ids: Vec<uuid::Uuid>,
    by_text: HashMap<String, u8>,
    by_number: BTreeMap<i16, u8>,
    by_name: BTreeMap<Priority, u8>,
    by_id: BTreeMap<uuid::Uuid, u8>,
    by_path: BTreeMap<PathBuf, u8>,
    json: serde_json::Map<String, Value>,
    ordered: (indexmap::IndexSet<u8>, indexmap::IndexMap<String, u8>),
}

#[derive(Debug, Deserialize, Contract)]
pub struct Foreign {
    jiff_civil: (Date, jiff::civil::Time, jiff::civil::DateTime),
    jiff_instants: (jiff::Timestamp, jiff::ZonedDateTime),
    jiff_spans: (jiff::Span, jiff::SignedDuration),
    chrono_naive: (chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime),
    chrono_instants: (chrono::DateTime<chrono::Utc>, chrono::DateTime<chrono::FixedOffset>),
    time_civil: (time::Date, time::Time, time::PrimitiveDateTime),
    time_instant: time::OffsetDateTime,
    id: uuid::Uuid,
    page: url::Url,
    price: rust_decimal::Decimal,
}
