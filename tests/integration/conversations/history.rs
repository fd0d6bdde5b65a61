//! A conversation as it is stored.

use contract_core::{Conversation, FailureKind, Guard, Toolbox, Value, json};

use super::{A17, LookUp, Reached, asking, call, calls, roles, says, script, shop, stored};

fn busy() -> Conversation {
    let mut chat = asking("Where is A-17?").locale("de-DE".parse().unwrap());
    let reply = calls([("look_up", "{}"), ("look_up", A17)]).reasoning("signed");
    chat.run(&script([reply]), &shop().0).unwrap();
    chat
}

#[test]
fn it_comes_back_whole_from_json_and_from_a_binary_format() {
    let chat = busy();
    let binary: Conversation =
        postcard::from_bytes(&postcard::to_allocvec(&chat).unwrap()).unwrap();
    for copy in [stored(&chat), binary] {
        assert_eq!(
            (copy.id(), copy.messages(), json!(copy)),
            (chat.id(), chat.messages(), json!(chat))
        );
    }
    assert_eq!(
        (chat.messages()[1].reasoning(), &json!(chat)["format"]),
        (Some("signed"), &json!(1))
    );
    assert_ne!(chat.id(), busy().id());
}

#[test]
fn a_newer_format_and_a_damaged_one_are_named() {
    let error = |json: Value| serde_json::from_value::<Conversation>(json).unwrap_err().to_string();
    assert!(
        error(json!({"format": 2, "messages": 7}))
            .contains("has format 2, and this program reads up to 1")
    );
    let mut json = json!(busy());
    json["messages"][1]["assistant"]["calls"][0]["result"] = "".into();
    assert_eq!(error(json), "the conversation is damaged: a result has been changed");
}

#[test]
fn corrections_before_a_signed_reply_are_kept_until_their_turn_ends() {
    let (mut chat, tools) = (asking("A-17"), shop().0.steps(3));
    let first = script([
        call("look_up", "{}"),
        call("look_up", A17).reasoning("signed"),
        call("look_up", "{}"),
    ]);
    assert_eq!(chat.run(&first, &tools).unwrap_err().kind(), FailureKind::StepLimit);
    assert_eq!(roles(&chat), "user assistant tool");
    let (mut chat, second) = (stored(&chat), script([]));
    chat.run(&second, &tools).unwrap();
    assert_eq!(second.requests()[0].messages(), first.requests()[2].messages());
    assert!(!json!(chat).to_string().contains("not run"));
}

#[test]
fn a_turn_that_has_ended_asks_no_model_and_an_empty_conversation_is_refused() {
    let model = script([]);
    assert_eq!(busy().run(&model, &shop().0).unwrap().text(), "Done.");
    assert_eq!(
        Conversation::new("Hi.").run(&model, &shop().0).unwrap_err().kind(),
        FailureKind::Setup
    );
    assert!(model.requests().is_empty());
}

#[test]
fn nothing_that_is_logged_shows_a_sensitive_value() {
    let tool = Reached::default().tool(Guard::<LookUp>::new().sensitive("/order"), json!("A-17"));
    let (tools, mut chat) = (Toolbox::new().with(tool), asking("It is A-17."));
    let model =
        script([call("look_up", r#"{"order": "A-17x"}"#), call("look_up", A17), says("A-17")]);
    let turn = chat.run(&model, &tools).unwrap();
    let logged = format!(
        "{chat:?} {turn:?} {tools:?} {:?} {:?}",
        model.requests(),
        call("look_up", A17).reasoning("A-17")
    );
    assert!(!logged.contains("A-17"), "{logged}");
    assert!(model.requests()[0].shape().has_sensitive_values());
}
