//! Pictures in each provider's format.

use contract_client::{Client, ErrorKind, Recording, block_on};
use contract_core::{Extractor, FailureKind, Guard, Picture, Source, Value, json};

use super::{client, kind_of};
use crate::providers::server::{Server, chat, error, response};
use crate::support::{file, setting};

const PNG: &str = "iVBORw==";
const PDF: &str = "JVBERi0=";

fn png() -> Picture {
    Picture::new(*b"\x89PNG").unwrap()
}

fn pdf() -> Picture {
    Picture::new(*b"%PDF-").unwrap()
}

fn sums() -> Extractor<Vec<f64>> {
    Extractor::new(Guard::new().ground("/*"))
}

/// The body of the call for a transcript.
fn sent(model: &str, picture: Picture) -> Value {
    let server = Server::new([error(400, json!({"message": "no"}))]);
    block_on(client(model, &server).extract(&sums(), picture)).unwrap_err();
    server.received().pop().unwrap().body
}

#[test]
fn each_wire_has_a_picture_in_its_own_form_and_asks_for_no_format() {
    let (image_url, pdf_url) =
        (format!("data:image/png;base64,{PNG}"), format!("data:application/pdf;base64,{PDF}"));
    let base64 = |kind, data| json!({"type": "base64", "media_type": kind, "data": data});
    let cases = [
        (
            "openai/m",
            png(),
            "/messages/0/content/0",
            json!({"type": "image_url", "image_url": {"url": image_url}}),
        ),
        (
            "openai/m",
            pdf(),
            "/messages/0/content/0",
            json!({"type": "file", "file": {"filename": "source.pdf", "file_data": pdf_url}}),
        ),
        (
            "openai-responses/m",
            png(),
            "/input/0/content/0",
            json!({"type": "input_image", "image_url": image_url, "detail": "auto"}),
        ),
        (
            "openai-responses/m",
            pdf(),
            "/input/0/content/0",
            json!({"type": "input_file", "filename": "source.pdf", "file_data": pdf_url}),
        ),
        (
            "anthropic/m",
            png(),
            "/messages/0/content/0",
            json!({"type": "image", "source": base64("image/png", PNG)}),
        ),
        (
            "anthropic/m",
            pdf(),
            "/messages/0/content/0",
            json!({"type": "document", "source": base64("application/pdf", PDF)}),
        ),
        (
            "gemini/m",
            pdf(),
            "/contents/0/parts/0",
            json!({"inlineData": {"mimeType": "application/pdf", "data": PDF}}),
        ),
        ("ollama/m", png(), "/messages/0/images", json!([PNG])),
    ];
    for (model, picture, place, expected) in cases {
        let body = sent(model, picture);
        assert_eq!(body.pointer(place), Some(&expected), "{model}");
        let text = body.to_string();
        assert!(text.contains("Type out") && !text.to_lowercase().contains("schema"), "{text}");
        assert!(body["format"].is_null());
    }
}

#[test]
fn a_provider_that_takes_no_such_picture_is_a_setup_error_and_gets_nothing() {
    let server = Server::new([chat("[]")]);
    let cases = [
        (client("ollama/m", &server), pdf()),
        (client("vllm/m", &server), pdf()),
        (client("bailian/qwen-vl-plus", &server), pdf()),
        (client("deepseek/deepseek-v4-pro", &server), png()),
        (client("openai/m", &server).fallback(client("llamacpp/m", &server)), pdf()),
    ];
    for (client, picture) in cases {
        let failure = block_on(client.extract(&sums(), picture)).unwrap_err();
        assert!(
            failure.kind() == FailureKind::Setup && failure.to_string().contains("takes no"),
            "{failure}"
        );
    }
    assert!(server.received().is_empty());
}

#[test]
fn ollama_is_asked_once_whether_its_model_sees_and_a_batch_goes_on_without_the_pictures() {
    let server = Server::answering(|_, request| match &*request.path {
        "/api/show" => response(200, "", json!({"capabilities": ["completion"]})),
        _ => response(
            200,
            "",
            json!({"message": {"content": "[3]"}, "done": true, "done_reason": "stop"}),
        ),
    });
    let sources: [Source; 3] = [png().into(), png().into(), "Fee 3".into()];
    let outcomes =
        block_on(client("ollama/m", &server).concurrency(1).extract_all(&sums(), sources));
    assert_eq!(kind_of(outcomes[1].as_ref().unwrap_err()), ErrorKind::Setup);
    assert!(outcomes[2].is_ok() && server.received().len() == 2);
}

#[test]
fn a_server_that_says_that_its_model_is_blind_is_not_asked_again() {
    let server = Server::new([error(500, json!({"message": "image input is not supported"}))]);
    let failure = block_on(client("llamacpp/m", &server).extract(&sums(), png())).unwrap_err();
    assert_eq!((kind_of(&failure), server.received().len()), (ErrorKind::Setup, 1));
}

#[test]
fn with_a_transcriber_the_model_gets_only_text_and_a_replay_tells_pictures_apart() {
    let server = Server::new([chat("Fee 3"), chat(r#"{"items": [3]}"#)]);
    let folder = tempfile::tempdir().unwrap();
    let run = |picture: Picture| {
        let client =
            client("deepseek/deepseek-v4-pro", &server).transcriber(client("openai/eyes", &server));
        let recording = Recording::once(folder.path().join("calls.jsonl")).unwrap();
        block_on(client.recording(recording).extract(&sums(), picture))
    };
    assert!(run(pdf()).unwrap().evidence()[0].rests_on_transcript());
    let [first, second] = &server.received()[..] else { panic!("two calls are due") };
    assert_eq!(first.body["model"], "eyes");
    assert!(second.body["messages"][1]["content"].as_str().unwrap().contains("Fee 3"));
    assert!(run(pdf()).is_ok());
    assert_eq!(kind_of(&run(png()).unwrap_err()), ErrorKind::Recording);
}

#[test]
#[ignore = "needs Ollama"]
fn a_real_model_reads_a_receipt_and_one_that_is_blind_is_refused() {
    let local = |model| Client::new(model).unwrap().base_url(setting("CONTRACT_OLLAMA_URL"));
    let receipt =
        Picture::new(std::fs::read(file("fixtures/documents/receipt.png")).unwrap()).unwrap();
    let extractor = Extractor::new(Guard::<u32>::new().near("", ["Receipt number"]))
        .task("Give the receipt number.")
        .output_tokens(200, 400);
    let blind = block_on(local("ollama/granite-350m").extract(&extractor, receipt.clone()));
    assert_eq!(kind_of(&blind.unwrap_err()), ErrorKind::Setup);
    let client = local("ollama/granite-350m").transcriber(local("ollama/smolvlm-256m"));
    let number = block_on(client.extract(&extractor, receipt)).unwrap();
    assert_eq!(*number, 4821, "{:?}", number.transcribed_source());
    assert!(number.evidence()[0].rests_on_transcript());
}
