//! Shapes, guards, verdicts, grounding, dialects and streams.

use std::ops::Range;

use contract_core::testing::assert_contract;
use contract_core::{
    Accepted, Code, Contract, Date, Dialect, DialectError, Enforced, Evidence, Finish, Guard,
    IntoViolations, Items, Language, Layer, Limits, Match, Partial, Passage, Path, Policy, Preview,
    PreviewKind, Prompt, Rejection, RejectionKind, Repair, RepairKind, Repaired, Reply, Schema,
    SchemaError, Shape, Source, Stream, Usage, Value, Violation, json, repair,
};

use crate::Outcome;
use crate::contracts::{Enums, Foreign, Holders, Payment, Percent, Scalars, Stay, Ticket, Tree};

pub fn run() -> Outcome {
    shapes()?;
    accepted()?;
    rejected();
    settings()?;
    rules()?;
    grounding()?;
    prompts();
    dialects()?;
    streams()?;
    frameworks()
}

fn shapes() -> Outcome {
    assert_contract::<(Ticket, Payment, Stay, Enums, Tree, Scalars, Holders, Foreign)>();
    let shape: Shape = Payment::shape();
    assert_eq!((shape.name(), shape.version()), ("payment", 2));
    assert_eq!((Percent::NAME, Percent::VERSION), (Some("percent"), 3));
    assert!(shape.has_sensitive_values() && shape.flaws().is_empty());
    assert_eq!(shape.fingerprint().len(), 32);
    let schema: Schema = Ticket::schema();
    assert_eq!(schema.as_value()["properties"]["title"]["description"], "What is to be done.");
    assert_eq!(schema, Ticket::shape().schema());
    assert_eq!(Ticket::example(), Ticket::shape().example());
    assert_eq!(Ticket::sparse_example(), Ticket::shape().sparse_example());

    let guard: Guard<Value> = Guard::from_shape(Shape::from_schema(schema.as_value())?);
    assert_eq!(guard.check("{title: 'a'}")?["title"], "a");
    let error: SchemaError = Shape::from_schema(&json!({"$ref": "other.json"})).unwrap_err();
    assert_eq!(error.path(), "#/$ref");
    Ok(())
}

fn accepted() -> Outcome {
    let ticket: Accepted<Ticket> = Ticket::from_reply("Sure! {'title': 'Call Ana', days: 2.0,}")?;
    assert_eq!((ticket.title.as_str(), ticket.as_ref().days), ("Call Ana", Some(2)));
    assert_eq!(*ticket.json(), json!({"title": "Call Ana", "days": 2}));
    assert_eq!(ticket.json_text(), r#"{"title":"Call Ana","days":2}"#);
    assert_eq!(ticket.canonical_json(), r#"{"days":2,"title":"Call Ana"}"#);
    assert_eq!(ticket.masked_json(), serde_json::to_value(&ticket)?);
    assert_eq!(serde_json::to_string(&ticket)?, ticket.json_text());
    assert!(ticket.evidence().is_empty() && ticket.attempts().is_empty());
    assert_eq!((ticket.usage(), ticket.layer()), (Usage::default(), Layer::Repair));
    let first: &Repair = &ticket.repairs()[0];
    assert_eq!((first.kind(), first.span()), (RepairKind::Prose, 0..5));
    assert_eq!(json!(first), json!({"kind": "prose", "span": {"start": 0, "end": 5}}));
    assert!(first.kind().is_cleanup());
    assert_eq!(ticket.into_inner().days, Some(2));

    let repaired: Repaired = repair("[1.50,]")?;
    assert_eq!((repaired.json(), repaired.json_text()), (&json!([1.5]), "[1.50]".to_owned()));
    assert_eq!(repaired.repairs()[0].kind(), RepairKind::TrailingComma);

    let reply: Reply<'static> = Reply::new("[1]").finish(Finish::Stop).into_owned();
    assert_eq!((reply.text(), reply.finish_reason()), ("[1]", Finish::Stop));
    let text = "[1]".to_owned();
    let replies = [(&reply).into(), (&text).into(), (&"[1]").into(), Reply::from(text.clone())];
    for reply in replies {
        assert_eq!(*Vec::<u8>::from_reply(reply)?, [1]);
    }
    Ok(())
}

fn rejected() {
    let raw = r#"{"title": " ", "days": 45,}"#;
    let rejection: Rejection = Ticket::from_reply(raw).unwrap_err();
    assert_eq!((rejection.kind(), rejection.raw()), (RejectionKind::Structure, raw));
    assert_eq!((rejection.violation_count(), rejection.repairs().len()), (2, 1));
    assert_ne!(rejection.feedback(), rejection.feedback_in(Language::Chinese));
    assert_eq!(json!(rejection)["violations"][1]["code"], "range");
    assert_eq!(json!(rejection.with_raw())["raw"], raw);

    let violation: &Violation = &rejection.violations()[1];
    let (path, span): (&Path, Option<Range<usize>>) = (violation.path(), violation.span());
    assert!(*path == "/days" && path.pattern() == "/days" && !path.is_root());
    assert_eq!(
        (violation.code(), violation.found(), span),
        (Code::Range, Some("45"), Some(23..25))
    );
    assert!(violation.message(Language::English).contains(violation.expected()));

    let cut = Ticket::from_reply(Reply::new(r#"{"days": 2, "ti"#).finish(Finish::Length));
    let partial: Option<Partial> = cut.unwrap_err().partial().cloned();
    assert_eq!(partial.as_ref().map(Partial::json), Some(&json!({"days": 2})));
}

fn settings() -> Outcome {
    let limits = Limits::new().reply_bytes(64).depth(4).violations(1);
    let guard = Guard::<Vec<u8>>::default().limits(limits).language(Language::Chinese);
    assert_eq!(*guard.clone().policy(Policy::Coerce).check(r#"["7"]"#)?, [7]);
    assert!(guard.clone().policy(Policy::Strict).check("[7,]").is_err());
    assert_eq!(guard.check("[300, 400]").unwrap_err().violations().len(), 1);
    assert_eq!(*guard.check_value(&json!([7]))?, [7]);
    assert_eq!(*guard.check_serialized(&[7])?, [7]);
    assert!(guard.clone().allow("/*", [1, 2]).check("[3]").is_err());
    assert_eq!(guard.sensitive("/*").check("[3]")?.masked_json(), json!(["***"]));

    let items: Items<u8> = Guard::new().check_items("[1, 300]", None)?;
    assert_eq!((items.accepted().len(), items.rejected()), (1, &[1][..]));
    assert_eq!(items.violations(), items.rejection().map_or(&[][..], Rejection::violations));
    assert_eq!(*items.into_accepted()[0].1, 1);
    Ok(())
}

fn rules() -> Outcome {
    struct Taken;

    impl IntoViolations for Taken {
        fn into_violations(self) -> Vec<Violation> {
            vec![Violation::new("is taken").at("/0").retry()]
        }
    }

    let guard = Guard::<Vec<u8>>::new()
        .rule(|seats| if seats.contains(&13) { Err(Taken) } else { Ok(()) })
        .rule(|seats| if seats.is_empty() { Err("name a seat") } else { Ok(()) });
    assert_eq!(guard.check("[13]").unwrap_err().kind(), RejectionKind::Business);

    let guard = guard.async_rule(|_| async { Ok::<(), String>(()) });
    assert_eq!(guard.check("[1]").unwrap_err().violations()[0].code(), Code::AsyncRule);
    assert_eq!(*contract_client::block_on(guard.check_async("[1]"))?, [1]);
    let source = Source::from("Seat 1");
    assert_eq!(*contract_client::block_on(guard.check_against_async("[1]", &source))?, [1]);
    Ok(())
}

fn grounding() -> Outcome {
    let source = Source::new("Pay Acme $1,200.");
    let guard = Guard::<Payment>::new().today(Date::constant(2027, 3, 5));
    let reply = r#"{"payee": "Acme", "amount": 1200, "card": "4111", "due": "2027-03-06"}"#;
    let payment = guard.check_against(reply, &source)?;
    let evidence: &Evidence = &payment.evidence()[0];
    assert!(*evidence.path() == "/payee" && evidence.matched() == Match::Exact);
    assert_eq!(&source.text()[evidence.span()], "Acme");
    assert_eq!(payment.masked_json()["card"], "***");
    assert_eq!(guard.check(reply).unwrap_err().kind(), RejectionKind::Ungrounded);
    assert!(guard.waive_grounding().check(reply).is_ok());
    assert!(Guard::<Vec<u32>>::new().ground("/*").check_against("[200]", &source).is_err());
    Ok(())
}

fn prompts() {
    let mut prompt: Prompt = Guard::<Ticket>::new().prompt().wrong_example("[]", "It is a list.");
    for passage in [
        Passage::Instruction,
        Passage::Forbidden,
        Passage::Defaults,
        Passage::Fields,
        Passage::Example,
        Passage::SparseExample,
        Passage::WrongExample,
        Passage::Task,
        Passage::Today,
        Passage::Reminder,
    ] {
        prompt = prompt.wording(passage, format!("{passage:?}"));
    }
    assert!(prompt.system().contains("Forbidden") && prompt.system().contains("It is a list."));
    let user: String = prompt.task("Find the to-do.").user("Call Ana.");
    assert!(user.contains("Find the to-do.") && user.contains("Call Ana."));
}

fn dialects() -> Outcome {
    for dialect in [
        Dialect::OpenAi,
        Dialect::Anthropic,
        Dialect::Gemini,
        Dialect::Bailian,
        Dialect::DeepSeek,
        Dialect::LlamaCpp,
        Dialect::Ollama,
        Dialect::Vllm,
        Dialect::JsonMode,
    ] {
        let shape = Ticket::shape();
        assert_eq!(dialect.schema(&shape)?["type"], "object");
        assert!(dialect.response_format(&shape)?.is_object() && dialect.tool(&shape)?.is_object());
    }
    let guard = Guard::<Vec<u8>>::new().dialect(Dialect::OpenAi)?;
    assert_eq!(guard.shape().schema().as_value()["required"], json!(["items"]));
    assert_eq!(*guard.check(r#"{"items": [7]}"#)?, [7]);
    assert_eq!(*guard.without_dialect().check("[7]")?, [7]);
    let error: DialectError = Dialect::Anthropic.schema(&Tree::shape()).unwrap_err();
    assert_eq!(error.path(), "/children/*");
    Ok(())
}

fn streams() -> Outcome {
    let guard = Guard::<Ticket>::new();
    let mut stream: Stream<'_, Ticket> = guard.stream().against(&Source::new("Call Ana."));
    let (mut text, mut fields) = (String::new(), Vec::new());
    for chunk in [r#"{"title": "Call"#, r#" Ana", "days": 2}"#] {
        stream.push(chunk, |preview: Preview<'_>| {
            assert!(preview.candidate() == 1 && preview.violation().is_none());
            text += preview.text();
            if preview.kind() == PreviewKind::Field {
                fields.push((preview.path().to_string(), preview.json(), preview.value::<u8>()));
            }
        });
    }
    assert_eq!(text, "Call Ana");
    assert_eq!(fields[1], ("/days".to_owned(), Some(json!(2)), Some(2)));
    assert_eq!(stream.snapshot().map(|partial| partial.json()["days"].clone()), Some(json!(2)));
    assert_eq!(stream.finish(Finish::Stop)?.days, Some(2));
    assert!(contract_client::block_on(guard.stream().finish_async(Finish::Refusal)).is_err());
    Ok(())
}

fn frameworks() -> Outcome {
    let ticket: Enforced<Ticket> = serde_json::from_str(r#"{"title": "a"}"#)?;
    assert_eq!((ticket.title.as_str(), json!(ticket)), ("a", json!({"title": "a"})));
    assert_eq!(Enforced::from(ticket.into_accepted()).into_inner().days, None);
    assert!(serde_json::from_value::<Enforced<Ticket>>(json!({"title": " "})).is_err());
    assert_eq!(schemars::schema_for!(Enforced<Ticket>).as_value()["required"], json!(["title"]));
    Ok(())
}
