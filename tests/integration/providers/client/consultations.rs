//! Second opinions and stronger models behind one client.

use contract_client::{Client, ErrorKind, Recording, block_on};
use contract_core::{Attempt, DoubtReason, Extractor, Guard, Usage, json};
use contract_examples::contracts::Person;

use super::{ANA, ask, ask_streamed, client, kind_of, texts};
use crate::providers::server::{Server, chat, error};

const OLDER: &str = r#"{"name": "Ana", "age": 31}"#;

#[test]
fn each_model_is_asked_in_its_own_form_and_only_the_answer_is_streamed() {
    let [first, second, third] =
        [ANA, OLDER, r#"{"age": 32}"#].map(|reply| Server::new([chat(reply)]));
    let panel = client("compatible/small", &first)
        .second_opinion(client("vllm/other", &second))
        .escalate(client("openai/large", &third));
    let person = ask(&panel).unwrap();
    let models: Vec<_> = person.consultations().iter().filter_map(Attempt::model).collect();
    assert_eq!(
        (person.json()["age"].as_u64(), models),
        (Some(32), vec!["vllm/other", "openai/large"])
    );
    assert_eq!((person.usage(), panel.spent()), (Usage::new(27, 15), Usage::new(27, 15)));
    let schema = &third.received()[0].body["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["required"], json!(["age"]));
    assert!(first.received()[0].body.get("response_format").is_none());
    let (shown, _) = ask_streamed(&panel);
    assert!(shown == "Ana" && second.received()[1].body["stream"] != true);
}

#[test]
fn an_outage_of_the_second_model_costs_doubts_and_replays_so() {
    let (first, second) = (Server::new([chat(ANA)]), Server::new([error(503, json!({}))]));
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let pair =
            client("openai/a", &first).second_opinion(client("openai/b", &second).retries(0));
        let person =
            ask(&pair.recording(Recording::once(folder.path().join("run.jsonl")).unwrap()))
                .unwrap();
        assert_eq!(person.doubts().len(), 2);
        assert!(person.doubts().iter().all(|doubt| doubt.reason() == DoubtReason::SecondOpinion));
    }
    assert_eq!((first.received().len(), second.received().len()), (1, 1));
}

#[test]
fn a_bad_key_of_the_second_model_stops_a_batch_and_loses_no_answer() {
    let (first, second) = (Server::new([chat(ANA)]), Server::new([error(401, json!({}))]));
    let pair =
        client("openai/a", &first).second_opinion(client("openai/b", &second)).concurrency(1);
    let outcomes = block_on(pair.extract_all(&Extractor::<Person>::default(), texts(5)));
    let failure = outcomes[0].as_ref().unwrap_err();
    assert_eq!((kind_of(failure), first.received().len()), (ErrorKind::Auth, 1));
    assert!(failure.to_string().contains("the second opinion of openai/b"));
    assert_eq!(failure.draft().unwrap().json()["age"], 30);
}

#[test]
fn log_probabilities_are_asked_for_where_they_are_known_to_be_given() {
    let server = Server::new([chat(ANA)]);
    let asks = |client: Client| {
        ask(&client).unwrap();
        server.received().last().unwrap().body["logprobs"] == true
    };
    assert!(
        ["llamacpp/m", "vllm/m", "openai/gpt-4.1"].iter().all(|model| asks(client(model, &server)))
    );
    assert!(
        !["compatible/m", "deepseek/m", "openai/o3"]
            .iter()
            .any(|model| asks(client(model, &server)))
    );
    assert!(!asks(client("vllm/m", &server).log_probabilities(false)));
}

#[test]
fn an_answer_whose_second_opinion_is_rejected_goes_to_the_fallback() {
    let guard = Guard::<Person>::new().reject_doubts(|_| true);
    let extractor = Extractor::new(guard).second_opinion().escalate();
    let run = |replies: [&str; 3]| {
        let first = Server::new([ANA, OLDER].map(chat));
        let next = Server::new(replies.map(chat));
        let lineup = client("openai/a", &first).fallback(client("openai/b", &next));
        extractor.extract(&lineup, "Ana is 30.")
    };
    let person = run(["No.", OLDER, OLDER]).unwrap();
    assert_eq!((person.age, person.attempts().len(), person.consultations().len()), (31, 2, 3));
    let failure = run(["No."; 3]).unwrap_err();
    assert_eq!(failure.draft().unwrap().json()["age"], 30);
    assert_eq!((failure.attempts().len(), failure.consultations().len()), (3, 2));
}

#[test]
fn a_model_settles_no_doubt_about_its_own_answer() {
    let server = Server::new([ANA, OLDER, r#"{"age": 30}"#].map(chat));
    let extractor = Extractor::<Person>::default().second_opinion().escalate();
    let person = extractor.extract(&client("openai/a", &server), "Ana is 30.").unwrap();
    assert_eq!(person.doubts()[0].to_string(), "/age: the second opinion has 31");
    let server = Server::new(["[7, 400]", "[8, 4]"].map(chat));
    let extractor = Extractor::<Vec<u8>>::default().corrections(0).escalate();
    let seats = extractor.extract(&client("compatible/a", &server), "Hi").unwrap();
    assert!(*seats == [8, 4] && seats.doubts()[0].reason() == DoubtReason::Changed);
}

#[test]
fn of_two_answers_with_rejected_doubts_the_fuller_is_the_draft() {
    let [first, next] = [["[1, 2]", "[3]"], ["[4]", "[5]"]].map(|it| Server::new(it.map(chat)));
    let lineup = client("compatible/a", &first).fallback(client("compatible/b", &next));
    let extractor = Extractor::new(Guard::<Vec<u8>>::new().reject_doubts(|_| true));
    let failure = extractor.second_opinion().extract(&lineup, "Hi").unwrap_err();
    assert_eq!(failure.draft().unwrap().json_text(), "[1,2]");
}
