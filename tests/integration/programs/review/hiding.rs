//! Sensitive values are nowhere in a page's bytes.

use contract_core::{Value, json};

use super::{evidence, lines, records, with_order_schema};

const CARD: &str = "4111222233334444";
const HIDE: &str = "review --schema order.json --sensitive /card,/due";

#[track_caller]
fn assert_lacks(page: &str, secrets: &[&str]) {
    assert_eq!(secrets.iter().find(|secret| page.contains(**secret)), None);
}

#[test]
fn a_secret_is_taken_from_values_sources_messages_ids_and_other_records() {
    let source = "Card 4111 2222 3333 4444, due 5 March 2027 (2027年3月5日). Ana paid 12.";
    let run = lines(&[
        json!({
            "id": CARD,
            "source": source,
            "accepted": {"name": "Ana", "card": CARD, "due": "2027-03-05", "total": 12},
            "evidence": [evidence("/name", source, "Ana")],
            "doubts": [
                {"path": "/card", "reason": "second_opinion", "message": "Or 5500111122223333."},
                {"path": "/total", "reason": "other_label", "message": "See 5 March 2027."},
            ],
        }),
        json!({"id": 2, "source": format!("再用{CARD}付款"), "accepted": {"name": format!("卡{CARD}")}}),
    ]);
    let outcome = with_order_schema().run(HIDE, &run);
    assert_lacks(
        &(outcome.data.clone() + &outcome.notes),
        &["4111", "4444", "5500", "2027", "March"],
    );
    let [first, second] = &records(&outcome.data)[..] else { panic!() };
    assert_eq!(first["source"], "Card ***, due *** (***). Ana paid 12.");
    assert_eq!(first["evidence"], json!([{"path": "/name", "start": 25, "end": 28}]));
    assert_eq!(first["value"], r#"{"name":"Ana","card":"***","due":"***","total":12}"#);
    assert_eq!(first["notes"][1]["message"], "See ***.");
    assert_eq!(json!([second["source"], second["hidden"]]), json!(["再用***付款", ["/name"]]));

    let shown = with_order_schema().run(&format!("{HIDE} --show-sensitive"), &run).data;
    assert_eq!(records(&shown)[0]["source"], source);
}

#[test]
fn a_record_whose_secret_is_not_known_is_withheld() {
    let source = format!("Ana paid 12 with {CARD}");
    let failed = |draft: Value, path: &str| {
        let doubts = json!([{"path": path, "reason": "fault", "message": source}]);
        json!({"source": source, "rejected": "structure", "message": source, "draft": draft, "doubts": doubts})
    };
    let omitted = json!([{"path": "/card", "reason": "omitted", "message": source}]);
    for (line, shown) in [
        (json!({"source": source, "rejected": "no_json", "message": source}), None),
        (failed(json!({"card": "4111"}), "/card"), None),
        (failed(json!({"card": "***"}), "/total"), None),
        (failed(json!({"card_number": CARD}), "/card_number"), None),
        (json!({"source": source, "accepted": {}, "doubts": omitted}), None),
        (failed(json!({"card": CARD}), "/total"), Some("Ana paid 12 with ***")),
    ] {
        let page = with_order_schema().run(HIDE, &line.to_string()).data;
        assert_lacks(&page, &["4111"]);
        assert_eq!(records(&page)[0]["source"].as_str(), shown, "{line}");
    }
}

#[test]
fn with_no_schema_pointers_reach_into_lists_and_maps_and_must_lead_somewhere() {
    let source = "王芳三十七岁，账户 DE89370400 有 950 元。";
    let line = json!({
        "source": source,
        "accepted": {"people": [{"name": "王芳", "age": 37}], "accounts": {"DE89370400": 950}},
        "evidence": [evidence("/accounts/DE89370400", source, "950")],
    });
    let review = |pointers| {
        with_order_schema().run(&format!("review --sensitive {pointers}"), &line.to_string())
    };
    let page = review("/people/*/age,accounts").data;
    assert_lacks(&page, &["DE89", "三十七"]);
    assert_eq!(records(&page)[0]["source"], "王芳***岁，账户 *** 有 *** 元。");
    assert_eq!(records(&page)[0]["hidden"], json!(["/people/0/age", "/accounts"]));

    let misspelt = review("/people/age");
    assert_eq!((misspelt.status, misspelt.data.as_str()), (2, ""));
}
