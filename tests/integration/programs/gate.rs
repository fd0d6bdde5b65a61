//! `contract gate`, beside a service's gate on the same database.

use std::process::Command;

use contract_core::testing::ScriptedModel;
use contract_core::{Extractor, Guard, Source, Value, json};
use contract_gate::State;

use super::{Outcome, run};
use crate::gate::desk::{Place, Refund, history, refund};

fn command(address: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_contract-under-test"));
    command.arg("gate").env("CONTRACT_GATE_DATABASE", address).env_remove("CLICOLOR_FORCE");
    command
}

fn gate(address: &str, line: &str) -> Outcome {
    run(command(address).args(line.split(' ')), "")
}

#[track_caller]
fn data(address: &str, line: &str) -> String {
    let outcome = gate(address, line);
    assert_eq!(outcome.status, 0, "{}", outcome.notes);
    outcome.data
}

#[track_caller]
fn fails(address: &str, line: &str, status: i32, words: &str) {
    let outcome = gate(address, line);
    assert!(
        outcome.status == status && outcome.notes.contains(words),
        "{}: {}",
        outcome.status,
        outcome.notes
    );
}

pub async fn an_operator_sees_decides_and_purges(place: &Place) {
    let (service, ran) = place.gate(Guard::new()).await;
    let service = service.separate_duties(["on-call"]);
    let draft = service.propose(&refund(500), "agent", "a").await.unwrap();
    let unwanted = service.propose(&refund(600), "agent", "b").await.unwrap();
    let objecting = service.clone().verify(|_, _| async { Err("no receipt") });
    let unverified = objecting.propose(&refund(7), "agent", "c").await.unwrap();
    let (address, id, digest) = (&place.address, draft.id(), draft.digest());

    let first: Value = data(address, "list --state pending --limit 1 --json").parse().unwrap();
    assert_eq!(first["records"], json!([service.store().get(id).await.unwrap()]));
    let second = data(address, &format!("list --state pending --after {}", first["next"]));
    assert!(second.lines().count() == 2 && second.contains(unwanted.id()), "{second}");
    assert!(gate(address, "list --limit 1").notes.contains(&format!("--after {}", first["next"])));
    assert!(data(address, &format!("show {id}")).contains(digest));

    fails(address, &format!("approve {id} --as lead"), 2, "--digest");
    fails(address, &format!("approve {id} --as lead --digest {}", unwanted.digest()), 1, "digest");
    fails(address, &format!("approve {id} --as agent --digest {digest}"), 1, "does not let");
    fails(address, "show 00ff", 2, "all 32");
    fails(address, &format!("show {}", "0".repeat(32)), 1, "no record");
    assert!(
        data(address, &format!("approve {id} --as lead --digest {digest}")).contains("is approved")
    );
    data(
        address,
        &format!(
            "decline {} --as lead --digest {} --reason 4111-card",
            unwanted.id(),
            unwanted.digest()
        ),
    );
    let settle = format!("settle {} failed --digest {} --as", unverified.id(), unverified.digest());
    fails(address, &format!("{settle} lead --without-settlers"), 1, "does not let");
    assert!(data(address, &format!("{settle} on-call")).contains("is failed"));

    assert_eq!(ran.keys(), ["c"]);
    assert_eq!(service.carry_out().await.unwrap()[0].state(), State::Done);
    assert!(service.carry_out().await.unwrap().is_empty() && ran.keys() == ["c", "a"]);
    assert_eq!(
        history(service.store(), id).await,
        ["pending agent", "approved lead", "running gate", "done gate"]
    );
    for verb in
        ["list".to_owned(), format!("show {}", unwanted.id()), format!("audit {}", unwanted.id())]
    {
        for shown in [data(address, &verb), data(address, &format!("{verb} --json"))] {
            assert!(shown.contains("***") && !shown.contains("4111-card"), "{shown}");
        }
    }
    assert_eq!(data(address, "purge --older-than 90d"), "purged 0 records\n");
    assert_eq!(data(address, "purge --older-than 0s --json"), "{\"purged\":3}\n");
}

pub async fn only_the_verb_migrate_changes_the_tables(place: &Place) {
    place.load("gate-1-states").await;
    fails(&place.address, "list", 2, "contract gate migrate");
    assert!(data(&place.owners_address, "migrate").contains("from format 1 to 2"));
    assert_eq!(data(&place.address, "migrate --json"), "{\"from\":2,\"to\":2}\n");

    let page: Value = data(&place.address, "list --json").parse().unwrap();
    let of = |state: &str| {
        page["records"].as_array().unwrap().iter().find(|it| it["state"] == state).unwrap()
    };
    let text = |state, member: &str| of(state)[member].as_str().unwrap();
    data(&place.address, &format!("decline {} --as clerk", text("handed_over", "id")));
    let settle = format!(
        "settle {} done --digest {} --as lead",
        text("in_doubt", "id"),
        text("in_doubt", "digest")
    );
    fails(&place.address, &settle, 1, "--without-settlers");
    data(&place.address, &format!("{settle} --without-settlers"));
}

#[tokio::test]
async fn tables_show_a_case_and_keep_hostile_text_on_its_line() {
    let (place, source) = (Place::sqlite(), Source::new("请退款 500 元"));
    let guard = Guard::<Refund>::new().ground("/amount");
    let model = ScriptedModel::new([r#"{"amount": 50, "card": "4111-card"}"#; 3]);
    let failure = Extractor::new(guard.clone()).extract(&model, &source).unwrap_err();
    let service = place.gate(guard).await.0.named("refunds").separate_duties(["on-call"]);
    let case = service.hand_over(&failure, &source, "客服", "a\ndigest  0\u{1b}[2J").await.unwrap();
    let verbs = ["list".to_owned(), format!("show {}", case.id()), format!("audit {}", case.id())];
    let shown = verbs.map(|verb| data(&place.address, &verb)).join("\n");
    let time = service.store().audit(case.id()).await.unwrap()[0].time();
    let shown = [case.created(), time]
        .iter()
        .fold(shown, |shown, time| shown.replace(&format!("{time:.0}"), "2027-03-05T09:00:00Z"));
    insta::assert_snapshot!(shown.replace(case.digest(), "DIGEST"));
    assert!(!shown.contains(['\u{1b}']) && shown.matches("\ndigest").count() == 1);
    for flags in ["--language zh", "--language zh --json"] {
        assert!(data(&place.address, &format!("show {} {flags}", case.id())).contains("原文"));
    }
}

#[test]
fn a_wrong_call_creates_nothing_and_says_why() {
    let place = Place::sqlite();
    fails("", "list", 2, "CONTRACT_GATE_DATABASE");
    fails(&place.address, "list", 2, "gate.db");
    assert!(!std::path::Path::new(&place.address).exists());
    fails(
        "postgres://ana@127.0.0.1:0/shop?ssl_mode=verify-full",
        "list",
        2,
        "those of TLS are sslmode",
    );
    fails(
        "postgres://ana@127.0.0.1:0/shop?sslmode=require&sslrootcert=lost.crt",
        "list",
        2,
        "lost.crt",
    );
    let misspelt = run(
        command("postgres://ana@127.0.0.1:0/shop").arg("list").env("PGSSLMODE", "verify_full"),
        "",
    );
    assert!(misspelt.notes.contains("PGSSLMODE"), "{}", misspelt.notes);
    fails("sqlite:gate.db", "list", 2, "neither");
    let made =
        run(command("elsewhere/gate.db").args(["migrate", "--database", &place.address]), "");
    assert!(made.data.contains("created"), "{}", made.notes);
    for (age, words) in [("3m", "months"), ("3mo", "90d"), ("30", "90d"), ("=-3d", "90d")] {
        let separator = if age.starts_with('=') { "" } else { " " };
        fails(&place.address, &format!("purge --older-than{separator}{age}"), 2, words);
    }
}

#[test]
fn no_error_and_no_help_prints_the_password() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for address in [
        format!("postgres://ana:hunter2@{closed}/shop"),
        format!(" POSTGRESQL://ana@{closed}/shop?password=hunter2&sslmode=always"),
        format!("postgres://ana:hunter2/#@{closed}/shop"),
        format!("\"postgres://ana:hunter2@{closed}/shop\""),
        format!("postgres:/ana:hunter2@{closed}/shop"),
        format!("ana:hunter2@{closed}/shop"),
        "host=127.0.0.1 user=ana password = hunter2".to_owned(),
        "Server=127.0.0.1;Uid=ana;Pwd=hunter2".to_owned(),
    ] {
        let at = address.as_str();
        let calls: [&[&str]; 7] = [
            &["list"],
            &["migrate"],
            &["--help"],
            &[at],
            &["list", at],
            &["list", "--limit", at],
            &["list", "--databse", at],
        ];
        for arguments in calls {
            let outcome = run(command(at).args(arguments), "");
            let said = outcome.notes + &outcome.data;
            assert!(!said.is_empty() && !said.contains("hunter2"), "{said}");
        }
    }
}

/// The server's certificate is for `localhost`, and is signed by `authority`.
#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_sslmode_verifies_what_the_manual_says() {
    let place = Place::new(crate::gate::place::Setup::Direct).await;
    place.open().await.unwrap();
    let folder = crate::support::setting("CONTRACT_POSTGRES_CERTIFICATES");
    for (host, query, in_trust_store, passes) in [
        ("127.0.0.1", "sslmode=require", "stranger", true),
        ("127.0.0.1", "sslmode=require&sslrootcert=@/stranger.crt", "stranger", false),
        ("127.0.0.1", "sslmode=require&sslrootcert=@/authority.crt", "stranger", true),
        ("127.0.0.1", "sslmode=verify-ca", "stranger", false),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=@/authority.crt", "stranger", true),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=@/authority.crt", "stranger", false),
        ("localhost", "sslmode=verify-full&sslrootcert=@/authority.crt", "stranger", true),
        ("localhost", "sslmode=verify-full", "stranger", false),
        ("localhost", "sslmode=verify-full", "authority", true),
        ("localhost", "sslrootcert=system", "authority", true),
        ("localhost", "sslrootcert=system", "stranger", false),
        ("127.0.0.1", "sslrootcert=system", "authority", false),
        ("localhost", "sslmode=require&sslrootcert=system", "authority", false),
    ] {
        let address =
            format!("{}?{}", place.address.replace("127.0.0.1", host), query.replace('@', &folder));
        let mut command = command(&address);
        command.arg("list").env("SSL_CERT_FILE", format!("{folder}/{in_trust_store}.crt"));
        let outcome = run(&mut command, "");
        let is_as_said =
            if passes { outcome.status == 0 } else { outcome.notes.contains("certificate") };
        assert!(is_as_said, "{address} with {in_trust_store}: {}", outcome.notes);
    }
    place.remove().await;
}
