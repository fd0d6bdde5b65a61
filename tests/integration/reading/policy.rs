use contract_core::{
    Code, Contract, Finish, Guard, Policy, RejectionKind, Reply, Source, json, repair,
};
use contract_examples::contracts::{Action, Invoice, Note, Person, StudyTask, Ticket};

use crate::support::{faults, faults_of, listed};

#[test]
fn strict_takes_valid_json_and_nothing_else() {
    let guard = Guard::<Vec<u8>>::new().policy(Policy::Strict);
    assert!(guard.check(" [1]\n").is_ok());
    for reply in
        ["```\n[1, 2]\n```", "[1,]", "Here: [1, 2]", "\u{feff}[1]", "[1]\u{c}", "[1]]", "\"[1]\""]
    {
        assert!(guard.check(reply).is_err() && Vec::<u8>::from_reply(reply).is_ok(), "{reply}");
    }
}

#[test]
fn coercion_is_lossless_and_listed() {
    let reply = r#"{"invoice": {"number": "1", "issued": "9 February 2027", "due": "2027年3月8日", "currency": "usd", "total": "7.50",
        "customer": "{\"name\": \"A\"}", "lines": [{"description": "x", "quantity": "7", "unit_price": 1}]}}"#;
    assert!(Invoice::from_reply(reply).is_err());
    let invoice = Guard::<Invoice>::new().policy(Policy::Coerce).check(reply).unwrap();
    assert_eq!(
        (invoice.issued.as_str(), invoice.due.as_deref(), invoice.total, invoice.lines[0].quantity),
        ("2027-02-09", Some("2027-03-08"), 7.5, 7)
    );
    let kinds: Vec<_> = invoice.repairs().iter().map(|repair| repair.kind().as_str()).collect();
    assert_eq!(
        kinds,
        [
            "unwrapped",
            "coerced_date",
            "coerced_date",
            "coerced_case",
            "coerced_number",
            "coerced_json",
            "coerced_number"
        ]
    );
    assert!(*Guard::<bool>::new().policy(Policy::Coerce).check("\"true\"").unwrap());
    assert!(
        Guard::<Action>::new()
            .policy(Policy::Coerce)
            .check(r#"{"action": "CREATE_TASK", "title": "a", "priority": "Low"}"#)
            .is_ok()
    );
}

#[test]
fn coercion_never_rounds_drops_or_nulls() {
    fn refuses<T: Contract>(field: &str, values: &[&str]) {
        for value in values {
            let mut reply = T::example();
            reply[field] = value.parse().unwrap();
            assert!(
                Guard::<T>::new().policy(Policy::Coerce).check_value(&reply).is_err(),
                "{value}"
            );
        }
    }
    refuses::<StudyTask>(
        "duration",
        &["7.5", "\"7.5\"", "\"7 days\"", "\"007\"", "\"31\"", "true", "[7]", "\"\""],
    );
    refuses::<Ticket>(
        "due_date",
        &["\"03/05/2027\"", "\"March 2027\"", "\"2027-03-05T10:00:00Z\"", "\"tomorrow\""],
    );
    refuses::<Invoice>("due", &["\"null\"", "\"\""]);
    refuses::<Note>("tags", &["\"a\"", "[\"a\", 1]", "null"]);
    refuses::<Note>("extra", &["1"]);
}

#[test]
fn repair_needs_no_contract() {
    let repaired = repair("Here: {price: 1.10, 'big': 12345678901234567890123,}").unwrap();
    assert_eq!(repaired.json_text(), r#"{"price":1.10,"big":12345678901234567890123}"#);
    assert_eq!(repair("{\"a\": 1} or {\"b\": 2}").unwrap_err().kind(), RejectionKind::Ambiguous);
}

#[test]
fn a_truncated_reply_shows_what_could_be_read() {
    let rejection =
        Note::from_reply(Reply::new(r#"{"title": "a", "tags": ["x", "y"#).finish(Finish::Length))
            .unwrap_err();
    assert_eq!(rejection.kind(), RejectionKind::Truncated);
    assert_eq!(rejection.partial().unwrap().json(), &json!({"title": "a", "tags": ["x"]}));
}

#[test]
fn each_item_of_a_list_is_accepted_or_accounted_for() {
    let guard = Guard::<Person>::new().ground("/name");
    let reply = r#"[{"name": "Ana", "age": 3,}, {"name": "Bo", "age": 300}, {"name": "Cy", "age": 5}, {"name": "Di", "age": 6}]"#;
    let items = guard.check_items(reply, Some(&Source::new("Ana, Bo and Di"))).unwrap();
    let accepted: Vec<_> = items
        .accepted()
        .iter()
        .map(|(index, person)| (*index, person.name.as_str(), person.repairs().len()))
        .collect();
    assert_eq!((accepted, items.rejected()), (vec![(0, "Ana", 1), (3, "Di", 0)], &[1, 2][..]));
    assert_eq!(listed(items.rejection().unwrap()), ["/1/age range", "/2/name ungrounded"]);
    assert_eq!(guard.check_items(&reply[..60], None).unwrap_err().kind(), RejectionKind::Truncated);
}

#[test]
fn a_repeated_schema_gets_feedback_that_says_so() {
    let rejection = Ticket::from_reply(Ticket::schema().as_value().to_string()).unwrap_err();
    assert_eq!(
        rejection.violations().iter().map(contract_core::Violation::code).collect::<Vec<_>>(),
        [Code::SchemaEcho]
    );
    assert!(rejection.feedback().contains("found a JSON Schema; expected the data itself"));
    assert_eq!(faults::<Action>(&Action::schema().as_value().to_string()), ["schema_echo"]);
    assert!(
        !faults_of(Ticket::from_reply(r#"{"type": "object", "properties": {"title": "a"}}"#))
            .contains(&"schema_echo".to_owned())
    );
}
