//! What a batch does when one text stalls, is refused, or shows that all would fail.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_client::{Budget, Client, Error, ErrorKind, Interrupt, block_on};
use contract_core::{Extractor, FailureKind, json};
use contract_examples::contracts::Person;

use super::{ANA, client, kind_of, texts};
use crate::providers::server::{Server, chat, error, response, stall, wait_until};

fn indexes(
    client: &Client,
    count: usize,
    interrupt: &Interrupt,
) -> (Vec<usize>, Result<(), Error>) {
    let (extractor, mut taken) = (Extractor::<Person>::default(), Vec::new());
    let ending = block_on(client.batch(&extractor).interrupt(interrupt).run(
        texts(count),
        |index, outcome| {
            assert!(outcome.is_ok(), "{outcome:?}");
            taken.push(index);
            ControlFlow::Continue(())
        },
    ));
    (taken, ending)
}

#[test]
fn a_stalled_text_holds_back_a_bounded_number_and_the_batch_then_goes_on() {
    let is_released = Arc::new(AtomicBool::new(false));
    let gate = is_released.clone();
    let server = Server::answering(move |_, request| {
        wait_until(|| request.number() > 0 || gate.load(Ordering::SeqCst));
        chat(ANA)
    });
    let client = client("openai/m", &server);
    std::thread::scope(|scope| {
        let batch = scope.spawn(|| {
            let mut taken = 0;
            block_on(client.extract_each(&Extractor::<Person>::default(), texts(150), |outcome| {
                taken += usize::from(outcome.is_ok());
                ControlFlow::Continue(())
            }));
            taken
        });
        wait_until(|| client.spent().output_tokens() >= 63 * 5);
        std::thread::sleep(std::time::Duration::from_millis(200));
        let calls = server.received().len();
        is_released.store(true, Ordering::SeqCst);
        assert_eq!((calls, batch.join().unwrap()), (64, 150));
    });
}

#[test]
fn an_interrupt_hands_over_what_was_held_back_and_what_was_in_flight() {
    let interrupt = Interrupt::new();
    let raiser = interrupt.clone();
    let server = Server::writing(move |_, request, connection| match request.number() {
        0 => stall(connection),
        number => {
            if number == 9 {
                raiser.raise();
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
            connection.write_all(chat(ANA).as_bytes())
        }
    });
    let (taken, ending) = indexes(&client("openai/m", &server).concurrency(2), 10_000, &interrupt);
    assert_eq!((taken, ending.unwrap_err().kind()), ((1..=9).collect(), ErrorKind::Stopped));
    assert_eq!(server.received().len(), 10);
}

#[test]
fn a_bad_key_or_a_spent_quota_stops_the_calls_and_keeps_what_is_done() {
    for (status, code, kind) in
        [(401, "invalid_api_key", ErrorKind::Auth), (429, "insufficient_quota", ErrorKind::Quota)]
    {
        let serve = || {
            Server::answering(move |_, request| match request.number() {
                ..3 => chat(ANA),
                _ => error(status, json!({"code": code})),
            })
        };
        let server = serve();
        let outcomes = block_on(
            client("openai/m", &server).extract_all(&Extractor::<Person>::default(), texts(200)),
        );
        assert!(outcomes[..3].iter().all(Result::is_ok) && server.received().len() <= 3 + 4);
        assert_eq!(outcomes.len(), 200);
        assert!(outcomes[3..].iter().all(|outcome| kind_of(outcome.as_ref().unwrap_err()) == kind));

        let (taken, ending) = indexes(&client("openai/m", &serve()), 200, &Interrupt::new());
        assert_eq!((taken, ending.unwrap_err().kind()), (vec![0, 1, 2], kind));
    }
}

#[test]
fn a_stalled_text_does_not_keep_a_batch_with_a_spent_quota_going() {
    let server = Server::writing(|_, request, connection| match request.number() {
        0 => stall(connection),
        1..4 => connection.write_all(chat(ANA).as_bytes()),
        _ => connection.write_all(error(429, json!({"code": "insufficient_quota"})).as_bytes()),
    });
    let (taken, ending) =
        indexes(&client("openai/m", &server).concurrency(2), 200, &Interrupt::new());
    assert_eq!((taken, ending.unwrap_err().kind()), (vec![1, 2, 3], ErrorKind::Quota));
    assert_eq!(server.received().len(), 5);
}

#[test]
fn a_refused_or_overlong_text_costs_only_itself() {
    let server = Server::answering(|_, request| match request.number() {
        0 => error(403, json!({"code": 403, "metadata": {"reasons": ["violence"]}})),
        2 => error(400, json!({"code": "context_length_exceeded"})),
        _ => chat(ANA),
    });
    let client = client("compatible/m", &server).concurrency(1);
    let outcomes = block_on(client.extract_all(&Extractor::<Person>::default(), texts(4)));
    let kinds: Vec<_> =
        outcomes.into_iter().map(|it| it.err().map(|failure| failure.kind())).collect();
    assert_eq!(kinds, [Some(FailureKind::Refused), None, Some(FailureKind::Transport), None]);
}

#[test]
fn a_budget_stops_a_batch_within_it_at_any_concurrency() {
    for concurrency in [1, 4, 32] {
        let (server, budget) = (Server::new([chat(ANA)]), Budget::tokens(150));
        let client = client("openai/m", &server).concurrency(concurrency).budget(budget.clone());
        let (taken, ending) = indexes(&client, 1000, &Interrupt::new());
        assert_eq!((taken, ending.unwrap_err().kind()), ((0..10).collect(), ErrorKind::Budget));
        assert_eq!((server.received().len(), budget.spent().input_tokens()), (10, 90));
    }
}

#[test]
fn slow_calls_in_flight_are_kept_at_an_early_interrupt_and_at_a_spent_quota() {
    let slowly = || {
        std::thread::sleep(std::time::Duration::from_millis(3500));
        chat(ANA)
    };
    let interrupt = Interrupt::new();
    let raiser = interrupt.clone();
    let interrupted = Server::answering(move |_, _| {
        raiser.raise();
        slowly()
    });
    let spent = Server::answering(move |_, request| match request.number() {
        0 => slowly(),
        _ => error(429, json!({"code": "insufficient_quota"})),
    });
    std::thread::scope(|scope| {
        let early = scope
            .spawn(|| indexes(&client("openai/m", &interrupted).concurrency(1), 9, &interrupt).0);
        let outcomes = block_on(
            client("openai/m", &spent).extract_all(&Extractor::<Person>::default(), texts(9)),
        );
        assert!(outcomes[0].is_ok() && outcomes[1].is_err());
        assert_eq!(early.join().unwrap(), [0]);
    });
}

#[test]
fn a_firewall_stops_a_batch_only_if_it_blocks_every_text() {
    for (is_blocked, calls) in
        [((|number| number % 2 == 0) as fn(usize) -> bool, 20), (|_| true, 3)]
    {
        let server = Server::answering(move |_, request| {
            if is_blocked(request.number()) {
                response(403, "", "<html>Blocked</html>")
            } else {
                chat(ANA)
            }
        });
        block_on(
            client("openai/m", &server)
                .concurrency(1)
                .extract_all(&Extractor::<Person>::default(), texts(20)),
        );
        assert_eq!(server.received().len(), calls);
    }
}

#[test]
fn a_fallbacks_spent_quota_stops_a_batch_only_if_the_first_models_is_spent_too() {
    let spent = || error(429, json!({"code": "insufficient_quota"}));
    let healthy =
        Server::answering(|_, request| chat(if request.number() == 1 { "No." } else { ANA }));
    for (first, accepted, words) in [
        (healthy, 9, "the fallback vllm/n: vllm answered"),
        (Server::new([spent()]), 0, "the quota of openai/m is spent"),
    ] {
        let second = Server::new([spent()]);
        let client = client("openai/m", &first).concurrency(1).fallback(client("vllm/n", &second));
        let outcomes = block_on(client.extract_all(&Extractor::<Person>::default(), texts(10)));
        assert_eq!((outcomes.iter().flatten().count(), second.received().len()), (accepted, 1));
        assert!(outcomes[1].as_ref().unwrap_err().to_string().contains(words), "{outcomes:?}");
    }
}
