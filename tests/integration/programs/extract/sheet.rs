//! `--format csv`.

use contract_core::{Value, json};

use super::{folder, reader, shown};
use crate::providers::server::{Server, chat};
use crate::stock;

/// The table for one answer, without its byte-order mark.
fn table(schema: &Value, answer: &str, flags: &str) -> String {
    let server = Server::new([chat(answer)]);
    let model = format!("--model compatible/m --base-url {}", server.url);
    let line = format!("extract --schema own.json {model} --format csv{flags}");
    let outcome = folder().with("own.json", schema.to_string()).run(&line, "A text.");
    outcome.data.strip_prefix('\u{feff}').unwrap_or(&outcome.notes).to_owned()
}

fn object(fields: &Value) -> Value {
    json!({"type": "object", "properties": fields})
}

#[test]
fn each_item_of_the_chosen_list_has_a_row_with_its_own_doubts() {
    let texts = ["Keeper: 王芳\nBolt, \"M8\" | 2\nNut, zinc | 3", "Keeper: Bo", "No keeper"];
    let lines = texts.map(|source| json!({"source": source}).to_string()).join("\n");
    let server = Server::answering(|_, request| {
        chat(&stock::read(&shown(request).replace("Nut, zinc", "Nut zinc")).to_string())
    });
    let outcome = folder()
        .with("texts.jsonl", lines)
        .extract(&server, "texts.jsonl --format csv --rows /items");
    let rows: Vec<_> = outcome.data.split_terminator("\r\n").collect();
    assert_eq!(
        rows[..2],
        [
            "\u{feff}id,status,keeper,items.name,items.count,doubts",
            r#"1,accepted,王芳,"Bolt, ""M8""",2,"#
        ]
    );
    assert!(
        rows[2].starts_with("1,doubted,王芳,Nut zinc,3,\"/items/1/name (loose_match): "),
        "{}",
        rows[2]
    );
    assert_eq!(rows[3..], ["2,accepted,Bo,,,", "3,failed,,,,the source does not give /keeper"]);
}

#[test]
fn an_item_that_is_left_out_has_a_row_that_says_so() {
    let folder = folder().with("long.txt", stock::text_of(&stock::items(30)));
    let server = Server::answering(|_, request| {
        chat(&stock::read(&shown(request).replace("Partc |", "Ghost |")).to_string())
    });
    let table = folder.extract(&server, "long.txt --chunk 200 --format csv --rows items").data;
    let last = table.lines().next_back().unwrap();
    assert!(
        last.starts_with("long.txt,left_out,,,,") && table.matches("Ghost").count() == 2,
        "{table}"
    );
    assert_eq!(table.matches(",accepted,").count(), 29);
}

#[test]
fn no_cell_is_a_formula_or_loses_a_digit() {
    let marked = [
        "=1+1",
        "+1",
        "-2+3",
        "@SUM(A1)",
        " =1",
        "＝1",
        "007",
        "110101199003070011",
        "12E3",
        "1.5E3",
        "00.5",
        "3/4",
        "(12)",
    ];
    let plain = ["a=1", "0", "0.5", "2027-03-05", "123456"];
    let answer = json!([&marked[..], &plain].concat()).to_string();
    let table = table(&json!({"type": "array", "items": {"type": "string"}}), &answer, "");
    let cells: Vec<_> = table.lines().skip(1).map(|row| row.split(',').nth(2).unwrap()).collect();
    assert_eq!(cells, [&marked.map(|it| format!("'{it}"))[..], &plain.map(str::to_owned)].concat());
    let inner = self::table(&json!({"type": "string"}), r#""x;=1+1\t@A1\n- item""#, "");
    assert!(inner.contains("\"x;'=1+1\t'@A1\n- item\""), "{inner}");
    // The id of standard input starts with a minus, and a field's name is a cell too.
    let schema = object(&json!({"=x": {"type": "number"}, "big": {"type": "integer"}}));
    let table = self::table(&schema, r#"{"=x": -1.50, "big": 12345678901234567891}"#, "");
    assert_eq!(table, "id,status,'=x,big,doubts\r\n'-,accepted,-1.50,'12345678901234567891,\r\n");
}

#[test]
fn objects_are_columns_and_any_other_nesting_is_json() {
    let (text, place) = (json!({"type": "string"}), object(&json!({"city": {"type": "string"}})));
    let schema = object(
        &json!({"id": text, "to": {"anyOf": [place, {"type": "null"}]}, "tags": {"type": "array"}}),
    );
    let table = table(&schema, r#"{"id": "7a", "to": {"city": "Graz"}, "tags": [1, 2]}"#, "");
    assert_eq!(table, "_id,status,id,to.city,tags,doubts\r\n'-,accepted,7a,Graz,\"[1,2]\",\r\n");
    let chain = object(&json!({"name": text, "next": {"$ref": "#"}}));
    assert!(self::table(&chain, r#"{"name": "a"}"#, "").contains("next.next.next.next,doubts"));
    assert!(self::table(&schema, "{}", " --rows /id").contains("no list at `/id`"));
}

#[test]
fn the_items_of_an_inner_list_repeat_the_fields_of_their_parent() {
    let list = |item: Value| json!({"type": "array", "items": item});
    let shelf =
        object(&json!({"shelf": {"type": "string"}, "parts": list(json!({"type": "integer"}))}));
    let answer = r#"[{"shelf": "N", "parts": [11, 12]}, {"shelf": "S", "parts": []}]"#;
    let table = table(&list(shelf), answer, " --rows /*/parts");
    let rows: Vec<_> = table.lines().map(|row| row.splitn(3, ',').nth(2).unwrap()).collect();
    assert_eq!(rows, ["shelf,parts,doubts", "N,11,", "N,12,", "S,,"]);
}

#[test]
fn a_table_that_a_kill_has_cut_is_whole_again_without_a_call() {
    let (server, folder) = (reader(), folder().with("texts.jsonl", super::batch(3)));
    folder.extract(&server, "texts.jsonl --out OUT.CSV");
    let whole = folder.text("OUT.CSV");
    let folder = folder.with("OUT.CSV", &whole[..whole.len() - 9]);
    folder.extract(&server, "texts.jsonl --out OUT.CSV --resume");
    assert_eq!((folder.text("OUT.CSV"), server.received().len()), (whole, 3));
}
