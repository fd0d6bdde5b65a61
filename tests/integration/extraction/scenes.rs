//! What an extraction meets every day, each in English and Chinese.

use contract_core::telemetry::Journal;
use contract_core::testing::ScriptedModel;
use contract_core::{
    Accepted, Contract, Date, Extractor, Failure, FailureKind, Guard, Language, Value, json,
};
use contract_examples::contracts::Priority;
use serde::Deserialize;

use crate::support::{Written, json_lines, listed};

#[derive(Debug, Deserialize, Contract)]
struct Transfer {
    #[contract(grounded)]
    amount: f64,
    priority: Priority,
    #[contract(grounded, not_past)]
    date: Option<Date>,
}

const SOURCES: [&str; 2] =
    ["Send $1,200 on 5 March 2027, urgently.", "请于2027年3月5日加急转账一千二百元。"];

struct Run {
    outcome: Result<Accepted<Transfer>, Failure>,
    /// Each feedback that was sent.
    feedback: Vec<String>,
    log: Vec<Value>,
}

/// The first reply is the right one with the first `changes`, and so on.
fn runs(sources: [&str; 2], changes: &[Value]) -> [Run; 2] {
    [(Language::English, sources[0], "Your reply"), (Language::Chinese, sources[1], "你的回复")]
        .map(|(language, source, opening)| {
            let model = ScriptedModel::new(changes.iter().map(|change| {
                let mut reply = json!({"amount": 1200, "priority": "high", "date": "2027-03-05"});
                reply.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
                reply.to_string()
            }));
            let log = Written::default();
            let outcome = Extractor::new(
                Guard::new()
                    .language(language)
                    .today(Date::constant(2027, 1, 4))
                    .observer(Journal::new(log.clone())),
            )
            .extract(&model, source);
            let feedback: Vec<_> = model.requests()[1..]
                .iter()
                .map(|request| request.messages().last().unwrap().content().to_owned())
                .collect();
            assert!(feedback.iter().all(|feedback| feedback.starts_with(opening)));
            Run { outcome, feedback, log: json_lines(&log.text()) }
        })
}

#[test]
fn normal_input_takes_one_call() {
    for run in runs(SOURCES, &[json!({})]) {
        let transfer = run.outcome.unwrap();
        assert_eq!(
            (transfer.amount, transfer.evidence().len(), transfer.attempts().len()),
            (1200.0, 2, 1)
        );
    }
}

#[test]
fn missing_information_gives_null_or_a_failure_and_nothing_is_invented() {
    for run in runs(["Send $1,200.", "请转账1200元。"], &[json!({"date": null})]) {
        assert_eq!(run.outcome.unwrap().date, None);
    }
    for run in runs(["Send money.", "请转账。"], &[json!({"amount": null, "date": null})]) {
        let failure = run.outcome.unwrap_err();
        assert_eq!(
            (failure.kind(), json!(failure.missing()), run.feedback.len()),
            (FailureKind::Missing, json!(["/amount"]), 0)
        );
    }
}

#[test]
fn a_bad_enum_is_corrected_on_the_second_attempt() {
    for run in runs(SOURCES, &[json!({"priority": "urgent"}), json!({})]) {
        assert_eq!(run.outcome.unwrap().priority, Priority::High);
        assert!(
            ["/priority", "urgent", "low", "medium", "high"]
                .iter()
                .all(|word| run.feedback[0].contains(word))
        );
    }
}

#[test]
fn a_past_date_is_refused_and_the_model_is_not_asked_for_another() {
    for run in runs(
        ["Send $1,200 on 5 March 2020.", "请于2020年3月5日转账1200元。"],
        &[json!({"date": "2020-03-05"}), json!({})],
    ) {
        let failure = run.outcome.unwrap_err();
        assert_eq!(
            (failure.kind(), listed(failure.rejection().unwrap()), run.feedback.len()),
            (FailureKind::Business, vec!["/date past".to_owned()], 0)
        );
    }
}

#[test]
fn an_invented_amount_is_caught() {
    for run in runs(SOURCES, &[json!({"amount": 9900}), json!({})]) {
        let transfer = run.outcome.unwrap();
        assert_eq!(
            (transfer.amount, listed(transfer.attempts()[0].rejection().unwrap())),
            (1200.0, vec!["/amount ungrounded".to_owned()])
        );
    }
}

#[test]
fn repeated_failure_ends_with_clear_reasons_and_a_log() {
    for run in
        runs(SOURCES, &[json!({"priority": "now"}), json!({"amount": 12}), json!({"amount": 120})])
    {
        let message = run.outcome.unwrap_err().to_string();
        assert!(
            message.starts_with("no valid reply in 3 attempts")
                && message.contains("/amount: found 120"),
            "{message}"
        );
        assert_eq!(
            run.log.iter().map(|event| event["layer"].as_str().unwrap()).collect::<Vec<_>>(),
            ["structure", "grounding", "grounding"]
        );
    }
}
