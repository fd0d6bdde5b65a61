//! The page in a real browser.

use contract_core::{Value, json};

use super::browser::Browser;
use super::{evidence, lines, with_order_schema};
use crate::programs::folder::Folder;
use crate::support::{json_lines, text};

const ORDER: &str = "--schema order.json";

fn gold(download: &str) -> Value {
    json_lines(download)[0]["gold"].take()
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_mends_a_run_by_keyboard_across_a_reload_and_check_takes_the_download() {
    let source = "😀 Ana owes EUR 1,200.50 by 03/05/2027.";
    let order =
        |total| json!({"name": "Ana", "total": total, "currency": "EUR", "due": "2027-03-05"});
    let proved = [evidence("/name", source, "Ana"), evidence("/due", source, "03/05/2027")];
    let doubt = json!({"path": "/due", "reason": "ambiguous", "message": "It may be in May."});
    let fault = json!({"path": "/total", "reason": "fault", "message": "Not in the source."});
    let run = lines(&[
        json!({"id": "plain", "source": source, "accepted": order(1200.5)}),
        json!({"id": "odd", "source": source, "accepted": order(1200.5), "doubts": [doubt], "evidence": proved}),
        json!({"id": "bad", "source": source, "rejected": "ungrounded", "draft": order(9.0), "doubts": [doubt, fault]}),
    ]);
    let folder = with_order_schema();
    let page = Browser::reviewing(&folder, ORDER, &run);
    assert_eq!(page.texts(".entry bdi"), ["bad", "odd", "plain"]);
    assert_eq!(page.texts(".note bdi"), ["Not in the source.", "It may be in May."]);
    page.press("c");
    assert_eq!((page.texts("#name"), page.place()), (vec!["bad".to_owned()], json!("/total")));

    page.press("⏎1,2⏎c");
    assert!(page.texts("#message")[0].contains("Correct them first"));
    page.press("⏎1200.50⏎c");
    assert_eq!(page.texts("mark"), ["Ana", "03/05/2027"]);
    assert_eq!(page.texts("mark.current"), ["03/05/2027"]);
    page.press("⏎2027-05-03");
    page.reload();
    assert_eq!([page.texts("#name"), page.texts("#progress")], [["odd"], ["1 of 3 confirmed"]]);

    let download = page.download();
    let [partly, confirmed] = &json_lines(&download)[..] else { panic!("{download}") };
    assert_eq!(partly["gold"]["due"], "2027-05-03");
    assert_eq!(partly["unscored"], json!(["/name", "/total", "/currency", "/card", "/lines"]));
    assert_eq!(
        *confirmed,
        json!({"id": "bad", "source": source, "gold": order(1200.5), "stamp": {"format": 1}})
    );
    assert!(download.contains(r#""total":1200.50,"#));
    let check = folder
        .with("gold.jsonl", download)
        .run(&format!("check {ORDER} --grounded /total gold.jsonl"), "");
    assert_eq!((check.status, check.data.lines().count()), (0, 2));
}

#[test]
#[ignore = "needs Chromium"]
fn a_record_with_no_draft_is_filled_in_from_the_schema() {
    let run = json!({"source": "Bo: 2 pens, 7 EUR", "rejected": "no_json", "paths": [""], "message": "No JSON."});
    let folder = with_order_schema();
    let page = Browser::reviewing(&folder, ORDER, &run.to_string());
    assert_eq!(page.place(), "/name");
    page.press("⏎Bo⏎↓⏎7⏎↓⏎E⏎↓-↓⏎oops⎋↓⏎");
    page.press("a⏎ink⏎a⏎pens⏎↓⏎0⏎");
    assert_eq!(page.texts(".current .problem"), ["This must be ≥ 1."]);
    page.press("⏎2⏎↑↑↑↑↑xuxc");
    let order = json!({"name": "Bo", "total": 7, "currency": "EUR", "due": null, "lines": [{"item": "pens", "count": 2}]});
    assert_eq!(
        json_lines(&page.download()),
        [json!({"id": 1, "source": run["source"], "gold": order, "stamp": {"format": 1}})]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn notes_and_evidence_stay_with_their_item_when_another_is_removed() {
    let source = "one two";
    let run = json!({
        "source": source,
        "accepted": ["one", "two"],
        "evidence": [evidence("/0", source, "one"), evidence("/1", source, "two")],
        "doubts": [{"path": "/1", "reason": "brand_new"}],
    });
    let folder = Folder::new();
    let page = Browser::reviewing(&folder, "", &run.to_string());
    page.click("mark");
    page.press("x");
    assert_eq!(
        [page.texts("mark.current"), page.texts(".current .badge")],
        [["two"], ["brand new"]]
    );
    page.click(".current .tick");
    assert_eq!(
        json_lines(&page.download()),
        [json!({"id": 1, "source": source, "gold": ["two"], "stamp": {"format": 1}})]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn another_variant_can_be_chosen_and_a_gold_value_taken() {
    let run = json!({
        "source": "Close A-7",
        "accepted": {"action": "send_message", "to": "A-7", "text": "Close"},
        "gold": {"action": "send_message", "to": "Ana", "text": "Close"},
    });
    let folder = Folder::new().with("action.json", text("corpus/schemas/action.json"));
    let page = Browser::reviewing(&folder, "--schema action.json", &run.to_string());
    page.press("g");
    assert_eq!(gold(&page.download()), run["gold"]);
    page.press("↑↑⏎↓⏎↓↓⏎A-7⏎c");
    assert_eq!(gold(&page.download()), json!({"action": "close_account", "account_id": "A-7"}));
}

#[test]
#[ignore = "needs Chromium"]
fn keys_belong_to_an_input_method_while_it_composes() {
    let run = json!({"source": "王芳付款１２．５元", "accepted": {"name": "", "total": 1, "currency": "CNY"}});
    let folder = with_order_schema();
    let page = Browser::reviewing(&folder, &format!("{ORDER} --language zh"), &run.to_string());
    assert_eq!(page.texts("#confirm"), ["确认此记录"]);
    page.press("⏎");
    page.devtools(
        "Input.imeSetComposition",
        &json!({"text": "wang", "selectionStart": 4, "selectionEnd": 4}),
    );
    for key in ["Enter", "Escape"] {
        page.devtools("Input.dispatchKeyEvent", &json!({"type": "rawKeyDown", "key": key}));
    }
    page.devtools("Input.insertText", &json!({"text": "王芳"}));
    let after_composing =
        json!({"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229});
    page.devtools("Input.dispatchKeyEvent", &after_composing);
    assert_eq!(page.value_of("document.activeElement.value"), "王芳");
    page.press("⏎↓⏎");
    page.devtools("Input.insertText", &json!({"text": "１２。５"}));
    page.press("⏎c");
    assert_eq!(gold(&page.download()), json!({"name": "王芳", "total": 12.5, "currency": "CNY"}));
}

#[test]
#[ignore = "needs Chromium"]
fn every_text_stays_text_and_comes_back_as_it_was() {
    let markup = "</script><!--<script>document.title=1</script><img src=x.png>&amp;{count}\r\n\u{0}\u{1b}\u{2028}\u{202e}\\";
    let value = format!(
        r#"{{"9":1,"__proto__":1e400,"1":12345678901234567890.10,{0}:{0}}}"#,
        json!(markup)
    );
    let run = json!({
        "id": markup,
        "source": markup,
        "model": markup,
        "accepted": "VALUE",
        "evidence": [evidence(markup, markup, "<img")],
        "doubts": [{"path": markup, "reason": markup, "message": markup}],
    });
    let schema = json!({"type": "object", "description": markup, "properties": {markup: {"enum": [markup]}}});
    let folder = Folder::new().with("schema.json", schema.to_string());
    let run = run.to_string().replace("\"VALUE\"", &value);
    let page = Browser::reviewing(&folder, "--schema schema.json", &run);
    for selector in ["#source", "#name", "#model", ".note bdi", ".description", ".control option"] {
        assert_eq!(page.texts(selector), [markup], "{selector}");
    }
    assert_eq!(page.texts("#source bdi"), ["\u{202e}"]);
    assert_eq!(
        page.value_of("[document.title, document.images.length, document.scripts.length]"),
        json!(["Review", 0, 2])
    );
    page.press(" c");
    let line = format!(
        "{{\"id\":{0},\"source\":{0},\"gold\":{value},\"stamp\":{{\"format\":1}}}}\n",
        json!(markup)
    );
    assert_eq!(page.download(), line.replace('\u{2028}', "\\u2028"));
}

#[test]
#[ignore = "needs Chromium"]
fn hidden_values_are_downloaded_as_unscored_masks_that_check_passes_over() {
    let items = json!([{"item": "ink", "count": 37}, {"item": "pens", "count": 41}]);
    let order = json!({"name": "Ana", "total": 7, "currency": "EUR", "lines": items});
    let run = json!({"source": "Ana: 37 ink, 41 pens, 7 EUR", "accepted": order});
    let folder = with_order_schema();
    let page = Browser::reviewing(
        &folder,
        &format!("{ORDER} --sensitive /lines/*/count"),
        &run.to_string(),
    );
    assert!(page.texts("#hiding")[0].contains("--show-sensitive"));
    page.press("↓↓↓↓↓↓x↓↓⏎");
    assert_eq!(page.texts("#message"), ["A hidden value cannot be changed."]);
    page.press("c");
    let download = page.download();
    let line = &json_lines(&download)[0];
    assert_eq!(line["gold"]["lines"], json!([{"item": "pens", "count": "***"}]));
    assert_eq!(
        json!([line["source"], line["unscored"]]),
        json!(["Ana: *** ink, *** pens, 7 EUR", ["/lines/0/count"]])
    );
    assert_eq!(
        folder.run(&format!("check {ORDER} --batch --grounded /total,/lines"), &download).status,
        0
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_thousand_records_can_be_filtered_and_all_downloaded() {
    let record = |id: usize| {
        let doubts = if id.is_multiple_of(400) {
            json!([{"path": "/age", "reason": "improbable"}])
        } else {
            json!([])
        };
        json!({"id": id, "source": "王芳三十岁。".repeat(100), "accepted": {"name": "王芳", "age": 30}, "doubts": doubts})
    };
    let folder = Folder::new();
    let page = Browser::reviewing(
        &folder,
        "--schema person.json",
        &lines(&(1..=1000).map(record).collect::<Vec<_>>()),
    );
    page.click("#filter [value=flagged]");
    assert_eq!(page.texts(".entry:not([hidden]) bdi"), ["400", "800"]);
    page.click("#confirm");
    page.press("c");
    assert!(page.texts("#message")[0].starts_with("Every record in the list"));
    page.click("#everything");
    let unscored: Vec<_> =
        json_lines(&page.download()).iter().map(|line| line["unscored"].clone()).collect();
    assert_eq!((unscored.len(), &unscored[0], &unscored[799]), (1000, &json!([""]), &Value::Null));
}

#[test]
#[ignore = "needs Chromium"]
fn a_doubt_far_down_a_long_list_is_opened_and_can_be_mended() {
    let doubts = json!([{"path": "/1500", "reason": "improbable"}]);
    let run = json!({"source": "a", "accepted": vec![1; 2000], "doubts": doubts});
    let folder = Folder::new();
    let page = Browser::reviewing(&folder, "", &run.to_string());
    page.press("↓⏎7⏎c");
    let mut expected = vec![1; 2000];
    expected[1501] = 7;
    assert_eq!(gold(&page.download()), json!(expected));
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_is_told_when_the_browser_cannot_keep_their_work() {
    let folder = Folder::new();
    let page = Browser::reviewing(&folder, "", r#"{"source": "a", "accepted": "b"}"#);
    page.value_of("void (Storage.prototype.setItem = () => { throw new DOMException('full'); })");
    page.press("⏎a⏎");
    assert_eq!(page.texts("#unsaved:not([hidden])").len(), 1);
    assert_eq!(gold(&page.download()), "a");
}
