//! Folders, spreadsheets, pictures and long texts as input.

use contract_core::json;

use super::{folder, ids, line, reader, right, shown, sorted};
use crate::programs::run;
use crate::providers::server::{Server, chat, error};
use crate::stock;
use crate::support::{file, json_lines};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(file(&format!("fixtures/documents/{name}"))).unwrap()
}

fn mail_with_photo() -> String {
    let photo = contract_core::Picture::new(sample("receipt.png")).unwrap().base64();
    format!(
        "From: a@example.com\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\nSee the photo.\n--B\n\
         Content-Type: image/png\nContent-Disposition: attachment\nContent-Transfer-Encoding: base64\n\n{photo}\n--B--\n"
    )
}

#[test]
fn a_folder_gives_a_line_for_each_file_in_order_and_a_bad_file_costs_only_itself() {
    let folder = folder()
        .with("in/a.TXT", "Keeper: Ann")
        .with("in/b.pdf", sample("pdf/user-password.pdf"))
        .with("in/c.pdf", &sample("inbox/millbrook.pdf")[..900])
        .with("in/d.txt", " ")
        .with(
            "in/sub/e.eml",
            "From: a@example.com\nDate: 3 Mar 2027 10:00 +0000\nSubject: x\n\nKeeper: Eve\n",
        )
        .with("in/.DS_Store", [0, 1])
        .with("in/~$order.docx", [0, 1]);
    let server = reader();
    let outcome = folder.extract(&server, "in");
    let lines = json_lines(&outcome.data);
    assert_eq!(ids(&lines), ["a.TXT", "b.pdf", "c.pdf", "d.txt", "sub/e.eml"]);
    let errors: Vec<_> = lines.iter().filter_map(|line| line["error"].as_str()).collect();
    assert_eq!((outcome.status, errors), (1, vec!["encrypted", "damaged", "empty"]));
    assert!(outcome.notes.contains("b.pdf: encrypted") && server.received().len() == 2);
    assert!(
        lines[4]["accepted"]["keeper"] == "Eve"
            && lines[4]["source"].as_str().unwrap().contains("Subject")
    );
}

#[test]
fn one_pdf_gives_its_value_and_evidence_with_a_page() {
    let folder = folder()
        .with("INVOICE.PDF", sample("inbox/millbrook.pdf"))
        .with("plain", sample("inbox/millbrook.pdf"));
    let server = Server::new([chat(r#"{"keeper": "Total", "items": []}"#)]);
    for name in ["INVOICE.PDF", "plain"] {
        let outcome = folder.extract(&server, &format!("--json {name}"));
        assert_eq!(json_lines(&outcome.data)[0]["evidence"][0]["page"], 1, "{}", outcome.notes);
    }
}

#[test]
fn a_mail_with_no_extension_and_a_pdf_on_standard_input_are_read_as_what_they_are() {
    let (folder, server) = (folder().with("1700.M1P2", sample("inbox/northgate.eml")), reader());
    folder.extract(&server, "1700.M1P2");
    run(&mut folder.command(&line(&server, "-")), sample("inbox/millbrook.pdf"));
    let requests = server.received();
    assert!(
        shown(&requests[0]).contains("Overnight parcel | 8")
            && shown(&requests[1]).contains("MC-0883")
    );
}

#[test]
fn a_column_gives_a_text_for_each_row_and_a_wrong_name_is_a_wrong_call() {
    let table = "\u{feff}Export\r\n\r\nRef;NOTE\r\nA-1;\"Keeper: Ann\nBolt | 2\"\r\n;\r\nA-2;Keeper: 王芳\r\n";
    let (folder, server) = (folder().with("notes.CSV", table), reader());
    let rows = json_lines(&folder.extract(&server, "notes.CSV --column note").data);
    assert!(ids(&rows) == ["4", "6"] && rows[1]["accepted"]["keeper"] == "王芳");
    let named = folder.extract(&server, "notes.CSV --column note --id-column ref");
    assert_eq!(ids(&json_lines(&named.data)), ["A-1", "A-2"]);
    let wrong = folder.extract(&server, "notes.CSV --column body");
    assert!(wrong.status == 2 && wrong.notes.contains("\"NOTE\""), "{}", wrong.notes);
}

#[test]
fn a_size_is_in_bytes_or_has_a_unit_and_a_timeout_may_have_a_fraction() {
    let text = format!("{:1010}", "Keeper: Ann");
    let (folder, server) = (folder().with("in/a.txt", &text).with("in/b.csv", &text), reader());
    let errors = |flags: &str| {
        let lines = json_lines(&folder.extract(&server, &format!("in {flags}")).data);
        json!([lines[0]["error"], lines[1]["error"]])
    };
    for size in ["1009", "1kB"] {
        assert_eq!(errors(&format!("--file-bytes {size}")), json!(["too_large", "too_large"]));
    }
    for size in ["1010", "1KiB --unpacked-bytes 1GiB --response-bytes 2mb --file-timeout 30.5"] {
        assert_eq!(errors(&format!("--file-bytes {size}")), json!([null, null]));
    }
    for wrong in ["1.5MiB", "MiB", "5M"] {
        let outcome = folder.extract(&server, &format!("in --file-bytes {wrong}"));
        assert!(outcome.status == 2 && outcome.notes.contains("such as 64MiB"), "{wrong}");
    }
}

#[test]
fn shards_cover_a_folder_once_wherever_it_stands() {
    let folder = (0..30).fold(folder(), |it, at| it.with(&format!("in/{at}.txt"), "Keeper: Ann"));
    let server = reader();
    let shard = |flags: &str| ids(&json_lines(&folder.extract(&server, flags).data));
    let elsewhere = format!("--shard 3/3 {}", folder.0.path().join("in").display());
    let shards = [shard("--shard 1/3 in"), shard("--shard 2/3 ./in/"), shard(&elsewhere)];
    assert!(shards.iter().all(|shard| !shard.is_empty()) && server.received().len() == 30);
    assert_eq!(sorted(shards.concat()), sorted((0..30).map(|at| format!("{at}.txt")).collect()));
    for wrong in ["0/3", "4/3", "1", "1/0"] {
        assert_eq!(folder.extract(&server, &format!("--shard {wrong} in")).status, 2);
    }
}

#[test]
fn a_scan_goes_to_the_model_as_a_picture_or_fails_and_is_never_an_empty_text() {
    let folder =
        folder().with("in/scan.pdf", sample("receipt-scan.pdf")).with("in/z.txt", "Keeper: Ann");
    let server =
        Server::answering(|_, request| match request.body["messages"].as_array().unwrap().len() {
            1 => chat("Keeper: Ann"),
            _ => chat(r#"{"keeper": "Ann", "items": []}"#),
        });
    let seen = json_lines(&folder.extract(&server, "in").data);
    assert!(
        seen[0]["evidence"][0]["transcript"] == true
            && seen[0]["source"].as_str().unwrap().contains("Ann")
    );
    let blind = line(&server, "in").replace("openai/m", "deepseek/deepseek-v4-pro");
    let lines = json_lines(&folder.run(&blind, "").data);
    assert!(lines[0]["failure"] == "setup" && lines[1]["accepted"].is_object());
}

#[test]
fn pictures_are_skipped_only_beside_text_and_with_a_doubt() {
    let folder = folder()
        .with("in/order.eml", mail_with_photo())
        .with("in/scan.pdf", sample("receipt-scan.pdf"))
        .with("any.json", "{}");
    let server = Server::new([chat("{}")]);
    let model = format!("--model compatible/m --base-url {}", server.url);
    let lines = json_lines(
        &folder.run(&format!("extract --schema any.json {model} --skip-pictures in"), "").data,
    );
    assert_eq!(lines[0]["doubts"][0]["reason"], "unread", "{}", lines[0]);
    assert!(lines[1]["failure"] == "no_transcript" && server.received().len() == 1);
}

#[test]
fn a_transcript_of_the_users_own_takes_the_place_of_the_picture() {
    let folder = folder().with("photo.png", sample("receipt.png")).with("photo.txt", "Keeper: Ann");
    let server = reader();
    let outcome = folder.extract(&server, "--json --transcript photo.txt photo.png");
    assert_eq!(json_lines(&outcome.data)[0]["evidence"][0]["transcript"], true);
    assert_eq!(server.received().len(), 1);
}

#[test]
fn a_transcript_from_a_pipe_reaches_a_file_of_results() {
    let (folder, server) = (folder().with("photo.png", sample("receipt.png")), reader());
    folder.run(&line(&server, "--transcript - photo.png --out all.jsonl"), "Keeper: Ann");
    assert_eq!(folder.results("all.jsonl")[0]["accepted"]["keeper"], "Ann");
}

#[test]
fn a_transcript_of_a_whole_file_gives_only_its_scans() {
    let folder = folder()
        .with("order.eml", mail_with_photo())
        .with("all.txt", "See the photo.\u{c}Keeper: Ann")
        .with("more.txt", "a\u{c}b\u{c}c");
    let server = reader();
    let line =
        &json_lines(&folder.extract(&server, "--json --transcript all.txt order.eml").data)[0];
    assert_eq!(line["source"].as_str().unwrap().matches("See the photo").count(), 1);
    assert_eq!(line["accepted"]["keeper"], "Ann");
    assert_eq!(folder.extract(&server, "--transcript more.txt order.eml").status, 2);
}

#[test]
fn a_table_and_a_page_name_a_transcript_though_nothing_is_grounded() {
    let folder = folder().with("photo.png", sample("receipt.png")).with("photo.txt", "Keeper: Ann");
    let server = reader();
    let flags = "--transcript photo.txt photo.png --out all.csv --review all.html --resume";
    let command = line(&server, flags).replace(" --grounded /keeper,/items", "");
    folder.run(&command, "");
    assert!(folder.text("all.csv").contains("Ann,[],its source holds a transcript"));
    assert!(folder.text("all.html").contains(r#""is_transcript":true"#));
    let folder = folder.with("photo.txt", "Keeper: Bo");
    folder.run(&command, "");
    assert!(folder.text("all.csv").contains("Bo,") && !folder.text("all.csv").contains("Ann"));
}

#[cfg(unix)]
#[test]
fn another_way_to_read_pictures_retries_a_failure_and_keeps_a_value() {
    let (folder, server) = (folder().with("in/order.eml", mail_with_photo()), reader());
    let resume = |flags: &[&str]| {
        run(folder.command(&line(&server, "in --out all.csv --resume")).args(flags), "");
        (folder.text("all.csv"), server.received().len())
    };
    let (blank, calls) = resume(&["--ocr", "true"]);
    assert!(blank.contains("failed") && blank.contains("no text was read from it"), "{blank}");
    assert_eq!(resume(&["--ocr", "true"]), (blank, calls));
    let (mended, calls) = resume(&["--ocr", "echo Keeper: Ann"]);
    assert!(mended.contains("accepted,Ann") && !mended.contains("failed"), "{mended}");
    assert_eq!(resume(&["--skip-pictures"]), (mended, calls));
}

#[cfg(unix)]
#[test]
fn an_ocr_program_gets_the_picture_and_its_failure_costs_one_file() {
    let folder = folder().with("in/a.png", sample("receipt.png")).with("in/b.txt", "Keeper: Bo");
    let server = reader();
    let with =
        |program: &str| run(folder.command(&line(&server, "in")).args(["--ocr", program]), "");
    for program in
        ["sh -c 'grep -qa PNG {} && echo Keeper: Ann'", "sh -c 'grep -qa PNG && echo Keeper: Ann'"]
    {
        assert_eq!(json_lines(&with(program).data)[0]["accepted"]["keeper"], "Ann");
    }
    for program in ["false", "true"] {
        let lines = json_lines(&with(program).data);
        assert!(
            lines[0]["failure"] == "no_transcript"
                && lines[0].get("error").is_none()
                && lines[1]["accepted"].is_object()
        );
    }
    assert_eq!(with("no-such-program").status, 2);
}

#[test]
fn chunks_list_what_is_left_out_and_name_the_one_that_failed() {
    let folder = folder().with("long.txt", stock::text_of(&stock::items(100)));
    let ghost = Server::answering(|_, request| {
        chat(&stock::read(&shown(request).replace("Partc |", "Ghost |")).to_string())
    });
    let outcome = folder.extract(&ghost, "--chunk 300 --json long.txt");
    let line = &json_lines(&outcome.data)[0];
    assert_eq!((outcome.status, line["accepted"]["items"].as_array().unwrap().len()), (0, 99));
    assert!(line["left_out"][0]["value"]["name"] == "Ghost" && line["left_out"][0]["line"] == 4);

    let broken = Server::answering(|_, request| {
        if shown(request).contains("Partc |") {
            error(400, json!({"message": "no"}))
        } else {
            right(request)
        }
    });
    let outcome = folder.extract(&broken, "--chunk 300 long.txt");
    assert!(outcome.status == 1 && outcome.data.is_empty());
    assert!(outcome.notes.contains("a chunk failed: lines 1 to"), "{}", outcome.notes);
}

#[test]
fn one_command_gives_a_table_and_a_review_page_and_reads_neither_as_input() {
    let folder = folder().with("in/a.txt", "Keeper: Ann <b>").with("in/b.pdf", "%PDF-1.7");
    let server = reader();
    for _ in 0..2 {
        let outcome = folder.extract(&server, "in --out in/all.csv --review in/all.html --resume");
        assert!(outcome.notes.contains("wrote 2 records"), "{}", outcome.notes);
        assert_eq!(folder.text("in/all.csv").lines().count(), 3);
    }
    assert!(folder.text("in/all.html").contains("Keeper: Ann") && server.received().len() == 1);
}

#[test]
#[ignore = "needs Ollama"]
fn a_real_model_turns_the_readmes_folder_into_a_table_and_a_page() {
    let (folder, url) = (folder(), crate::support::setting("CONTRACT_OLLAMA_URL"));
    let flags =
        "--grounded /supplier,/number,/date,/total --out invoices.csv --review invoices.html";
    let mut command =
        folder.command(&format!("extract --model ollama/granite-350m --base-url {url} {flags}"));
    command.arg("--schema").arg(file("../contract-examples/schemas/invoice.json"));
    let outcome = run(command.arg(file("fixtures/documents/inbox")), "");
    let table = folder.text("invoices.csv");
    let numbers = ["HL-20417", "BH-3094", "NC-77120", "MC-0883", "QH-270312", "TP-5521"];
    let found = numbers.iter().filter(|number| table.contains(&format!(",{number},"))).count();
    assert!(table.lines().count() == 7 && found >= 3, "{table}\n{}", outcome.notes);
    assert!(numbers.iter().all(|number| folder.text("invoices.html").contains(number)));
}
