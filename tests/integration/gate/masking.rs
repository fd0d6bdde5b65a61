use std::collections::BTreeMap;

use contract_core::{Contract, Guard, Violation, json};
use contract_gate::{Decision, Filter, Gate, Proposal, State};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::desk::{Place, Refund};

#[derive(Debug, Deserialize, Contract)]
struct Transfer {
    payee: String,
    #[contract(sensitive)]
    secret: Secret,
}

#[derive(Debug, Deserialize, Contract)]
struct Secret {
    memo: String,
    amount: f64,
    exact: Decimal,
    account: u128,
    limits: BTreeMap<String, bool>,
}

const TRANSFER: &str = r#"{"payee": "Ana", "secret": {"memo": "my \"ZZ\"\nZZ", "amount": 7777.00,
    "exact": 77777777777777777.77, "account": 77777777777777777777777, "limits": {"ZZ card": true}}}"#;
const REDACTED: &str = r#"Transfer { payee: "Ana", secret: Secret { memo: "***", amount: ***, exact: ***, account: ***, limits: {"***": true} } }"#;

pub async fn no_spelling_of_a_secret_reaches_a_reason_a_listing_or_the_audit(place: &Place) {
    let tell = |proposal: &Proposal<Transfer>| format!("{:?}", proposal.action());
    let execute = move |proposal: Proposal<Transfer>| async move {
        if proposal.key() == "executor" { Err(tell(&proposal)) } else { Ok(()) }
    };
    let gate = Gate::new(place.open().await.unwrap(), Guard::new(), execute)
        .verify(move |proposal, _| async move { Err::<(), _>(tell(&proposal)) })
        .policy(move |proposal| async move {
            match proposal.key() {
                "error" => Err(tell(&proposal)),
                "policy" => Ok(Decision::deny(tell(&proposal))),
                "person" => Ok(Decision::needs_approval(["lead"])),
                _ => Ok(Decision::allow()),
            }
        });
    let transfer = Transfer::from_reply(TRANSFER).unwrap();
    let words = format!("{:?}", *transfer);
    for key in ["executor", "verifier", "policy", "person"] {
        let mut record = gate.propose(&transfer, "agent", key).await.unwrap();
        if record.state() == State::Pending {
            record = gate.decline(record.id(), "lead", &words).await.unwrap();
        }
        assert_eq!(record.reason(), REDACTED, "{key}");
        if record.state() == State::Unverified {
            record = gate.settle(record.id(), State::Done, "lead", &words).await.unwrap();
        }
        let audit = gate.store().audit(record.id()).await.unwrap();
        assert_eq!(audit.last().unwrap().reason(), REDACTED);
    }
    assert!(
        gate.propose(&transfer, "agent", "error")
            .await
            .unwrap_err()
            .to_string()
            .ends_with(REDACTED)
    );
    let listing = json!(gate.store().list(&Filter::new()).await.unwrap()).to_string();
    assert!(!listing.contains("ZZ") && !listing.contains("77777777"));
}

pub async fn the_gates_own_words_are_left_alone(place: &Place) {
    let (gate, _) = place.gate(Guard::new()).await;
    let refund = Refund::from_reply(r#"{"amount": 1, "card": "it"}"#).unwrap();
    let record = gate.propose(&refund, "agent", "a").await.unwrap();
    let audit = gate.store().audit(record.id()).await.unwrap();
    assert_eq!([audit[0].reason(), audit[1].reason()], ["the policy allows it", "it ran"]);
}

pub async fn a_guard_that_masks_less_today_gives_no_stored_secret_away(place: &Place) {
    let store = place.open().await.unwrap();
    let gate = |guard: Guard<Vec<String>>| {
        Gate::new(store.clone(), guard, |_| async { Ok::<_, String>(()) })
            .policy(|_| async { Decision::needs_approval(["lead"]) })
    };
    let action = Vec::<String>::from_reply(r#"["ZZ-4111"]"#).unwrap();
    let draft = gate(Guard::new().sensitive("/*")).propose(&action, "agent", "a").await.unwrap();
    let approve = async |mark: fn(Violation) -> Violation| {
        let guard =
            Guard::<Vec<String>>::new().rule(move |it| mark(Violation::new(&it[0]).at("/0")));
        gate(guard).approve(draft.id(), draft.digest(), "lead").await
    };
    let (error, record) = (
        approve(Violation::undecided).await.unwrap_err(),
        approve(Violation::warning).await.unwrap(),
    );
    for shown in [format!("{error} {error:?}"), json!(record.doubts()).to_string()] {
        assert!(shown.contains("***") && !shown.contains("ZZ"), "{shown}");
    }
}
