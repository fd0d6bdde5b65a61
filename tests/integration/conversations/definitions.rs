//! The definitions of tools, derived or from an MCP server, in each dialect.

use std::collections::HashMap;

use contract_core::{Contract, Dialect, Guard, Shape, ToolDefinition, Toolbox, Unit, Value, json};

use super::{Reached, asking, call, says, script, shop};

fn offered(tools: &Toolbox<'_>, dialect: Dialect) -> Vec<ToolDefinition> {
    asking("Hi.").start(tools, dialect).next_request().unwrap().tools().to_vec()
}

fn from_mcp(list: &Value) -> (Toolbox<'static>, Reached) {
    let (shapes, reached) = (Shape::from_mcp(list).unwrap(), Reached::default());
    let tools = shapes
        .into_iter()
        .map(|shape| reached.tool(Guard::from_shape(shape.unwrap()), json!("ok")));
    (tools.fold(Toolbox::new(), Toolbox::with), reached.clone())
}

#[test]
fn each_dialect_has_its_own_form() {
    let refund = |dialect| json!(offered(&shop().0, dialect)[1])["function"].clone();
    let openai = refund(Dialect::OpenAi);
    assert_eq!(
        (&openai["strict"], &openai["description"]),
        (&json!(true), &json!("Pays money back."))
    );
    assert_eq!(openai["parameters"]["required"], json!(["order", "amount", "reason"]));
    let anthropic = refund(Dialect::Anthropic)["parameters"].clone();
    assert_eq!(anthropic["required"], json!(["order", "amount"]));
    for dialect in [Dialect::Anthropic, Dialect::Ollama] {
        let amount = refund(dialect)["parameters"]["properties"]["amount"].clone();
        assert!(
            amount.get("minimum").is_none()
                && amount["description"].as_str().unwrap().contains("not below 1")
        );
    }
    assert!(refund(Dialect::Gemini).get("strict").is_none());
}

#[test]
fn a_tool_that_a_dialect_cannot_express_is_sent_plain_beside_strict_ones() {
    let tools = shop().0.with(
        Reached::default().tool(Guard::<HashMap<String, u8>>::new(), json!(1)).named("tally"),
    );
    let strict = |dialect| {
        offered(&tools, dialect).iter().map(ToolDefinition::is_strict).collect::<Vec<_>>()
    };
    assert_eq!(
        (strict(Dialect::OpenAi), strict(Dialect::DeepSeek)),
        (vec![true, true, false], vec![false; 3])
    );
}

#[test]
fn anthropics_limits_are_summed_over_all_tools() {
    let strict = |count: usize, optional: usize| {
        let properties: serde_json::Map<_, _> =
            (0..optional).map(|it| (format!("p{it}"), json!({"type": "string"}))).collect();
        let schema =
            json!({"type": "object", "properties": properties, "additionalProperties": false});
        let list: Value =
            (0..count).map(|it| json!({"name": format!("t{it}"), "inputSchema": schema})).collect();
        offered(&from_mcp(&list).0, Dialect::Anthropic)
            .iter()
            .filter(|tool| tool.is_strict())
            .count()
    };
    assert_eq!((strict(30, 0), strict(5, 10)), (20, 2));
}

#[test]
fn names_that_a_provider_refuses_are_mapped_there_and_back() {
    let names =
        ["files.read", "files_read", "查询订单", "退款", "3d", &"x".repeat(70), &"x".repeat(71)];
    let (tools, reached) =
        from_mcp(&json!({"result": {"tools": names.map(|name| json!({"name": name}))}}));
    let definitions = offered(&tools, Dialect::OpenAi);
    let sent: Vec<_> = definitions.iter().map(ToolDefinition::name).collect();
    assert_eq!(
        sent,
        [
            "files_read_2",
            "files_read",
            "tool",
            "tool_2",
            "_3d",
            &"x".repeat(64),
            &("x".repeat(62) + "_2")
        ]
    );
    assert_eq!(definitions[3].description(), "退款:");
    let (model, mut chat) =
        (script([call("files_read_2", ""), call("files.read", "null")]), asking("Read."));
    chat.run(&model, &tools).unwrap();
    assert_eq!((reached.all().len(), chat.messages()[1].calls()[0].name()), (2, "files.read"));
    assert_eq!(model.requests()[2].messages()[4].calls()[0].name(), "files_read_2");
}

#[test]
fn a_strict_null_is_an_argument_left_out_and_every_root_is_an_object() {
    let list = json!([
        {"name": "find", "inputSchema": {"properties": {"text": {"type": "string"}, "limit": {"type": "integer"}}, "required": ["text"]}},
        {"name": "either", "inputSchema": {"type": "object", "additionalProperties": {"type": "string"}, "not": {"required": ["a"]}}},
        {"name": "open", "inputSchema": {"type": "object"}},
    ]);
    let ((tools, reached), mut chat) = (from_mcp(&list), asking("Find it."));
    for tool in offered(&tools, Dialect::OpenAi) {
        let schema = tool.parameters();
        assert!(
            schema["type"] == "object"
                && schema["properties"].is_object()
                && schema.get("not").is_none(),
            "{schema}"
        );
    }
    let mut turn = chat.start(&tools, Dialect::OpenAi);
    for reply in [
        call("find", r#"{"text": "it", "limit": null}"#),
        call("either", r#"{"a": "1"}"#),
        says("Done."),
    ] {
        turn.next_request().unwrap();
        turn.receive(reply);
    }
    assert!(turn.next_request().is_none());
    assert_eq!(reached.all(), [r#"{"text":"it"}"#]);
}

#[test]
fn a_tool_may_take_no_arguments() {
    #[derive(serde::Deserialize, Contract)]
    struct Braces {}
    let reached = Reached::default();
    let tools = Toolbox::new()
        .with(reached.tool(Guard::<()>::new(), json!(1)).named("unit"))
        .with(reached.tool(Guard::<Braces>::new(), json!(1)));
    for tool in offered(&tools, Dialect::OpenAi) {
        assert!(tool.is_strict() && tool.parameters()["properties"] == json!({}), "{tool:?}");
    }
    let written = says(r#"<tool_call>{"name": "unit"}</tool_call>"#);
    asking("Go.")
        .run(
            &script([call("unit", ""), call("Braces", "{}"), call("unit", r#"{"a": 1}"#), written]),
            &tools,
        )
        .unwrap();
    assert_eq!(reached.all(), ["null", "{}", "null"]);
}

#[test]
fn the_unit_of_a_number_is_in_its_description() {
    let guard = Guard::<Vec<u32>>::new().unit("/*", Unit::Minutes);
    let tools = Toolbox::new().with(Reached::default().tool(guard, json!(1)));
    assert_eq!(
        offered(&tools, Dialect::Gemini)[0].parameters()["properties"]["items"]["items"]["description"],
        "a number, in minutes"
    );
}

#[test]
fn a_bad_entry_of_a_tool_list_is_an_error_in_its_own_place() {
    let list = json!({"tools": [
        {"name": "a", "inputSchema": {"type": "object", "requried": ["x"]}}, {"title": "b"}, {"name": "c", "parameters": {}}, {"name": "d"},
    ]});
    let shapes = Shape::from_mcp(&list).unwrap();
    let places: Vec<_> = shapes
        .iter()
        .map(|it| it.as_ref().map_or_else(|error| error.path(), Shape::name))
        .collect();
    assert_eq!(
        places,
        ["#/tools/0/inputSchema/requried", "#/tools/1", "#/tools/2/inputSchema", "d"]
    );
    for (list, place) in [(&list["tools"], "#/1"), (&json!({"result": list}), "#/result/tools/1")] {
        assert_eq!(Shape::from_mcp(list).unwrap().remove(1).unwrap_err().path(), place);
    }
    assert!(Shape::from_mcp(&json!({"type": "object"})).is_err());
}

#[test]
fn an_object_that_demands_one_of_two_fields_is_not_wrapped() {
    let properties = json!({"id": {"type": "string"}, "email": {"type": "string"}});
    let schema = json!({"type": "object", "properties": properties, "anyOf": [{"required": ["id"]}, {"required": ["email"]}]});
    let (tools, reached) = from_mcp(&json!([{"name": "find", "inputSchema": schema}]));
    let sent = offered(&tools, Dialect::OpenAi)[0].parameters().clone();
    assert!(sent["properties"] == properties && sent.get("anyOf").is_none(), "{sent}");
    asking("Go.")
        .run(&script([call("find", "{}"), call("find", r#"{"id": "7"}"#)]), &tools)
        .unwrap();
    assert_eq!(reached.all(), [r#"{"id":"7"}"#]);
}
