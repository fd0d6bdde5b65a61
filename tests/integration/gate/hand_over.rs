//! The case that reaches a person, and the person's answer.

use contract_core::testing::ScriptedModel;
use contract_core::{
    Accepted, Contract, Doubt, DoubtReason, Extractor, Failure, Guard, Language, Source, Value,
    json,
};
use contract_gate::{Decision, ErrorKind, Gate, Proposal, Record, State};

use super::desk::{Place, end};

#[derive(serde::Deserialize, Contract)]
struct Payment {
    #[contract(grounded, range(max = 1000))]
    amount: u32,
    #[contract(grounded)]
    due: contract_core::Date,
    card: String,
}

const SOURCE: &str = "Pay 500 by 03/05/2099 with the card ZZ-4111.";
const RIGHT: &str = r#"{"amount": 500, "due": "2099-03-05", "card": "ZZ-4111"}"#;

fn guard() -> Guard<Payment> {
    Guard::new().sensitive("/card")
}

/// It asks for approval only when there are doubts.
async fn gate(place: &Place) -> Gate<Payment> {
    let guard = guard().rule(|it| if it.amount == 13 { Err("it is unlucky") } else { Ok(()) });
    let pay =
        |it: Proposal<Payment>| std::future::ready(Ok::<_, String>(it.action().due.to_string()));
    Gate::new(place.open().await.unwrap(), guard, pay).separate_duties(["on-call"]).policy(
        |it| async move {
            if it.doubts().is_empty() {
                Decision::allow()
            } else {
                Decision::needs_approval(["clerk"])
            }
        },
    )
}

fn extract(guard: Guard<Payment>, reply: &str, source: &str) -> Result<Accepted<Payment>, Failure> {
    Extractor::new(guard).extract(&ScriptedModel::new([reply; 3]), source)
}

async fn stored(gate: &Gate<Payment>, record: &Record) -> Record {
    gate.store().get(record.id()).await.unwrap().unwrap()
}

fn subjects(record: &Record) -> Vec<String> {
    record.doubts().iter().map(|doubt| format!("{} {}", doubt.path(), doubt.reason())).collect()
}

pub async fn a_hand_over_holds_the_draft_its_faults_and_its_doubts(place: &Place) {
    let (gate, wrong) = (gate(place).await, RIGHT.replace("500", "50"));
    let failure = extract(guard(), &wrong, SOURCE).unwrap_err();
    let case =
        stored(&gate, &gate.hand_over(&failure, &Source::new(SOURCE), "agent", "a").await.unwrap())
            .await;
    assert_eq!(subjects(&case), ["/amount fault", "/due ambiguous"]);
    assert_eq!(
        case.masked_draft(),
        Some(json!({"amount": 50, "due": "2099-03-05", "card": "***"}))
    );
    assert_eq!(
        case.draft_text().unwrap().parse::<Value>().unwrap(),
        wrong.parse::<Value>().unwrap()
    );
    let words = |doubts: &[Doubt]| {
        [Language::English, Language::Chinese].map(|it| doubts[0].message(it).to_owned())
    };
    assert_eq!(words(case.doubts()), words(failure.draft().unwrap().doubts()));

    let correct = async |json: &str| gate.correct(case.id(), case.digest(), json, "clerk").await;
    for (answer, kind) in [
        (RIGHT.replace("500", "5000"), ErrorKind::Rejected),
        (RIGHT.replace("500", "13"), ErrorKind::Rejected),
        (r#"{"amount": 500}"#.to_owned(), ErrorKind::Rejected),
        (RIGHT.replace("ZZ-4111", "***"), ErrorKind::Argument),
    ] {
        assert_eq!(end(correct(&answer).await), Err(kind), "{answer}");
    }
    assert_eq!(end(gate.correct(case.id(), "", RIGHT, "clerk").await), Err(ErrorKind::WrongDigest));
    let done = correct(RIGHT).await.unwrap();
    assert_eq!(
        (done.state(), done.supplier(), done.doubts().len()),
        (State::Done, Some("clerk"), 0)
    );
}

pub async fn a_case_keeps_the_secrets_that_only_the_gate_knows_of(place: &Place) {
    let (gate, source) = (gate(place).await, Source::new(SOURCE));
    let open = || Guard::new().ground("/card");
    let failure = extract(open(), &RIGHT.replace("4111", "4112"), SOURCE).unwrap_err();
    assert!(format!("{:?}", failure.draft()).contains("ZZ"));
    let case = gate.hand_over(&failure, &source, "agent", "failed").await.unwrap();
    let closed = gate.decline(case.id(), "clerk", "ZZ-4112 is no card").await.unwrap();
    let doubted = extract(open(), &RIGHT.replace("ZZ-", "ZZ"), SOURCE).unwrap();
    assert!(format!("{:?}", doubted.doubts()).contains("ZZ"));
    let draft = gate.propose_against(&doubted, &source, "agent", "doubted").await.unwrap();
    for record in [case, closed, draft] {
        let shown = json!([record, gate.store().audit(record.id()).await.unwrap()]).to_string();
        assert!(
            subjects(&record).iter().any(|it| it.starts_with("/card")) && !shown.contains("ZZ"),
            "{shown}"
        );
    }
}

pub async fn a_policy_asks_for_approval_only_when_there_are_doubts(place: &Place) {
    let gate = gate(place).await;
    let plain = SOURCE.replace("03/05/2099", "5 March 2099");
    let propose = async |action, source: &str, key| {
        gate.propose_against(action, &Source::new(source), "agent", key).await
    };
    let sure = extract(guard(), RIGHT, &plain).unwrap();
    assert_eq!(end(propose(&sure, &plain, "sure").await), Ok(State::Done));

    // Only the extraction knows of this doubt, and only the gate's own check of the next.
    let model = ScriptedModel::new([RIGHT.to_owned(), RIGHT.replace("4111", "4112")]);
    let unconfirmed =
        Extractor::new(guard()).second_opinion().extract(&model, plain.as_str()).unwrap();
    let draft = stored(&gate, &propose(&unconfirmed, &plain, "unconfirmed").await.unwrap()).await;
    assert_eq!(
        (draft.state(), draft.doubts()[0].reason()),
        (State::Pending, DoubtReason::SecondOpinion)
    );
    assert_eq!(
        end(gate.approve(draft.id(), draft.digest(), "guest").await),
        Err(ErrorKind::NotAnApprover)
    );
    assert_eq!(end(gate.approve(draft.id(), draft.digest(), "clerk").await), Ok(State::Done));

    let draft = propose(&sure, SOURCE, "ambiguous").await.unwrap();
    assert_eq!(subjects(&draft), ["/due ambiguous"]);
    let answer = RIGHT.replace("03-05", "05-03");
    for person in ["agent", "guest"] {
        assert_eq!(
            end(gate.correct(draft.id(), draft.digest(), &answer, person).await),
            Err(ErrorKind::NotAnApprover)
        );
    }
    assert_eq!(end(gate.supply(draft.id(), &answer, "clerk").await), Err(ErrorKind::WrongState));
    let done = gate.correct(draft.id(), draft.digest(), &answer, "clerk").await.unwrap();
    assert_eq!(
        (done.result(), &done.masked_draft().unwrap()["due"]),
        (Some(json!("2099-05-03")), &json!("2099-03-05"))
    );
    assert_eq!(
        gate.store().audit(done.id()).await.unwrap()[1].reason(),
        "a person corrected it; the policy allows it"
    );
    assert!(propose(&sure, SOURCE, "ambiguous").await.unwrap().is_repeat());
}

pub async fn a_mask_is_refused_only_where_the_draft_had_none(place: &Place) {
    let guard = Guard::<(String, Vec<String>)>::new().sensitive("/1/*");
    let gate =
        Gate::new(place.open().await.unwrap(), guard.clone(), |_| async { Ok::<_, String>(()) })
            .policy(|_| async { Decision::needs_approval(["clerk"]) });
    let draft =
        gate.propose(&guard.check(r#"["***", ["4111"]]"#).unwrap(), "agent", "a").await.unwrap();
    for (answer, outcome) in [
        (r#"["Ana", ["***"]]"#, Err(ErrorKind::Argument)),
        (r#"["***", ["4112", "***"]]"#, Err(ErrorKind::Argument)),
        (r#"["***", ["4112"]]"#, Ok(State::Pending)),
    ] {
        assert_eq!(end(gate.correct(draft.id(), draft.digest(), answer, "clerk").await), outcome);
    }
}
