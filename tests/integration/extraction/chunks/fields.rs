//! The values that are in no list.

use contract_core::telemetry::Event;
use contract_core::{
    Attempt, Contract, Extractor, FailureKind, Guard, Purpose, Request, Shape, Violation, json,
};
use serde::Deserialize;

use super::{extract, listed};
use crate::stock::{self, Stock};

fn with_two_keepers() -> String {
    format!("{}Keeper: Bo Chen\n", stock::text_of(&stock::items(120)))
}

fn is_about_passages(request: &Request) -> bool {
    request.messages()[1].content().contains("passages")
}

#[test]
fn a_conflict_is_settled_by_one_call_that_shows_both_passages() {
    let stock = extract(with_two_keepers(), 300, |reply, request| {
        if is_about_passages(request) {
            let shown = stock::shown(request);
            assert!(shown.contains("Ana Silva") && shown.contains("Bo Chen") && shown.len() < 600);
            *reply = json!({"keeper": "Bo Chen"});
        }
    });
    let stock = stock.unwrap();
    assert_eq!((&*stock.keeper, stock.evidence()[0].line()), ("Bo Chen", 122));
    let purposes: Vec<_> = stock.consultations().iter().map(Attempt::purpose).collect();
    assert_eq!(purposes, [Purpose::Conflict]);
    assert!(!listed(stock.doubts()).contains(&"/keeper conflict".to_owned()));
}

#[test]
fn a_conflict_that_the_call_does_not_settle_is_a_doubt_that_names_the_other_value() {
    let stock = extract(with_two_keepers(), 300, |reply, request| {
        if is_about_passages(request) {
            *reply = json!({"keeper": "Partb"});
        }
    });
    let stock = stock.unwrap();
    assert_eq!(stock.keeper, "Ana Silva");
    let said = stock.doubts().iter().map(ToString::to_string).collect::<Vec<_>>();
    assert!(
        said.contains(&r#"/keeper: another chunk gave "Bo Chen", on line 122"#.to_owned()),
        "{said:?}"
    );
}

#[test]
fn a_value_that_one_chunk_invents_gives_way_to_the_one_that_another_proves() {
    let stock = extract(stock::text_of(&stock::items(60)), 200, |reply, _| {
        if reply["keeper"].is_null() {
            reply["keeper"] = "Nobody".into();
        }
    });
    let stock = stock.unwrap();
    assert!(stock.keeper == "Ana Silva" && stock.doubts().is_empty());
}

#[test]
fn a_required_value_that_no_chunk_has_is_missing() {
    let text = stock::text_of(&stock::items(60)).replace("Keeper: ", "");
    let failure =
        extract(text, 200, |reply, _| _ = reply.as_object_mut().unwrap().remove("keeper"))
            .unwrap_err();
    assert!(failure.kind() == FailureKind::Missing && failure.missing() == ["/keeper"]);
    assert_eq!(failure.draft().unwrap().json()["items"].as_array().unwrap().len(), 60);
}

#[test]
fn what_no_chunk_gives_is_absent_in_the_way_that_the_contract_has_it() {
    #[derive(Debug, Default, PartialEq, Deserialize, Contract)]
    struct Place {
        city: String,
    }
    #[derive(Debug, Default, PartialEq, Deserialize, Contract)]
    struct Extras {
        note: Option<String>,
    }
    #[derive(Debug, Default, PartialEq, Deserialize, Contract)]
    struct Form {
        place: Option<Place>,
        extras: Extras,
        tags: Vec<String>,
        #[serde(default)]
        copies: u8,
    }
    let replies =
        [r#"{"place": {"city": null}, "extras": null, "tags": null, "copies": null}"#, "{}"];
    for reply in replies {
        let form = Extractor::<Form>::default()
            .chunks(40)
            .extract(|_: Request| reply, "Nothing here.\n".repeat(9));
        assert_eq!(*form.unwrap(), Form::default(), "{reply}");
    }
}

#[test]
fn the_members_of_a_map_and_of_a_tagged_union_are_gathered() {
    let list = json!({"type": "array", "items": {"type": "string"}});
    let variant = |kind| json!({"type": "object", "properties": {"kind": {"const": kind}, "names": list}, "required": ["kind", "names"]});
    let counts = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    let schema = json!({"type": "object", "properties": {"counts": counts, "body": {"oneOf": [variant("stock"), variant("order")]}}});
    let extractor =
        Extractor::new(Guard::from_shape(Shape::from_schema(&schema).unwrap())).chunks(120);
    let answer = |text: &str| {
        let items = stock::read(text)["items"].as_array().unwrap().clone();
        let counts = items.iter().map(|it| (it["name"].as_str().unwrap(), it["count"].clone()));
        let names: Vec<_> = items.iter().map(|it| &it["name"]).collect();
        json!({"counts": counts.collect::<contract_core::Value>(), "body": {"kind": "stock", "names": names}})
    };
    let text = stock::text_of(&stock::items(40));
    let merged =
        extractor.extract(|request: Request| answer(stock::shown(&request)).to_string(), &text);
    assert_eq!(*merged.unwrap(), answer(&text));
}

#[test]
fn a_source_that_fits_one_chunk_is_asked_about_as_without_chunks() {
    let asked = |extractor: Extractor<Stock>| {
        let Some(request) = (match extractor.start("Keeper: Ana Silva") {
            contract_core::Next::Ask(extraction) => Some(extraction.request()),
            contract_core::Next::Done(_) => None,
        }) else {
            panic!("nothing was asked")
        };
        request.messages().to_vec()
    };
    assert_eq!(asked(Extractor::default().chunks(100)), asked(Extractor::default()));
}

#[test]
fn observers_hear_of_each_chunk_under_the_contracts_own_fingerprint() {
    let (sender, events) = std::sync::mpsc::channel();
    let guard = Guard::<Stock>::new()
        .observer(move |event: &Event| sender.send(event.fingerprint().to_owned()).unwrap());
    let model = |request: Request| stock::read(stock::shown(&request)).to_string();
    let stock = Extractor::new(guard)
        .chunks(150)
        .extract(model, stock::text_of(&stock::items(40)))
        .unwrap();
    let heard: Vec<_> = events.try_iter().collect();
    assert_eq!(heard, vec![Stock::shape().fingerprint().to_owned(); stock.attempts().len()]);
}

#[test]
fn a_second_opinion_on_a_chunk_doubts_the_value_in_its_merged_place() {
    let extractor = Extractor::<Stock>::default().chunks(150).second_opinion();
    let model = |request: Request| {
        let shown = stock::shown(&request);
        let is_second = request.purpose() == contract_core::Purpose::SecondOpinion;
        stock::read(
            &shown.replace("Partdj | 15", if is_second { "Partdj | 14" } else { "Partdj | 15" }),
        )
        .to_string()
    };
    let stock = extractor.extract(model, stock::text_of(&stock::items(40))).unwrap();
    assert_eq!(listed(stock.doubts()), ["/items/39/count second_opinion"]);
}

#[test]
fn two_objects_that_disagree_are_never_mixed() {
    let text = json!({"type": ["string", "null"]});
    let buyer = json!({"type": "object", "properties": {"name": text, "town": text}});
    let shape =
        Shape::from_schema(&json!({"type": "object", "properties": {"buyer": buyer}})).unwrap();
    let source = format!("Buyer Ann\n{}Buyer Bob of Paris\n", "Some other words.\n".repeat(20));
    let model = |request: Request| match stock::shown(&request) {
        shown if shown.contains("Ann") => r#"{"buyer": {"name": "Ann", "town": null}}"#,
        shown if shown.contains("Bob") => r#"{"buyer": {"name": "Bob", "town": "Paris"}}"#,
        _ => "{}",
    };
    let merged = Extractor::new(Guard::from_shape(shape)).chunks(150).extract(model, source);
    assert_eq!(*merged.unwrap(), json!({"buyer": {"name": "Ann", "town": null}}));
}

#[test]
fn a_required_value_at_fault_fails_for_its_own_fault_and_stays_in_the_draft() {
    #[derive(Debug, Deserialize, Contract)]
    #[contract(grounded, check = adds_up)]
    struct Bill {
        lines: Vec<u32>,
        total: u32,
    }
    fn adds_up(bill: &Bill) -> Result<(), Violation> {
        let is_right = bill.lines.iter().sum::<u32>() == bill.total;
        if is_right { Ok(()) } else { Err(Violation::new("is not the sum").at("/total")) }
    }

    let rows = [
        ("Tea 40\nCake 60\nTotal 110", 110, FailureKind::Inconsistent, "is not the sum"),
        ("Tea 40\nCake 60", 100, FailureKind::Exhausted, "a number that the source states"),
    ];
    for (source, total, kind, words) in rows {
        let model = |_: Request| json!({"lines": [40, 60], "total": total}).to_string();
        let failure = Extractor::<Bill>::default().chunks(3000).extract(model, source).unwrap_err();
        assert_eq!((failure.kind(), failure.missing()), (kind, &[][..]), "{failure}");
        assert!(failure.to_string().contains(words), "{failure}");
        assert_eq!(json!(failure.draft()), json!({"lines": [40, 60], "total": total}));
    }
}

#[test]
fn a_copied_placeholder_does_not_pass_when_it_is_put_back() {
    #[derive(Debug, Deserialize, Contract)]
    struct Note {
        #[contract(example = "Call the plumber on Monday")]
        title: String,
    }
    let model = |_: Request| r#"{"title": "Call the plumber on Monday"}"#;
    let outcome = Extractor::<Note>::default().chunks(3000).extract(model, "Buy milk.");
    assert_eq!(outcome.unwrap_err().draft().unwrap().doubts()[0].path(), "/title");
}
