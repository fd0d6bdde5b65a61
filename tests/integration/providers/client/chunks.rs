//! Long sources through the client.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use contract_client::{Budget, Client, ErrorKind, block_on};
use contract_core::{Extractor, FailureKind, PreviewKind, json};

use super::{client, kind_of};
use crate::providers::server::{Received, Server, chat, error, frames, response, wait_until};
use crate::stock::{self, Stock};

fn shown(request: &Received) -> &str {
    stock::source_in(request.body["messages"][1]["content"].as_str().unwrap())
}

fn right(request: &Received) -> String {
    chat(&stock::read(shown(request)).to_string())
}

fn extractor() -> Extractor<Stock> {
    Extractor::default().chunks(200)
}

#[test]
fn chunks_are_in_flight_together_and_a_batch_shares_one_limit() {
    for texts in [1, 5] {
        let counts = Arc::new((AtomicUsize::new(0), AtomicUsize::new(0)));
        let seen = counts.clone();
        let server = Server::answering(move |_, request| {
            let (open, most) = &*seen;
            most.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
            wait_until(|| most.load(SeqCst) >= 3);
            std::thread::sleep(std::time::Duration::from_millis(2));
            open.fetch_sub(1, SeqCst);
            right(request)
        });
        let (client, items) = (client("openai/m", &server).concurrency(3), stock::items(100));
        let outcomes =
            block_on(client.extract_all(&extractor(), vec![stock::text_of(&items); texts]));
        assert!(outcomes.iter().all(|outcome| outcome.as_ref().unwrap().items == items));
        assert_eq!(counts.1.load(SeqCst), 3);
    }
}

#[test]
fn a_chunk_that_overflows_the_context_is_split_and_not_sent_to_the_fallback() {
    let server = Server::answering(|_, request| match shown(request).len() {
        ..300 => right(request),
        _ => error(400, json!({"code": "context_length_exceeded", "message": "too long"})),
    });
    let client = client("openai/m", &server).fallback(client("openai/dear", &server));
    let items = stock::items(200);
    let stock = block_on(client.extract(&extractor().chunks(1000), stock::text_of(&items)));
    assert_eq!(stock.unwrap().items, items);
    assert!(server.received().iter().all(|request| request.body["model"] == "m"));
}

#[test]
fn a_budget_that_ends_halfway_leaves_an_incomplete_answer_and_its_error() {
    let server = Server::answering(|_, request| right(request));
    let client = client("openai/m", &server).budget(Budget::tokens(700));
    let extractor = extractor().output_tokens(50, 50);
    let failure =
        block_on(client.extract(&extractor, stock::text_of(&stock::items(900)))).unwrap_err();
    assert_eq!((failure.kind(), kind_of(&failure)), (FailureKind::Incomplete, ErrorKind::Budget));
}

#[test]
fn with_checkpoints_a_second_run_asks_only_what_got_no_reply() {
    let server = Server::answering(|index, request| match index {
        2 => error(400, json!({"message": "not now"})),
        _ => right(request),
    });
    let folder = tempfile::tempdir().unwrap();
    let client = client("openai/m", &server);
    let (items, mut outcomes) = (stock::items(100), Vec::new());
    let mut run = || {
        let mut source = Some(stock::text_of(&items).into());
        let next = || std::future::ready(source.take());
        let keep = |_, outcome| {
            outcomes.push(outcome);
            ControlFlow::Continue(())
        };
        block_on(client.batch(&extractor()).checkpoints(folder.path()).run_from_fn(next, keep))
            .unwrap();
        (server.received().len(), std::fs::read_dir(folder.path()).unwrap().count())
    };
    let (calls, files) = run();
    assert_eq!((files, run()), (1, (calls + 1, 0)));
    assert!(outcomes[0].is_err() && outcomes[1].as_ref().unwrap().items == items);
}

#[test]
fn a_checkpoint_does_not_repeat_a_failure_whose_cause_is_gone() {
    let cut_off = json!({"choices": [{"message": {"content": ""}, "finish_reason": "length"}]});
    let overflow = json!({"message": "too long", "code": "context_length_exceeded"});
    let cures =
        [(response(200, "", cut_off), json!({"think": false})), (error(400, overflow), json!({}))];
    for (trouble, extra_body) in cures {
        let (folder, extractor) = (tempfile::tempdir().unwrap(), Extractor::<u8>::default());
        let succeeds = |client: Client| {
            let mut is_accepted = false;
            let batch = client.batch(&extractor).checkpoints(folder.path());
            let run = batch.run(["Seat 4"], |_, outcome| {
                is_accepted = outcome.is_ok();
                ControlFlow::Continue(())
            });
            block_on(run).unwrap();
            is_accepted
        };
        assert!(!succeeds(client("compatible/m", &Server::new([trouble]))));
        assert!(succeeds(client("compatible/m", &Server::new([chat("4")])).extra_body(extra_body)));
    }
}

#[test]
fn a_stream_shows_no_fault_for_what_a_chunk_rightly_lacks() {
    let server = Server::answering(|_, request| {
        let content = stock::read(shown(request)).to_string();
        frames(&[json!({"choices": [{"delta": {"content": content}, "finish_reason": "stop"}]})])
    });
    let (client, mut kinds) = (client("openai/m", &server), Vec::new());
    let source = stock::text_of(&stock::items(40));
    block_on(client.stream(&extractor(), source, |_, preview| {
        kinds.push(preview.kind());
        ControlFlow::Continue(())
    }))
    .unwrap();
    assert!(kinds.contains(&PreviewKind::Item) && !kinds.contains(&PreviewKind::Violation));
}
