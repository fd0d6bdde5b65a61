//! Turns that end in a typed answer.

use contract_core::{Contract, FailureKind, Guard, Request, ToolChoice, Toolbox};

use super::{A17, asking, call, calls, results, roles, says, script, shop};

#[derive(Debug, serde::Deserialize, Contract)]
struct Quote {
    #[contract(grounded)]
    total: f64,
}

const QUOTE: &str = r#"{"total":45.5}"#;

#[test]
fn an_answer_is_checked_against_what_tools_returned() {
    let model = script([
        calls([("final_answer", r#"{"total": 17}"#), ("look_up", A17)]),
        call("final_answer", r#"{"total": 46}"#),
        call("final_answer", QUOTE),
    ]);
    let mut chat = asking("What do I owe for A-17? It had 17 parts.");
    let turn = chat.run(&model, &shop().0.answer(Guard::<Quote>::new())).unwrap();
    assert!(results(&model, 1)[0].contains("no other call"));
    let quote = turn.into_answer().unwrap();
    assert_eq!(
        (quote.total, quote.evidence()[0].message_index(), quote.attempts().len()),
        (45.5, Some(2), 3)
    );
    assert_eq!(
        (roles(&chat).as_str(), chat.messages()[3].content()),
        ("user assistant tool assistant", QUOTE)
    );
}

#[test]
fn words_end_the_turn_unless_an_answer_is_required() {
    let tools = shop().0.answer(Guard::<Quote>::new());
    let turn = asking("45.5").run(&script([]), &tools).unwrap();
    assert!(turn.answer().is_none() && turn.text() == "Done.");

    let (tools, model) =
        (tools.require_answer(), script([says("It is a lot."), says("Here: {total: 45.5}")]));
    assert_eq!(asking("45.5").run(&model, &tools).unwrap().answer().unwrap().total, 45.5);
    assert_eq!(model.requests()[1].tool_choice(), &ToolChoice::Required);
    assert_eq!(
        asking("45.5").run(&script([]), &tools.corrections(0)).unwrap_err().kind(),
        FailureKind::Exhausted
    );
}

#[test]
fn an_answer_passes_its_rules_and_need_not_be_an_object() {
    let guard = Guard::<Vec<u8>>::new().rule(|seats| {
        if seats.contains(&13) {
            Err(contract_core::Violation::new("13 is taken").retry())
        } else {
            Ok(())
        }
    });
    let model = script([
        call("final_answer", r#"{"items": [13]}"#),
        call("final_answer", r#"{"items": [4]}"#),
    ]);
    assert_eq!(
        **asking("A seat.").run(&model, &Toolbox::new().answer(guard)).unwrap().answer().unwrap(),
        [4]
    );
}

#[test]
fn a_model_of_the_first_release_can_give_one() {
    let turn = asking("It is 45.50.")
        .run(|_: Request| QUOTE, &Toolbox::new().answer(Guard::<Quote>::new()));
    assert_eq!(turn.unwrap().answer().unwrap().total, 45.5);
}

#[test]
fn a_turn_that_is_run_again_gives_its_answer_again() {
    let (tools, mut chat) =
        (shop().0.answer(Guard::<Quote>::new()).require_answer(), asking("45.5"));
    chat.run(&script([call("final_answer", QUOTE)]), &tools).unwrap();
    assert_eq!(
        super::stored(&chat).run(&script([]), &tools).unwrap().answer().unwrap().total,
        45.5
    );
    let failure = chat.user("And?").assistant(QUOTE).run(&script([]), &tools).unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Setup);
}

#[test]
fn a_rule_of_the_answer_that_hangs_is_given_up() {
    let guard = Guard::<Quote>::new().async_rule(|_| std::future::pending::<Result<(), String>>());
    let tools = Toolbox::new().answer(guard).timeout(std::time::Duration::from_millis(1));
    let model = script([call("final_answer", QUOTE)]);
    assert!(asking("It is 45.50.").run(&model, &tools).unwrap().answer().is_none());
    assert!(results(&model, 1)[0].contains("gave no answer"));
}

#[test]
fn an_ended_turn_whose_rule_cannot_decide_now_is_not_blamed() {
    let mut chat = asking("It is 45.50.");
    let guard = Guard::<Quote>::new();
    chat.run(&script([call("final_answer", QUOTE)]), &Toolbox::new().answer(guard.clone()))
        .unwrap();

    let is_down = |_: &Quote| Err(contract_core::Violation::new("no ledger").undecided());
    let failure = chat.run(&script([]), &Toolbox::new().answer(guard.rule(is_down))).unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Undecided);
    assert!(failure.rejection().is_some());
}

#[test]
fn a_reply_that_was_refused_or_cut_off_is_no_accepted_attempt() {
    use contract_core::{Finish, RejectionKind, Reply, Response};
    let cut = Response::new(Reply::new("It is").finish(Finish::Length));
    let model = script([cut, says("").refused("no")]);
    let failure = asking("Hi").run(&model, &Toolbox::new()).unwrap_err();
    let kinds = failure.attempts().iter().map(|it| it.rejection().unwrap().kind());
    assert_eq!(kinds.collect::<Vec<_>>(), [RejectionKind::Truncated, RejectionKind::Refused]);
}
