use contract_core::{Dialect, Guard, Language, Policy, Value, json};

use super::{guard, hesitating, listed};

fn person() -> Guard<Value> {
    guard(&json!({
        "name": {"type": ["string", "null"]},
        "age": {"type": "integer"},
        "tags": {"type": "array", "items": {"type": "string"}},
    }))
}

#[test]
fn an_improbable_token_is_laid_to_its_own_value_through_every_repair() {
    for (reply, path) in [
        (r#"{"name": "An‸a", "age": 30}"#, "/name"),
        (r#"{"name": "Ana‸", "age": 30}"#, "/name"),
        (r#"{"name": ‸null, "age": 30}"#, "/name"),
        (r#"{"name": "Ana", "age": 3‸0}"#, "/age"),
        (r#"{"tags": [‸], "age": 30}"#, "/tags"),
        (r#"{"tags": ["a", "‸b"], "age": 30}"#, "/tags/1"),
        (r#"{"name": "\u00e9\n\u00e9", "age": ‸3}"#, "/age"),
        ("<think>好，想一想</think>好的：\n```json\n{name：“王‸鑫”，age：30，}\n```", "/name"),
        ("<think>好，想一想</think>好的：\n```json\n{name：“王鑫”，age：‸30，}\n```", "/age"),
        ("{'name': 'Ana', /* é */ 'age': 30 'tags': ['‸x']}", "/tags/0"),
        (r#"{"name": "Ana", "age": "‸30"}"#, "/age"),
        (r#""{\"name\": \"Ana\", \"age\": ‸30, \"tags\": [\"30\"]}""#, "/age"),
        (r#""{\"name\": \"A\\\"‸na\", \"age\": 30}""#, "/name"),
        (r#"{"tags": "[\"a\", \"‸b\"]", "age": 30}"#, "/tags/1"),
    ] {
        let accepted = person().policy(Policy::Coerce).check(hesitating(reply, 0.1)).unwrap();
        assert_eq!(listed(accepted.doubts()), [format!("{path} improbable")], "{reply}");
    }
}

#[test]
fn a_token_that_is_no_part_of_a_value_doubts_none() {
    for reply in [r#"‸Sure: {"age": 30}"#, r#"{"a‸ge": 30}"#, r#"{"age": 30,‸ "name": "Ana"}"#]
    {
        assert!(person().check(hesitating(reply, 0.01)).unwrap().doubts().is_empty(), "{reply}");
    }
}

#[test]
fn the_threshold_can_be_moved_and_the_message_has_the_figure() {
    let check = |guard: Guard<Value>, probability| {
        guard.check(hesitating(r#"{"age": ‸30}"#, probability)).unwrap().doubts().to_vec()
    };
    assert!(
        check(person(), 0.85).is_empty() && check(person().least_probability(0.0), 0.0).is_empty()
    );
    let doubts = check(person().least_probability(0.9), 0.855);
    assert_eq!(doubts[0].to_string(), "/age: the model gave a part of it a probability of 85%");
    assert!(doubts[0].message(Language::Chinese).contains("概率只有 85%"));
    assert_eq!(json!(doubts[0])["reason"], "improbable");
}

#[test]
fn paths_start_at_the_answer_under_a_wrapper_and_at_the_item_in_a_list() {
    let wrapped = Guard::<Vec<u8>>::new().dialect(Dialect::OpenAi).unwrap();
    let seats = wrapped.check(hesitating(r#"{"items": [4, ‸5]}"#, 0.1)).unwrap();
    assert_eq!(listed(seats.doubts()), ["/1 improbable"]);
    let items =
        person().check_items(hesitating(r#"[{"age": 1}, {"age": ‸2}]"#, 0.1), None).unwrap();
    let doubts: Vec<_> = items.accepted().iter().map(|(_, item)| listed(item.doubts())).collect();
    assert_eq!(doubts, [vec![], vec!["/age improbable".to_owned()]]);
}

#[test]
fn by_default_a_choice_must_be_surer_than_a_copy() {
    let guard = super::guard(
        &contract_core::json!({"size": {"enum": ["s", "l", null]}, "name": {"type": "string"}}),
    );
    for (reply, probability, is_doubted) in [
        (r#"{"size": "‸s"}"#, 0.75, true),
        (r#"{"size": "‸s"}"#, 0.85, false),
        (r#"{"size": ‸null}"#, 0.45, false),
        (r#"{"name": "‸s"}"#, 0.45, false),
        (r#"{"name": "‸s"}"#, 0.35, true),
    ] {
        let accepted = guard.check(hesitating(reply, probability)).unwrap();
        assert_eq!(!accepted.doubts().is_empty(), is_doubted, "{reply} {probability}");
    }
}
