use std::collections::BTreeMap;
use std::sync::Mutex;

use contract_core::telemetry::{Event, Journal, Metrics, Observer, Statistics};
use contract_core::testing::ScriptedModel;
use contract_core::{Contract, Extractor, Guard, Layer, Source, json};
use contract_examples::contracts::{Person, Ticket};
use metrics::{Counter, Gauge, Histogram, Key, KeyName, Metadata, SharedString, Unit};
use serde::Deserialize;

use crate::support::{Written, json_lines, text};

#[derive(Debug, Deserialize, Contract)]
struct Account {
    owner: String,
    #[contract(sensitive, length(max = 9))]
    card: String,
    limits: Option<BTreeMap<String, u8>>,
}

const LEAKY: &str =
    r#"{"owner": ["SECRET"], "card": "SECRET-SECRET", "limits": {"SECRET": 300}, "SECRET": 1}"#;

#[test]
fn no_source_reply_value_or_key_reaches_the_journal_or_the_log() {
    let (journal, log) = (Written::default(), Written::default());
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_writer(move || writer.clone())
        .finish();
    // With one subscriber, tracing would let another test's thread switch these events off.
    let _second =
        tracing::Dispatch::new(tracing_subscriber::fmt().with_writer(std::io::sink).finish());
    tracing::subscriber::with_default(subscriber, || {
        Extractor::new(Guard::<Account>::new().observer(Journal::new(journal.clone())))
            .extract(&ScriptedModel::new([LEAKY; 2]), "SECRET")
            .unwrap_err();
    });
    let event = &json_lines(&journal.text())[1];
    assert_eq!(
        json!([
            event["contract"],
            event["version"],
            event["fingerprint"],
            event["attempt"],
            event["layer"]
        ]),
        json!(["Account", 1, Account::shape().fingerprint(), 2, "structure"])
    );
    assert_eq!(event["faults"][0], json!({"path": "/*", "code": "unknown_field"}));
    assert!(
        log.text().contains("extraction{contract=\"Account\"")
            && log.text().contains("range /limits/*"),
        "{}",
        log.text()
    );
    assert!(!(journal.text() + &log.text()).contains("SECRET"));
}

#[test]
fn raw_capture_is_opt_in_and_a_sensitive_contract_withholds_it() {
    fn captured<T: Contract>(guard: Guard<T>) -> (bool, bool) {
        let journal = Written::default();
        guard
            .observer(Journal::new(journal.clone()))
            .check_against("the reply", &Source::new("the source"))
            .unwrap_err();
        let event = Event::from_line(&journal.text()).unwrap();
        (event.reply() == Some("the reply"), event.source() == Some("the source"))
    }
    assert_eq!(
        [
            captured(Guard::<Person>::new()),
            captured(Guard::<Person>::new().capture_raw()),
            captured(Guard::<Account>::new().capture_raw())
        ],
        [(false, false), (true, true), (false, false)]
    );
}

#[test]
fn a_sensitive_value_is_masked_wherever_it_could_be_shown() {
    let guard = Guard::<Account>::new().rule(|account| {
        if account.owner == "Bo" { Err(format!("{} is blocked", account.card)) } else { Ok(()) }
    });
    for reply in [
        r#"{"owner": "Ana", "card": "4111 1111 1111"}"#,
        r#"{"owner": "Ana", "card": 4111}"#,
        r#"{"owner": "Ana", "card": 4111-11}"#,
        r#"{"owner": "Ana", "card": "4111", "#,
        r#"{"owner": "Bo", "card": "4111"}"#,
    ] {
        let rejection = guard.check(reply).unwrap_err();
        let shown = format!(
            "{rejection} {rejection:?} {} {} {:?} {:?}",
            json!(rejection),
            rejection.feedback(),
            rejection.violations(),
            rejection.partial()
        );
        assert!(!shown.contains("4111"), "{shown}");
    }
    let account = guard.check(r#"{"owner": "Ana", "card": "4111"}"#).unwrap();
    assert!(
        format!("{account:?}").contains(r#"{"owner":"Ana","card":"***"}"#)
            && account.card == "4111"
    );
}

#[test]
fn statistics_count_across_threads_and_give_advice() {
    let statistics = Statistics::new();
    let guard = Guard::<Ticket>::new().observer(statistics.clone());
    let replies = [
        format!("Sure: {}", Ticket::example()),
        Ticket::example().to_string().replace("low", "soon"),
    ];
    std::thread::scope(|scope| {
        (0..4).for_each(|_| {
            _ = scope.spawn(|| replies.iter().for_each(|reply| _ = guard.check(reply)))
        })
    });
    let report = statistics.report();
    assert_eq!(
        (report.attempts(), report.hit_rate(Layer::Cleanup), report.worst_fields()),
        (8, 0.5, vec![("ticket /priority", 4)])
    );
    assert!(
        report.advice()[0].contains("change the prompt")
            && report.advice()[1].contains("description or example")
    );
}

#[derive(Default)]
struct Counters(Mutex<Vec<String>>);

impl metrics::Recorder for Counters {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        self.0.lock().unwrap().push(
            key.labels()
                .fold(key.name().to_owned(), |name, label| format!("{name} {}", label.value())),
        );
        Counter::noop()
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }
}

#[test]
fn counters_are_labelled_with_nothing_of_the_reply() {
    let counters = Counters::default();
    metrics::with_local_recorder(&counters, || {
        Guard::<Account>::new().observer(Metrics::new()).check(LEAKY).unwrap_err()
    });
    let names = counters.0.into_inner().unwrap().join("\n");
    assert!(
        names.contains("contract_attempts_total Account 1 structure false")
            && names.contains("contract_faults_total Account 1 /limits/* range")
            && !names.contains("SECRET"),
        "{names}"
    );
}

#[test]
fn a_journal_of_format_1_is_read_whole_and_a_newer_one_is_refused() {
    let (stored, statistics) = (text("fixtures/journal-1.jsonl"), Statistics::new());
    for line in stored.lines() {
        let event = Event::from_line(line).unwrap();
        assert_eq!(serde_json::to_string(&event).unwrap(), line);
        statistics.observe(&event);
    }
    assert_eq!((statistics.report().attempts(), statistics.report().accepted()), (4, 2));
    assert!(Event::from_line(r#"{"format": 2}"#).unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn every_kind_of_check_is_one_event() {
    let journal = Written::default();
    let guard = Guard::<f64>::new().observer(Journal::new(journal.clone()));
    for reply in ["[1, 2,]", r#"[1, "x"]"#, "[1, 2"] {
        _ = guard.check_items(reply, None);
    }
    _ = guard.check_value(&1.into());
    _ = guard.check_serialized(&f64::NAN);
    let events = json_lines(&journal.text());
    let layers: Vec<_> =
        events.iter().map(|event| format!("{} {}", event["layer"], event["accepted"])).collect();
    let expected = [
        r#""repair" true"#,
        r#""structure" false"#,
        r#""repair" false"#,
        r#""prompt" true"#,
        r#""structure" false"#,
    ];
    assert_eq!(layers, expected);
    assert_eq!(events[1]["faults"][0]["path"], "/*");
}

#[test]
fn a_line_that_is_no_event_has_the_parsers_error_as_its_source() {
    let error = Event::from_line("{").unwrap_err();
    assert!(std::error::Error::source(&error).unwrap().is::<serde_json::Error>());
}

#[test]
fn a_usage_keeps_its_details_in_json_and_its_released_form_in_a_binary_format() {
    use contract_core::Usage;
    let usage = Usage::new(9, 5).with_cache(4, 0).with_cost(0.5);
    let again: Usage = serde_json::from_str(&serde_json::to_string(&usage).unwrap()).unwrap();
    assert_eq!((again.cached_tokens(), again.cost()), (4, Some(0.5)));
    assert_eq!(postcard::to_allocvec(&usage).unwrap(), [9, 5]);
    assert_eq!(postcard::from_bytes::<Usage>(&[9, 5]).unwrap(), usage);
}
