//! Proposes actions for the tests that race and kill processes.
//!
//! `gate-worker STORE LEDGER FIRST END LEASE_MS` proposes each number as a key. The executor appends
//! it to the ledger, and each acknowledgement goes to standard output. Every fourth needs approval,
//! and half of those get it as from the command.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::time::Duration;

use contract_core::{Contract, Guard};
use contract_gate::{Decision, ErrorKind, Gate, Judgement, Proposal, State, Store};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, place, ledger, first, end, lease] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: gate-worker STORE LEDGER FIRST END LEASE_MS".into());
    };
    let store = match place {
        #[cfg(feature = "postgres")]
        url if url.starts_with("postgres:") => Store::postgres(url).await?,
        path => Store::sqlite(path).await?,
    };
    let ledger = File::options().create(true).append(true).open(ledger)?;
    let execute = move |proposal: Proposal<u32>| {
        std::future::ready((&ledger).write_all(format!("{}\n", proposal.key()).as_bytes()))
    };
    let gate = Gate::new(store, Guard::new(), execute)
        .lease(Duration::from_millis(lease.parse()?))
        .policy(|proposal| async move {
            if proposal.action() % 4 == 0 {
                Decision::needs_approval(["lead"])
            } else {
                Decision::allow()
            }
        });
    for number in first.parse::<u32>()?..end.parse()? {
        let key = number.to_string();
        let record = gate.propose(&u32::from_reply(&key)?, "worker", &key).await?;
        println!("{key}");
        if record.state() != State::Pending {
            continue;
        }
        let (id, digest) = (record.id(), record.digest());
        let approval = if number % 8 == 0 {
            gate.approve(id, digest, "lead").await
        } else {
            gate.store().judge(id, digest, "lead", &Judgement::approve()).await
        };
        if let Err(error) = approval
            && error.kind() != ErrorKind::WrongState
        {
            return Err(error.into());
        }
        gate.carry_out().await?;
    }
    Ok(())
}
