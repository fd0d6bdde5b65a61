//! Items whose values also stand elsewhere.

use contract_core::{Extractor, Guard, Request, Value, json};
use proptest::collection::vec;

use super::{extract, items_of, listed};
use crate::stock::{self, Item};
use crate::support::for_all;

/// Each line after `Name`, up to the next, belongs to its record.
fn records(text: &str) -> Vec<Value> {
    let record = |record: &str| {
        let count = record.lines().find_map(|line| line.strip_prefix("Count "))?;
        Some(json!({"name": record.lines().next()?, "count": count.parse::<u32>().ok()?}))
    };
    text.split("Name ").skip(1).filter_map(record).collect()
}

#[test]
fn repeated_records_keep_their_order_though_the_model_reverses_or_invents() {
    for_all(40, (vec((0..3_usize, 11..14_u32), 5..40), 120..400_usize), |(rows, size)| {
        let item =
            |(number, count): &(usize, u32)| Item { name: stock::name(*number), count: *count };
        let items: Vec<_> = rows.iter().map(item).collect();
        let lines = items.iter().map(|it| format!("Name {}\nCount {}\n", it.name, it.count));
        let text = format!("Keeper: Ana Silva\n{}", lines.collect::<Vec<_>>().concat());
        let ghost = json!({"name": "Ghost", "count": 11});
        let in_records = extract(&text, size, |reply, request| {
            reply["items"] =
                [ghost.clone()].into_iter().chain(records(stock::shown(request))).collect();
        });
        assert_eq!(in_records.unwrap().items, items);
        let in_rows = extract(stock::text_of(&items), size, |reply, _| {
            items_of(reply).push(ghost.clone());
            items_of(reply).reverse();
        });
        assert_eq!(in_rows.unwrap().items, items);
    });
}

#[test]
fn a_name_inside_a_longer_one_and_an_item_given_twice_take_no_other_row() {
    let text = "Keeper: Ana\nSteel Bolt | 12\nNut | 13\nBolt | 12\nNut | 14\n";
    let stock = extract(text, 500, |reply, _| {
        items_of(reply).reverse();
        items_of(reply).insert(0, json!({"name": "Nut", "count": 14}));
    });
    let stock = stock.unwrap();
    let rows: Vec<_> = stock.items.iter().map(|item| (&*item.name, item.count)).collect();
    assert_eq!(rows, [("Steel Bolt", 12), ("Nut", 13), ("Bolt", 12), ("Nut", 14)]);
}

#[test]
fn a_record_of_several_lines_is_whole_in_some_chunk() {
    let record = |at| {
        format!(
            "Name {}\n{}Count {}\n",
            stock::name(at),
            "It is kept dry, on a shelf.\n".repeat(3),
            100 + at
        )
    };
    let text = format!("Keeper: Ana Silva\n{}", (0..30).map(record).collect::<Vec<_>>().concat());
    for size in (450..1200).step_by(37) {
        let stock = extract(&text, size, |reply, request| {
            reply["items"] = records(stock::shown(request)).into()
        });
        assert!(stock.unwrap().items.iter().map(|item| item.count).eq(100..130), "{size}");
    }
}

#[test]
fn any_list_of_few_values_keeps_each_repeat() {
    for_all(40, (vec(11..14_u8, 1..200), 60..3000_usize), |(scores, size)| {
        let text: Vec<_> = scores.iter().map(|score| format!("Score {score}\n")).collect();
        let model = |request: Request| {
            let lines =
                stock::shown(&request).lines().filter_map(|line| line.strip_prefix("Score "));
            format!("[{}]", lines.collect::<Vec<_>>().join(","))
        };
        let extractor = Extractor::new(Guard::<Vec<u8>>::new().ground("/*")).chunks(size);
        assert_eq!(*extractor.extract(model, text.concat()).unwrap(), scores);
    });
}

#[test]
fn a_name_that_is_also_mentioned_is_one_item() {
    let line = |at| format!("{} spoke. Next is {}.\n", stock::name(at), stock::name(at + 1));
    let text = (0..40).map(line).collect::<Vec<_>>().concat();
    let model = |request: Request| {
        let lines = stock::shown(&request).lines();
        json!(lines.filter_map(|line| Some(line.split_once(" spoke")?.0)).collect::<Vec<_>>())
            .to_string()
    };
    for size in (100..400).step_by(23) {
        let names = Extractor::new(Guard::<Vec<String>>::new().ground("/*"))
            .chunks(size)
            .extract(model, &text);
        assert_eq!(*names.unwrap(), (0..40).map(stock::name).collect::<Vec<_>>(), "{size}");
    }
}

#[test]
fn equal_items_with_no_place_are_kept_and_doubted() {
    let model =
        |request: Request| json!(vec![true; stock::shown(&request).lines().count()]).to_string();
    let verdicts = Extractor::<Vec<bool>>::default()
        .chunks(200)
        .extract(model, "It works well.\n".repeat(40))
        .unwrap();
    assert!(verdicts.len() >= 40 && listed(verdicts.doubts()).len() == verdicts.len());
}

/// `layout` writes a row of a name, a count and a price, and `fields` is the order of the schema.
fn assert_whole(
    rows: &[(usize, u32, u32)],
    size: usize,
    layout: fn(&str, u32, u32) -> String,
    fields: [&str; 3],
) {
    let texts: Vec<_> =
        rows.iter().map(|(at, count, price)| layout(&stock::name(*at), *count, *price)).collect();
    let item = |(at, count, price): &(usize, u32, u32)| {
        let all = json!({"name": stock::name(*at), "count": count, "price": price});
        fields.iter().map(|field| (*field, all[field].clone())).collect::<Value>()
    };
    let model = |request: Request| {
        let (mut rest, mut items) = (stock::shown(&request), Vec::new());
        let first_in = |rest: &str| {
            (0..rows.len()).filter_map(|at| Some((rest.find(texts[at].trim())?, at))).min()
        };
        while let Some((start, at)) = first_in(rest) {
            items.push(item(&rows[at]));
            rest = &rest[start + texts[at].trim().len()..];
        }
        json!(items).to_string()
    };
    let guard = Guard::<Vec<Value>>::new().ground("/*");
    let list = Extractor::new(guard).chunks(size).extract(model, texts.concat()).unwrap();
    assert_eq!(*list, rows.iter().map(item).collect::<Vec<_>>(), "{fields:?}");
}

#[test]
fn the_order_of_the_schemas_fields_need_not_be_the_sources() {
    for_all(
        30,
        (vec((0..3_usize, 11..13_u32, 71..74_u32), 3..30), 200..900_usize),
        |(rows, size)| {
            for fields in
                [["name", "count", "price"], ["count", "name", "price"], ["price", "count", "name"]]
            {
                assert_whole(
                    &rows,
                    size,
                    |name, count, price| format!("{price}  {name}  {count}\n"),
                    fields,
                );
                assert_whole(
                    &rows,
                    size,
                    |name, count, price| format!("Is {name}\nHas {count}\nAt {price}\n\n"),
                    fields,
                );
            }
        },
    );
}

#[test]
fn equal_rows_under_one_heading_stay_two() {
    let row = r#"{"date": "2027-03-06", "payee": "Pret", "sum": 3.5}"#;
    let extractor = Extractor::new(Guard::<Vec<Value>>::new().ground("/*")).chunks(4000);
    let rows = extractor.extract(
        |_: Request| format!("[{row}, {row}]"),
        "2027-03-06\n  Pret  3.50\n  Pret  3.50\n",
    );
    assert_eq!(rows.unwrap().len(), 2);
}

#[test]
fn a_like_row_that_the_model_rightly_passes_over_doubles_no_item() {
    let row = |at: usize| {
        format!(
            "{} | 12{}\n",
            stock::name(at / 2),
            if at.is_multiple_of(2) { " refunded" } else { "" }
        )
    };
    let text = format!("Keeper: Ana\n{}", (0..60).map(row).collect::<Vec<_>>().concat());
    for size in (100..400).step_by(19) {
        let stock = extract(&text, size, |_, _| {}).unwrap();
        assert!(
            stock.items.iter().map(|item| item.name.clone()).eq((0..30).map(stock::name)),
            "{size}"
        );
    }
}

/// `layout` writes a record of these three values, and `fields` is the order of the schema.
fn assert_read(rows: &[[Value; 3]], size: usize, layout: &str, fields: [usize; 3]) {
    let written = |row: &[Value; 3]| {
        let plain = |at: usize| row[at].to_string().replace('"', "");
        (0..3).fold(layout.to_owned(), |text, at| text.replace(&format!("<{at}>"), &plain(at)))
    };
    let texts: Vec<_> = rows.iter().map(written).collect();
    let item = |row: &[Value; 3]| -> Value {
        fields.iter().map(|at| (format!("f{at}"), row[*at].clone())).collect()
    };
    let model = |request: Request| {
        let shown = stock::shown(&request);
        let row_at =
            |start: usize| texts.iter().position(|it| shown[start..].starts_with(it.trim()));
        let found = shown.char_indices().filter_map(|(start, _)| row_at(start));
        json!(found.map(|at| item(&rows[at])).collect::<Vec<_>>()).to_string()
    };
    let guard = Guard::<Vec<Value>>::new().ground("/*");
    let list = Extractor::new(guard).chunks(size).extract(model, texts.concat()).unwrap();
    assert_eq!(*list, rows.iter().map(item).collect::<Vec<_>>(), "{layout:?} {fields:?}");
}

#[test]
fn columns_that_share_their_values_keep_their_rows() {
    const ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    for_all(
        12,
        (vec((0..3_usize, 1..3_usize, 0..2_usize), 3..40), 250..900_usize),
        |(rows, size)| {
            let city = |at: usize| json!(["Oslo", "Rome", "Bern"][at % 3]);
            let trip =
                |&(from, step, fare): &_| [city(from), city(from + step), json!(fare + 71_usize)];
            let sale = |&(one, step, name): &_| {
                [json!(one + 11), city(name), json!((one + step) % 3 + 11_usize)]
            };
            let (trips, sales): (Vec<_>, Vec<_>) =
                rows.iter().map(|it| (trip(it), sale(it))).unzip();
            for fields in ORDERS {
                for layout in [
                    "<0> | <1> | <2>\n",
                    "From <0> to <1> costs <2>. ",
                    "From <0>\nTo <1>\nFare <2>\n\n",
                ] {
                    assert_read(&trips, size, layout, fields);
                    assert_read(&sales, size, layout, fields);
                }
            }
        },
    );
}
