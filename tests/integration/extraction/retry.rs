use contract_core::testing::ScriptedModel;
use contract_core::{
    Extractor, Failure, FailureKind, Finish, Reply, Request, Response, Role, Usage, json,
};
use contract_examples::contracts::Person;

const ANA: &str = r#"{"name": "Ana", "age": 30}"#;

fn fails(model: &ScriptedModel) -> Failure {
    Extractor::<Person>::default().extract(model, "Ana is 30.").unwrap_err()
}

fn cut(text: &'static str) -> Reply<'static> {
    Reply::new(text).finish(Finish::Length)
}

#[test]
fn a_correction_appends_the_reply_and_its_feedback_and_changes_nothing_before() {
    let costing = |text| Response::new(text).usage(Usage::new(10, 2));
    let model = ScriptedModel::new(
        ["No idea.", r#"{"name": "Ana", "age": "30"}"#, "Here: {name: 'Ana', age: 30}"]
            .map(costing),
    );
    let person = Extractor::<Person>::default().extract(&model, "Ana is 30.").unwrap();
    let requests = model.requests();
    for (index, pair) in requests.windows(2).enumerate() {
        let [reply, feedback] = pair[1].messages().strip_prefix(pair[0].messages()).unwrap() else {
            panic!("{pair:?}")
        };
        let attempt = &person.attempts()[index];
        assert_eq!((reply.role(), reply.content()), (Role::Assistant, attempt.raw()));
        assert_eq!(
            (feedback.role(), feedback.content()),
            (Role::User, &*attempt.rejection().unwrap().feedback())
        );
    }
    assert_eq!(
        (requests.len(), requests[0].temperature(), person.usage()),
        (3, 0.0, Usage::new(30, 6))
    );
    assert!(!person.attempts()[2].repairs().is_empty());
}

#[test]
fn a_cut_off_raises_the_budget_and_spends_no_correction() {
    let model = ScriptedModel::new([cut("{\"na"), cut("{\"name\": \"A")]).then(ANA);
    Extractor::<Person>::default().corrections(0).extract(&model, "Ana is 30.").unwrap();
    assert_eq!(
        model
            .requests()
            .iter()
            .map(|request| (request.max_output_tokens(), request.messages().len()))
            .collect::<Vec<_>>(),
        [(4096, 2), (8192, 2), (16_384, 2)]
    );
    let failure = fails(&ScriptedModel::new([cut("{"), cut("{\"n"), cut("{\"na")]).then(ANA));
    assert_eq!(failure.kind(), FailureKind::OutputLimit);
    assert!(failure.to_string().contains("raise the output tokens, or simplify the contract"));
}

#[test]
fn each_way_to_fail_ends_when_it_should() {
    let ending = |model: ScriptedModel| {
        let failure = fails(&model.then(ANA));
        (failure.kind(), failure.attempts().len())
    };
    assert_eq!(
        ending(ScriptedModel::new([Reply::new(ANA).finish(Finish::Refusal)])),
        (FailureKind::Refused, 1)
    );
    assert_eq!(ending(ScriptedModel::new(["{}", "{}\n"])), (FailureKind::Repeated, 2));
    assert_eq!(ending(ScriptedModel::new(["a", "b", "c"])), (FailureKind::Exhausted, 3));
    assert_eq!(
        ending(ScriptedModel::new(["a"]).then(Err::<&str, _>("reset"))),
        (FailureKind::Transport, 1)
    );
}

#[test]
fn an_honest_null_is_retried_only_on_request() {
    let script = || ScriptedModel::new([r#"{"name": "Ana", "age": null}"#, ANA]);
    assert_eq!(fails(&script()).to_string(), "the source does not give /age");
    assert!(
        Extractor::<Person>::default().retry_missing().extract(&script(), "Ana is 30.").is_ok()
    );
}

#[test]
fn a_main_that_returns_a_failure_prints_its_message_first() {
    let failure = fails(&ScriptedModel::new([r#"{"name": "Ana", "age": null}"#]));
    assert!(
        format!("{failure:?}").starts_with(r#"Failure { message: "the source does not give /age""#)
    );
}

#[test]
fn a_failure_serializes_without_raw_text_unless_asked() {
    let failure = fails(&ScriptedModel::new(["a private remark"; 2]));
    assert_eq!(json!(failure)["attempts"][1]["rejected"], "no_json");
    assert!(!format!("{} {failure} {failure:?}", json!(failure)).contains("private"));
    assert_eq!(json!(failure.with_raw())["attempts"][0]["raw"], "a private remark");
}

#[tokio::test]
async fn a_closure_is_a_model_for_both_drivers() {
    let extractor = Extractor::<Person>::default();
    assert_eq!(extractor.extract(|_: Request| ANA, "Ana is 30.").unwrap().age, 30);
    assert_eq!(
        extractor
            .extract_async(|_: Request| async { Ok::<_, std::io::Error>(ANA) }, "Ana is 30.")
            .await
            .unwrap()
            .age,
        30
    );
}

#[test]
fn a_model_that_spends_its_budget_on_thinking_gets_the_largest() {
    let budgets = |replies: [Response; 3]| {
        let model = ScriptedModel::new(replies);
        let outcome = Extractor::<Person>::default().extract(&model, "Ana is 30.");
        (outcome.is_ok(), model.requests().iter().map(Request::max_output_tokens).max().unwrap())
    };
    let spending = |text, tokens| Response::new(cut(text)).usage(Usage::new(9, tokens));
    let answer = || Response::new(ANA);
    for text in ["", " \n", "{\"na", "<think>Let me see", "Let me see"] {
        assert_eq!(
            budgets([spending(text, 4096), spending(text, 8192), answer()]),
            (true, 16_384),
            "{text}"
        );
    }
    assert_eq!(budgets([spending("", 0), spending("", 0), answer()]), (true, 16_384));
    // More tokens do not help against another limit, or where the model had them already.
    assert_eq!(budgets([spending("{\"na", 3), spending("{\"na", 3), answer()]), (false, 8192));
    assert_eq!(budgets([spending("", 32_000), answer(), answer()]), (false, 4096));
}
