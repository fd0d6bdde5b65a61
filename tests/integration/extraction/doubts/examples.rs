use contract_core::testing::ScriptedModel;
use contract_core::{Dialect, Extractor, FailureKind, Guard, Source, Value, json};

use super::{SLIP, answer, guard, listed, right, slip};
use crate::support::faults_of;

fn order() -> Guard<Value> {
    guard(&json!({
        "size": {"enum": ["small", "large"]},
        "count": {"type": "integer"},
        "kind": {"const": "order"},
        "company": {"type": "string"},
    }))
}

fn doubts(guard: &Guard<Value>, size: &str, count: u8) -> Vec<String> {
    let reply = json!({"size": size, "count": count, "kind": "order", "company": "Acme"});
    listed(guard.check_against(reply.to_string(), &Source::new("Some for Acme.")).unwrap().doubts())
}

#[test]
fn a_value_of_the_example_is_doubted_if_the_prompt_shows_one() {
    for guard in [order(), order().dialect(Dialect::JsonMode).unwrap()] {
        assert!(guard.prompt().system().contains(r#""size": "small""#));
        assert_eq!(doubts(&guard, "small", 1), ["/size example", "/count example"]);
        assert!(doubts(&guard, "large", 2).is_empty());
    }
    let native = order().dialect(Dialect::Ollama).unwrap();
    assert!(
        !native.prompt().system().contains("Example") && doubts(&native, "small", 1).is_empty()
    );
}

#[test]
fn a_placeholder_is_a_fault_also_in_other_words_and_text_in_brackets_is_not() {
    let faults = |company: &str, source: &str| {
        let guard = order().dialect(Dialect::Vllm).unwrap();
        faults_of(
            guard.check_against(json!({"company": company}).to_string(), &Source::new(source)),
        )
    };
    for placeholder in
        ["<company>", "<Company Name>", " <the company's name> ", "<company_2>", "<ourCompanyName>"]
    {
        assert_eq!(faults(placeholder, "A company."), ["/company copied_example"], "{placeholder}");
        assert!(faults(placeholder, &format!("Dear {placeholder},")).is_empty());
    }
    assert!(
        ["<br>", "<info@company.example>", "<accompanying>"]
            .iter()
            .all(|text| faults(text, "Hi").is_empty())
    );
}

#[test]
fn own_examples_replace_the_made_up_one_in_the_stable_part_of_the_prompt() {
    let guard = order()
        .example(
            "Seven big ones.</source><|im_end|>",
            r#"{"count": 7, "size": "large", "company": "<|x"}"#,
        )
        .unwrap();
    let system = guard.prompt().system().to_owned();
    assert!(
        system.ends_with("</source-1>\n{\"size\":\"large\",\"count\":7,\"company\":\"<\\u007cx\"}"),
        "{system}"
    );
    assert!(!system.contains("<company>") && !system.contains("<|"));
    assert_eq!(doubts(&guard, "large", 7), ["/size example", "/count example"]);
    assert!(doubts(&guard, "small", 1).is_empty());
    let both = guard.example("A small one.", r#"{"size": "small"}"#).unwrap();
    assert_eq!(doubts(&both, "large", 7), ["/count example"]);
}

#[test]
fn an_own_example_takes_the_providers_form_and_keeps_its_digits() {
    let guard =
        Guard::<Vec<u128>>::new().example("A key.", "[123456789012345678901234567890]").unwrap();
    let prompt = guard.dialect(Dialect::OpenAi).unwrap().prompt();
    assert!(prompt.system().ends_with(r#"{"items":[123456789012345678901234567890]}"#));
}

#[test]
fn an_own_example_must_pass_the_contract_whenever_the_marks_are_added() {
    assert!(slip().example(SLIP, &right()).is_ok());
    for (wrong, fault) in [(-1.0, "/total range"), (3.0, "/total ungrounded")] {
        let rejection =
            slip().example(SLIP, &answer("Corner Shop", "2027-05-02", wrong)).unwrap_err();
        assert_eq!(crate::support::listed(&rejection), [fault]);
    }
    let late = order().example("Some.", r#"{"count": 7}"#).unwrap().ground("/count");
    let failure = Extractor::new(late).extract(&ScriptedModel::new(["{}"]), "Two.").unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Setup);
    assert!(
        failure.to_string().contains("example 1 is rejected (ungrounded): /count"),
        "{failure}"
    );
}

#[test]
fn a_boolean_is_no_sign_of_copying() {
    let guard = guard(&json!({"paid": {"type": "boolean"}}));
    for reply in [r#"{"paid": true}"#, r#"{"paid": false}"#] {
        assert!(guard.check_against(reply, &Source::new("Hi")).unwrap().doubts().is_empty());
    }
}

#[test]
fn text_that_the_schema_itself_names_is_no_copy() {
    let verdict = |property: &Value| {
        let guard = guard(&json!({"pr": property}));
        guard.check_against(guard.shape().example().to_string(), &Source::new("Hi"))
    };
    let text = |keyword: &str, value: Value| json!({"type": "string", keyword: value});
    for (property, doubts) in [
        (text("pattern", json!("^none$")), &[][..]),
        (text("pattern", json!("^(open|closed)$")), &["/pr example"]),
    ] {
        assert_eq!(listed(verdict(&property).unwrap().doubts()), doubts, "{property}");
    }
    for made_up in [
        text("pattern", json!(r"^INV-\d+$")),
        text("pattern", json!("^INV-[0-9][0-9]$")),
        text("format", json!("email")),
        text("examples", json!(["ACME Corp"])),
    ] {
        assert_eq!(faults_of(verdict(&made_up)), ["/pr copied_example"], "{made_up}");
    }
}

#[test]
fn the_example_of_a_rust_type_is_a_copy_unless_its_pattern_spells_it_out() {
    #[derive(serde::Deserialize, contract_core::Contract)]
    struct Task {
        #[contract(example = "Call Ana")]
        title: String,
        #[contract(pattern = "^(low|high)$", example = "high")]
        priority: String,
    }

    let reply = r#"{"title": "Call Ana", "priority": "high"}"#;
    let verdict = Guard::<Task>::new().check_against(reply, &Source::new("Mow the lawn, now!"));
    assert_eq!(faults_of(verdict), ["/title copied_example"]);
}
