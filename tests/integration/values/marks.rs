//! A mark reaches all that its pointer names, and is reported if that is nothing.

use contract_core::{Contract, Guard, Shape, Source, Value, json};
use serde::Deserialize;

use crate::support::{Written, faults_of};

fn guard(schema: &Value) -> Guard<Value> {
    Guard::from_shape(Shape::from_schema(schema).unwrap())
}

#[test]
fn a_star_reaches_the_items_that_lead_a_list() {
    let leading = json!([{"type": "string"}, {"type": "integer"}]);
    for schema in [
        json!({"type": "array", "prefixItems": leading}),
        json!({"type": "array", "prefixItems": leading, "items": false}),
        json!({"type": "array", "prefixItems": leading, "items": {"type": "boolean"}}),
        json!({"type": "array", "items": leading}),
    ] {
        let (reply, source) = (r#"["Ana", 7]"#, Source::new("Bo is 8."));
        let grounded =
            |pointer| faults_of(guard(&schema).ground(pointer).check_against(reply, &source));
        assert_eq!(grounded("/*"), ["/0 ungrounded", "/1 ungrounded"], "{schema}");
        assert_eq!(grounded("/1"), ["/1 ungrounded"]);
        let masked =
            |pointer| guard(&schema).sensitive(pointer).check(reply).unwrap().masked_json();
        assert_eq!((masked("/*"), masked("/0")), (json!(["***", "***"]), json!(["***", 7])));
    }
    let named = json!({"type": "object", "properties": {"name": {"type": "string"}}});
    let people = guard(&json!({"type": "array", "prefixItems": [named]})).sensitive("/*/name");
    assert_eq!(
        people.check(r#"[{"name": "Ana"}]"#).unwrap().masked_json(),
        json!([{"name": "***"}])
    );
    let mixed = guard(
        &json!({"type": "array", "prefixItems": [{"type": "integer"}], "items": {"type": "string"}}),
    );
    assert_eq!(faults_of(mixed.allow("/*", ["a"]).check(r#"[1, "a", "b"]"#)), ["/2 enum"]);
    let closed =
        guard(&json!({"type": "array", "prefixItems": [{"type": "string"}], "items": false}));
    assert_eq!(faults_of(closed.allow("/*", ["a"]).check(r#"["b"]"#)), ["/0 enum"]);
}

#[test]
fn a_star_keeps_the_fingerprint_that_it_had_when_it_passed_those_items_over() {
    let flags = json!({"type": "array", "items": {"type": "boolean"}});
    let schema = json!({"type": "array", "prefixItems": [{"type": "string"}], "items": flags});
    assert!(guard(&schema).ground("/*").shape().fingerprint().starts_with("78619b90"));

    let pair =
        json!({"type": "array", "prefixItems": [{"type": "string"}], "minItems": 1, "maxItems": 1});
    let either =
        guard(&json!({"anyOf": [pair, {"type": "array", "prefixItems": [{"type": "integer"}]}]}));
    assert_eq!(either.ground("/0").shape().fingerprint(), "e1db585e7d76fc2fc80d0e28e981be5a");
}

#[derive(Deserialize, Contract)]
enum Size {
    Small,
    Large,
}

#[derive(Deserialize, Contract)]
struct Options {
    size: Size,
    flags: Vec<bool>,
    nested: Vec<Options>,
    nothing: (),
}

#[test]
fn a_mark_that_matches_nothing_is_a_flaw() {
    let guard = Guard::<(Options, String)>::new;
    for pointer in ["/0", "/0/flags", "/0/flags/*", "/0/nested", "/0/nothing", "/0/sise", "/2"] {
        let flaws = guard().ground(pointer).shape().flaws().to_vec();
        assert!(flaws.len() == 1 && flaws[0].contains(pointer), "{pointer}: {flaws:?}");
    }
    for pointer in ["", "/*", "/0/size", "/0/nested/*/size"] {
        assert!(guard().ground(pointer).shape().flaws().is_empty(), "{pointer}");
    }
    assert_eq!(
        guard()
            .sensitive("/0/size/*")
            .sensitive("/0/flags")
            .sensitive("/1/*")
            .shape()
            .flaws()
            .len(),
        2
    );
    let nobody = guard().allow("/1", [""; 0]).ground("/1").sensitive("/1");
    assert!(nobody.shape().flaws().is_empty());
    let closed = json!({"type": "array", "prefixItems": [{"type": "boolean"}], "items": false});
    assert_eq!(self::guard(&closed).ground("/*").ground("").shape().flaws().len(), 2);
}

#[test]
fn the_log_hears_of_such_a_mark_when_the_guard_is_set_up() {
    #[derive(Deserialize, Contract)]
    struct Idle {
        #[contract(grounded)]
        sizes: Vec<Size>,
    }
    let log = Written::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_writer(move || writer.clone()).finish();
    tracing::subscriber::with_default(subscriber, || Guard::<Idle>::new().sensitive("/size"));
    assert!(log.text().contains("has no text, number or date to prove"), "{}", log.text());
    assert!(log.text().contains("`/size` is no path"));
}
