//! The retry loop and telemetry.

use contract_core::telemetry::{Event, Metrics, Observer, Report, Statistics};
use contract_core::testing::{ScriptedModel, ScriptedResponse};
use contract_core::{
    Attempt, Code, Dialect, Extraction, Extractor, Failure, FailureKind, Finish, Guard,
    IntoResponse, Layer, Message, Model, Next, Passage, Reply, Request, Response, Role, Usage,
    json,
};

use crate::Outcome;
use crate::contracts::Ticket;

const GOOD: &str = r#"{"title": "Call Ana", "days": 2}"#;
const BAD: &str = r#"{"title": "Call Ana", "days": 45,}"#;

struct OwnModel;
struct OwnResponse;
struct OwnObserver;

impl Model for OwnModel {
    type Output = OwnResponse;

    fn complete(&mut self, _: Request) -> OwnResponse {
        OwnResponse
    }
}

impl IntoResponse for OwnResponse {
    fn into_response(self) -> Result<Response, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Response::new(Reply::new(GOOD).finish(Finish::Stop)).usage(Usage::new(9, 5)))
    }
}

impl Observer for OwnObserver {
    fn observe(&self, event: &Event) {
        assert_eq!(event.contract(), "Ticket");
    }
}

pub fn run() -> Outcome {
    drivers()?;
    by_hand()?;
    failures();
    telemetry()
}

fn drivers() -> Outcome {
    let extractor = Extractor::<Ticket>::default()
        .task("Find the to-do.")
        .prompt(|prompt| prompt.wording(Passage::Reminder, "JSON, please."))
        .corrections(1)
        .output_tokens(100, 200)
        .retry_missing()
        .dialect(Dialect::JsonMode)?;
    assert_eq!(extractor.guard().shape().name(), "Ticket");

    let model = ScriptedModel::new([BAD]).then(GOOD.to_owned());
    let ticket = extractor.extract(&model, "Call Ana.")?;
    let first: &Attempt = &ticket.attempts()[0];
    assert_eq!(
        (first.raw(), first.finish(), first.usage()),
        (BAD, Finish::Unknown, Usage::new(0, 0))
    );
    assert!(first.rejection().is_some() && first.repairs().len() == 1);
    assert_eq!(first.violations()[0].code(), Code::Range);
    assert_eq!(json!(first)["rejected"], "structure");
    let roles: Vec<Role> = model.requests()[1].messages().iter().map(Message::role).collect();
    assert_eq!(roles, [Role::System, Role::User, Role::Assistant, Role::User]);
    let spent: ScriptedResponse = (&model).complete(model.requests().remove(0));
    assert!(spent.into_response().is_err());

    let usage = extractor.extract(OwnModel, "Call Ana.".to_owned())?.usage();
    assert_eq!((usage.input_tokens(), usage.output_tokens()), (9, 5));
    assert_eq!([usage, usage].into_iter().sum::<Usage>(), Usage::new(18, 10));
    extractor.extract(|_: Request| Ok::<_, std::io::Error>(GOOD), "Call Ana.")?;
    contract_client::block_on(extractor.extract_async(|_: Request| async { GOOD }, "Call Ana."))?;
    contract_client::block_on(extractor.extract_async(&ScriptedModel::new([GOOD]), "Call Ana."))?;
    Ok(())
}

fn by_hand() -> Outcome {
    let extractor = Extractor::new(Guard::<Ticket>::new()).output_tokens(100, 200);
    let extraction: Extraction<'_, Ticket> = match extractor.start("Call Ana.") {
        Next::Ask(extraction) => extraction,
        Next::Done(_) => return Err("nothing was asked".into()),
    };
    let request: Request = extraction.request();
    assert_eq!((request.max_output_tokens(), request.temperature()), (100, 0.0));
    assert_eq!(request.shape().name(), "Ticket");
    let user: &Message = &request.messages()[1];
    assert_eq!(json!(user), json!({"role": "user", "content": user.content()}));

    let Next::Ask(extraction) = extraction.receive(BAD) else { return Err("no retry".into()) };
    let last = contract_client::block_on(extraction.receive_async(GOOD));
    assert!(matches!(last, Next::Done(Ok(ticket)) if ticket.layer() == Layer::Retry));
    Ok(())
}

fn failures() {
    let model = ScriptedModel::new([r#"{"title": null}"#]);
    let failure: Failure = Extractor::<Ticket>::default().extract(&model, "Hello.").unwrap_err();
    assert!(failure.kind() == FailureKind::Missing && failure.missing()[0] == "/title");
    assert!(failure.rejection().is_some() && failure.attempts().len() == 1);
    assert_eq!((failure.usage(), &json!(failure)["kind"]), (Usage::default(), &json!("missing")));
    assert_eq!(json!(failure.with_raw())["attempts"][0]["raw"], r#"{"title": null}"#);

    let failure = Failure::setup(std::io::Error::other("no key"));
    assert!(std::error::Error::source(&failure).is_some_and(|cause| cause.is::<std::io::Error>()));
}

fn telemetry() -> Outcome {
    let statistics = Statistics::new();
    let guard = Guard::<Ticket>::new()
        .observer(statistics.clone())
        .observer(Metrics::new())
        .observer(OwnObserver)
        .observer(|event: &Event| assert!(event.reply().is_some()))
        .capture_raw();
    guard.check(GOOD)?;
    assert!(guard.check(BAD).is_err());
    let report: Report = statistics.report();
    assert_eq!((report.attempts(), report.accepted(), report.usage()), (2, 1, Usage::default()));
    assert_eq!((report.hits(Layer::Structure), report.hit_rate(Layer::Prompt)), (1, 0.5));
    assert_eq!(report.worst_fields(), [("Ticket /days", 1)]);
    assert!(report.advice().is_empty() && !report.to_string().is_empty());
    Ok(())
}
