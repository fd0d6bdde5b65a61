//! Prices, budgets, and limits for a minute.

use std::time::{Duration, Instant};

use contract_client::{Budget, Client, ErrorKind, Prices, block_on};
use contract_core::{Extractor, Usage, json};
use contract_examples::contracts::Person;

use super::{ANA, ask, client, kind_of, texts};
use crate::providers::server::{Server, chat, error, response, stall};

fn answers_until_spent(client: &Client) -> usize {
    let answers = (0..100).take_while(|_| ask(client).is_ok()).count();
    assert_eq!(kind_of(&ask(client).unwrap_err()), ErrorKind::Budget);
    answers
}

#[test]
fn each_kind_of_token_has_its_price_and_there_is_no_cost_without_prices() {
    let usage = json!({
        "prompt_tokens": 1000, "completion_tokens": 200,
        "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100},
        "completion_tokens_details": {"reasoning_tokens": 150},
    });
    let server = Server::new([response(
        200,
        "",
        json!({"choices": [{"message": {"content": ANA}}], "usage": usage}),
    )]);
    let cost = |client: Client| ask(&client).unwrap().usage().cost();
    let prices = Prices::per_million(2.0, 10.0);
    assert_eq!(cost(client("openai/m", &server)), None);
    assert_eq!(cost(client("openai/m", &server).prices(prices)), Some(0.004));
    assert_eq!(
        cost(client("openai/m", &server).prices(prices.cached(0.2).cache_write(2.5))),
        Some(0.00297)
    );
    let partly: Usage =
        [Usage::new(1, 1).with_cost(1.0), Usage::new(1, 1), Usage::new(1, 1).with_cost(1.0)]
            .into_iter()
            .sum();
    assert_eq!(partly.cost(), None);
}

#[test]
fn a_budget_of_money_is_used_to_its_end_and_shared_by_clones_and_fallbacks() {
    let (down, server) = (Server::new([error(503, json!({}))]), Server::new([chat(ANA)]));
    let (prices, budget) = (Prices::per_million(0.0, 20_000.0), Budget::cost(0.3));
    let client = client("openai/a", &down)
        .prices(prices)
        .budget(budget.clone())
        .fallback(client("openai/b", &server).prices(prices));
    ask(&client.clone()).unwrap();
    assert_eq!((answers_until_spent(&client), budget.spent().cost()), (2, Some(0.3)));
}

#[test]
fn a_correction_that_the_budget_does_not_cover_is_not_sent() {
    let server = Server::new([chat("No."), chat(ANA)]);
    let failure = ask(&client("openai/m", &server).budget(Budget::tokens(20))).unwrap_err();
    assert_eq!(
        (kind_of(&failure), failure.usage(), server.received().len()),
        (ErrorKind::Budget, Usage::new(9, 5), 1)
    );
}

#[test]
fn calls_that_report_no_usage_still_use_a_budget_up() {
    let mute =
        Server::new([response(200, "", json!({"choices": [{"message": {"content": ANA}}]}))]);
    let answers = answers_until_spent(&client("compatible/m", &mute).budget(Budget::tokens(2000)));
    assert!((2..20).contains(&answers), "{answers}");

    let cut_off = client("openai/m", &Server::new([String::new()])).budget(Budget::tokens(50));
    assert_eq!(kind_of(&ask(&cut_off).unwrap_err()), ErrorKind::Budget);

    let silent = Server::writing(|_, _, connection| stall(connection));
    let client =
        client("openai/m", &silent).timeout(Duration::from_millis(20)).budget(Budget::tokens(50));
    assert_eq!(kind_of(&ask(&client).unwrap_err()), ErrorKind::Budget);
}

#[test]
fn a_reply_that_the_provider_breaks_off_is_on_the_bill() {
    let broken = chat(ANA).replace("\"stop\"", "\"abort\"").replace("Ana", "An");
    let client = client("vllm/m", &Server::new([broken, chat(ANA)]));
    assert_eq!(
        (ask(&client).unwrap().usage(), client.spent()),
        (Usage::new(9, 5), Usage::new(18, 10))
    );
}

/// A busy machine only makes it longer.
fn time_of_four(client: &Client, at_once: bool) -> Duration {
    let start = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            let call = scope.spawn(|| ask(&client.clone()).unwrap());
            if !at_once {
                call.join().unwrap();
            }
        }
    });
    start.elapsed()
}

#[test]
fn clones_share_the_limits_for_a_minute() {
    let server = Server::new([chat(ANA)]);
    let paced = client("openai/m", &server).requests_per_minute(200);
    assert!(time_of_four(&paced, true) >= Duration::from_millis(890));

    let usage = json!({"prompt_tokens": 500, "completion_tokens": 29_500});
    let costly = Server::new([response(
        200,
        "",
        json!({"choices": [{"message": {"content": ANA}}], "usage": usage}),
    )]);
    let paced = client("openai/m", &costly).tokens_per_minute(6_000_000);
    assert!(time_of_four(&paced, false) >= Duration::from_millis(890));
}

fn costing(output_tokens: u64) -> Server {
    let usage = json!({"prompt_tokens": 200, "completion_tokens": output_tokens});
    Server::new([response(
        200,
        "",
        json!({"choices": [{"message": {"content": ANA}}], "usage": usage}),
    )])
}

#[test]
fn a_budget_holds_where_replies_are_longer_than_the_extractor_asks() {
    for (model, extra) in
        [("bailian/m", json!({})), ("openai/m", json!({"max_completion_tokens": 25_000}))]
    {
        let client = client(model, &costing(24_800))
            .extra_body(extra)
            .concurrency(32)
            .budget(Budget::tokens(100_000));
        block_on(client.extract_all(&Extractor::<Person>::default(), texts(40)));
        assert_eq!(client.spent(), Usage::new(800, 99_200), "{model}");
    }
}

/// Were their turns kept, the last call would wait for an hour.
#[tokio::test]
async fn a_call_that_is_dropped_while_it_waits_gives_up_its_turn() {
    let client = client("openai/m", &Server::new([chat(ANA)])).requests_per_minute(60);
    let extractor = Extractor::<Person>::default();
    for _ in 0..3600 {
        _ = tokio::time::timeout(Duration::ZERO, client.extract(&extractor, "Ana is 30.")).await;
    }
    let last =
        tokio::time::timeout(Duration::from_mins(1), client.extract(&extractor, "Ana is 30."));
    assert_eq!(last.await.unwrap().unwrap().age, 30);
}

/// By its estimate a call is worth a few seconds, and by its usage an hour.
#[tokio::test]
async fn waiting_calls_heed_the_usage_of_those_that_have_ended() {
    let server = costing(10_000_000);
    let client = client("openai/m", &server).tokens_per_minute(6000);
    let extractor = Extractor::<Person>::default();
    _ = tokio::time::timeout(Duration::from_secs(5), client.extract_all(&extractor, texts(4)))
        .await;
    assert_eq!(server.received().len(), 1);
}
