use contract_core::{Contract, Finish, Guard, Policy, Reply, Source, Value, repair};
use contract_examples::contracts::{Note, Payment};
use proptest::prelude::*;

use crate::support::{corpus, for_all, same, stopped};

pub const PIECES: [&str; 46] = [
    "{",
    "}",
    "[",
    "]",
    "\"",
    "'",
    "“",
    "”",
    ",",
    "，",
    ":",
    "：",
    " ",
    "\n",
    "\\",
    "\\u",
    "\\ud83c",
    "\\\"",
    "a",
    "中",
    "🍵",
    "1",
    "-",
    ".",
    "e",
    "true",
    "None",
    "null",
    "//",
    "/*",
    "*/",
    "#",
    "```",
    "```json\n",
    "<think>",
    "</think>",
    "<a>",
    "</a>",
    "<|im_end|>",
    "...",
    "\u{feff}",
    "\"title\"",
    "\"title\": ",
    "{\"a\": ",
    "[1]",
    "｝",
];

pub fn noise(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..most)
        .prop_map(|pieces| pieces.concat())
}

pub fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        noise(6).prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((noise(3), inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

#[test]
fn valid_json_needs_no_repair_and_reads_as_serde_json_reads_it() {
    for_all(1500, values(), |value| {
        for text in [value.to_string(), format!("{value:#}")] {
            let repaired = repair(&text).unwrap();
            assert_eq!((repaired.json(), repaired.repairs()), (&value, &[][..]));
        }
    });
}

/// The ways in which models write JSON wrongly, each behind one bit.
fn dirty(value: &Value, ways: u16) -> String {
    let has = |bit: u8| ways >> bit & 1 == 1;
    let string = |text: &str| {
        let text = text.replace('\\', "\\\\");
        let text = if has(0) { text } else { text.replace('\n', "\\n") };
        match (has(1), has(2)) {
            (false, false) => format!("\"{}\"", text.replace('"', "\\\"")),
            (true, false) => format!("'{}'", text.replace('\'', "\\'")),
            (false, true) => format!("\"{text}\""),
            (true, true) => format!("“{text}”"),
        }
    };
    let comma = match (has(3), has(4)) {
        (false, false) => ", ",
        (true, false) => "\n",
        (false, true) => "，",
        (true, true) => ", // next\n",
    };
    let joined =
        |parts: Vec<String>| parts.join(comma) + if has(5) && !parts.is_empty() { "," } else { "" };
    match value {
        Value::Null if has(6) => "None".into(),
        Value::Bool(true) if has(6) => "True".into(),
        Value::String(text) => string(text),
        Value::Array(items) => {
            format!("[{}]", joined(items.iter().map(|item| dirty(item, ways)).collect()))
        }
        Value::Object(members) => format!(
            "{{{}}}",
            joined(
                members
                    .iter()
                    .map(|(key, member)| format!(
                        "{}: {}",
                        if has(7) { key.clone() } else { string(key) },
                        dirty(member, ways)
                    ))
                    .collect()
            )
        ),
        _ => value.to_string(),
    }
}

fn dirty_notes() -> impl Strategy<Value = (Value, String)> {
    let words = [
        "fix",
        "the",
        "it's",
        "dogs'",
        "\"now\"",
        "“现在”",
        "27\"",
        "a,",
        "b:",
        "{x}",
        "[1]",
        "中文，",
        "C:\\new",
        "\n",
        "// no",
        "None",
        "```",
        "'q'",
        "</think>",
    ];
    let text = move || {
        prop::collection::vec(prop::sample::select(words.to_vec()), 1..5)
            .prop_map(|words| words.join(" "))
    };
    let frames =
        ["@", "```json\n@\n```", "Sure [1]: @ Done.", "<think>{\"title\": \"draft\"}</think>\n@"];
    (
        text(),
        prop::collection::vec(text(), 0..3),
        any::<bool>(),
        prop::option::of(text()),
        any::<u16>(),
        prop::sample::select(frames.to_vec()),
    )
        .prop_map(|(body, tags, pinned, author, ways, frame)| {
            let value = serde_json::json!({
                "title": "t",
                "body": body,
                "tags": tags,
                "pinned": pinned,
                "author": author,
            });
            (value.clone(), frame.replace('@', &dirty(&value, ways)))
        })
}

#[test]
fn a_dirtied_value_comes_back_equal_or_is_rejected() {
    let (recovered, total) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_all(3000, dirty_notes(), |(value, reply)| {
        total.update(|count| count + 1);
        if let Ok(note) = Note::from_reply(stopped(&reply)) {
            assert_eq!(note.json(), &value);
            assert!(repair(note.json_text()).unwrap().repairs().is_empty());
            recovered.update(|count| count + 1);
        }
    });
    assert!(recovered.get() * 10 > total.get() * 7, "{recovered:?} of {total:?}");
}

#[test]
fn no_prefix_of_an_answer_is_accepted_as_another_value() {
    for_all(100, dirty_notes(), |(value, reply)| {
        for (end, _) in reply.char_indices() {
            for finish in [Finish::Length, Finish::Unknown] {
                let verdict = Note::from_reply(Reply::new(&reply[..end]).finish(finish));
                assert!(
                    verdict.as_ref().ok().is_none_or(|note| same(note.json(), &value)),
                    "{:?}: {verdict:?}",
                    &reply[..end]
                );
            }
        }
    });
    for_all(300, values(), |value| {
        let text = value.to_string();
        for (end, _) in text.char_indices() {
            let verdict = repair(Reply::new(&text[..end]).finish(Finish::Length));
            assert!(verdict.is_err(), "{:?}: {verdict:?}", &text[..end]);
        }
    });
}

#[test]
fn no_text_panics_and_every_span_lies_in_it() {
    let replies: Vec<_> =
        corpus("dirty").iter().map(|case| case["reply"].as_str().unwrap().to_owned()).collect();
    for_all(
        3000,
        (prop::sample::select(replies), any::<prop::sample::Index>(), noise(12), any::<bool>()),
        |(mut reply, place, noise, is_alone)| {
            reply.insert_str(reply.floor_char_boundary(place.index(reply.len() + 1)), &noise);
            let reply = if is_alone { noise } else { reply };
            let spans: Vec<_> =
                match Guard::<Note>::new().policy(Policy::Coerce).check(stopped(&reply)) {
                    Ok(note) => note.repairs().iter().map(contract_core::Repair::span).collect(),
                    Err(rejection) => rejection
                        .violations()
                        .iter()
                        .filter_map(contract_core::Violation::span)
                        .collect(),
                };
            assert!(spans.into_iter().all(|span| reply.get(span).is_some()));
            assert!(
                Guard::<Payment>::new()
                    .check_against(
                        r#"{"payee": "nobody", "amount": 1, "date": "2027-01-01"}"#,
                        &Source::new(reply)
                    )
                    .is_err()
            );
        },
    );
}
