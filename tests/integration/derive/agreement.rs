//! Our validator, the `jsonschema` crate on our schema, and serde must agree on every value.

use std::fmt::Debug;

use contract_core::testing::assert_contract;
use contract_core::{Contract, Guard, Shape, Value, json};
use contract_examples::contracts::{Action, Invoice, Note, People, StudyTask, TaskList, Ticket};
use proptest::prelude::*;
use proptest::sample::Index;

use super::rules::Ruled;
use super::serde_attributes::{Adjacent, External, Flat, FlatEnum, Internal, Named, Untagged};
use super::types::{Chain, Folder, Holders, Page, Scalars};
use crate::support::{for_all, text};

fn pointers(value: &Value, here: &str, found: &mut Vec<String>) {
    found.push(here.to_owned());
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, &format!("{here}/{index}"), found);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, &format!("{here}/{}", key.replace('~', "~0").replace('/', "~1")), found);
    }
}

/// Values at the edges of the rules, and the pieces of the enums.
fn replacements() -> Vec<Value> {
    let values = json!([null, true, 0, 1, -1, -3, -4, 9, 10, 30, 31, 127, 128, -129, 255, 256, 0.5, 0.51, 1e39, u64::MAX,
        "", " ", "a", "a1", "中文", "abcde", "2028-02-29", "2027-02-29", "2027-01-01T10:00:00+08:00", "a@b.c", "https://a.b/c d", "high", "High",
        "unit", "Unit", "Wrapped", "Counts", "Tuple", "Named", "File", "Folder", "close_account", [], [1], [1, 2], [1, true], ["a", "b"], {},
        {"x": 1, "y": 2}, {"new": 3}, {"tuple": [1, true]}, {"named": {"firstName": "a"}}, {"type": "Wrapped", "x": 1, "y": 2},
        {"type": "Counts", "by_day": {"3": 1}}, {"t": "Newtype", "c": null}, {"t": "Newtype"}, {"t": "Tuple", "c": [1, 2]}, {"kind": "File", "size": 1},
        {"centre": {"x": 1, "y": 2}, "radius": 3}]);
    values.as_array().unwrap().clone()
}

fn mutate(value: &mut Value, (place, way, with): (Index, u8, Index)) {
    let (mut places, replacements) = (Vec::new(), replacements());
    pointers(value, "", &mut places);
    let keys = ["x", "c", "title", "0", "-0", "07", "-128", "128", "Low", "new", "other"];
    match (way, value.pointer_mut(&places[place.index(places.len())]).unwrap()) {
        (0, Value::Object(members)) if !members.is_empty() => {
            _ = members
                .shift_remove(&members.keys().nth(with.index(members.len())).unwrap().clone())
        }
        (1, Value::Object(members)) => {
            _ = members.insert(
                (*with.get(&keys)).to_owned(),
                members.values().next().cloned().unwrap_or_default(),
            )
        }
        (0, Value::Array(items)) => _ = items.pop(),
        (1, Value::Array(items)) => items.push(items.first().cloned().unwrap_or_default()),
        (_, target) => *target = with.get(&replacements).clone(),
    }
}

/// Calls `judge` with mutated examples, and with whether `schema` takes each.
fn against_schema(shape: &Shape, schema: &Value, judge: impl Fn(&Value, bool)) {
    let peer = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    let (valid, invalid) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_all(
        300,
        (any::<bool>(), prop::collection::vec((any::<Index>(), 0..3_u8, any::<Index>()), 0..3)),
        |(is_sparse, mutations)| {
            let mut value = if is_sparse { shape.sparse_example() } else { shape.example() };
            for mutation in mutations {
                mutate(&mut value, mutation);
            }
            let is_valid = peer.is_valid(&value);
            (if is_valid { &valid } else { &invalid }).update(|count| count + 1);
            judge(&value, is_valid);
        },
    );
    assert!(valid.get() > 30 && invalid.get() > 30, "{valid:?} {invalid:?}");
}

fn agrees<T: Contract + PartialEq + Debug>() {
    assert_contract::<T>();
    let schema = T::schema().to_value();
    assert!(jsonschema::meta::is_valid(&schema));
    against_schema(&T::shape(), &schema, |value, is_valid| {
        let verdict = T::from_reply(value.to_string());
        assert_eq!(verdict.is_ok(), is_valid, "{value}: {verdict:?}");
        // Serde cannot read an integer key from buffered data, which we can.
        if let (Ok(accepted), false) = (verdict, value.to_string().contains("by_day")) {
            assert_eq!(*accepted, serde_json::from_value::<T>(value.clone()).unwrap());
        }
    });
}

macro_rules! agreement {
    ($($name:ident: $type:ty),*) => {$(
        #[test]
        fn $name() {
            agrees::<$type>();
        }
    )*};
}

agreement! {
    scalars: Scalars,
    holders: Holders,
    generics: Page<Option<i8>>,
    mutual_recursion: Folder,
    newtype_recursion: Chain,
    rules: Ruled,
    external: Vec<External>,
    internal: Vec<Internal>,
    adjacent: Vec<Adjacent>,
    untagged: Vec<Untagged>,
    flattened: Flat,
    flattened_enum: FlatEnum,
    names: Named,
    invoice: Invoice,
    action: Action
}

#[test]
fn the_reference_types_accept_what_their_schema_files_do() {
    for shape in [
        Action::shape(),
        Invoice::shape(),
        Note::shape(),
        People::shape(),
        StudyTask::shape(),
        TaskList::shape(),
        Ticket::shape(),
    ] {
        let schema = text(&format!("corpus/schemas/{}.json", shape.name())).parse().unwrap();
        let guards = [shape.clone(), Shape::from_schema(&schema).unwrap()].map(Guard::from_shape);
        against_schema(&shape, &schema, |value, is_valid| {
            assert_eq!(
                guards.each_ref().map(|guard| guard.check_value(value).is_ok()),
                [is_valid; 2],
                "{value}"
            );
        });
    }
}
