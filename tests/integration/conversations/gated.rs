//! A gate as a tool: pauses, decisions and other processes.

use std::time::Duration;

use contract_core::{Conversation, FailureKind, Guard, Response, Toolbox, Violation, json};
use contract_gate::{Decision, Gate, Judgement, Proposal, State, Store};

use super::{A17, LookUp, Reached, Refund, asking, call, calls, results, roles, script, stored};

/// A database, and all payments that any process has made.
pub struct Bank {
    folder: tempfile::TempDir,
    pub paid: Reached,
}

impl Bank {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), paid: Reached::default() }
    }

    /// From 100 on, a refund needs approval. One of 13 fails, and one of 14 may have been paid.
    pub async fn gate(&self, guard: Guard<Refund>) -> Gate<Refund> {
        let (store, paid) =
            (Store::sqlite(self.folder.path().join("gate.db")).await.unwrap(), self.paid.clone());
        let pay = move |refund: Proposal<Refund>| {
            let Refund { order, amount, .. } = refund.action();
            let doubts: String =
                refund.doubts().iter().flat_map(|it| [" ", it.reason().as_str()]).collect();
            paid.note(format!("{order} {amount}{doubts}"));
            std::future::ready(match *amount {
                13.0 => Err("the bank refuses"),
                14.0 => Err(refund.in_doubt("the bank went silent")),
                _ => Ok(json!({"receipt": "R-1"})),
            })
        };
        Gate::new(store, guard, pay).named("refunds").policy(|refund| async move {
            if refund.action().amount < 100.0 {
                Decision::allow()
            } else {
                Decision::needs_approval(["lead"])
            }
        })
    }

    pub async fn tools(&self) -> Toolbox<'static> {
        Toolbox::new().with(self.gate(Guard::new()).await.as_tool("bot"))
    }

    /// Runs a turn as a new process would, and gives the results that the model last saw.
    pub async fn run<const N: usize>(
        &self,
        chat: &mut Conversation,
        replies: [Response; N],
    ) -> Vec<String> {
        let model = script(replies);
        *chat = stored(chat);
        chat.run_async(&model, &self.tools().await).await.unwrap();
        model.requests().len().checked_sub(1).map(|last| results(&model, last)).unwrap_or_default()
    }

    pub async fn judge(&self, id: &str, judgement: &Judgement) -> State {
        let gate = self.gate(Guard::new()).await;
        let record = gate.store().get(id).await.unwrap().unwrap();
        gate.judge(id, record.digest(), "lead", judgement).await.unwrap().state()
    }
}

pub fn arguments(order: &str, amount: u32, reason: &str) -> String {
    json!({"order": order, "amount": amount, "reason": reason}).to_string()
}

pub fn refund(amount: u32) -> Response {
    call("refund", &arguments("A-17", amount, "broken"))
}

pub const RECEIPT: &str = r#"{"receipt":"R-1"}"#;

#[tokio::test]
async fn a_call_that_needs_approval_pauses_and_goes_on_in_another_process() {
    let (bank, looked_up) = (Bank::new(), Reached::default());
    let tools = bank.tools().await.with(looked_up.tool(Guard::<LookUp>::new(), json!("shipped")));
    let reply =
        calls([("refund", &arguments("A-17", 250, "broken")), ("look_up", "{}"), ("look_up", A17)]);
    let (mut chat, model) = (asking("Refund 250 for A-17."), script([reply]));
    let turn = chat.run_async(&model, &tools).await.unwrap();
    assert_eq!((turn.is_paused(), chat.waiting().len(), model.requests().len()), (true, 1, 1));

    chat.user("Any news?");
    assert!(
        bank.run(&mut chat, []).await.is_empty()
            && chat.waiting().len() == 1
            && bank.paid.all().is_empty()
    );
    assert_eq!(bank.judge(chat.waiting()[0], &Judgement::approve()).await, State::Done);
    for _ in 0..2 {
        let mut copy = chat.clone();
        assert_eq!(bank.run(&mut copy, []).await, [RECEIPT, "shipped"]);
        assert_eq!(
            (copy.waiting().len(), roles(&copy).as_str()),
            (0, "user assistant tool tool user assistant")
        );
    }
    assert_eq!((bank.paid.all(), looked_up.all().len()), (vec!["A-17 250".to_owned()], 1));
}

async fn paused(bank: &Bank, amount: u32) -> (Conversation, String) {
    let mut chat = asking(&format!("Refund {amount} for A-17."));
    bank.run(&mut chat, [refund(amount)]).await;
    let id = chat.waiting()[0].to_owned();
    (chat, id)
}

#[tokio::test]
async fn the_model_hears_of_a_decline_without_its_reason_and_cannot_propose_it_again() {
    let bank = Bank::new();
    let (mut chat, id) = paused(&bank, 250).await;
    chat.user("hello?");
    bank.judge(&id, &Judgement::decline().because("too late")).await;
    let results = bank.run(&mut chat, [refund(250)]).await;
    assert!(
        results[0].starts_with("The action was not carried out: declined")
            && !results[0].contains("too late")
    );
    assert!(results[1].starts_with("You made this call before") && chat.waiting().is_empty());
}

#[tokio::test]
async fn the_model_hears_what_a_person_changed() {
    let bank = Bank::new();
    let ((mut chat, id), gate) = (paused(&bank, 250).await, bank.gate(Guard::new()).await);
    let digest = gate.store().get(&id).await.unwrap().unwrap().digest().to_owned();
    gate.correct(&id, &digest, r#"{"order":"A-17","amount":80}"#, "lead").await.unwrap();
    let told = format!(
        "The action's arguments were {}. Its outcome:\n{RECEIPT}",
        r#"{"order":"A-17","amount":80}"#
    );
    assert_eq!(bank.run(&mut chat, []).await, [told]);
    bank.run(chat.user("Did the 80 go through?"), [refund(80)]).await;
    assert_eq!(bank.paid.all(), ["A-17 80"]);
}

#[tokio::test]
async fn an_approval_from_a_terminal_is_carried_out_when_the_turn_goes_on() {
    let bank = Bank::new();
    let ((mut chat, id), gate) = (paused(&bank, 250).await, bank.gate(Guard::new()).await);
    let digest = gate.store().get(&id).await.unwrap().unwrap().digest().to_owned();
    gate.store().judge(&id, &digest, "lead", &Judgement::approve()).await.unwrap();
    assert!(bank.paid.all().is_empty());
    chat.assistant("We have passed it on.");
    let failing = contract_core::testing::ScriptedModel::default();
    chat.run_async(&failing, &bank.tools().await).await.unwrap_err();
    assert!(failing.requests()[0].messages()[5].content().ends_with("Tell the user."));
    assert_eq!(
        (bank.run(&mut chat, []).await, bank.paid.all().len()),
        (vec![RECEIPT.to_owned()], 1)
    );
}

#[tokio::test]
async fn an_action_in_doubt_pauses_until_it_is_settled() {
    let bank = Bank::new();
    let (mut chat, id) = paused(&bank, 14).await;
    bank.judge(&id, &Judgement::settle(State::Done).because("it is on the statement")).await;
    assert_eq!(
        (bank.run(&mut chat, []).await, bank.paid.all().len()),
        (vec!["done".to_owned()], 1)
    );
}

#[tokio::test]
async fn a_call_still_waits_if_its_gate_is_out_of_reach_or_missing() {
    let bank = Bank::new();
    let ((mut chat, _), gate) = (paused(&bank, 250).await, bank.gate(Guard::new()).await);
    gate.store().close().await;
    for (tools, kind) in [
        (Toolbox::new().with(gate.as_tool("bot")), FailureKind::Gate),
        (Toolbox::new(), FailureKind::Setup),
    ] {
        assert_eq!(chat.run_async(&script([]), &tools).await.unwrap_err().kind(), kind);
        assert_eq!(chat.waiting().len(), 1);
    }
}

#[tokio::test]
async fn an_action_that_outlasts_its_time_out_pauses_and_is_not_lost() {
    let (folder, release) =
        (tempfile::tempdir().unwrap(), std::sync::Arc::new(tokio::sync::Semaphore::new(0)));
    let held = release.clone();
    let pay = move |_: Proposal<Refund>| {
        let held = held.clone();
        async move { held.acquire().await.map(|_| "paid") }
    };
    let store = Store::sqlite(folder.path().join("gate.db")).await.unwrap();
    let gate = Gate::new(store, Guard::new(), pay).policy(|_| async { Decision::allow() });
    let (tools, mut chat) = (
        Toolbox::new().with(gate.as_tool("bot").timeout(Duration::from_secs(2))),
        asking("Refund 5 for A-17."),
    );
    assert!(chat.run_async(&script([refund(5)]), &tools).await.unwrap().is_paused());
    release.add_permits(1);
    gate.store().drain().await;
    chat.run_async(&script([]), &tools).await.unwrap();
    assert_eq!(chat.messages()[2].content(), "paid");
}

#[tokio::test]
async fn a_retry_finds_its_action_though_the_rules_no_longer_pass() {
    let bank = Bank::new();
    let paid = bank.paid.clone();
    let guard = Guard::new().rule(move |_| {
        if paid.all().is_empty() { Ok(()) } else { Err(Violation::new("it is refunded")) }
    });
    let (tools, chat) =
        (Toolbox::new().with(bank.gate(guard).await.as_tool("bot")), asking("Refund 5 for A-17."));
    for _ in 0..2 {
        let model = script([refund(5)]);
        chat.clone().run_async(&model, &tools).await.unwrap();
        assert_eq!(results(&model, 1), [RECEIPT]);
    }
}

#[tokio::test]
async fn a_call_waits_if_the_database_fails_while_its_action_runs() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::sqlite(folder.path().join("gate.db")).await.unwrap();
    let failing = store.clone();
    let gate = Gate::new(store, Guard::<Refund>::new(), |_| async { Ok::<_, String>(()) }).policy(
        move |_| {
            let failing = failing.clone();
            async move {
                failing.close().await;
                Decision::allow()
            }
        },
    );
    let (tools, mut chat) =
        (Toolbox::new().with(gate.as_tool("bot")), asking("Refund 5 for A-17."));
    assert!(chat.run_async(&script([refund(5)]), &tools).await.unwrap().is_paused());
}

#[test]
fn a_blocking_turn_can_use_a_gate() {
    let bank = Bank::new();
    asking("Refund 5 for A-17.")
        .run(&script([refund(5)]), &contract_gate::block_on(bank.tools()))
        .unwrap();
    assert_eq!(bank.paid.all(), ["A-17 5"]);
}

/// The fixture was written by this test's own steps, up to the pause.
#[tokio::test]
async fn a_conversation_of_format_1_goes_on_under_the_key_that_it_had() {
    let bank = Bank::new();
    let mut again = Conversation::new("You are a shop's desk.")
        .with_id("ticket-7")
        .locale("en-GB".parse().unwrap());
    again.user_on(contract_core::Date::constant(2027, 1, 2), "你好").assistant("Hello.");
    again.user_on(contract_core::Date::constant(2027, 1, 3), "Refund 5 and 250 for A-17.");
    let replies = [call("refund", "{}"), refund(5), refund(5), refund(250).reasoning("signed")];
    bank.run(&mut again, replies).await;
    let mut chat: Conversation =
        serde_json::from_str(&crate::support::text("fixtures/conversation-1.json")).unwrap();
    assert_eq!((chat.waiting(), chat.messages().len()), (again.waiting(), 9));
    bank.judge(chat.waiting()[0], &Judgement::approve()).await;
    let results = bank.run(&mut chat, []).await;
    assert_eq!((results.len(), results[3].as_str(), bank.paid.all().len()), (4, RECEIPT, 2));
}
