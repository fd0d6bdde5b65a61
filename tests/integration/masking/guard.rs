use std::collections::BTreeMap;
use std::fmt::Write;

use contract_core::{Contract, Finish, Guard, Rejection, Violation, json};
use serde::Deserialize;

/// All that a rejection shows without being asked for the raw reply.
fn shown(rejection: &Rejection) -> String {
    format!("{rejection} {rejection:?} {} {}", rejection.feedback(), json!(rejection))
}

/// The faults of a reply, from a check and from a stream.
fn faults_shown<T: Contract>(guard: &Guard<T>, reply: &str) -> String {
    let (mut stream, mut text) = (guard.stream(), shown(&guard.check(reply).unwrap_err()));
    for character in reply.chars() {
        stream.push(&character.to_string(), |preview| {
            write!(text, "{preview:?} {}", json!(preview.violation())).unwrap();
            if !preview.is_sensitive() {
                write!(text, "{} {:?}", preview.text(), preview.json()).unwrap();
            }
        });
    }
    text + &shown(&stream.finish(Finish::Stop).unwrap_err())
}

#[derive(Debug, Deserialize, Contract)]
struct Account {
    owner: String,
    #[contract(sensitive)]
    balance: f64,
    #[contract(sensitive)]
    pins: BTreeMap<String, Pin>,
}

#[derive(Debug, Deserialize, Contract)]
struct Pin {
    digits: String,
}

#[test]
fn a_rule_cannot_quote_a_secret_in_any_form() {
    let reply =
        r#"{"owner": "Ana", "balance": 4111.50, "pins": {"Bo's \"visa\"": {"digits": "9\n7x"}}}"#;
    let guard = Guard::<Account>::new().rule(|account| {
        let key = account.pins.keys().next().unwrap();
        vec![
            Violation::new(format!("{account:?}")),
            Violation::new(format!("{0} or {0:.3} or {0:e}", account.balance)).at("/balance"),
            Violation::new("has no such digits").at(format!("/pins/{key}/digits/more")),
            Violation::new("is unknown").at(format!("/owner/{key}")),
        ]
    });
    let rejection = guard.check(reply).unwrap_err();
    let told: Vec<_> =
        rejection.violations().iter().map(|fault| format!("{} {fault}", fault.path())).collect();
    assert_eq!(
        told,
        [
            r#" Account { owner: "Ana", balance: ***, pins: {"***": Pin { digits: "***" }} }"#,
            "/balance *** or *** or *** (found ***)",
            "/pins/***/digits/more has no such digits",
            "/owner/*** is unknown",
        ]
    );
}

#[test]
fn the_variant_of_a_sensitive_enum_is_a_secret_too() {
    #[derive(Debug, Deserialize, Contract)]
    #[serde(rename_all = "snake_case")]
    enum Finding {
        Tumour { stage: u8 },
        Clear,
    }
    let guard = Guard::<Finding>::new().sensitive("").rule(|finding| Err(format!("{finding:?}")));
    let rejection = guard.check(r#"{"tumour": {"stage": 3}}"#).unwrap_err();
    assert_eq!(rejection.violations()[0].expected(), "*** { stage: *** }");
}

#[test]
fn many_short_secrets_do_not_make_a_message_grow() {
    let reply = json!([vec!["it"], vec!["*"; 500]].concat()).to_string();
    let guard = Guard::<Vec<String>>::new().sensitive("").rule(|_| Err("it is over the limit"));
    assert_eq!(
        guard.check(&reply).unwrap_err().violations()[0].expected(),
        "*** is over the limit"
    );
}

#[test]
fn a_wrong_tag_does_not_show_what_is_sensitive_in_a_sibling() {
    macro_rules! hold {
        ($($representation:meta => $reply:literal,)*) => {$({
            #[derive(Debug, Deserialize, Contract)]
            #[$representation]
            enum Pay {
                Card { #[contract(sensitive)] number: String },
                Cheque { number: u8, bank: u8 },
            }
            let text = faults_shown(&Guard::<Vec<Pay>>::new(), $reply);
            assert!(!text.contains('Z'), "{text}");
            assert!(text.contains("open"), "{text}");
        })*};
    }
    hold! {
        serde(tag = "type") => r#"[{"type": "Cheque", "number": "ZZ", "bank": "open"}]"#,
        serde(tag = "type") => r#"[{"number": "ZZ", "bank": "open", "type": "Cheque"}]"#,
        serde(tag = "t", content = "c") => r#"[{"t": "Cheque", "c": {"number": "ZZ", "bank": "open"}}]"#,
        serde(rename = "Pay") => r#"[{"Cheque": {"number": "ZZ", "bank": "open"}}]"#,
        serde(untagged) => r#"[{"number": "ZZ", "bank": "open"}, "{\"number\": \"ZZ\"}"]"#,
    }
}

#[test]
fn a_sensitive_key_and_a_secret_in_a_recursive_type_are_masked_too() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Contract)]
    struct Phone(#[contract(sensitive)] u32);
    #[derive(Debug, Deserialize, Contract)]
    struct Family {
        calls: BTreeMap<Phone, u8>,
        children: Vec<Vec<Family>>,
    }
    let reply = r#"{"calls": {"777777": 300, "77777777777": 1}, "children": ["777777"]}"#;
    let text = faults_shown(&Guard::<Family>::new(), reply);
    assert!(!text.contains("777") && text.contains("300"), "{text}");
}

#[test]
fn a_valid_answer_is_masked_exactly() {
    #[derive(Debug, Deserialize, Contract)]
    #[serde(tag = "type")]
    enum Pay {
        Card {
            #[contract(sensitive)]
            number: u8,
        },
        Cheque {
            number: u8,
        },
    }
    let reply = r#"[{"type": "Card", "number": 1}, {"type": "Cheque", "number": 2}]"#;
    let items = Guard::<Pay>::new().check_items(reply, None).unwrap();
    let numbers: Vec<_> =
        items.accepted().iter().map(|(_, item)| item.masked_json()["number"].clone()).collect();
    assert_eq!(numbers, [json!("***"), json!(2)]);
}

#[test]
fn a_preview_holds_a_secret_and_says_so() {
    let guard = Guard::<(String, Vec<String>)>::new().sensitive("/1/*");
    let mut previews = Vec::new();
    guard.stream().push(r#"["Ana", ["4111"]]"#, |preview| {
        previews.extend(preview.json().map(|json| (json, preview.is_sensitive())));
    });
    assert_eq!(previews, [(json!("Ana"), false), (json!("4111"), true), (json!(["4111"]), true)]);
}
