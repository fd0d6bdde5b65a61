//! Each item once, in the order of the source.

use contract_core::{Extractor, Guard, Next, Request, Shape, Source, Value, json};
use proptest::collection::vec;

use super::{extract, items_of, listed};
use crate::stock::{self, Item, Stock};
use crate::support::for_all;

fn untyped(schema: &Value, size: usize) -> Extractor<Value> {
    Extractor::new(Guard::from_shape(Shape::from_schema(schema).unwrap())).chunks(size)
}

#[test]
fn any_list_comes_back_whole_however_often_its_rows_repeat() {
    for_all(60, (vec((0..4_usize, 11..14_u32), 1..90), 40..400_usize), |(rows, size)| {
        let item =
            |(number, count): &(usize, u32)| Item { name: stock::name(*number), count: *count };
        let items: Vec<_> = rows.iter().map(item).collect();
        let stock = extract(stock::text_of(&items), size, |_, _| {}).unwrap();
        assert_eq!(stock.items, items);
        let lines = stock.evidence().iter().skip(1).map(contract_core::Evidence::line);
        assert!(lines.eq((2..2 + items.len()).flat_map(|line| [line, line])));
        assert_eq!(listed(stock.doubts()), [""; 0]);
    });
}

#[test]
fn a_reply_in_another_order_is_put_in_the_order_of_the_source() {
    let items = stock::items(80);
    let stock = extract(stock::text_of(&items), 200, |reply, _| items_of(reply).reverse()).unwrap();
    assert_eq!(stock.items, items);
}

#[test]
fn evidence_points_into_the_whole_document_with_its_page() {
    let items = stock::items(60);
    let text = stock::text_of(&items);
    let lines: Vec<_> = text.lines().collect();
    let source = Source::from_pages(lines.chunks(10).map(|page| page.join("\n")));
    let stock = extract(&source, 150, |_, _| {}).unwrap();
    assert_eq!(stock.items, items);
    let last = stock.evidence().iter().find(|it| it.path() == "/items/59/name").unwrap();
    assert_eq!(last.quote(), stock.items[59].name);
    assert_eq!((last.page(), &source.text()[last.span()]), (Some(7), &*items[59].name));
}

#[test]
fn items_are_told_apart_by_their_places_though_nothing_is_grounded() {
    let item = json!({"type": "object", "properties": {"name": {"type": "string"}, "count": {"type": "integer"}}});
    let extractor = untyped(&json!({"type": "array", "items": item}), 90);
    let text = "Bolt | 2\nBolt | 2\nNut | 5\n".repeat(20);
    let model = |request: Request| stock::read(stock::shown(&request))["items"].to_string();
    let list = extractor.extract(model, &text).unwrap();
    assert_eq!(*list, stock::read(&text)["items"]);
    assert!(list.evidence().is_empty());
}

#[test]
fn an_item_that_a_reply_gives_twice_stays_one_and_is_doubted() {
    let items = stock::items(30);
    let stock = extract(stock::text_of(&items), 150, |reply, _| {
        let twice = items_of(reply).iter().find(|item| item["name"] == "Partd").cloned();
        items_of(reply).extend(twice);
    });
    let stock = stock.unwrap();
    assert_eq!(stock.items, items);
    assert_eq!(listed(stock.doubts()), ["/items/3 shared_evidence"]);
}

#[test]
fn two_readings_of_one_item_in_an_overlap_are_one_item_with_a_conflict() {
    let items = stock::items(40);
    // The first row of each chunk is given the count of the second.
    let stock = extract(stock::text_of(&items), 400, |reply, _| {
        if reply["keeper"].is_null() {
            reply["items"][0]["count"] = reply["items"][1]["count"].clone();
        }
    });
    let stock = stock.unwrap();
    assert_eq!(stock.items, items);
    let doubts = listed(stock.doubts());
    assert!(doubts.len() == 1 && doubts[0].ends_with("/count conflict"), "{doubts:?}");
}

#[test]
fn a_record_that_a_cut_runs_through_is_put_together() {
    let record =
        |at: usize| format!("Name {}\nCount {}\nShelf is dry\n", stock::name(at), 100 + at);
    let text: String =
        ["Keeper: Ana Silva\n".to_owned()].into_iter().chain((0..40).map(record)).collect();
    for size in (120..300).step_by(7) {
        let stock = extract(&text, size, |reply, request| {
            for line in stock::shown(request).lines() {
                let items = items_of(reply);
                match line.split_once(' ') {
                    Some(("Name", name)) => items.push(json!({"name": name, "count": null})),
                    Some(("Count", count)) => {
                        let mut item = items.pop().unwrap_or(json!({"name": null}));
                        item["count"] = count.parse().unwrap();
                        items.push(item);
                    }
                    _ => {}
                }
            }
        });
        let stock = stock.unwrap();
        assert!(stock.items.iter().map(|item| item.count).eq(100..140), "{size}: {stock:?}");
        assert!(stock.left_out().is_empty(), "{size}");
    }
}

#[test]
fn a_list_inside_an_item_goes_on_across_chunks() {
    let names = json!({"type": "array", "items": {"type": "string"}});
    let shelf = json!({"type": "object", "properties": {"shelf": {"type": "string"}, "parts": names}, "required": ["shelf", "parts"]});
    let shelves = [("North", 0..30), ("South", 30..34), ("East", 34..70)]
        .map(|(shelf, parts)| (shelf, parts.map(stock::name).collect::<Vec<_>>()));
    let text =
        shelves.each_ref().map(|(shelf, parts)| format!("Shelf {shelf}\n{}\n", parts.join("\n")));
    let model = |request: Request| {
        let mut shelves = Vec::new();
        for line in stock::shown(&request).lines() {
            match line.strip_prefix("Shelf ") {
                Some(shelf) => shelves.push(json!({"shelf": shelf, "parts": []})),
                None if shelves.is_empty() => shelves.push(json!({"shelf": null, "parts": [line]})),
                None => {
                    shelves.last_mut().unwrap()["parts"].as_array_mut().unwrap().push(line.into())
                }
            }
        }
        json!(shelves).to_string()
    };
    let merged =
        untyped(&json!({"type": "array", "items": shelf}), 110).extract(model, text.concat());
    let expected = shelves.map(|(shelf, parts)| json!({"shelf": shelf, "parts": parts}));
    assert_eq!(*merged.unwrap(), json!(expected));
}

#[test]
fn items_that_share_a_value_stay_apart() {
    let item = json!({"type": "object", "properties": {"who": {"type": "string"}, "sum": {"type": "integer"}}});
    let pair = |at: usize| [stock::name(2 * at), stock::name(2 * at + 1)];
    let line = |at: usize| format!("{} pay {} each\n", pair(at).join(" and "), 100 + at);
    let model = |request: Request| {
        let lines = stock::shown(&request).lines().map(|line| line.split(' ').collect::<Vec<_>>());
        let payers = lines.flat_map(|words| {
            [0, 2].map(|at| json!({"who": words[at], "sum": words[4].parse::<u8>().unwrap()}))
        });
        payers.collect::<Value>().to_string()
    };
    let text: String = (0..30).map(line).collect();
    let list = untyped(&json!({"type": "array", "items": item}), 200).extract(model, text).unwrap();
    let payers = list.as_array().unwrap().iter().map(|item| item["who"].as_str().unwrap());
    assert!(payers.eq((0..60).map(stock::name)));
}

#[test]
fn a_set_has_each_value_once_and_an_item_with_no_place_is_doubted() {
    let text = "Bolt\nNut\n".repeat(30);
    let schema = json!({"type": "array", "items": {"type": "string"}, "uniqueItems": true});
    let set =
        untyped(&schema, 60).extract(|_: Request| r#"["Bolt", "Nut", "hardware"]"#, text).unwrap();
    assert_eq!(*set, json!(["Bolt", "Nut", "hardware"]));
    assert!(listed(set.doubts()) == ["/2 unplaced"] && set.left_out().is_empty());
}

#[test]
fn a_column_keeps_its_heading_in_every_chunk() {
    let row = |at: usize| format!("{} | {} | {}\n", stock::name(at), 200 + at, 300 + at);
    let text = format!("Name | Ordered | Sent\n{}", (0..50).map(row).collect::<Vec<_>>().concat());
    let extractor = Extractor::new(Guard::<Vec<u16>>::new().near("/*", ["Sent"])).chunks(200);
    let column = |column: usize| {
        move |request: Request| {
            let (heading, rows) = stock::shown(&request).split_once('\n').unwrap();
            assert_eq!(heading, "Name | Ordered | Sent");
            let cells = rows.lines().map(|row| row.split(" | ").nth(column).unwrap());
            format!("[{}]", cells.collect::<Vec<_>>().join(","))
        }
    };
    assert!(extractor.extract(column(2), &text).unwrap().iter().copied().eq(300..350));
    let wrong = extractor.extract(column(1), &text).unwrap();
    assert!(wrong.is_empty() && wrong.left_out().len() >= 50);
}

#[test]
fn chinese_is_cut_at_its_sentences_and_counted_in_characters() {
    let text =
        (100..160).map(|count| format!("仓库收到螺栓{count}箱。")).collect::<Vec<_>>().concat();
    let model = |request: Request| {
        let chunk = stock::shown(&request);
        assert!(chunk.starts_with("仓库") && (25..=100).contains(&chunk.chars().count()));
        let counts = chunk.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
        format!("[{}]", counts.collect::<Vec<_>>().join(","))
    };
    let counts =
        Extractor::new(Guard::<Vec<u8>>::new().ground("/*")).chunks(100).extract(model, text);
    assert!(counts.unwrap().iter().copied().eq(100..160));
}

#[test]
fn a_caller_that_makes_the_calls_itself_gets_one_chunk_at_a_time() {
    let (items, extractor) = (stock::items(40), Extractor::<Stock>::default().chunks(150));
    let mut next = extractor.start(stock::text_of(&items));
    while let Next::Ask(extraction) = next {
        let reply = stock::read(stock::shown(&extraction.request()));
        next = extraction.receive(reply.to_string());
    }
    assert!(matches!(next, Next::Done(Ok(stock)) if stock.items == items));
}
