//! Who may decide, on which draft, and at which gate.

use std::future::ready;
use std::time::Duration;

use contract_core::{Contract, Guard, Violation};
use contract_gate::{Decision, ErrorKind, Filter, Gate, Judgement, State, Store};

use super::desk::{Place, Refund, Stile, end, history, refund};

/// The gate, with a policy that first waits at the stile.
fn slow(gate: &Gate<Refund>, stile: &Stile) -> Gate<Refund> {
    let stile = stile.clone();
    gate.clone().policy(move |_| {
        let stile = stile.clone();
        async move {
            stile.wait_here().await;
            Decision::needs_approval(["lead"])
        }
    })
}

pub async fn a_decision_under_way_never_reaches_a_draft_that_took_the_key(place: &Place) {
    let ((gate, ran), stile) = (place.gate(Guard::new()).await, Stile::new());
    let slow = slow(&gate, &stile);
    for verb in ["approve", "decline", "correct", "carry out"] {
        let old = gate.propose(&refund(500), "agent", verb).await.unwrap();
        let (id, digest, store) = (old.id(), old.digest(), gate.store());
        let decision = async {
            match verb {
                "approve" => end(slow.approve(id, digest, "lead").await),
                "decline" => end(slow.decline(id, "lead", "no").await),
                "correct" => end(slow.correct(id, digest, &refund(700).json_text(), "lead").await),
                _ => {
                    store.judge(id, digest, "lead", &Judgement::approve()).await.unwrap();
                    slow.carry_out()
                        .await
                        .unwrap()
                        .first()
                        .map(contract_gate::Record::state)
                        .ok_or(ErrorKind::WrongDigest)
                }
            }
        };
        let meanwhile = async {
            stile.reached().await;
            gate.decline(id, "lead", "no").await.unwrap();
            store.purge(Duration::ZERO).await.unwrap();
            let new = gate.propose(&refund(500), "agent", verb).await.unwrap();
            stile.let_pass();
            if verb == "correct" {
                stile.reached().await;
                stile.let_pass();
            }
            new
        };
        let (outcome, new) = tokio::join!(decision, meanwhile);
        assert_eq!(outcome, Err(ErrorKind::WrongDigest), "{verb}");
        assert_eq!(history(store, id).await, ["pending agent"], "{verb}");
        for judgement in [Judgement::approve(), Judgement::decline()] {
            assert_eq!(
                end(gate.judge(id, digest, "lead", &judgement).await),
                Err(ErrorKind::WrongDigest)
            );
            assert_eq!(
                end(store.judge(id, digest, "lead", &judgement).await),
                Err(ErrorKind::WrongDigest)
            );
        }
        assert_eq!(store.get(id).await.unwrap().unwrap().digest(), new.digest());
    }
    assert!(ran.keys().is_empty());
}

pub async fn a_rule_that_cannot_decide_leaves_the_draft_waiting(place: &Place) {
    let (gate, ran) = place.gate(Guard::new()).await;
    let down =
        || Guard::new().async_rule(|_| async { Violation::new("the ledger is down").undecided() });
    let draft = gate.propose(&refund(500), "agent", "a").await.unwrap();
    let (id, digest) = (draft.id(), draft.digest());
    for (guard, kind) in
        [(down(), ErrorKind::Undecided), (Guard::new().ground("/nowhere"), ErrorKind::Rejected)]
    {
        let ailing = place.gate(guard).await.0.named("refunds");
        assert_eq!(end(ailing.approve(id, digest, "lead").await), Err(kind));
        assert_eq!(end(ailing.propose(&refund(7), "agent", "b").await), Err(kind));
    }
    assert_eq!(end(gate.approve(id, digest, "lead").await), Ok(State::Done));

    let draft = gate.propose(&refund(500), "agent", "b").await.unwrap();
    let objecting = place.gate(down().rule(|_| Err("it is refunded already"))).await.0;
    assert_eq!(
        end(objecting.approve(draft.id(), draft.digest(), "lead").await),
        Ok(State::Rejected)
    );
    assert_eq!(ran.keys(), ["a"]);
}

pub async fn with_separate_duties_nobody_approves_their_own_action(place: &Place) {
    let (shared, ran) = place.gate(Guard::new()).await;
    let both = || Decision::needs_approval(["ana", "lead"]);
    let shared = shared.policy(move |_| ready(both()));
    let separate = shared.clone().separate_duties(["on-call"]);
    let confirming = separate.clone().policy(move |_| ready(both().allow_self_approval()));
    let refused = Err(ErrorKind::NotAnApprover);
    for (key, proposer, approver, at_gate, at_store) in [
        ("shared", &shared, &shared, Ok(State::Done), refused),
        ("separate", &separate, &separate, refused, refused),
        ("separate since", &shared, &separate, refused, refused),
        ("separate elsewhere", &separate, &shared, refused, refused),
        ("allowed", &confirming, &confirming, Ok(State::Done), Ok(State::Approved)),
        ("allowed no longer", &confirming, &separate, refused, Ok(State::Approved)),
    ] {
        let draft = proposer.propose(&refund(500), "ana", key).await.unwrap();
        let (id, digest) = (draft.id(), draft.digest());
        assert_eq!(
            end(shared.store().judge(id, digest, "ana", &Judgement::approve()).await),
            at_store,
            "{key}"
        );
        assert_eq!(end(approver.approve(id, digest, "ana").await), at_gate, "{key}");
    }
    assert_eq!(ran.keys(), ["shared", "allowed"]);

    let draft = separate.propose(&refund(500), "agent", "corrected").await.unwrap();
    let draft = separate
        .correct(draft.id(), draft.digest(), &refund(600).json_text(), "ana")
        .await
        .unwrap();
    assert_eq!(end(separate.approve(draft.id(), draft.digest(), "ana").await), refused);
    assert_eq!(end(separate.approve(draft.id(), draft.digest(), "lead").await), Ok(State::Done));
}

pub async fn no_draft_is_stored_that_nobody_may_approve(place: &Place) {
    let gate = place.gate(Guard::new()).await.0.separate_duties(["on-call"]);
    for approvers in [&[][..], &[" "], &["agent"]] {
        let gate = gate
            .clone()
            .policy(move |_| ready(Decision::needs_approval(approvers.iter().copied())));
        assert_eq!(end(gate.propose(&refund(500), "agent", "a").await), Err(ErrorKind::Policy));
    }
    assert!(gate.store().list(&Filter::new()).await.unwrap().records().is_empty());
}

pub async fn settling_needs_a_right(place: &Place) {
    let shared = place.gate(Guard::new()).await.0.verify(|_, _| async { Err("no receipt") });
    let (separate, store) = (shared.clone().separate_duties(["on-call"]), shared.store());
    let (done, refused) = (Judgement::settle(State::Done), Err(ErrorKind::NotAnApprover));
    let anyway = done.clone().without_settlers();

    let record = separate.propose(&refund(7), "agent", "a").await.unwrap();
    let (id, digest) = (record.id(), record.digest());
    for person in ["agent", "lead"] {
        assert_eq!(end(separate.settle(id, State::Done, person, "").await), refused);
        assert_eq!(end(shared.settle(id, State::Done, person, "").await), refused);
        assert_eq!(end(store.judge(id, digest, person, &anyway).await), refused);
    }
    assert_eq!(
        end(store.judge(id, digest, "on-call", &Judgement::settle(State::Pending)).await),
        Err(ErrorKind::Argument)
    );
    assert_eq!(end(store.judge(id, digest, "on-call", &done).await), Ok(State::Done));

    let record = shared.propose(&refund(7), "agent", "b").await.unwrap();
    assert_eq!(end(store.judge(record.id(), record.digest(), "lead", &done).await), refused);
    assert_eq!(
        end(store.judge(record.id(), record.digest(), "lead", &anyway).await),
        Ok(State::Done)
    );
}

mod shop {
    #[derive(serde::Deserialize, contract_core::Contract)]
    pub struct Payout(pub u32);
}

mod bank {
    #[derive(serde::Deserialize, contract_core::Contract)]
    pub struct Payout(pub u32);
}

fn paying<T: Contract>(store: &Store, payer: &'static str) -> Gate<T> {
    Gate::new(store.clone(), Guard::new(), move |_| ready(Ok::<_, String>(payer)))
        .policy(|_| ready(Decision::needs_approval(["lead"])))
}

/// Neither decides on a draft of the other, repeats it, or carries it out.
async fn assert_apart<A: Contract, B: Contract>(own: &Gate<A>, other: &Gate<B>, key: &str) {
    let draft = own.propose(&A::from_reply("5").unwrap(), "agent", key).await.unwrap();
    let (id, digest) = (draft.id(), draft.digest());
    assert_eq!(end(other.approve(id, digest, "lead").await), Err(ErrorKind::NotFound));
    assert_eq!(end(other.decline(id, "lead", "").await), Err(ErrorKind::NotFound));
    assert_eq!(
        end(other.propose(&B::from_reply("5").unwrap(), "agent", key).await),
        Err(ErrorKind::KeyReused)
    );
    own.store().judge(id, digest, "lead", &Judgement::approve()).await.unwrap();
    assert!(other.carry_out().await.unwrap().is_empty());
    assert_eq!(own.carry_out().await.unwrap()[0].result().unwrap(), "own");
}

pub async fn gates_whose_contracts_share_a_name_are_told_apart(place: &Place) {
    let store = place.open().await.unwrap();
    let own = paying::<shop::Payout>(&store, "own");
    assert_apart(&own, &paying::<bank::Payout>(&store, "other"), "by type").await;
    let (named, twin) = (own.clone().named("cards"), paying::<shop::Payout>(&store, "other"));
    assert_apart(&named, &twin.clone().named("cheques"), "by name").await;
    assert_apart(&named, &twin, "by one name").await;

    let draft =
        own.propose(&shop::Payout::from_reply("5").unwrap(), "agent", "unnamed").await.unwrap();
    store.judge(draft.id(), draft.digest(), "lead", &Judgement::approve()).await.unwrap();
    assert!(twin.named("cheques").carry_out().await.unwrap().is_empty());
}

pub async fn a_draft_follows_its_type_to_another_module_or_program(place: &Place) {
    let store = place.open().await.unwrap();
    let (old, new) = (paying::<shop::Payout>(&store, "old"), paying::<bank::Payout>(&store, "new"));
    let action = shop::Payout::from_reply("5").unwrap();
    let named = old.clone().named("cards").propose(&action, "agent", "named").await.unwrap();
    assert_eq!(
        end(new.clone().named("cards").approve(named.id(), named.digest(), "lead").await),
        Ok(State::Done)
    );

    let moved = old.propose(&action, "agent", "moved").await.unwrap();
    place
        .run("UPDATE contract_gate_records SET body = replace(body, 'shop::', 'elsewhere::')")
        .await;
    assert_eq!(end(new.approve(moved.id(), moved.digest(), "lead").await), Ok(State::Done));
}

pub async fn a_former_approver_cannot_correct_a_draft_past_the_policy(place: &Place) {
    let (old, ran) = place.gate(Guard::new()).await;
    let draft = old.propose(&refund(500), "agent", "a").await.unwrap();
    for (objection, kind) in [
        (Violation::new("it is too much"), ErrorKind::Rejected),
        (Violation::new("the ledger is down").undecided(), ErrorKind::Undecided),
    ] {
        let rule = move |it: &Refund| if it.amount < 100 { Ok(()) } else { Err(objection.clone()) };
        let today = place.gate(Guard::new().rule(rule)).await.0;
        let answer = refund(99).json_text();
        assert_eq!(
            end(today.correct(draft.id(), draft.digest(), &answer, "lead").await),
            Err(kind)
        );
    }
    let today = old.policy(|_| ready(Decision::needs_approval(["chief"])));
    let outcome = today.correct(draft.id(), draft.digest(), &refund(99).json_text(), "lead").await;
    assert!(end(outcome) == Err(ErrorKind::NotAnApprover) && ran.keys().is_empty());
}
