use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use contract_core::{Contract, Dialect, Guard, Shape, Value, json};
use contract_examples::contracts::{
    Action, Invoice, Note, Payment, People, StudyTask, TaskList, Ticket,
};
use serde::Deserialize;

use crate::support::{faults_of, setting};

const DIALECTS: [Dialect; 9] = [
    Dialect::OpenAi,
    Dialect::Anthropic,
    Dialect::Gemini,
    Dialect::Bailian,
    Dialect::DeepSeek,
    Dialect::LlamaCpp,
    Dialect::Ollama,
    Dialect::Vllm,
    Dialect::JsonMode,
];

#[derive(Debug, Deserialize, Contract)]
struct Mixed {
    #[serde(default)]
    #[contract(range(max = 9))]
    count: u8,
    #[contract(unique, length(max = 3), inner(url))]
    links: Vec<String>,
    #[contract(pattern = r"^\d+$", example = "12", non_empty)]
    code: Option<String>,
    place: (f32, bool),
    /// How urgent it is.
    priority: Option<contract_examples::contracts::Priority>,
    action: Option<Action>,
}

pub fn shapes() -> [Shape; 10] {
    [
        Action::shape(),
        Invoice::shape(),
        Note::shape(),
        Payment::shape(),
        People::shape(),
        StudyTask::shape(),
        TaskList::shape(),
        Ticket::shape(),
        Mixed::shape(),
        Option::<Ticket>::shape(),
    ]
}

#[test]
fn the_example_fits_the_providers_schema_and_reads_back() {
    for (shape, dialect) in
        shapes().iter().flat_map(|shape| DIALECTS.map(|dialect| (shape, dialect)))
    {
        let guard = Guard::from_shape(shape.clone()).waive_grounding().dialect(dialect).unwrap();
        let peer = jsonschema::validator_for(&dialect.schema(shape).unwrap()).unwrap();
        let example = guard.shape().example();
        assert!(
            peer.is_valid(&example) && peer.is_valid(&guard.shape().sparse_example()),
            "{dialect} {}",
            shape.name()
        );
        let is_shown = guard.prompt().system().contains(&format!("{example:#}"));
        assert_eq!(is_shown, dialect == Dialect::JsonMode);
        assert_eq!(guard.check_value(&example).unwrap().json(), &shape.example());
    }
}

#[test]
#[ignore = "needs the dialect checker"]
fn every_contract_passes_the_checker_of_the_documented_subsets() {
    for (shape, dialect) in
        shapes().iter().flat_map(|shape| DIALECTS[..3].iter().map(move |dialect| (shape, dialect)))
    {
        let mut checker = Command::new(setting("CONTRACT_DIALECT_CHECKER"))
            .arg(dialect.as_str())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        write!(checker.stdin.take().unwrap(), "{}", dialect.schema(shape).unwrap()).unwrap();
        let output = checker.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "{dialect} {}: {}",
            shape.name(),
            String::from_utf8_lossy(&output.stdout)
        );
    }
}

#[test]
fn a_constraint_that_the_provider_lacks_is_described_and_still_enforced() {
    let duration =
        &Dialect::Anthropic.schema(&StudyTask::shape()).unwrap()["properties"]["duration"];
    assert_eq!(
        duration,
        &json!({"description": "In days. Must be a value from 1 to 30.", "type": "integer"})
    );
    assert_eq!(
        faults_of(
            Guard::<StudyTask>::new()
                .dialect(Dialect::Anthropic)
                .unwrap()
                .check(r#"{"title": "a", "duration": 31, "priority": "low"}"#)
        ),
        ["/duration range"]
    );
}

#[test]
fn paths_follow_the_wrapping_and_null_reads_back_as_the_default() {
    assert_eq!(
        faults_of(
            Guard::<People>::new()
                .dialect(Dialect::OpenAi)
                .unwrap()
                .check(r#"{"items": [{"name": "A", "age": 300}]}"#)
        ),
        ["/items/0/age range"]
    );
    let reply = r#"{"count": null, "links": [], "code": null, "place": [1, true], "priority": null, "action": null}"#;
    assert_eq!(faults_of(Mixed::from_reply(reply)), ["/count null"]);
    let mixed = Guard::<Mixed>::new().dialect(Dialect::OpenAi).unwrap().check(reply).unwrap();
    assert!(mixed.count == 0 && Mixed::from_reply(mixed.json_text()).is_ok());
}

#[test]
fn what_cannot_be_expressed_is_an_error_that_names_the_path() {
    #[derive(Deserialize, Contract)]
    struct Tree {
        children: Vec<Tree>,
    }
    let wide = json!({
        "type": "object",
        "properties": {"wide": {
            "type": "object",
            "properties": (0..5001).map(|index| (index.to_string(), json!({"type": "boolean"}))).collect::<Value>(),
        }},
    });
    let path = |dialect: Dialect, shape: Shape| {
        dialect.schema(&shape).err().map(|error| error.path().to_owned())
    };
    assert_eq!(path(Dialect::Anthropic, Tree::shape()).unwrap(), "/children/*");
    assert_eq!(path(Dialect::OpenAi, Tree::shape()), None);
    assert_eq!(path(Dialect::OpenAi, Vec::<BTreeMap<String, u8>>::shape()).unwrap(), "/*");
    assert_eq!(path(Dialect::OpenAi, Shape::from_schema(&wide).unwrap()).unwrap(), "/wide");
}

#[test]
fn each_fragment_holds_the_schema_where_the_provider_reads_it() {
    let (shape, chat, function) =
        (Ticket::shape(), "/response_format/json_schema/schema", "/function/parameters");
    for (dialect, format, tool) in [
        (Dialect::OpenAi, chat, function),
        (Dialect::Anthropic, "/output_config/format/schema", "/input_schema"),
        (
            Dialect::Gemini,
            "/generationConfig/responseJsonSchema",
            "/functionDeclarations/0/parametersJsonSchema",
        ),
        (Dialect::Bailian, chat, function),
        (Dialect::LlamaCpp, chat, function),
        (Dialect::Ollama, "/format", function),
        (Dialect::Vllm, chat, function),
    ] {
        let schema = dialect.schema(&shape).unwrap();
        assert_eq!(
            (
                dialect.response_format(&shape).unwrap().pointer(format),
                dialect.tool(&shape).unwrap().pointer(tool)
            ),
            (Some(&schema), Some(&schema)),
            "{dialect}"
        );
    }
    assert_eq!(
        Dialect::DeepSeek.response_format(&shape).unwrap(),
        json!({"response_format": {"type": "json_object"}})
    );
}

fn imported(properties: &Value, required: &[&str]) -> Shape {
    let schema = json!({"type": "object", "properties": properties, "required": required});
    Shape::from_schema(&schema).unwrap()
}

#[test]
fn claude_is_told_of_required_fields_first_in_the_schema_and_the_prompt() {
    let text = json!({"type": "string"});
    let inner =
        json!({"type": "object", "properties": {"hint": text, "code": text}, "required": ["code"]});
    let shape = imported(&json!({"note": text, "item": inner, "name": text}), &["item", "name"]);
    let names =
        |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    let schema = Dialect::Anthropic.schema(&shape).unwrap();
    assert_eq!(names(&schema["properties"]), "item name note");
    assert_eq!(names(&schema["properties"]["item"]["properties"]), "code hint");
    let guard = Guard::from_shape(shape).dialect(Dialect::Anthropic).unwrap();
    assert_eq!(names(&guard.shape().example()), "item name note");
}

#[test]
fn claude_may_change_the_case_of_an_enum_and_nothing_else() {
    let properties =
        json!({"topic": {"enum": ["Late fee", "mA", "MA"]}, "count": {"type": "integer"}});
    let plain = Guard::from_shape(imported(&properties, &["topic"]));
    let claude = plain.clone().dialect(Dialect::Anthropic).unwrap();
    let recased = r#"{"topic": "Late Fee"}"#;
    let accepted = claude.check(recased).unwrap();
    assert_eq!((&accepted["topic"], accepted.repairs().len()), (&json!("Late fee"), 1));
    assert!(plain.check(recased).is_err());
    for wrong in
        [r#"{"topic": "ma"}"#, r#"{"topic": "Late Fee", "count": "7"}"#, r#"[{"topic": "mA"}]"#]
    {
        assert!(claude.check(wrong).is_err(), "{wrong}");
    }
    let action = Guard::<Action>::new().dialect(Dialect::Anthropic).unwrap();
    let mut example = action.shape().example();
    let tag = example["answer"].as_object_mut().unwrap().values_mut().next().unwrap();
    *tag = tag.as_str().unwrap().to_uppercase().into();
    assert_eq!(
        action.waive_grounding().check(example.to_string()).unwrap().json(),
        &Action::shape().example()
    );
}

#[test]
fn geminis_longest_lists_lose_their_bounds_and_the_guard_keeps_them() {
    let list =
        |most: usize| json!({"type": "array", "items": {"type": "integer"}, "maxItems": most});
    let shape = imported(&json!({"a": list(3), "b": list(400), "c": list(600)}), &[]);
    let schema = Dialect::Gemini.schema(&shape).unwrap();
    let bounds = ["a", "b", "c"].map(|name| &schema["properties"][name]["maxItems"]);
    assert_eq!(json!(bounds), json!([3, 400, null]));
    assert!(schema["properties"]["c"]["description"].as_str().unwrap().contains("600"));
    let guard = Guard::from_shape(shape).dialect(Dialect::Gemini).unwrap();
    assert!(guard.check_value(&json!({"c": vec![0; 601]})).is_err());
}

#[test]
fn openai_gets_no_literal_with_a_quote_or_a_line_break() {
    let properties = json!({"size": {"enum": ["12\"", "9 cm"]}, "mark": {"const": "a\nb"}, "plain": {"enum": ["a", "b"]}});
    let shape = imported(&properties, &["size", "mark", "plain"]);
    let schema = &Dialect::OpenAi.schema(&shape).unwrap()["properties"];
    assert_eq!(
        schema["size"],
        json!({"type": "string", "description": r#"Must be one of ["12\"","9 cm"]."#})
    );
    assert!(schema["mark"].get("const").is_none() && schema["plain"]["enum"].is_array());
    let guard = Guard::from_shape(shape).dialect(Dialect::OpenAi).unwrap();
    assert!(guard.check_value(&json!({"size": "12", "mark": "a\nb", "plain": "a"})).is_err());
}
