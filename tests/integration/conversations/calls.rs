//! What becomes of a call: its checks, its corrections and its siblings.

use std::sync::Mutex;

use contract_core::telemetry::Event;
use contract_core::testing::ScriptedModel;
use contract_core::{
    Code, Date, Dialect, FailureKind, Finish, Guard, Language, Lineup, Reply, Request, Response,
    Role, ToolCall, ToolChoice, Toolbox, Violation, json,
};

use super::{
    A17, B22, LookUp, Reached, Refund, asking, call, calls, results, roles, says, script, shop,
};

#[test]
fn dirty_arguments_are_repaired_and_go_back_as_valid_json() {
    for dirty in
        ["{order: 'A-17',}", "```json\n{\"order\": \"A-17\"}\n```", r#""{\"order\": \"A-17\"}""#]
    {
        let ((tools, reached), model) = (shop(), script([call("look_up", dirty)]));
        asking("Where is A-17?").run(&model, &tools).unwrap();
        assert_eq!(reached.all(), [A17], "{dirty}");
        assert_eq!(model.requests()[1].messages()[2].calls()[0].arguments(), A17);
    }
}

#[test]
fn every_fault_returns_as_the_result_and_stays_out_of_the_history() {
    let (tools, reached) = shop();
    let model = script([
        call("refund", r#"{"order": 17, "amount": 0}"#),
        call("refund", r#"{"order": "A-17", "amount": 20}"#),
    ]);
    let mut chat = asking("Refund 20 for A-17.");
    let turn = chat.run(&model, &tools).unwrap();
    insta::assert_snapshot!(results(&model, 1)[0], @r"
    The call was not run:
    - /order: found 17; expected text
    - /amount: found 0; expected a number not below 1
    The source is what the user wrote and what tools returned. If it does not give a value, ask the user. Never invent one.
    If you can correct the call, make it again.
    ");
    assert_eq!(results(&model, 2).len(), 2);
    assert_eq!((reached.all().len(), roles(&chat).as_str()), (1, "user assistant tool assistant"));
    assert!(!serde_json::to_string(&chat).unwrap().contains("not run"));
    assert_eq!(turn.attempts()[0].violations().len(), 2);
}

#[test]
fn a_bad_call_does_not_cost_its_siblings() {
    let (tools, reached) = shop();
    let reply = calls([
        ("look_up", A17),
        ("lookup", A17),
        ("look_up", "{\"order\": \"B-2"),
        ("look_up", B22),
    ]);
    let (model, mut chat) = (script([reply]), asking("Where are A-17 and B-22?"));
    chat.run(&model, &tools).unwrap();
    assert_eq!(reached.all(), [A17, B22]);
    let sent = model.requests()[1].messages().to_vec();
    assert_eq!(
        sent[3..].iter().map(contract_core::Message::is_error).collect::<Vec<_>>(),
        [false, true, true, false]
    );
    assert!(
        sent[4]
            .content()
            .contains(r#"one of the tools "look_up", "refund"; did you mean "look_up"?"#)
    );
    let ids: Vec<_> = sent[2].calls().iter().map(ToolCall::id).collect();
    assert_eq!(ids, ["call00001", "call00002", "call00003", "call00004"]);
    assert!(
        sent[2]
            .calls()
            .iter()
            .zip(&sent[3..])
            .all(|(call, result)| result.result_of() == Some(call))
    );
    assert_eq!(sent[2].calls()[2].arguments(), "{}");
    assert_eq!(
        (chat.messages()[1].calls().len(), roles(&chat).as_str()),
        (2, "user assistant tool tool assistant")
    );
}

#[test]
fn a_cut_off_call_never_runs_even_if_it_looks_whole() {
    let cut = |arguments: &[&str]| {
        let calls = arguments.iter().map(|it| ToolCall::new("", "look_up", *it));
        Response::new(Reply::new("").finish(Finish::Length)).calls(calls)
    };
    let ((tools, reached), model) = (shop(), script([cut(&[B22]), cut(&[A17, B22])]));
    asking("Where are A-17 and B-22?").run(&model, &tools).unwrap();
    assert_eq!(reached.all(), [A17]);
    let limits: Vec<_> = model.requests().iter().map(Request::max_output_tokens).collect();
    assert_eq!((limits, model.requests()[1].messages().len()), (vec![4096, 8192, 16_384], 2));

    let (tools, reached) = shop();
    let failure =
        asking("A-17").run(&script([cut(&[A17])]), &tools.output_tokens(9, 9)).unwrap_err();
    assert_eq!((failure.kind(), reached.all().len()), (FailureKind::OutputLimit, 0));
}

#[test]
fn no_prefix_of_a_call_runs() {
    let whole = r#"{"order": "A-17", "amount": 25, "reason": "broken"}"#;
    for end in 0..whole.len() {
        let (tools, reached) = shop();
        asking("Refund 2 or 25 for A-17.")
            .run(&script([call("refund", &whole[..end])]), &tools)
            .unwrap();
        assert_eq!(reached.all(), [""; 0], "{}", &whole[..end]);
    }
}

#[test]
fn corrections_are_bounded_and_a_good_reply_restores_them() {
    let bad = || call("look_up", "{}");
    let (mut chat, model) =
        (asking("A-17"), script([bad(), bad(), call("look_up", A17), bad(), bad(), bad()]));
    let failure = chat.run(&model, &shop().0).unwrap_err();
    assert_eq!((failure.kind(), failure.attempts().len()), (FailureKind::Exhausted, 6));
    assert_eq!(failure.rejection().unwrap().violations()[0].code(), Code::MissingField);
    assert_eq!(roles(&chat), "user assistant tool");
    assert_eq!(chat.run(&script([]), &shop().0).unwrap().text(), "Done.");
}

#[test]
fn a_final_objection_is_a_lasting_fact_and_a_retry_is_a_correction() {
    for (is_final, history) in [(true, "user assistant tool assistant"), (false, "user assistant")]
    {
        let objection = Violation::new("is too much").at("/amount");
        let objection = if is_final { objection } else { objection.retry() };
        let guard =
            Guard::<Refund>::new().async_rule(move |_| std::future::ready(objection.clone()));
        let (reached, model) =
            (Reached::default(), script([call("refund", r#"{"order":"A-17","amount":9}"#)]));
        let mut chat = asking("Refund 9 for A-17.");
        chat.run(&model, &Toolbox::new().with(reached.tool(guard, json!(1)))).unwrap();
        assert_eq!((reached.all().len(), roles(&chat).as_str()), (0, history));
        assert_eq!(results(&model, 1)[0].ends_with("Tell the user."), is_final);
    }
}

#[test]
fn a_rejected_doubt_asks_for_the_user_in_the_guards_language() {
    let guard =
        Guard::<Vec<Date>>::new().ground("/*").reject_doubts(|_| true).language(Language::Chinese);
    let (reached, model) =
        (Reached::default(), script([call("book", r#"{"items": ["2027-05-03"]}"#)]));
    asking("03/05/2027")
        .run(&model, &Toolbox::new().with(reached.tool(guard, json!(1)).named("book")))
        .unwrap();
    assert!(
        reached.all().is_empty() && results(&model, 1)[0].ends_with("请让用户明确说出这些值。")
    );
}

#[test]
fn a_choice_is_enforced_until_it_has_been_tried() {
    let (tools, reached) = shop();
    let model = script([
        says("No."),
        call("refund", r#"{"order":"A-17","amount":9}"#),
        call("look_up", A17),
    ]);
    let mut chat = asking("Refund 9 for A-17.");
    chat.run(&model, &tools.choice(ToolChoice::Named("look_up".into()))).unwrap();
    assert_eq!(
        (reached.all(), roles(&chat).as_str()),
        (vec![A17.to_owned()], "user assistant tool assistant")
    );
    let choices: Vec<_> =
        model.requests().iter().map(|it| it.tool_choice() == &ToolChoice::Auto).collect();
    assert_eq!(choices, [false, false, false, true]);

    // A model that lacks the value must be free to ask for it.
    let model = script([call("look_up", A17)]);
    assert_eq!(
        asking("Where is it?").run(&model, &shop().0.choice(ToolChoice::Required)).unwrap().text(),
        "Done."
    );

    let (tools, reached) = shop();
    asking("A-17").run(&script([call("look_up", A17)]), &tools.choice(ToolChoice::None)).unwrap();
    assert!(reached.all().is_empty());
}

#[test]
fn without_parallel_calls_only_the_first_runs() {
    let ((tools, reached), model) = (shop(), script([calls([("look_up", A17), ("look_up", B22)])]));
    asking("A-17 and B-22").run(&model, &tools.parallel_calls(false)).unwrap();
    assert_eq!(reached.all(), [A17]);
    assert!(
        !model.requests()[0].allows_parallel_calls()
            && results(&model, 1)[1].contains("one call at a time")
    );
}

#[tokio::test]
async fn sibling_calls_run_together_and_may_borrow() {
    let meeting = &tokio::sync::Barrier::new(2);
    let tools = Toolbox::new().tool(Guard::<LookUp>::new(), |call| async move {
        meeting.wait().await;
        Ok::<_, String>(call.order.clone())
    });
    let model = script([calls([("look_up", A17), ("look_up", B22)])]);
    asking("A-17 and B-22").run_async(&model, &tools).await.unwrap();
    assert_eq!(results(&model, 1), ["A-17", "B-22"]);
}

#[test]
fn the_watcher_and_the_observers_see_each_call() {
    let (seen, events) = (Mutex::new(Vec::new()), Reached::default());
    let noted = events.clone();
    let guard =
        Guard::<LookUp>::new().observer(move |event: &Event| noted.note(event.layer().as_str()));
    let tools =
        Toolbox::new().with(Reached::default().tool(guard, json!(1))).watch(|call, rejection| {
            seen.lock().unwrap().push(format!(
                "{} {:?}",
                call.arguments(),
                rejection.map(contract_core::Rejection::kind)
            ));
        });
    asking("A-17")
        .run(&script([calls([("look_up", B22), ("look_up", "{order: 'A-17'}")])]), &tools)
        .unwrap();
    assert_eq!(*seen.lock().unwrap(), [format!("{B22} Some(Ungrounded)"), format!("{A17} None")]);
    assert_eq!(events.all(), ["grounding", "repair"]);
}

#[test]
fn the_next_model_takes_over_without_the_faults_of_the_first() {
    let (tools, mut chat, mut asked) = (shop().0.corrections(0), asking("A-17"), Vec::new());
    let mut turn =
        chat.start(&tools, Lineup::new([Some(Dialect::OpenAi), Some(Dialect::Gemini), None]));
    let mut replies =
        [Ok(call("look_up", A17)), Ok(call("look_up", B22)), Err("down"), Ok(says("Found."))]
            .into_iter();
    while let Some(request) = turn.next_request() {
        let last = request.messages().last().unwrap().role();
        asked.push((request.fallback(), request.tools().len(), request.messages().len(), last));
        turn.receive(replies.next().unwrap());
    }
    assert_eq!(turn.finish().unwrap().text(), "Found.");
    assert_eq!(
        asked,
        [
            (0, 2, 2, Role::User),
            (0, 2, 4, Role::Tool),
            (1, 2, 4, Role::Tool),
            (2, 0, 4, Role::User)
        ]
    );
}

#[test]
fn a_wrong_setup_is_named_before_anything_is_sent() {
    let twice = shop().0.with(Reached::default().tool(Guard::<LookUp>::new(), json!(1)));
    let flawed =
        Toolbox::new().with(Reached::default().tool(Guard::<LookUp>::new().ground("/x"), json!(1)));
    for (tools, words) in [
        (twice, "two tools are named `look_up`"),
        (flawed, "/x"),
        (shop().0.choice(ToolChoice::Named("pay".into())), "`pay`, is not there"),
        (shop().0.require_answer(), "no contract"),
    ] {
        let model = ScriptedModel::default();
        let failure = asking("Hi.").run(&model, &tools).unwrap_err();
        assert!(
            failure.kind() == FailureKind::Setup && failure.to_string().contains(words),
            "{failure}"
        );
        assert!(model.requests().is_empty());
    }
}
