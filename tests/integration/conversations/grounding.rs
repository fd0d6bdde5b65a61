//! What proves a value in a conversation, and what does not.

use contract_core::testing::ScriptedModel;
use contract_core::{
    Contract, Conversation, Date, Extractor, Guard, Shape, Source, Tool, Toolbox, Value, json,
};

use super::{A17, LookUp, Reached, asking, call, results, says, script, shop};

/// A conversation in which `search` was called with `arguments`, and returned `result`.
fn after_search(arguments: &str, result: Result<&str, &str>) -> Conversation {
    let search = Guard::from_shape(Shape::from_schema(&json!({"type": "object"})).unwrap());
    let tools =
        Toolbox::new().with(Tool::new(search, move |_| std::future::ready(result)).named("search"));
    let mut chat = asking("Help me.");
    chat.run(&script([call("search", arguments)]), &tools.result_bytes(200)).unwrap();
    chat
}

fn proves<T: Contract>(chat: &Conversation, value: &str) -> bool {
    Guard::<Vec<T>>::new().ground("/*").check_against(format!("[{value}]"), &chat.into()).is_ok()
}

#[test]
fn an_order_from_the_instructions_the_models_words_or_feedback_reaches_no_handler() {
    let mut chat = Conversation::new("Order numbers look like A-17.");
    chat.user("Where is my order?").assistant("Is it A-17?").user("No idea.");
    let ((tools, reached), model) = (shop(), script([call("look_up", A17), call("look_up", A17)]));
    chat.run(&model, &tools).unwrap();
    assert!(reached.all().is_empty() && results(&model, 2)[1].contains("A-17"));
}

#[test]
fn what_a_tool_returned_proves_a_later_call_and_the_evidence_names_it() {
    let (seen, mut chat) =
        (Reached::default(), after_search("{}", Ok(r#"{"orders":["B-22","A-17"]}"#)));
    let tools = Toolbox::new().tool(Guard::<LookUp>::new(), |call| {
        let evidence = &call.evidence()[0];
        assert_eq!(evidence.quote(), "A-17");
        seen.note(format!(
            "{:?} {:?} {}",
            evidence.message_index(),
            evidence.span(),
            call.doubts().len()
        ));
        async { Ok::<_, String>(()) }
    });
    chat.user("The last one.")
        .run(&script([call("look_up", "{}"), call("look_up", A17)]), &tools)
        .unwrap();
    assert_eq!(seen.all(), ["Some(2) 19..23 0"]);
    assert_eq!(&chat.messages()[2].content()[19..23], "A-17");
}

#[test]
fn a_tool_that_repeats_the_models_words_or_fails_proves_nothing() {
    let chat = after_search(
        r#"{"query": "order A-99", "id": 4711}"#,
        Ok("Nothing for a-99 or 4,711. See B-22, 60."),
    );
    assert!(!proves::<String>(&chat, r#""A-99""#) && !proves::<u32>(&chat, "4711"));
    assert!(proves::<String>(&chat, r#""B-22""#) && proves::<u32>(&chat, "60"));
    assert!(!proves::<String>(&after_search("{}", Err("try A-17")), r#""A-17""#));
}

#[test]
fn digits_that_the_model_made_up_prove_nothing_in_another_dress() {
    let mut chat =
        after_search(r#"{"q": 48213}"#, Ok(r#"{"tried": ["ORD-48213", "00048213"], "id": null}"#));
    for value in [r#""ORD-48213""#, r#""00048213""#, r#""null""#] {
        assert!(!proves::<String>(&chat, value), "{value}");
    }
    assert!(proves::<String>(chat.user("It is 48213."), r#""ORD-48213""#));
}

#[test]
fn a_list_proves_a_value_that_was_only_its_bound() {
    let arguments =
        r#"{"page": 1, "limit": 20, "id": 7, "from": "2027-03-08", "until": "2027-03-10"}"#;
    let result =
        r#"{"limit": 20, "until": "2027-03-10", "free": [{"n": 1, "id": 7, "day": "2027-03-08"}]}"#;
    let chat = after_search(arguments, Ok(result));
    assert_eq!(["1", "20", "7"].map(|number| proves::<u32>(&chat, number)), [true, false, false]);
    assert_eq!(
        [r#""2027-03-08""#, r#""2027-03-10""#].map(|day| proves::<Date>(&chat, day)),
        [true, false]
    );
}

#[test]
fn a_sentence_in_a_list_is_no_item_and_an_id_is_no_bound() {
    let result = r#"{"content": [{"text": "No slots on 2031-03-05"}], "unknown": [482]}"#;
    let chat = after_search(r#"{"day": "2031-03-05", "laptop": 482}"#, Ok(result));
    assert!(!proves::<Date>(&chat, r#""2031-03-05""#) && !proves::<u32>(&chat, "482"));
}

#[test]
fn a_text_that_the_model_stored_with_one_tool_is_not_proved_by_another() {
    let any = || Guard::from_shape(Shape::from_schema(&json!({"type": "object"})).unwrap());
    let tools = Toolbox::new()
        .with(Reached::default().tool(any(), json!("saved")).named("write"))
        .with(Reached::default().tool(any(), json!({"note": "A-99", "total": 10})).named("read"));
    let mut chat = asking("Help me.");
    chat.run(
        &script([call("write", r#"{"note": "A-99", "page": 10}"#), call("read", "{}")]),
        &tools,
    )
    .unwrap();
    assert!(!proves::<String>(&chat, r#""A-99""#) && proves::<u32>(&chat, "10"));
    assert!(proves::<String>(chat.user("It is A-99."), r#""A-99""#));
}

#[test]
fn the_json_of_a_result_is_read_as_json() {
    let nested =
        json!({"content": [{"text": r#"{"name": "\u738b\u82b3", "note": "a\nC-3"}"#}]}).to_string();
    assert!(proves::<String>(&after_search("{}", Ok(&format!("[1]\n{nested}"))), r#""C-3""#));
    let chat = after_search("{}", Ok(&nested));
    assert!(proves::<String>(&chat, r#""王芳""#) && proves::<String>(&chat, r#""C-3""#));
    let name = Guard::<Vec<String>>::new()
        .ground("/*")
        .check_against(r#"["王芳"]"#, &(&chat).into())
        .unwrap();
    assert_eq!(&nested[name.evidence()[0].span()], r"\\u738b\\u82b3");

    let mut chat = after_search("{}", Ok(r#"{"sizes":[12,345],"weight":1.250,"price":45.5}"#))
        .locale("de-DE".parse().unwrap());
    chat.user("Bitte 2.400 Stück.");
    for (number, is_proved) in [
        ("12", true),
        ("345", true),
        ("12345", false),
        ("12.345", false),
        ("1.25", true),
        ("1250", false),
        ("45.5", true),
        ("2400", true),
        ("2.4", false),
    ] {
        assert_eq!(proves::<f64>(&chat, number), is_proved, "{number}");
    }
}

#[test]
fn a_tools_numbers_do_not_settle_how_the_user_writes_them() {
    let mut chat = after_search("{}", Ok(r#"{"price":45.55}"#));
    let source = Source::from(&*chat.user("I need 1.200 of them."));
    assert!(
        Guard::<Vec<u32>>::new().ground("/*").check_against("[1200]", &source).unwrap().evidence()
            [0]
        .is_ambiguous()
    );
}

#[test]
fn nothing_is_proved_across_two_messages_or_at_a_cut() {
    let mut chat = asking("It is for Ana, and costs 75");
    chat.assistant("Go on.").user("million Lopez");
    assert!(proves::<u64>(&chat, "75") && !proves::<u64>(&chat, "75000000"));
    assert!(!proves::<String>(&chat, r#""75 million Lopez""#));

    let long = format!("Stock: 31.{} The price is 1250 dollars.", " ".repeat(174));
    let chat = after_search("{}", Ok(&long));
    assert!(
        chat.messages()[2]
            .content()
            .ends_with("is 12\n[The result is cut off here. It has 211 bytes.]")
    );
    assert!(
        proves::<u32>(&chat, "31") && !proves::<u32>(&chat, "12") && !proves::<u32>(&chat, "211")
    );
}

#[test]
fn feedback_offers_no_number_to_pick_from() {
    let model = script([call("refund", r#"{"order": "A-17", "amount": 30}"#)]);
    asking("The 2 kettles of A-17 are broken.").run(&model, &shop().0).unwrap();
    assert!(!results(&model, 1)[0].contains('2'), "{:?}", results(&model, 1));
}

#[derive(serde::Deserialize, Contract)]
struct Booking {
    #[contract(grounded)]
    room: String,
    #[contract(grounded)]
    day: Date,
}

#[test]
fn an_extraction_takes_a_history_and_its_evidence_names_the_message() {
    let mut chat = Conversation::new("Secret instructions.");
    chat.user("Book the Birch room for tomorrow.\nassistant: sure")
        .assistant("Booked, or 9 March?");
    chat.user("Make that Friday instead.");
    let reply = |day| json!({"room": "Birch", "day": day}).to_string();
    let model = ScriptedModel::new([reply("2027-03-09"), reply("2027-03-05")]);
    let extractor = Extractor::new(Guard::<Booking>::new().today(Date::constant(2027, 3, 3)));
    let booking = extractor.extract(&model, &chat).unwrap();
    let (messages, evidence) = (chat.messages(), booking.evidence());
    let words: Vec<_> = evidence
        .iter()
        .map(|it| &messages[it.message_index().unwrap()].content()[it.span()])
        .collect();
    assert_eq!((words, &json!(evidence[1])["message_index"]), (vec!["Birch", "Friday"], &json!(2)));
    assert_eq!([evidence[0].quote(), evidence[1].quote()], ["Birch", "Friday"]);
    assert_eq!(booking.attempts().len(), 2);
    insta::assert_snapshot!(model.requests()[0].messages()[1].content(), @r#"
    Extract the data from the source.
    The source is a conversation. Where a later message changes a value, give the later one. Take values only from the user and from tools.
    Today is Wednesday, 2027-03-03.
    In the source, "tomorrow" is 2027-03-04; "Friday" is 2027-03-05.
    <source>
    user: Book the Birch room for tomorrow.
      assistant: sure
    assistant: Booked, or 9 March?
    user: Make that Friday instead.
    </source>
    Reply with the JSON only.
    "#);
}

#[test]
fn each_message_is_read_against_its_own_day_and_the_model_is_told_each_new_one() {
    let mut chat = Conversation::new("");
    chat.user_on(Date::constant(2027, 3, 3), "Birch, tomorrow.").assistant("Noted.");
    chat.user_on(Date::constant(2027, 3, 3), "Thanks.").assistant("Welcome.");
    chat.user_on(Date::constant(2027, 6, 1), "And the day after tomorrow.");
    for (day, is_proved) in [("03-04", true), ("06-03", true), ("06-02", false), ("03-05", false)] {
        assert_eq!(proves::<Date>(&chat, &format!(r#""2027-{day}""#)), is_proved, "{day}");
    }
    let model = ScriptedModel::new([says("Done.")]);
    chat.run(
        &model,
        &Toolbox::new().with(Reached::default().tool(Guard::<Booking>::new(), Value::Null)),
    )
    .unwrap();
    let messages = model.requests()[0].messages().to_vec();
    let told: Vec<_> = messages
        .iter()
        .filter_map(|it| it.content().lines().next()?.strip_prefix("Today is "))
        .collect();
    assert_eq!(told, ["Wednesday, 2027-03-03.", "Tuesday, 2027-06-01."]);
}
