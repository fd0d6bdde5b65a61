use std::collections::BTreeMap;

use contract_core::{Contract, json};
use serde::{Deserialize, Deserializer, Serialize};

use crate::support::{faults, read};

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum External {
    Unit,
    #[serde(alias = "new")]
    Newtype(#[contract(range(max = 9))] u8),
    Tuple(u8, bool),
    Named {
        first_name: String,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(tag = "type")]
pub enum Internal {
    Unit,
    Wrapped(Point),
    Counts {
        by_day: BTreeMap<u8, u8>,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Unit,
    Newtype(Option<u8>),
    Tuple(u8, u8),
    Named { at: Point },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(untagged)]
pub enum Untagged {
    Count(u8),
    Name(#[contract(non_empty)] String),
    Point(Point),
    Circle { centre: Point, radius: u8 },
    Nothing,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, Contract)]
pub struct Point {
    #[contract(range(max = 9))]
    x: u8,
    y: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct Flat {
    id: u8,
    #[serde(flatten)]
    point: Point,
    #[serde(flatten)]
    rest: BTreeMap<String, bool>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
pub struct FlatEnum {
    id: u8,
    #[serde(flatten)]
    inner: Adjacent,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Named {
    #[serde(alias = "title")]
    full_name: String,
    #[serde(rename(deserialize = "n", serialize = "n"), default = "seven")]
    count: u8,
    #[serde(skip)]
    cache: u8,
    label: Label,
    #[serde(default)]
    point: Point,
}

fn seven() -> u8 {
    7
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Contract)]
#[serde(transparent)]
pub struct Label {
    #[contract(length(max = 3))]
    text: Option<String>,
}

#[test]
fn each_enum_representation_keeps_exact_paths() {
    assert_eq!(
        faults::<Vec<External>>(
            r#"["unit", {"new": 10}, {"tuple": [1, 2]}, {"named": {"first_name": "a"}}, "Unit"]"#
        ),
        [
            "/1/new range",
            "/2/tuple/1 type",
            "/3/named/first_name unknown_field",
            "/3/named/firstName missing_field",
            "/4 enum"
        ]
    );
    assert_eq!(
        faults::<Vec<Internal>>(
            r#"[{"x": 10, "type": "Wrapped", "y": 1}, {"type": "Unit", "x": 1}, {}, {"type": 1}]"#
        ),
        ["/0/x range", "/1/x unknown_field", "/2/type missing_field", "/3/type enum"]
    );
    assert_eq!(
        faults::<Vec<Adjacent>>(
            r#"[{"t": "Named", "c": {"at": {"x": 10, "y": 1}}}, {"t": "Tuple"}, {"t": "named"}]"#
        ),
        ["/0/c/at/x range", "/1/c missing_field", "/2/t enum"]
    );
    assert_eq!(read::<Internal>(r#"{"type": "New"}"#), Internal::Other);
}

#[test]
fn buffered_data_is_built_as_the_shape_says() {
    assert_eq!(
        read::<Internal>(r#"{"by_day": {"3": 7.0}, "type": "Counts"}"#),
        Internal::Counts { by_day: [(3, 7)].into() }
    );
    let flat = read::<Flat>(r#"{"x": 1.0, "done": true, "id": 2, "y": 3e0}"#);
    assert_eq!(
        flat,
        Flat { id: 2, point: Point { x: 1, y: 3 }, rest: [("done".into(), true)].into() }
    );
}

#[test]
fn flattened_data_keeps_exact_paths() {
    assert_eq!(
        faults::<Flat>(r#"{"id": 1, "x": 10, "done": 1}"#),
        ["/x range", "/done type", "/y missing_field"]
    );
    assert_eq!(
        faults::<FlatEnum>(r#"{"id": 300, "t": "Tuple", "c": [1, 300], "z": 1}"#),
        ["/id range", "/c/1 range", "/z unknown_field"]
    );
}

#[test]
fn an_untagged_enum_reports_its_closest_variant() {
    assert_eq!(
        faults::<Vec<Untagged>>(
            r#"[300, " ", {"x": 10, "y": 1}, {"centre": {"x": 1, "y": 1}, "radius": -1}, true]"#
        ),
        ["/0 range", "/1 non_empty", "/2/x range", "/3/radius range", "/4 type"]
    );
}

#[test]
fn a_value_is_never_validated_as_one_variant_and_built_as_another() {
    #[derive(Debug, PartialEq, Deserialize, Contract)]
    #[serde(untagged)]
    enum Amount {
        Small(#[contract(range(max = 9))] u8),
        Large(u16),
        Flat(Point),
        Solid { x: u8, y: u8, z: u8 },
    }
    assert_eq!(read::<Vec<Amount>>("[5, 500]"), [Amount::Small(5), Amount::Large(500)]);
    assert_eq!(
        faults::<Vec<Amount>>(r#"[50, {"x": 1, "y": 1, "z": 1}]"#),
        ["/0 variant", "/1 variant"]
    );
}

#[test]
fn names_defaults_and_skips_are_honoured() {
    let named = read::<Named>(r#"{"title": "a"}"#);
    assert_eq!(
        named,
        Named {
            full_name: "a".into(),
            count: 7,
            cache: 0,
            label: Label { text: None },
            point: Point::default()
        }
    );
    assert_eq!(
        faults::<Named>(
            r#"{"title": "a", "full-name": "b", "n": null, "cache": 1, "label": "long"}"#
        ),
        ["/full-name duplicate_key", "/n null", "/label length", "/cache unknown_field"]
    );
}

#[test]
fn unknown_fields_can_be_allowed_and_then_are_no_part_of_the_clean_json() {
    #[derive(Deserialize, Contract)]
    #[contract(allow_unknown_fields)]
    struct Open {
        point: Point,
    }
    assert_eq!(
        Open::from_reply(r#"{"why": "x", "point": {"x": 1, "y": 2}}"#).unwrap().json(),
        &json!({"point": {"x": 1, "y": 2}})
    );
    assert_eq!(
        faults::<Open>(r#"{"point": {"x": 1, "y": 2, "z": 3}}"#),
        ["/point/z unknown_field"]
    );
}

#[test]
fn conversions_are_blamed_at_their_own_path_beside_other_faults() {
    #[derive(Deserialize, Contract)]
    #[serde(try_from = "u8")]
    #[contract(example = 4)]
    struct Even(u8);
    impl TryFrom<u8> for Even {
        type Error = &'static str;
        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number.is_multiple_of(2) { Ok(Self(number)) } else { Err("must be even") }
        }
    }
    #[derive(Deserialize, Contract)]
    #[serde(from = "String")]
    struct Length(usize);
    impl From<String> for Length {
        fn from(text: String) -> Self {
            Self(text.len())
        }
    }
    fn hexadecimal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        u32::from_str_radix(&String::deserialize(deserializer)?, 16)
            .map_err(serde::de::Error::custom)
    }
    #[derive(Deserialize, Contract)]
    #[serde(tag = "type")]
    enum Converted {
        All {
            even: Vec<Even>,
            length: Length,
            #[serde(deserialize_with = "hexadecimal")]
            #[contract(as = String, example = "ff")]
            colour: u32,
        },
    }
    contract_core::testing::assert_contract::<Converted>();
    let rejection =
        Converted::from_reply(r#"{"type": "All", "even": [2, 3], "length": 4, "colour": "xyz"}"#)
            .unwrap_err();
    assert_eq!(
        crate::support::listed(&rejection),
        ["/even/1 build", "/length type", "/colour build"]
    );
    assert!(rejection.feedback().contains("must be even"));
    let Converted::All { colour, length, .. } =
        read(r#"{"type": "All", "even": [], "length": "abc", "colour": "1f"}"#);
    assert_eq!((colour, length.0), (31, 3));
}

#[test]
fn recursion_through_an_untagged_enum_is_refused_also_when_it_is_indirect() {
    #[derive(Deserialize, Contract)]
    #[serde(untagged)]
    enum Tree {
        Leaf(u8),
        Branch(Branch),
    }
    #[derive(Deserialize, Contract)]
    struct Branch {
        children: Vec<Tree>,
    }
    assert_eq!(faults::<Tree>("1"), ["invalid_contract"]);
    assert!(Tree::shape().flaws()[0].contains("give the enum a tag"));
}
