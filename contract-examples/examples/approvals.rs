//! An agent's actions behind the gate: one runs, its repeat does not, one is denied, and one waits
//! for approval across a restart.

use std::error::Error;
use std::path::Path;

use contract_core::{Contract, Guard};
use contract_examples::contracts::Action;
use contract_gate::{Decision, Filter, Gate, Proposal, Record, State, Store, block_on};

async fn open(path: &Path) -> Result<Gate<Action>, contract_gate::Error> {
    let execute = |proposal: Proposal<Action>| async move {
        println!("  executing {:?}", proposal.action());
        Ok::<_, String>(format!("receipt for {}", proposal.key()))
    };
    let gate = Gate::new(Store::sqlite(path).await?, Guard::new(), execute);
    Ok(gate.named("support").separate_duties(["team-lead"]).policy(|proposal| async move {
        match (proposal.actor(), proposal.action()) {
            ("support-agent", Action::CloseAccount { .. }) => {
                Decision::needs_approval(["team-lead"]).because("closing cannot be undone")
            }
            ("support-agent", _) => Decision::allow(),
            _ => Decision::deny("only the support agent may act"),
        }
    }))
}

fn show(record: &Record) {
    let repeat = if record.is_repeat() { ", from the first time" } else { "" };
    println!("  {}{repeat}: {}", record.state(), record.reason());
}

async fn run(path: &Path) -> Result<(), Box<dyn Error>> {
    let create = Action::from_reply(
        r#"{"action": "create_task", "title": "Call the customer", "priority": "high"}"#,
    )?;
    let close = Action::from_reply(r#"{"action": "close_account", "account_id": "ACC-20931"}"#)?;

    let gate = open(path).await?;
    for (heading, action, actor, key) in [
        ("A task is created at once", &create, "support-agent", "message-1"),
        ("The same proposal comes again", &create, "support-agent", "message-1"),
        ("An actor without permission", &close, "website-bot", "message-2"),
        ("Closing an account", &close, "support-agent", "message-3"),
    ] {
        println!("{heading}");
        show(&gate.propose(action, actor, key).await?);
    }
    gate.store().close().await;

    println!("After a restart, the team lead approves what is pending");
    let gate = open(path).await?;
    for draft in gate.store().list(&Filter::new().state(State::Pending)).await?.records() {
        println!("  {} asks for {}", draft.actor(), draft.masked_json().unwrap_or_default());
        show(&gate.approve(draft.id(), draft.digest(), "team-lead").await?);
        println!("Its audit");
        for entry in gate.store().audit(draft.id()).await? {
            println!(
                "  {:.0}  {:<8} {:<14} {}",
                entry.time(),
                entry.state(),
                entry.by().unwrap_or("the gate"),
                entry.reason()
            );
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    block_on(run(&folder.path().join("gate.db")))
}
