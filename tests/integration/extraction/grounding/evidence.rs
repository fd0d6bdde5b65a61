use contract_core::{Accepted, Contract, Evidence, Guard, Match, Source, Value, json};
use serde::Deserialize;

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "only the evidence is read")]
struct Invoice {
    #[contract(grounded)]
    total: f64,
    #[contract(grounded)]
    lines: Vec<Line>,
}

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "only the evidence is read")]
struct Line {
    quantity: u32,
    item: String,
    price: f64,
    amount: f64,
}

fn line(quantity: u32, item: &str, price: f64) -> Value {
    json!({"quantity": quantity, "item": item, "price": price, "amount": price * f64::from(quantity)})
}

fn prove<T: Contract>(guard: &Guard<T>, reply: &Value, source: &str) -> Accepted<T> {
    guard.check_against(reply.to_string(), &Source::new(source)).unwrap()
}

#[test]
fn each_value_of_a_line_points_to_its_own_row_and_no_two_to_one_place() {
    let source = "Tern Metals, 1 Harbour Road\n\
        1  Bolt   2.50   2.50\n\
        2  Nut    1.00   2.00\n\
        1  Bolt   2.50   2.50\n\
        1  Crate  7.00   7.00\n\
        Paid in advance 14.00\n\
        Total 14.00";
    let lines =
        [line(1, "Bolt", 2.5), line(2, "Nut", 1.0), line(1, "Bolt", 2.5), line(1, "Crate", 7.0)];
    let invoice = prove(&Guard::<Invoice>::new(), &json!({"total": 14, "lines": lines}), source);

    let mut starts = Vec::new();
    for evidence in invoice.evidence() {
        let path = evidence.path().to_string();
        let row = path.split('/').nth(2).map_or(7, |index| index.parse::<usize>().unwrap() + 2);
        assert_eq!(evidence.line(), row, "{path}");
        starts.push(evidence.span().start);
    }
    starts.sort_unstable();
    starts.dedup();
    assert_eq!(starts.len(), 17);
}

#[test]
fn rows_of_numbers_alone_are_found_by_the_line_that_holds_them_all() {
    let source = "1 Harbour Road\nInvoice 10\nWidget 1 10.00 10.00\nGadget 1 4.00 4.00";
    let rows = json!([{"quantity": 1, "price": 10, "amount": 10}, {"quantity": 1, "price": 4, "amount": 4}]);
    let rows = prove(&Guard::<Vec<Value>>::new().ground("/*"), &rows, source);
    assert_eq!(rows.evidence().iter().map(Evidence::line).collect::<Vec<_>>(), [3, 3, 3, 4, 4, 4]);
}

#[test]
fn equal_items_of_a_list_take_one_occurrence_each() {
    let guard = Guard::<Vec<u8>>::new().ground("/*");
    let seats = prove(&guard, &json!([4, 4, 4]), "4\n4\n4");
    assert_eq!(seats.evidence().iter().map(Evidence::line).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_clear_occurrence_is_preferred_to_an_ambiguous_one() {
    let guard = Guard::<Vec<Value>>::new().ground("/*");
    let date = prove(&guard, &json!(["2027-03-05"]), "03/05/2027, that is 5 March 2027");
    assert_eq!((date.evidence()[0].span(), date.evidence()[0].is_ambiguous()), (20..32, false));
}

#[test]
fn evidence_says_how_text_differs() {
    let guard = Guard::<Vec<String>>::new().ground("/*");
    for (source, value, words, matched) in [
        ("to Perceptron Inc. and", "Perceptron Inc.", "Perceptron Inc.", Match::Exact),
        ("to PERCEPTRON\n INC. and", "Perceptron Inc.", "PERCEPTRON\n INC.", Match::Folded),
        ("it shall indem-\r\nnify us", "shall indemnify", "shall indem-\r\nnify", Match::Folded),
        ("to Perceptron, Inc and", "Perceptron Inc.", "Perceptron, Inc", Match::Loose),
        ("to Percep tron and", "Perceptron", "Percep tron", Match::Loose),
    ] {
        let found = prove(&guard, &json!([value]), source);
        let evidence = &found.evidence()[0];
        assert_eq!((&source[evidence.span()], evidence.matched()), (words, matched));
    }
}

#[test]
fn evidence_gives_the_page_the_line_and_the_characters() {
    let filler = "货物已验收。".repeat(100);
    let source =
        Source::from_pages([format!("{filler}\r\nx"), String::new(), "合计 🍵 42元".to_owned()]);
    let total = Guard::<u8>::new().ground("").check_against("42", &source).unwrap();
    let evidence = &total.evidence()[0];
    let characters: Vec<_> = source.text().chars().collect();
    assert_eq!(characters[evidence.chars()], ['4', '2']);
    assert_eq!((evidence.page(), evidence.line()), (Some(3), 4));

    let plain = prove(&Guard::<u8>::new().ground(""), &json!(42), "é\n42");
    assert_eq!(
        serde_json::to_value(plain.evidence()).unwrap(),
        json!([{
            "path": "", "span": {"start": 3, "end": 5}, "matched": "number",
            "chars": {"start": 2, "end": 4}, "line": 2, "page": null, "ambiguous": false,
        }])
    );
}

#[test]
fn the_quote_is_the_sources_own_words_and_is_never_logged() {
    let spread = format!("Zoë{}Quill", " ".repeat(1000));
    let guard = Guard::<Vec<Value>>::new().ground("/*");
    let found = prove(&guard, &json!([12, "Zoë Quill"]), &format!("é a dozen, for {spread}."));
    let quotes: Vec<_> = found.evidence().iter().map(Evidence::quote).collect();
    assert_eq!(quotes, ["a dozen", &spread]);
    let logged = format!("{:?} {}", found.evidence(), json!(found.evidence()));
    assert!(!logged.contains("dozen") && !logged.contains("Quill"), "{logged}");
}
