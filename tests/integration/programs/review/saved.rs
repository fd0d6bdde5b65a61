//! The work that a page saves in the browser, and its download. Both are stored formats.

use contract_core::{Value, json};

use super::browser::Browser;
use super::{lines, records, with_order_schema};
use crate::support::text;

const ORDER: &str = "--schema order.json";

fn run() -> String {
    let order = |name| json!({"name": name, "total": 9, "currency": "EUR", "lines": [{"item": "pen", "count": 2}]});
    lines(&[
        json!({"id": "a", "source": "Ana owes EUR 1,200.50.", "accepted": order("Ana")}),
        json!({"id": 2, "source": "王芳欠九元。", "accepted": order("王芳")}),
        json!({"id": 3, "source": "Nobody looks at this one.", "accepted": order("Bo")}),
    ])
}

/// The browser's storage, by key.
fn saved() -> Value {
    text("fixtures/review-work-1.json").parse().unwrap()
}

#[test]
fn a_record_keeps_the_key_under_which_its_work_was_saved() {
    let page = with_order_schema().run(&format!("review {ORDER}"), &run()).data;
    let is_saved = |record: &Value| {
        saved().get(format!("contract-review-1:{}", record["key"].as_str().unwrap())).is_some()
    };
    assert_eq!(records(&page).iter().map(is_saved).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
#[ignore = "needs Chromium"]
fn saved_work_of_format_1_is_shown_and_downloaded() {
    let folder = with_order_schema();
    let page = Browser::reviewing(&folder, ORDER, &run());
    page.value_of(&format!(
        "Object.entries({}).forEach(it => localStorage.setItem(...it))",
        saved()
    ));
    page.reload();
    assert_eq!(page.texts("#progress"), ["1 of 3 confirmed"]);
    assert_eq!(page.download(), text("fixtures/gold-1.jsonl"));
}
