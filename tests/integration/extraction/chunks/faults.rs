//! A bad item costs only itself.

use contract_core::{Contract, Extractor, FailureKind, Guard, Language, Request, Violation, json};
use serde::Deserialize;

use super::{extract, is_correction, items_of, listed};
use crate::stock::{self, Stock};

fn has(request: &Request, number: usize) -> bool {
    stock::shown(request).contains(&format!("{} |", stock::name(number)))
}

#[test]
fn an_invented_item_is_left_out_and_listed_whether_or_not_the_model_drops_it() {
    let items = stock::items(60);
    for is_stubborn in [true, false] {
        let stock = extract(stock::text_of(&items), 200, |reply, request| {
            if has(request, 2) && (is_stubborn || !is_correction(request)) {
                items_of(reply).insert(1, json!({"name": "Ghost", "count": 499}));
            }
        });
        let stock = stock.unwrap();
        assert_eq!(stock.items, items);
        let [ghost] = stock.left_out() else { panic!("{:?}", stock.left_out()) };
        assert_eq!(ghost.json_text(), r#"{"name":"Ghost","count":499}"#);
        assert!(ghost.path() == "/items" && ghost.message(Language::English).contains("/name"));
        assert_eq!(listed(stock.doubts()), ["/items left_out"]);
    }
}

#[test]
fn a_corrected_item_is_neither_lost_nor_listed() {
    let items = stock::items(60);
    let stock = extract(stock::text_of(&items), 200, |reply, request| {
        if has(request, 2) && !is_correction(request) {
            reply["items"][1]["count"] = 499.into();
            reply["items"][2] = json!({"name": "Ghost", "count": 498});
        }
    });
    let stock = stock.unwrap();
    assert!(
        stock.items == items && stock.left_out().is_empty() && stock.doubts().is_empty(),
        "{:?}",
        stock.doubts()
    );
}

#[test]
fn sound_items_that_a_correction_drops_are_kept() {
    let items = stock::items(60);
    let stock = extract(stock::text_of(&items), 200, |reply, request| match has(request, 2) {
        true if is_correction(request) => items_of(reply).clear(),
        true => reply["items"][1]["count"] = "many".into(),
        false => {}
    });
    let stock = stock.unwrap();
    assert!(stock.items.iter().eq(items.iter().filter(|item| item.name != "Partb")));
    assert_eq!((stock.left_out().len(), stock.left_out()[0].line()), (1, 3));
    assert!(listed(stock.doubts()).contains(&"/items/0 changed".to_owned()));
}

#[test]
fn a_value_from_another_chunk_is_no_proof() {
    let items = stock::items(60);
    let stock = extract(stock::text_of(&items), 200, |reply, request| {
        if has(request, 2) {
            items_of(reply).push(json!({"name": stock::name(59), "count": 11}));
        }
    });
    let stock = stock.unwrap();
    assert!(stock.items == items && stock.left_out().len() == 1);
}

#[test]
fn an_item_that_breaks_a_bound_or_lacks_a_value_is_listed_once_with_its_line() {
    let mut items = stock::items(60);
    items[30].count = 900;
    for size in [100, 170, 260, 5000] {
        let stock = extract(stock::text_of(&items), size, |reply, _| {
            for item in items_of(reply).iter_mut().filter(|item| item["name"] == "Partfa") {
                item["count"] = json!(null);
            }
        });
        let stock = stock.unwrap();
        let mut lines: Vec<_> = stock.left_out().iter().map(contract_core::LeftOut::line).collect();
        lines.sort_unstable();
        assert_eq!((stock.items.len(), lines), (58, vec![32, 52]), "{size}");
    }
}

#[test]
fn a_business_rule_that_blames_an_item_costs_that_item() {
    let guard = Guard::<Stock>::new().rule(|stock| {
        let at = stock.items.iter().position(|item| item.name == "Partca");
        at.map_or(Ok(()), |at| Err(Violation::new("is recalled").at(format!("/items/{at}"))))
    });
    let model = |request: Request| stock::read(stock::shown(&request)).to_string();
    let text = stock::text_of(&stock::items(40));
    let stock = Extractor::new(guard.clone()).chunks(150).extract(model, &text).unwrap();
    assert!(stock.items.len() == 39 && stock.doubts()[0].to_string().contains("is recalled"));
    let strict = Extractor::new(guard.reject_doubts(|_| true)).chunks(150);
    assert_eq!(strict.extract(model, &text).unwrap_err().kind(), FailureKind::Doubted);
}

#[test]
fn the_merged_answer_must_pass_the_checks_of_the_whole() {
    #[derive(Debug, Deserialize, Contract)]
    #[contract(check = adds_up)]
    struct Counted {
        keeper: String,
        #[contract(length(min = 30))]
        items: Vec<stock::Item>,
    }
    fn adds_up(counted: &Counted) -> Result<(), Violation> {
        let is_right = counted.items.len() == 40 && !counted.keeper.is_empty();
        if is_right { Ok(()) } else { Err(Violation::new("must have 40 items")) }
    }
    let model = |request: Request| stock::read(stock::shown(&request)).to_string();
    let run = |count| {
        Extractor::<Counted>::default()
            .chunks(150)
            .extract(model, stock::text_of(&stock::items(count)))
    };
    assert!(run(40).unwrap().attempts().iter().all(|attempt| attempt.rejection().is_none()));
    let failure = run(39).unwrap_err();
    assert!(failure.to_string().contains("must have 40 items"), "{failure}");
    assert_eq!(failure.draft().unwrap().json()["items"].as_array().unwrap().len(), 39);
}

#[test]
fn no_message_quotes_an_item_of_a_contract_with_secrets() {
    let extractor = Extractor::new(Guard::<Stock>::new().sensitive("/items/*/name")).chunks(150);
    let model = |request: Request| {
        let mut reply = stock::read(stock::shown(&request));
        items_of(&mut reply).push(json!({"name": "hunter2", "count": 1}));
        reply.to_string()
    };
    let stock = extractor.extract(model, stock::text_of(&stock::items(30))).unwrap();
    assert!(stock.left_out()[0].json_text().contains("hunter2"));
    assert!(!format!("{:?} {:?} {stock:?}", stock.doubts(), stock.left_out()).contains("hunter2"));
}

#[test]
fn a_misread_item_that_a_correction_drops_is_listed_though_the_list_stays_as_long() {
    let stock = extract("Keeper: Ana\nBolt | 12\nNut | 13\n", 500, |reply, request| {
        let item = if is_correction(request) { ("Nut", 13) } else { ("Blot", 12) };
        reply["items"] = json!([{"name": item.0, "count": item.1}]);
    });
    assert_eq!(stock.unwrap().left_out()[0].line(), 2);
}

#[test]
fn an_invented_entry_of_a_map_costs_only_itself() {
    let guard = Guard::<std::collections::BTreeMap<String, u32>>::new().ground("/*");
    let model = |_: Request| r#"{"Bolt": 12, "Ghost": 99}"#;
    let counts = Extractor::new(guard).chunks(20).extract(model, "Bolt | 12\n".repeat(6)).unwrap();
    assert!(counts.keys().eq(["Bolt"]) && counts.left_out()[0].path() == "/Ghost");
}
