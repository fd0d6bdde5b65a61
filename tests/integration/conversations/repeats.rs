//! An action runs once however often its turn is tried, and twice if the user asks twice.

use contract_core::{Conversation, Guard, ToolCall, Toolbox};
use contract_gate::{Decision, Gate, Proposal, Store};

use super::gated::{Bank, RECEIPT, arguments, refund};
use super::{Reached, asking, call, calls, says, script};

const ONCE: [&str; 1] = ["A-17 5"];
const TWICE: [&str; 2] = ["A-17 5", "A-17 5 repeat"];

#[tokio::test]
async fn a_retried_turn_pays_once_whatever_ids_and_words_the_model_then_uses() {
    let (bank, before) = (Bank::new(), asking("Refund 5 for A-17, it came broken."));
    for (id, reason) in [("a", "broken"), ("b", "broken"), ("c", "it arrived damaged")] {
        let reply = says("").calls([ToolCall::new(id, "refund", arguments("A-17", 5, reason))]);
        assert!(bank.run(&mut before.clone(), [reply]).await[0].ends_with(RECEIPT));
    }
    bank.run(before.clone().user("Hello?"), [refund(5)]).await;
    assert_eq!(bank.paid.all(), ONCE);
}

#[tokio::test]
async fn a_conversation_that_was_never_saved_is_found_by_its_id() {
    let bank = Bank::new();
    for (id, text) in [
        ("t-1", "Refund 5 for A-17."),
        ("t-1", "A-17: 5 back, please."),
        ("t-2", "Refund 5 for A-17."),
    ] {
        bank.run(Conversation::new("").with_id(id).user(text), [refund(5)]).await;
    }
    assert_eq!(bank.paid.all(), ["A-17 5", "A-17 5"]);
}

#[tokio::test]
async fn a_retry_in_another_order_makes_up_only_what_is_missing() {
    let (bank, before) = (Bank::new(), asking("Refund 5 for A-17 and 7 for B-22."));
    bank.run(&mut before.clone(), [refund(5)]).await;
    let (first, second) = (arguments("B-22", 7, "late"), arguments("A-17", 5, "damaged"));
    for _ in 0..2 {
        bank.run(&mut before.clone(), [calls([("refund", &first), ("refund", &second)])]).await;
    }
    assert_eq!(bank.paid.all(), ["A-17 5", "B-22 7"]);
}

#[tokio::test]
async fn a_retry_with_other_values_is_told_of_the_first_try_before_it_may_go_on() {
    let (bank, before) = (Bank::new(), asking("Refund 5 or 7 for A-17."));
    bank.run(&mut before.clone(), [refund(5)]).await;
    let told = bank.run(&mut before.clone(), [refund(7)]).await.remove(0);
    assert!(told.starts_with("The call was not run") && told.contains(r#""amount":5"#), "{told}");
    assert_eq!(bank.paid.all(), ONCE);
    bank.run(&mut before.clone(), [refund(7), refund(7)]).await;
    assert_eq!(bank.paid.all(), ["A-17 5", "A-17 7 repeat"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tries_of_one_turn_that_race_pay_once() {
    let (bank, before) = (Bank::new(), asking("Refund 5 for A-17."));
    let mut tries = tokio::task::JoinSet::new();
    for number in 0..8 {
        let (tools, mut chat) = (bank.tools().await, before.clone());
        let reply = call("refund", &arguments("A-17", 5, &format!("wording {}", number % 3)));
        tries.spawn(async move { chat.run_async(&script([reply]), &tools).await.map(drop) });
    }
    assert!(tries.join_all().await.iter().all(Result::is_ok));
    assert_eq!(bank.paid.all(), ONCE);
}

#[tokio::test]
async fn a_model_that_loops_pays_once() {
    let (bank, mut chat) = (Bank::new(), asking("I was charged twice. Refund 5 for A-17."));
    let reworded = call("refund", &arguments("A-17", 5, "charged twice"));
    let results = bank.run(&mut chat, [refund(5), refund(5), refund(5), reworded]).await;
    assert!(results.iter().all(|result| result.ends_with(RECEIPT)));
    assert_eq!(bank.paid.all(), ONCE);
}

#[tokio::test]
async fn equal_calls_in_one_reply_are_two_only_if_the_user_speaks_of_several() {
    for (text, paid) in [
        ("Refund 5 for A-17.", &ONCE[..]),
        ("Both mugs of A-17 broke, refund 5 each.", &TWICE),
        ("For A-17, refund 5 for the mug and 5 for the plate.", &TWICE),
        ("订单 A-17 请退两笔 5 元。", &TWICE),
        ("Refund $5 on A-17, then another one.", &TWICE),
        ("A-17: refund $5 x2", &TWICE),
        ("I was charged twice for A-17. Refund the extra $5.", &ONCE),
        ("A-17 came two weeks late. Refund $5 for A-17.", &ONCE),
        ("各位好，A-17等了两天，扣了两次款，退5元", &ONCE),
    ] {
        let (bank, same) = (Bank::new(), arguments("A-17", 5, "broken"));
        let before = asking(text);
        for _ in 0..2 {
            bank.run(&mut before.clone(), [calls([("refund", &same), ("refund", &same)])]).await;
        }
        assert_eq!(bank.paid.all(), paid, "{text}");
    }
}

#[tokio::test]
async fn an_equal_call_in_a_later_turn_is_a_second_one_only_if_the_user_asks() {
    for (text, paid) in [
        ("Refund 5 for A-17.", &TWICE[..]),
        ("The plate of A-17 is cracked too.", &TWICE),
        ("Could you do that again?", &TWICE),
        ("再退一次", &TWICE),
        ("Thanks again!", &ONCE),
        ("Has A-17 been refunded?", &ONCE),
        ("Yes.", &ONCE),
        ("Could you refund $5 for the plate too?", &TWICE),
        ("能不能把盘子的5元也退了？", &TWICE),
        ("Don't refund it again.", &ONCE),
        ("Another question: do you ship to Spain?", &ONCE),
        ("I got the $5, thank you.", &ONCE),
        ("5元什么时候到账", &ONCE),
        ("My bank says the $5 is pending.", &ONCE),
        ("Please email me a receipt for A-17.", &ONCE),
        ("Please refund $5 for the plate.", &TWICE),
        ("That covers half. Send the remaining $5.", &TWICE),
        ("好的，再见", &ONCE),
    ] {
        let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
        bank.run(&mut chat, [refund(5)]).await;
        chat.user(text);
        for _ in 0..2 {
            bank.run(&mut chat.clone(), [refund(5)]).await;
        }
        assert_eq!(bank.paid.all(), paid, "{text}");
    }
}

#[tokio::test]
async fn a_call_that_was_held_back_runs_once_the_user_confirms() {
    let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
    bank.run(&mut chat, [refund(5), refund(5)]).await;
    bank.run(chat.clone().user("Yes I got it, no second refund"), [refund(5)]).await;
    assert_eq!(bank.paid.all(), ONCE);
    bank.run(chat.user("Sure."), [refund(5)]).await;
    bank.run(chat.user("Yes, good."), [refund(5)]).await;
    assert_eq!(bank.paid.all(), TWICE);
}

#[tokio::test]
async fn a_program_that_adds_the_message_again_after_a_failure_pays_once() {
    let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
    let model = contract_core::testing::ScriptedModel::new([refund(5)]);
    chat.run_async(&model, &bank.tools().await).await.unwrap_err();
    bank.run(chat.user("Refund 5 for A-17."), [refund(5)]).await;
    assert_eq!(bank.paid.all(), ONCE);
}

#[tokio::test]
async fn a_failed_action_is_tried_again_only_after_the_user_has_spoken() {
    let (bank, mut chat) = (Bank::new(), asking("Refund 13 for A-17."));
    let results = bank.run(&mut chat, [refund(13), refund(13)]).await;
    assert!(results[0].contains("the bank refuses") && bank.paid.all().len() == 1);
    bank.run(chat.user("It should work now."), [refund(13)]).await;
    assert_eq!(bank.paid.all(), ["A-17 13", "A-17 13"]);
}

#[tokio::test]
async fn calls_one_after_another_run_as_often_as_the_user_has_counted() {
    for text in [
        "Make two separate refunds of $5 on A-17.",
        "Refund 5 for A-17 twice.",
        "A-17 退5元，退2次",
    ] {
        let bank = Bank::new();
        bank.run(&mut asking(text), [refund(5), refund(5), refund(5)]).await;
        assert_eq!(bank.paid.all(), TWICE, "{text}");
    }
}

#[tokio::test]
async fn other_words_or_another_case_make_no_new_action() {
    for reworded in [
        arguments("A-17", 5, "damaged"),
        arguments("a-17", 5, "broken"),
        arguments("A\u{2011}17", 5, "broken"),
        r#"{"order":"A-17","amount":5.0}"#.to_owned(),
    ] {
        let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
        bank.run(
            &mut chat,
            [calls([("refund", &arguments("A-17", 5, "broken")), ("refund", &reworded)])],
        )
        .await;
        bank.run(chat.user("Thanks!"), [call("refund", &reworded)]).await;
        assert_eq!(bank.paid.all(), ONCE, "{reworded}");
        bank.run(chat.user("Bye."), [call("refund", &reworded), call("refund", &reworded)]).await;
        assert!(bank.paid.all()[1].ends_with("repeat"));
    }
}

#[tokio::test]
async fn a_retry_that_first_asks_a_question_pays_once() {
    let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
    bank.run(&mut chat.clone(), [refund(5)]).await;
    bank.run(&mut chat, [says("To which card?")]).await;
    bank.run(chat.user("The Visa."), [says("Shall I?")]).await;
    assert_eq!(bank.run(chat.user("Yes, refund A-17."), [refund(5)]).await, [RECEIPT]);
    assert_eq!(bank.paid.all(), ONCE);
}

#[tokio::test]
async fn a_history_that_the_program_puts_together_and_trims_still_tells_a_repeat_from_a_request() {
    let given = |messages: &[&str]| {
        let mut chat = Conversation::new("").with_id("t-1");
        for (place, text) in messages.iter().enumerate() {
            if place % 2 == 0 {
                chat.user(*text)
            } else {
                chat.assistant(*text)
            };
        }
        chat
    };
    let request = "Refund 5 for A-17.";
    for (messages, paid) in [
        (&[request, "Refunded.", "Thanks!"][..], &ONCE[..]),
        (&[request], &ONCE),
        (&[request, "Refunded.", "Do it again."], &TWICE),
        (&[request, "Refunded.", "The plate broke.", "A second refund?", "Yes."], &TWICE),
    ] {
        let bank = Bank::new();
        bank.run(
            &mut given(&["Hi.", "Hello.", "It is A-17.", "How much?", "Refund 5."]),
            [refund(5)],
        )
        .await;
        for _ in 0..2 {
            let told = bank.run(&mut given(messages), [refund(5)]).await.remove(0);
            assert_eq!(
                told.starts_with("You made this call before"),
                messages.last() == Some(&"Thanks!")
            );
        }
        assert_eq!(bank.paid.all(), paid, "{messages:?}");
    }
}

#[tokio::test]
async fn a_retry_that_lists_a_like_call_first_pays_as_a_first_try_would() {
    for (text, paid) in [("Refund 5 for A-17.", &ONCE[..]), ("Refund 5 each for A-17.", &TWICE)] {
        let (bank, before) = (Bank::new(), asking(text));
        bank.run(&mut before.clone(), [refund(5)]).await;
        let reply = calls([
            ("refund", &arguments("A-17", 5, "plate")),
            ("refund", &arguments("A-17", 5, "broken")),
        ]);
        bank.run(&mut before.clone(), [reply]).await;
        assert_eq!(bank.paid.all(), paid);
    }
}

#[tokio::test]
async fn another_choice_of_an_enum_is_another_action() {
    #[derive(serde::Deserialize, contract_core::Contract)]
    enum Item {
        Mug,
        Plate,
    }
    #[derive(serde::Deserialize, contract_core::Contract)]
    struct Replace {
        #[contract(grounded)]
        order: String,
        item: Item,
    }
    let (folder, sent) = (tempfile::tempdir().unwrap(), Reached::default());
    let (store, noted) =
        (Store::sqlite(folder.path().join("gate.db")).await.unwrap(), sent.clone());
    let ship = move |it: Proposal<Replace>| {
        noted.note(it.json_text());
        async { Ok::<_, String>(()) }
    };
    let gate = Gate::new(store, Guard::new(), ship).policy(|_| async { Decision::allow() });
    let (tools, before) = (
        Toolbox::new().with(gate.as_tool("bot")),
        asking("Replace the mug and the plate of A-17."),
    );
    let replace = |item| call("Replace", &format!(r#"{{"order":"A-17","item":"{item}"}}"#));
    before.clone().run_async(&script([replace("Mug")]), &tools).await.unwrap();
    before
        .clone()
        .run_async(&script([replace("Plate"), replace("Plate"), replace("Mug")]), &tools)
        .await
        .unwrap();
    assert_eq!(
        sent.all(),
        ["Mug", "Plate"].map(|item| format!(r#"{{"order":"A-17","item":"{item}"}}"#))
    );
}

#[tokio::test]
async fn a_copy_from_before_several_turns_finds_the_action_of_a_later_one() {
    let (bank, mut chat) = (Bank::new(), asking("Refund 5 for A-17."));
    let mut old = chat.clone();
    bank.run(&mut chat, [says("Are you sure?")]).await;
    bank.run(chat.user("Yes."), [refund(5)]).await;
    bank.run(old.user("Yes."), [refund(5)]).await;
    assert_eq!(bank.paid.all(), ONCE);
}
