//! Pictures, and the transcripts that their values are proved against.

use contract_core::testing::ScriptedModel;
use contract_core::{
    Code, DoubtReason, Extractor, FailureKind, Finish, Guard, Picture, Purpose, Reply, Request,
    Source, SourcePage,
};

fn photo() -> Picture {
    Picture::new(*b"\x89PNG photo").unwrap()
}

fn sums() -> Extractor<Vec<f64>> {
    Extractor::new(Guard::new().ground("/*"))
}

fn outline(request: &Request) -> (Purpose, usize) {
    (request.purpose(), request.messages().iter().map(|it| it.pictures().len()).sum())
}

#[test]
fn a_value_from_a_picture_is_proved_against_a_transcript_that_its_model_does_not_see() {
    let model = ScriptedModel::new(["<think>99</think>TOTAL 12.50", "[99]", "[12.5]"]);
    let sums = sums().extract(&model, photo()).unwrap();
    let requests = model.requests();
    let outlines: Vec<_> = requests.iter().map(outline).collect();
    assert_eq!(outlines, [(Purpose::Transcript, 1), (Purpose::Answer, 1), (Purpose::Answer, 1)]);
    assert!(requests[2].messages().iter().all(|message| !message.content().contains("12.5")));
    let evidence = &sums.evidence()[0];
    assert!(
        evidence.rests_on_transcript()
            && &sums.transcribed_source().unwrap()[evidence.span()] == "12.50"
    );
    assert_eq!(serde_json::json!(evidence)["transcript"], true);
    assert_eq!(sums.consultations()[0].purpose(), Purpose::Transcript);
}

#[test]
fn only_evidence_on_a_scanned_page_rests_on_a_transcript() {
    let pages =
        [SourcePage::new("Fee 3"), SourcePage::from_picture(photo()), SourcePage::new("Tip 5")];
    let model = ScriptedModel::new(["Tax\u{c} 4", "[3, 4, 5]"]);
    let sums = sums().extract(&model, Source::from_pages(pages)).unwrap();
    let places: Vec<_> =
        sums.evidence().iter().map(|it| (it.page(), it.rests_on_transcript())).collect();
    assert_eq!(places, [(Some(1), false), (Some(2), true), (Some(3), false)]);
    assert!(sums.evidence().iter().map(contract_core::Evidence::quote).eq(["3", "4", "5"]));
}

#[test]
fn no_transcript_is_asked_for_where_the_user_has_one_or_nothing_is_proved() {
    let model = ScriptedModel::new(["[12.5]"; 3]);
    sums().extract(&model, SourcePage::from_transcript("TOTAL 12.50")).unwrap();
    sums()
        .extract(&model, SourcePage::from_transcript("TOTAL 12.50").with_picture(photo()))
        .unwrap();
    Extractor::<Vec<f64>>::default().extract(&model, photo()).unwrap();
    let outlines: Vec<_> = model.requests().iter().map(outline).collect();
    assert_eq!(outlines, [0, 1, 1].map(|pictures| (Purpose::Answer, pictures)));
}

#[test]
fn a_model_that_knows_nothing_of_pictures_is_handed_none() {
    let model = |_: Request| -> String { panic!("nothing may be sent") };
    for extractor in [sums(), Extractor::default()] {
        assert_eq!(extractor.extract(model, photo()).unwrap_err().kind(), FailureKind::Setup);
    }
}

#[test]
fn a_picture_without_a_transcript_is_no_empty_source() {
    let rejection = sums().guard().check_against("[]", &photo().into()).unwrap_err();
    assert_eq!(rejection.violations()[0].code(), Code::NoSource);
    let failure = sums().extract(&ScriptedModel::new([" \n"]), photo()).unwrap_err();
    assert_eq!((failure.kind(), failure.consultations().len()), (FailureKind::NoTranscript, 1));
    let pages = Source::from_pages([SourcePage::new("Fee 3"), SourcePage::from_picture(photo())]);
    let sums = sums().extract(&ScriptedModel::new(["", "[3]"]), pages).unwrap();
    assert_eq!(sums.doubts()[0].reason(), DoubtReason::Unread);
}

#[test]
fn a_transcript_that_is_cut_off_is_asked_for_with_more_room_and_never_used() {
    let cut = || Reply::new("TOTAL 1").finish(Finish::Length);
    let model = ScriptedModel::new([cut(), cut()]);
    let failure = sums().output_tokens(100, 200).extract(&model, photo()).unwrap_err();
    assert_eq!(
        (failure.kind(), model.requests()[1].max_output_tokens()),
        (FailureKind::NoTranscript, 200)
    );
}

#[test]
fn chunks_of_a_scan_are_cut_from_its_transcripts() {
    let pages = Source::from_pages(vec![SourcePage::from_picture(photo()); 2]);
    let model = ScriptedModel::new(["The first sum is 3", "The second sum is 4", "[3]", "[4]"]);
    let sums = sums().chunks(28).extract(&model, pages).unwrap();
    assert!(*sums == [3.0, 4.0] && sums.evidence()[1].page() == Some(2));
    assert_eq!(outline(&model.requests()[3]), (Purpose::Answer, 0));
}
