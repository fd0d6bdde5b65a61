use contract_core::telemetry::Statistics;
use contract_core::testing::ScriptedModel;
use contract_core::{
    Extractor, FailureKind, Guard, Purpose, Request, Response, Shape, Usage, Value, Violation, json,
};

use super::{SLIP, answer, guard, hesitating, listed, right, slip};

fn fields(request: &Request) -> Vec<String> {
    request.shape().schema().as_value()["properties"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn a_second_opinion_asks_in_another_order_and_changes_no_value() {
    let statistics = Statistics::new();
    let second = r#"{"total": 9.00, "day": "2027-05-02", "shop": "CORNER  SHOP."}"#;
    let model = ScriptedModel::new(
        [&*right(), second].map(|it| Response::new(it).usage(Usage::new(10, 1))),
    );
    let extractor = Extractor::new(slip().observer(statistics.clone())).second_opinion();
    let accepted = extractor.extract(&model, SLIP).unwrap();
    assert_eq!(accepted.json_text(), right());
    assert_eq!(
        accepted.doubts().iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["/total: the second opinion has 9.00"]
    );
    let request = &model.requests()[1];
    assert_eq!((request.purpose(), request.messages().len()), (Purpose::SecondOpinion, 2));
    assert_eq!(fields(request), ["total", "day", "shop"]);
    assert_eq!((accepted.attempts().len(), accepted.consultations().len()), (1, 1));
    let report = statistics.report();
    assert_eq!(
        (report.attempts(), report.usage(), accepted.usage()),
        (1, Usage::new(20, 2), Usage::new(20, 2))
    );
}

#[test]
fn a_second_opinion_compares_items_and_takes_absent_for_null() {
    let guard = guard(
        &json!({"tags": {"type": "array", "items": {"type": "string"}}, "note": {"type": ["string", "null"]}}),
    );
    let extractor = Extractor::new(guard).second_opinion();
    for (second, doubts) in [
        (json!({"tags": ["a", "b", "c"], "note": null, "made_up": 1}), vec![]),
        (json!({"tags": ["b", "c"]}), vec!["/tags/0 second_opinion"]),
        (json!({"tags": ["a", "x", "b", "c"]}), vec!["/tags second_opinion"]),
        (json!({"tags": ["a", "b", "c"], "note": "x"}), vec!["/note second_opinion"]),
    ] {
        let model = ScriptedModel::new([r#"{"tags": ["a", "b", "c"]}"#, &second.to_string()]);
        assert_eq!(listed(extractor.extract(&model, "Hi").unwrap().doubts()), doubts, "{second}");
    }
}

#[test]
fn values_that_no_second_opinion_confirmed_are_doubted_and_kept() {
    let all = ["/shop second_opinion", "/day second_opinion", "/total second_opinion"];
    for second in [Ok("I cannot say."), Err("connection reset")] {
        let model = ScriptedModel::new([right()]).then(second);
        let accepted = Extractor::new(slip()).second_opinion().extract(&model, SLIP).unwrap();
        assert_eq!(listed(accepted.doubts()), all);
    }
}

#[test]
fn a_draft_gets_a_second_opinion_too() {
    let first = answer("Corner", "2027-06-01", 9.54);
    let model = ScriptedModel::new([first.clone(), first, right()]);
    let failure = Extractor::new(slip()).second_opinion().extract(&model, SLIP).unwrap_err();
    let doubts = listed(failure.draft().unwrap().doubts());
    assert_eq!(doubts, ["/shop second_opinion", "/day fault", "/day second_opinion"]);
    assert_eq!((failure.kind(), failure.consultations().len()), (FailureKind::Repeated, 1));
}

fn unsure() -> Response {
    Response::new(hesitating(
        r#"{"shop": "Corner Shop", "day": "2027-05-02", "total": ‸9.00}"#,
        0.1,
    ))
}

#[test]
fn only_the_doubted_fields_go_to_the_stronger_model() {
    let extractor = Extractor::new(slip()).escalate();
    let model = ScriptedModel::new([unsure(), Response::new(r#"{"total": 9.54}"#)]);
    let accepted = extractor.extract(&model, SLIP).unwrap();
    assert_eq!(
        (accepted.json_text(), accepted.doubts().len(), accepted.evidence().len()),
        (right(), 0, 3)
    );
    let request = &model.requests()[1];
    assert_eq!(
        (request.purpose(), fields(request)),
        (Purpose::Escalation, vec!["total".to_owned()])
    );
    assert!(!request.messages()[0].content().contains("shop"));

    let sure = ScriptedModel::new([right()]);
    assert!(extractor.extract(&sure, SLIP).is_ok() && sure.requests().len() == 1);
    let model =
        ScriptedModel::new([unsure(), Response::new(hesitating(r#"{"total": 9.‸54}"#, 0.2))]);
    assert_eq!(listed(extractor.extract(&model, SLIP).unwrap().doubts()), ["/total improbable"]);
}

#[test]
fn a_stronger_models_value_must_pass_every_layer_or_the_first_stays() {
    let guard = slip()
        .rule(|slip| if slip["total"] == 20 { Err(Violation::new("is cash")) } else { Ok(()) });
    let extractor = Extractor::new(guard).escalate();
    for stronger in [Ok(r#"{"total": 7}"#), Ok(r#"{"total": 20}"#), Ok("No."), Err("down")] {
        let accepted =
            extractor.extract(&ScriptedModel::new([unsure()]).then(stronger), SLIP).unwrap();
        assert_eq!(accepted["total"], 9.0);
        assert_eq!(listed(accepted.doubts()), ["/total improbable", "/total other_label"]);
    }
}

#[test]
fn a_stronger_model_mends_a_draft_in_whole_or_in_part() {
    let extractor = Extractor::new(slip()).corrections(0).escalate();
    let first = r#"{"shop": "Elsewhere", "total": 9.54, "made_up": 1}"#;
    let model = ScriptedModel::new([first, r#"{"shop": "Corner Shop", "day": "2027-05-02"}"#]);
    assert_eq!(extractor.extract(&model, SLIP).unwrap().json_text(), right());
    assert_eq!(fields(&model.requests()[1]), ["shop", "day"]);
    let model = ScriptedModel::new([first, r#"{"shop": "Nowhere", "day": "2027-05-02"}"#]);
    let failure = extractor.extract(&model, SLIP).unwrap_err();
    assert_eq!(failure.draft().unwrap().json_text(), answer("Elsewhere", "2027-05-02", 9.54));
    assert_eq!(listed(failure.draft().unwrap().doubts()), ["/shop fault"]);
}

#[cfg(feature = "client")]
#[tokio::test]
async fn a_merged_answer_passes_the_async_rules_after_a_second_opinion() {
    let guard = slip().async_rule(|slip| {
        let total = slip["total"].to_string();
        async move { Violation::new(format!("was {total}")).at("/day").warning() }
    });
    let replies = [
        answer("Corner Shop", "2027-05-02", 9.0),
        right(),
        r#"{"day": "2027-05-02", "total": 9.54}"#.to_owned(),
    ];
    let (extractor, model) =
        (Extractor::new(guard).second_opinion().escalate(), ScriptedModel::new(replies));
    let accepted = extractor.extract_async(&model, SLIP).await.unwrap();
    assert!(accepted.doubts().len() == 1 && accepted.doubts()[0].to_string().contains("was 9.54"));
    let purposes: Vec<_> =
        accepted.consultations().iter().map(contract_core::Attempt::purpose).collect();
    assert_eq!(purposes, [Purpose::SecondOpinion, Purpose::Escalation]);
}

#[test]
fn a_contract_with_no_other_order_is_still_asked_in_another_way() {
    let model = ScriptedModel::new(["[4]", "[4]"]);
    Extractor::<Vec<u8>>::default().second_opinion().extract(&model, "Seat 4").unwrap();
    let [first, second] = [0, 1].map(|call| model.requests()[call].messages().to_vec());
    assert_eq!(first[0].content(), second[0].content());
    assert!(second[1].content().ends_with(first[0].content()));
}

#[test]
fn no_difference_quotes_a_reply_to_a_contract_with_secrets() {
    let text = json!({"type": "string"});
    let who = json!({"type": "object", "properties": {"pin": text}});
    let guard = guard(&json!({"name": text, "who": who})).sensitive("/who");
    let reply = |name: &str, pin: &str| json!({"name": name, "who": {"pin": pin}}).to_string();
    let model = ScriptedModel::new([reply("Ana", "4711"), reply("4711", "Ana")]);
    let accepted = Extractor::new(guard).second_opinion().extract(&model, "Hi").unwrap();
    assert_eq!(listed(accepted.doubts()), ["/name second_opinion", "/who/pin second_opinion"]);
    assert!(!json!(accepted.doubts()).to_string().contains("4711"));
    let guard = super::guard(&json!({"pin": text, "tags": {"type": "object"}})).sensitive("/pin");
    let model = ScriptedModel::new([r#"{"tags": {}}"#, r#"{"tags": {"4711": 1}}"#]);
    let accepted = Extractor::new(guard).second_opinion().extract(&model, "Hi").unwrap();
    assert_eq!(listed(accepted.doubts()), ["/tags/*** second_opinion"]);
}

/// The answer or the draft, whether it was accepted, and its doubts.
fn escalated(guard: Guard<Value>, first: &str, stronger: &str) -> (String, bool, Vec<String>) {
    let model = ScriptedModel::new([hesitating(first, 0.1), stronger.to_owned().into()]);
    match Extractor::new(guard).corrections(0).escalate().extract(&model, "Hi") {
        Ok(accepted) => (accepted.json_text(), true, listed(accepted.doubts())),
        Err(failure) => {
            let draft = failure.draft().unwrap();
            (draft.json_text(), false, listed(draft.doubts()))
        }
    }
}

#[test]
fn a_stronger_model_changes_only_what_it_was_asked_for_and_answered() {
    let number = json!({"type": ["integer", "null"], "minimum": 2});
    let pair = || guard(&json!({"a": number, "b": number}));
    let map = || {
        let schema =
            json!({"type": "object", "properties": {"a": number}, "additionalProperties": number});
        Guard::from_shape(Shape::from_schema(&schema).unwrap())
    };
    let unsure = r#"{"a": 5, "b": ‸6}"#;
    for (guard, first, stronger, json, doubts) in [
        (pair(), unsure, r#"{"error": "no"}"#, r#"{"a":5,"b":6}"#, vec!["/b improbable"]),
        (pair(), unsure, "{}", r#"{"a":5}"#, vec!["/b omitted"]),
        (pair(), unsure, r#"{"b": null}"#, r#"{"a":5,"b":null}"#, vec!["/b omitted"]),
        (pair(), r#"{"a": 5, "b": 0}"#, r#"{"b": null}"#, r#"{"a":5,"b":null}"#, vec![]),
        (pair(), r#"{"a": 5, "x": 6}"#, r#"{"a": 7, "b": 8}"#, r#"{"a":5}"#, vec![]),
        (map(), r#"{"a": ‸5, "x": 6}"#, r#"{"a": 7}"#, r#"{"a":7,"x":6}"#, vec![]),
        (map(), r#"{"a": 5, "x": ‸6}"#, r#"{"a": 7, "x": 8}"#, r#"{"a":5,"x":8}"#, vec![]),
        (map(), r#"{"a": 5, "x": 0}"#, r#"{"X": 8}"#, r#"{"a":5,"X":8}"#, vec![]),
        (map().sensitive(""), r#"{"x": ‸6}"#, r#"{"x": 8}"#, r#"{"x":8}"#, vec![]),
        (pair(), r#"{"a": 5, "b": 6, "#, r#"{"a": 5}"#, r#"{"a":5}"#, vec!["/b omitted"]),
    ] {
        let (taken, is_accepted, found) = escalated(guard, first, stronger);
        assert_eq!((taken.as_str(), is_accepted), (json, true), "{first} {stronger}");
        assert_eq!(found, doubts, "{first} {stronger}");
    }
    let (_, is_accepted, doubts) = escalated(pair(), r#"{"a": 6, "a": 7}"#, r#"{"a": 0}"#);
    assert!(!is_accepted && doubts.contains(&"/a fault".to_owned()));
}

#[test]
fn a_failure_names_only_what_the_stronger_model_left_unmended() {
    let model = ScriptedModel::new([
        r#"{"shop": null, "day": null, "total": 9.54}"#,
        r#"{"shop": "Corner Shop", "day": null}"#,
    ]);
    let failure = Extractor::new(slip()).escalate().extract(&model, SLIP).unwrap_err();
    assert_eq!(failure.to_string(), "the source does not give /day");
    assert_eq!(crate::support::listed(failure.rejection().unwrap()), ["/day null"]);
}
