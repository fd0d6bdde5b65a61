//! Chunks that are too long, and chunks that fail.

use contract_core::{Extractor, FailureKind, Finish, Reply, Request, Source};

use super::{extract, listed};
use crate::stock::{self, Stock};

#[test]
fn a_chunk_whose_reply_is_cut_off_is_split_until_it_fits() {
    let items = stock::items(100);
    let model = |request: Request| {
        assert_eq!(request.max_output_tokens(), 4096);
        let reply = stock::read(stock::shown(&request)).to_string();
        let finish = if reply.len() > 300 { Finish::Length } else { Finish::Stop };
        Reply::new(reply[..reply.len().min(300)].to_owned()).finish(finish)
    };
    for size in [400, 100_000] {
        let stock =
            Extractor::<Stock>::default().chunks(size).extract(model, stock::text_of(&items));
        let stock = stock.unwrap();
        assert!(stock.items == items && stock.doubts().is_empty());
    }
}

#[test]
fn a_model_that_never_ends_is_not_asked_about_every_line() {
    let mut calls = 0;
    let model = |_: Request| {
        calls += 1;
        Reply::new(r#"{"items": [{"name": "Parta""#).finish(Finish::Length)
    };
    let extractor = Extractor::<Stock>::default().chunks(100_000);
    let failure = extractor.extract(model, stock::text_of(&stock::items(2000))).unwrap_err();
    assert!(failure.kind() == FailureKind::Incomplete && calls < 60, "{calls}");
}

#[test]
fn a_chunk_that_fails_is_named_and_the_rest_is_only_a_draft() {
    let text = stock::text_of(&stock::items(59));
    let lines: Vec<_> = text.lines().collect();
    let source = Source::from_pages(lines.chunks(20).map(|page| page.join("\n")));
    let replies = [
        Err("no route"),
        Ok("I cannot say."),
        Ok(r#"{"items": "many"}"#),
        Ok("[1]"),
        Ok(r#"{"items": ""}"#),
        Ok(r#"{"rows": [{"name": "Partcf"}]}"#),
    ];
    for bad in replies {
        let model = |request: Request| match stock::shown(&request) {
            shown if shown.contains("Partcf |") => bad.map(str::to_owned),
            shown => Ok(stock::read(shown).to_string()),
        };
        let failure =
            Extractor::<Stock>::default().chunks(300).extract(model, &source).unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Incomplete, "{bad:?}");
        let [chunk] = failure.failed_chunks() else { panic!("{failure}") };
        assert!(chunk.lines().contains(&27) && chunk.pages() == Some(1..=2), "{chunk}");
        assert!(failure.to_string().contains("on pages 1 to 2: "), "{failure}");
        let draft = failure.draft().unwrap();
        assert!(draft.json()["items"].as_array().unwrap().len() >= 35);
        assert_eq!(listed(draft.doubts())[0], "unread");
    }
}

#[test]
fn a_model_that_cannot_be_reached_fails_as_without_chunks_and_is_not_asked_about_each() {
    let mut calls = 0;
    let model = |_: Request| {
        calls += 1;
        Err::<String, _>("no route")
    };
    let extractor = Extractor::<Stock>::default().chunks(100);
    let failure = extractor.extract(model, stock::text_of(&stock::items(500))).unwrap_err();
    assert_eq!((failure.kind(), calls), (FailureKind::Transport, 8));
}

#[test]
fn what_the_source_is_known_to_lack_is_one_doubt() {
    let source =
        Source::new(stock::text_of(&stock::items(40))).with_unread(["annex.pdf is encrypted"]);
    for size in [100, 10_000] {
        let stock = extract(&source, size, |_, _| {}).unwrap();
        assert_eq!(
            stock.doubts().iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["annex.pdf is encrypted"]
        );
    }
}
