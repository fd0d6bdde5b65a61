use contract_core::{Contract, Guard, Source, Value, json};

use super::{guard, listed};

/// The fields are named with their types, and all that can be are grounded.
fn grounded(fields: &str) -> Guard<Value> {
    let field = |field: &str| {
        let (name, kind) = field.split_once(':').unwrap();
        let schema = match kind {
            "date" => json!({"type": ["string", "null"], "format": "date"}),
            "dates" => json!({"type": "array", "items": {"type": "string", "format": "date"}}),
            "enum" => json!({"enum": ["spa", "gym", null]}),
            kind => json!({"type": [kind, "null"]}),
        };
        (name.to_owned(), schema)
    };
    let guard = guard(&fields.split(' ').map(field).collect());
    if fields.contains("enum") { guard } else { guard.ground("") }
}

#[track_caller]
fn assert_doubts(rows: &[(&str, &str, Value, &[&str])]) {
    for (fields, source, answer, expected) in rows {
        let accepted = grounded(fields).check_against(answer.to_string(), &Source::new(*source));
        assert_eq!(listed(accepted.unwrap().doubts()), *expected, "{source} {answer}");
    }
}

#[test]
fn weak_evidence_is_doubted_and_plain_evidence_is_not() {
    let address = "Lot 5, Jalan Besar,\n47000 Ipoh, Perak\nTel 555";
    assert_doubts(&[
        ("due:date", "Pay by 03/05/2027.", json!({"due": "2027-05-03"}), &["/due ambiguous"]),
        ("due:date", "Pay by 03/05/2027, sent 28/04/2027.", json!({"due": "2027-05-03"}), &[]),
        ("sum:number", "That is 1.200 in all.", json!({"sum": 1200}), &["/sum ambiguous"]),
        ("who:string", "From Acme, Inc. today", json!({"who": "Acme Inc"}), &["/who loose_match"]),
        ("who:string", "From ACME\nINC today", json!({"who": "Acme Inc"}), &[]),
        ("place:string", address, json!({"place": "Lot 5, Jalan Besar"}), &["/place fragment"]),
        ("place:string", address, json!({"place": "47000 Ipoh, Perak"}), &["/place fragment"]),
        ("place:string", address, json!({"place": "Lot 5, Jalan Besar, 47000 Ipoh, Perak"}), &[]),
        ("who:string", "Dear Ana,\nthank you", json!({"who": "Ana"}), &[]),
    ]);
}

#[test]
fn an_address_that_stops_before_its_postcode_is_doubted() {
    let (one, two) = ("address:string", "address:string zip:string");
    let (street, cut) = (json!({"address": "9 Elm Road"}), ["/address fragment"]);
    assert_doubts(&[
        (one, "9 Elm Road\nTacoma WA 98405", street.clone(), &cut),
        (one, "9 Elm Road\nOld Town\n47000 Ipoh", street.clone(), &cut),
        (one, "9 Elm Road, 47000, Ipoh", street.clone(), &cut),
        (one, "9 Elm Road\nInvoice: A 47000", street.clone(), &[]),
        (one, "9 Elm Road\n\n47000 Ipoh", street.clone(), &[]),
        (one, "9 Elm Road\n47000\nTea", street, &[]),
        (
            one,
            "9 Elm Road 47000 Ipoh\nSlip 12345",
            json!({"address": "9 Elm Road 47000 Ipoh"}),
            &[],
        ),
        (two, "9 Elm Road\n47000 Ipoh", json!({"address": "9 Elm Road", "zip": "47000"}), &[]),
        ("shop:string", "Acme\n47000 Ipoh", json!({"shop": "Acme"}), &[]),
    ]);
}

#[test]
fn evidence_that_two_values_have_taken_is_doubted() {
    let both = ["/men shared_evidence", "/kids shared_evidence"];
    let shop = json!({"shop": "Acme", "place": "Acme 5 Elm Road"});
    assert_doubts(&[
        ("men:integer kids:integer", "A table for 4.", json!({"men": 4, "kids": 4}), &both),
        ("men:integer kids:integer", "We are 4 plus 4.", json!({"men": 4, "kids": 4}), &[]),
        ("men:integer kids:string", "A table for 4.", json!({"men": 4, "kids": "4"}), &both),
        ("men:string kids:integer", "A table for 4.", json!({"men": "4", "kids": 4}), &both),
        ("shop:string place:string", "Acme\n5 Elm Road", shop, &["/place shared_evidence"]),
    ]);
}

#[test]
fn a_value_by_the_wrong_label_is_doubted() {
    let (sums, slip) = ("tax:number total:number", "Tax 0.54\nTotal 9.54\nCash 20.00");
    let swapped = ["/tax other_label", "/total other_label"];
    let party = "adults:integer rooms:integer";
    assert_doubts(&[
        (sums, slip, json!({"tax": 0.54, "total": 9.54}), &[]),
        (sums, slip, json!({"tax": 9.54, "total": 0.54}), &swapped),
        (sums, slip, json!({"tax": 0.54, "total": 20}), &["/total other_label"]),
        (sums, "Total net 9.00\nTotal 9.54", json!({"total": 9.54}), &["/tax omitted"]),
        (party, "We need beds for 2 adults and 3 rooms.", json!({"adults": 2, "rooms": 3}), &[]),
        (
            "合计:number 找零:number",
            "合计：78.60\n找零：21.40",
            json!({"合计": 21.4, "找零": 78.6}),
            &["/合计 other_label", "/找零 other_label"],
        ),
        (
            "buyer:string seller:string",
            "Buyer: Ana\nSeller: Ben",
            json!({"buyer": "Ben", "seller": "Ana"}),
            &["/buyer other_label", "/seller other_label"],
        ),
    ]);
}

#[test]
fn an_empty_value_is_doubted_where_the_source_may_have_it() {
    let stay = "start:date end:date";
    assert_doubts(&[
        (
            stay,
            "From 5 May to 9 May.",
            json!({"start": "2027-05-05", "end": null}),
            &["/end omitted"],
        ),
        (stay, "From 5 May to 9 May.", json!({"start": "2027-05-05"}), &["/end omitted"]),
        (stay, "From 5 May, for 2 people.", json!({"start": "2027-05-05", "end": null}), &[]),
        ("days:dates", "请在5月9日来。", json!({"days": []}), &["/days omitted"]),
        ("days:dates", "请来。", json!({"days": []}), &[]),
        ("seats:integer", "Seats for three.", json!({"seats": null}), &["/seats omitted"]),
        ("count:integer", "It costs 9.54 on 5 May at 10:30.", json!({"count": null}), &[]),
        (
            "due_date:string",
            "Due date: when it suits",
            json!({"due_date": null}),
            &["/due_date omitted"],
        ),
        ("phone:string", "Call me.", json!({"phone": null}), &[]),
        ("place:enum", "Book the spa.", json!({"place": null}), &["/place omitted"]),
        ("place:enum men:integer kids:integer", "We are 4.", json!({"men": 4}), &[]),
    ]);
}

#[test]
fn an_empty_field_with_labels_is_doubted_only_if_a_label_has_a_value_to_spare() {
    #[derive(serde::Deserialize, Contract)]
    struct Bill {
        #[contract(near("Total"))]
        total: f64,
        #[contract(near("VAT", "Tax"))]
        tax: Option<f64>,
        #[contract(near("Ref"))]
        reference: Option<String>,
    }

    for (source, expected) in [
        ("3 pens\nTotal 9.00", &[][..]),
        ("3 pens\nTotal 9.00\nNo tax is due.", &[]),
        ("3 pens\nTotal incl. tax 9.00", &[]),
        ("3 pens\nVAT 0.50\nTotal 9.00", &["/tax omitted"]),
        ("Total 9.00\nRef:", &[]),
        ("Total 9.00\nRef: Quill", &["/reference omitted"]),
    ] {
        let bill = Guard::<Bill>::new().check_against(r#"{"total": 9}"#, &Source::new(source));
        assert_eq!(listed(bill.unwrap().doubts()), expected, "{source}");
    }
}

#[test]
fn in_a_list_an_empty_field_with_labels_is_doubted_only_for_a_value_in_its_column() {
    let line = json!({"type": "object", "properties": {
        "item": {"type": "string"}, "tax": {"type": ["integer", "null"]},
    }});
    let guard = guard(&json!({"lines": {"type": "array", "items": line}}));
    let guard = guard.ground("/lines").near("/lines/*/tax", ["Tax"]);
    let source = Source::new("Item    Qty   Tax\nTea     2     30\nJam     4");
    let lines = json!({"lines": [{"item": "Tea"}, {"item": "Jam"}]}).to_string();
    let lines = guard.check_against(lines, &source).unwrap();
    assert_eq!(listed(lines.doubts()), ["/lines/0/tax omitted"]);
}

#[test]
fn an_empty_duration_is_doubted_wherever_its_unit_is_marked() {
    #[derive(serde::Deserialize, Contract)]
    struct Count(u32);

    #[derive(serde::Deserialize, Contract)]
    #[contract(grounded)]
    struct Call {
        #[contract(unit = "minutes")]
        plain: Option<u32>,
        #[contract(unit = "minutes")]
        wrapped: Option<Count>,
        #[contract(inner(unit = "minutes"))]
        listed: Vec<u32>,
        people: Option<u32>,
    }

    let source = Source::new("It takes half an hour.");
    let call = Guard::<Call>::new().check_against(r#"{"listed": []}"#, &source).unwrap();
    assert_eq!(listed(call.doubts()), ["/listed omitted", "/plain omitted", "/wrapped omitted"]);
}

#[test]
fn in_a_list_only_an_items_own_line_and_columns_count() {
    let line = json!({"type": "object", "properties": {
        "item": {"type": "string"}, "qty": {"type": ["integer", "null"]}, "price": {"type": "integer"},
    }});
    let guard = guard(&json!({"lines": {"type": "array", "items": line}})).ground("/lines");
    let source =
        Source::new("Item    Qty   Price\nTea     2     30\nJam           40\nOil     5     60");
    let lines = json!({"lines": [
        {"item": "Tea", "qty": null, "price": 30},
        {"item": "Jam", "qty": null, "price": 40},
        {"item": "Oil", "qty": 60, "price": 5},
    ]});
    assert_eq!(
        listed(guard.check_against(lines.to_string(), &source).unwrap().doubts()),
        ["/lines/0/qty omitted", "/lines/2/qty other_label", "/lines/2/price other_label"]
    );
}

#[test]
fn no_doubt_quotes_the_source_of_a_contract_with_secrets() {
    let source = Source::new("Born 03/05/1990. PIN 4711.");
    let doubts = |guard: Guard<Value>| {
        format!("{:?}", guard.check_against(r#"{"born": "1990-05-03"}"#, &source).unwrap().doubts())
    };
    let open = grounded("born:date code:integer");
    let (shown, masked) = (doubts(open.clone()), doubts(open.sensitive("/code")));
    assert!(shown.contains("4711") && shown.contains("03/05"), "{shown}");
    assert!(masked.contains("/code") && !masked.contains("4711") && !masked.contains("03/05"));
}

#[test]
fn a_value_by_the_label_of_another_object_is_doubted() {
    let party = json!({"type": "object", "properties": {"name": {"type": "string"}}});
    let guard = guard(&json!({"buyer": party, "seller": party})).ground("");
    let doubts = |buyer: &str, seller: &str| {
        let answer = json!({"buyer": {"name": buyer}, "seller": {"name": seller}}).to_string();
        let source = Source::new("Buyer: Ana\nSeller: Ben");
        listed(guard.check_against(answer, &source).unwrap().doubts())
    };
    assert!(doubts("Ana", "Ben").is_empty());
    assert_eq!(doubts("Ben", "Ana"), ["/buyer/name other_label", "/seller/name other_label"]);
}

#[test]
fn past_a_limit_one_doubt_stands_for_all_further_gaps() {
    let entry = json!({"type": "object", "properties": {"count": {"type": "integer"}}});
    let guard = guard(&json!({"all": {"type": "object", "additionalProperties": entry}}));
    let all: Value = (0..12_000).map(|key| (format!("k{key}"), json!({}))).collect();
    let accepted = guard.check_against(json!({"all": all}).to_string(), &Source::new("Take 5."));
    let doubts = listed(accepted.unwrap().doubts());
    assert_eq!((doubts.len(), doubts[0].as_str()), (10_001, "omitted"));
}

#[test]
fn an_item_by_the_label_of_another_list_is_doubted() {
    let names = json!({"type": "array", "items": {"type": "string"}});
    let guard = guard(&json!({"to": names, "cc": names})).ground("");
    let doubts = |to: &str, cc: &str| {
        let (answer, source) = (json!({"to": [to], "cc": [cc]}), Source::new("To: Ann\nCc: Bob"));
        listed(guard.check_against(answer.to_string(), &source).unwrap().doubts())
    };
    assert!(doubts("Ann", "Bob").is_empty());
    assert_eq!(doubts("Bob", "Ann"), ["/to/0 other_label", "/cc/0 other_label"]);
}
