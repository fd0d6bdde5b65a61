//! Handlers that go wrong, and turns that do not end.

use std::time::Duration;

use contract_core::testing::ScriptedModel;
use contract_core::{FailureKind, Guard, Request, Tool, ToolCall, Toolbox, Usage, json};

use super::{A17, Reached, asking, call, calls, results, roles, says, script, shop};

#[test]
fn an_error_a_panic_and_a_time_out_each_become_a_result() {
    let none = Guard::<()>::new;
    let panics = |_| async { panic!("the key is hunter2") as Result<(), String> };
    let tools = Toolbox::new()
        .with(Tool::new(none(), |_| async { Err::<(), _>("the shop is shut") }).named("fails"))
        .with(Tool::new(none(), panics).named("panics"))
        .with(
            Tool::new(none(), |_| std::future::pending::<Result<(), String>>())
                .named("hangs")
                .timeout(Duration::from_millis(20)),
        )
        .with(
            Reached::default()
                .tool(none().rule(|()| panic!() as Result<(), String>), json!(1))
                .named("unruly"),
        )
        .with(Reached::default().tool(none(), json!([1])).named("works"));
    let model =
        script([calls(["fails", "panics", "hangs", "unruly", "works"].map(|name| (name, "")))]);
    let mut chat = asking("Go.");
    chat.run(&model, &tools).unwrap();
    assert_eq!(
        results(&model, 1),
        [
            "The tool failed: the shop is shut",
            "The tool failed with an internal error.",
            "The tool gave no result in 0.02 seconds. It may have taken effect.",
            "The call was not run, since its check failed: it panicked",
            "[1]",
        ]
    );
    assert_eq!(chat.messages().iter().filter(|message| message.is_error()).count(), 4);
}

#[test]
fn a_long_result_is_cut_between_characters() {
    let tools = Toolbox::new()
        .with(Reached::default().tool(Guard::<()>::new(), json!("订单已发货")).named("f"));
    let model = script([call("f", "{}")]);
    asking("Go.").run(&model, &tools.result_bytes(7)).unwrap();
    assert_eq!(results(&model, 1), ["订单\n[The result is cut off here. It has 15 bytes.]"]);
}

#[test]
fn steps_and_tokens_end_a_turn_that_can_then_go_on() {
    let looping =
        |usage| ScriptedModel::new(std::iter::repeat_n(call("look_up", A17).usage(usage), 20));
    let mut chat = asking("A-17");
    let failure = chat.run(&looping(Usage::default()), &shop().0).unwrap_err();
    assert_eq!((failure.kind(), failure.attempts().len()), (FailureKind::StepLimit, 12));
    let failure = chat.run(&looping(Usage::new(40, 10)), &shop().0.total_tokens(120)).unwrap_err();
    assert_eq!((failure.kind(), failure.usage()), (FailureKind::TokenLimit, Usage::new(120, 30)));
    let failure = chat.run(&looping(Usage::default()), &shop().0.total_tokens(10)).unwrap_err();
    assert_eq!((failure.kind(), failure.attempts().len()), (FailureKind::TokenLimit, 1));
    assert_eq!(chat.run(&script([]), &shop().0).unwrap().text(), "Done.");
}

#[test]
fn a_reply_with_a_flood_of_calls_runs_none() {
    let native = says("").calls(vec![ToolCall::new("", "look_up", A17); 65]);
    let written = says(
        &format!(r#"<tool_call>{{"name":"look_up","arguments":{A17}}}</tool_call>"#).repeat(5000),
    );
    for reply in [native, written] {
        let (tools, reached) = shop();
        assert_eq!(
            asking("A-17").run(&script([reply]), &tools).unwrap_err().kind(),
            FailureKind::Limit
        );
        assert!(reached.all().is_empty());
    }
}

#[test]
fn a_refusal_runs_nothing_and_an_empty_reply_is_asked_for_again() {
    let (tools, reached) = shop();
    let failure =
        asking("A-17").run(&script([call("look_up", A17).refused("policy")]), &tools).unwrap_err();
    assert_eq!((failure.kind(), reached.all().len()), (FailureKind::Refused, 0));
    let mut chat = asking("Hello.");
    assert_eq!(
        chat.run(&script([says(" "), says("<think>hm</think>")]), &tools).unwrap().text(),
        "Done."
    );
    assert_eq!(roles(&chat), "user assistant");
}

#[tokio::test]
async fn a_dropped_turn_leaves_no_call_without_its_result() {
    let hangs = Tool::new(Guard::<()>::new(), |_| std::future::pending::<Result<(), String>>())
        .named("hangs");
    let (tools, mut chat) = (shop().0.with(hangs), asking("A-17"));
    let model = script([call("look_up", A17), call("look_up", "{}"), call("hangs", "")]);
    tokio::select! {
        biased;
        _ = chat.run_async(&model, &tools) => panic!("the tool hangs"),
        () = std::future::ready(()) => {}
    }
    assert_eq!(
        (model.requests().len(), roles(&super::stored(&chat)).as_str()),
        (3, "user assistant tool")
    );
}

#[test]
fn a_model_of_the_first_release_talks_and_is_never_handed_a_tool() {
    let model = |request: Request| format!("{} messages", request.messages().len());
    let mut chat = asking("Hello.");
    assert_eq!(chat.run(model, &Toolbox::new()).unwrap().text(), "2 messages");
    let failure = chat.user("A-17").run(model, &shop().0).unwrap_err();
    assert!(
        failure.kind() == FailureKind::Setup && failure.to_string().contains("Toolbox::in_prompt")
    );
    chat.run(&script([call("look_up", A17)]), &shop().0).unwrap();
    assert_eq!(
        chat.user("Thanks.").run(model, &Toolbox::new()).unwrap_err().kind(),
        FailureKind::Setup
    );
    assert_eq!(chat.run(model, &Toolbox::new().in_prompt()).unwrap().text(), "8 messages");
}
